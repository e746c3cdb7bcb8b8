"""The two contextual classifiers, and Tables 3 to 5."""

import json
import random
from dataclasses import replace

import pytest

from classifiers.algorithms.contextual.learners import ExpressionLearner, PolarityLearner
from classifiers.algorithms.learning import Answer, cross_validate
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.scores import LABELS
from classifiers.algorithms.swsd import SenseModel
from classifiers.experiments import contextual_tables
from classifiers.experiments.inputs import Inputs
from classifiers.experiments.tabling import tally_of
from lexicon.clues import POLARITIES
from subjsite.errors import Refusal
from tests.classifiers.contextual.examples import CLUES, LEXICON, POLARITY_OF, SENSES, corpus, parse_of, text_of

AWARE = replace(LEXICON, senses=SENSES)
BOTH_KINDS = pytest.mark.parametrize("kind", [ExpressionLearner, PolarityLearner])


def fitted(kind, texts, resources=AWARE):
    learner = kind(resources)
    learner.fit([learner.sheet(text) for text in texts])
    return learner


def pains(subjective, objective):
    """Documents with one use each, so that nothing but the sense tells those of "pain" apart."""
    pairs = [("boss is a pain", "negative")] * subjective + [("knee is a pain", None)] * objective
    return [text_of(str(key), [pair]) for key, pair in enumerate(pairs + [("plan", None), ("good", "positive")] * 20)]


def test_the_second_step_learns_that_negation_turns_polarity():
    learner = fitted(PolarityLearner, corpus())
    cases = learner.cases(parse_of("it is good", "it is not good", "it is a plan"))
    answers = learner.answers(cases)
    assert [answer.label for answer in answers] == ["positive", "negative", "neutral"]
    assert all(0.5 < answer.confidence <= 1 for answer in answers)
    assert "For negative: negated" in learner.reasons(cases, answers)[1]
    assert ("negated", "negative") in [feature[:2] for feature in learner.telling_features()]


@pytest.mark.parametrize(
    ("kind", "counts", "sentence", "expected"),
    [
        (ExpressionLearner, (15, 45), "boss is a pain", ("subjective", None, "objective", "R1")),
        (ExpressionLearner, (45, 15), "knee is a pain", ("objective", None, "subjective", "R2")),
        (PolarityLearner, (45, 15), "knee is a pain", ("neutral", None, "negative", "R4")),
    ],
)
def test_an_answer_names_the_rule_that_changed_it(kind, counts, sentence, expected):
    learner = fitted(kind, pains(*counts))
    cases = learner.cases(parse_of(sentence))
    assert learner.answers(cases) == [Answer(*expected)]
    assert learner.reasons(cases, learner.answers(cases))[0].startswith(f"Rule {expected[3]} changed it")
    blind = fitted(kind, pains(*counts), LEXICON)
    assert blind.answers(blind.cases(parse_of(sentence)))[0].label == expected[2]


@BOTH_KINDS
def test_a_restored_learner_answers_alike(kind):
    learner = fitted(kind, pains(45, 15))
    restored = kind(Resources.from_data(json.loads(json.dumps(AWARE.to_data()))))
    restored.restore(json.loads(json.dumps(learner.learned())))
    parse = parse_of(*POLARITY_OF)
    assert len(drafts := restored.annotate(parse)) == len(POLARITY_OF)
    assert drafts == learner.annotate(parse)


@pytest.mark.parametrize(("kind", "labels"), [(ExpressionLearner, LABELS), (PolarityLearner, POLARITIES)])
def test_shuffled_labels_score_no_better_than_the_baseline(kind, labels):
    learner, chance = kind(AWARE), random.Random(0)
    sheets = [learner.sheet(text) for text in corpus(20)]
    pooled = [truth for sheet in sheets for truth in sheet.truths]
    chance.shuffle(pooled)
    shuffled = [sheet._replace(truths=[pooled.pop() for _ in sheet.cases]) for sheet in sheets]
    real, noise = (tally_of(cross_validate(learner, own, folds=3), labels) for own in (sheets, shuffled))
    assert real.scores()["accuracy_interval"][0] > real.majority()
    assert noise.scores()["accuracy_interval"][0] < noise.majority()


@BOTH_KINDS
@pytest.mark.parametrize(("sentence", "why"), [("good evil", "2 labelled uses.*All are"), ("law", "none of their")])
def test_too_little_to_learn_from_is_explained(kind, sentence, why):
    with pytest.raises(Refusal, match=why):
        fitted(kind, [text_of("only", [(sentence, "negative")])])


def tables(texts, senses, resources=LEXICON):
    return {table.name: table for table in contextual_tables.tables(Inputs(texts, resources, folds=3), senses)}


def column(table, heading):
    cells = {row[0].value: row[table.headings.index(heading)] for row in table.rows}
    return {name: cell.figure["value"] if cell.figure else cell.value for name, cell in cells.items()}


def test_the_tables_count_what_the_senses_fix():
    """Without senses all 60 uses of "pain" are called subjective, which 15 are not. The 40 other clues are easy."""
    found = tables([*pains(45, 15), replace(text_of("tuning", [("pain", "negative")]), scored=False)], SENSES)
    right = {"EXT": 1, "MERGER": 1}
    assert column(found["expressions"], "Accuracy") == {"Original": 0.75, "R1": 0.75, "R2": 1, "R1 and R2": 1} | right
    assert column(found["neutral-polar"], "Accuracy") == {"Original": 0.75, "R3": 0.75, "R4": 1} | right
    assert column(found["polarity-all"], "Accuracy") == {"Original": 0.85, "R4": 1} | right
    r4 = {heading: column(found["polarity"], heading)["R4"] for heading in ("Cases", "Fixed", "Broken", "p")}
    assert r4 == {"Cases": 60, "Fixed": 15, "Broken": 0, "p": pytest.approx(2 * 0.5**15)}


@pytest.mark.parametrize(("senses", "advice"), [(None, "sense"), (SenseModel({}), "No labelled use of a clue")])
def test_without_senses_the_original_rows_still_run(senses, advice):
    found = tables(pains(45, 15), senses, Resources(CLUES))
    for name in ("expressions", "neutral-polar", "polarity"):
        assert advice in found[name].missing
        assert column(found[f"{name}-all"], "Accuracy") == {"Original": 0.85}
        assert "lacks these word classes" in found[f"{name}-all"].notes[-1]


@pytest.mark.parametrize(("texts", "why"), [([], "Fewer than two"), (pains(6, 0)[:6], "needs two kinds")])
def test_tables_without_enough_labels_say_so(texts, why):
    assert [why in table.missing for table in tables(texts, SENSES).values()] == [True] * 3
