from collections import defaultdict
from dataclasses import replace
from statistics import fmean

import pytest
from scipy.stats import ttest_rel

from classifiers.algorithms.learning import cross_validate
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.sentences.bayes import NaiveBayes
from classifiers.experiments import riloff2003
from classifiers.experiments.inputs import Inputs
from tests.classifiers.examples import O, S
from tests.classifiers.sentences.examples import RESOURCES, STRONG, WEAK, corpus

ALL = "WBO + SubjNoun + manual + discourse"


def tables(texts, resources=RESOURCES, **options):
    return {table.name: table for table in riloff2003.tables(Inputs(texts, resources, **options))}


def figures(table):
    return {
        " v ".join(map(str, row[: table.names])): [cell.figure["value"] for cell in row[table.names :]]
        for row in table.rows
    }


def test_rows_and_t_tests_are_those_of_learners_fitted_fold_by_fold():
    texts = corpus()
    texts[0].scored, texts[1].sentence_labels[3] = False, None
    made, by_fold = tables(texts, folds=5, seed=3), {}
    for row, features in {ALL: [], "WBO + SubjNoun": ["wbo", "subjnoun"], "WBO": ["wbo"]}.items():
        learner, folds = NaiveBayes(RESOURCES, seed=3, features=features), defaultdict(list)
        for outcome in cross_validate(learner, [*map(learner.sheet, texts)], folds=5):
            folds[outcome.fold].append(outcome.truth == outcome.answer.label)
        assert figures(made["table8"])[row][0] == pytest.approx(sum(map(sum, folds.values())) / 347)
        by_fold[row] = [*map(fmean, folds.values())]
    assert figures(made["significance"])[f"{ALL} v WBO"][1] == pytest.approx(ttest_rel(by_fold[ALL], by_fold["WBO"])[1])


def test_the_rule_and_the_most_frequent_class_by_counting():
    made = tables(texts := corpus())
    cases = [
        (label == S, bool({"outrage", "fool"} & set(text.parse.text[start:end].split())))
        for text in texts
        for label, (start, end) in zip(text.sentence_labels, text.parse.sentences, strict=True)
    ]
    share = fmean(truth for truth, _ in cases)
    rule = [
        fmean(t == said for t, said in cases),
        fmean(t for t, said in cases if said),
        fmean(s for t, s in cases if t),
    ]
    assert figures(made["table7"])["Most frequent class"] == pytest.approx([share, share, 1])
    assert figures(made["nouns"])["Rule: any strong noun"] == pytest.approx(rule)
    assert made["table7"].notes[0].startswith("360 sentences of 30 documents, in 25 folds")


def test_no_row_beats_the_baseline_on_shuffled_labels():
    made = tables(corpus(60, shuffled=True), folds=5)
    rows = figures(made["table7"]) | figures(made["table8"])
    assert max(own[0] for own in rows.values()) == rows["Most frequent class"][0]


def test_without_nouns_the_other_rows_still_run():
    made = tables(corpus(6), Resources(STRONG))
    assert list(figures(made["table8"])) == ["WBO + manual + discourse", "WBO"]
    assert "Run Basilisk" in made["nouns"].missing
    assert any("Run Basilisk" in note for note in made["table8"].notes)


def test_weak_nouns_of_a_hybrid_run_are_used_and_named():
    made = tables(corpus(6), Resources(WEAK, {"hybrid-run-4": WEAK}), features=["subjnoun", "discourse"])
    assert list(figures(made["table8"])) == ["SubjNoun + discourse", "WBO + SubjNoun", "WBO"]
    assert "Hybrid-Weak nouns" in made["table8"].notes[-1]
    assert list(figures(made["nouns"])) == ["SubjNoun"]


@pytest.mark.parametrize(
    ("documents", "labels", "message"),
    [(1, [S, O] * 6, "two documents"), (3, None, "two documents"), (3, [O] * 12, "0 subjective sentences")],
)
def test_too_few_labels_are_explained(documents, labels, message):
    made = tables([replace(text, sentence_labels=labels) for text in corpus(documents)])
    assert [message in table.missing for table in made.values()] == [True] * 4
