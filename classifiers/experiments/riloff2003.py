"""Tables 7 and 8 of Riloff, Wiebe and Wilson (2003), the two results in its text, and the t-tests between them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from classifiers.algorithms.learning import Outcome, Sheet, folds_of
from classifiers.algorithms.sentences import baselines
from classifiers.algorithms.sentences.batch import Batch, classes_of
from classifiers.algorithms.sentences.bayes import NO_NOUNS, NaiveBayes, check_classes
from classifiers.algorithms.sentences.features import FEATURE_SETS, MANUAL, SUBJNOUN, WBO, Norms
from classifiers.algorithms.sentences.margins import Floats, Mask, answers_of
from classifiers.algorithms.sentences.odds import Odds
from classifiers.algorithms.sentences.sets import WordSets
from classifiers.experiments import tabling
from classifiers.experiments.inputs import Inputs
from corpora.records import SUBJECTIVE
from subjsite.errors import Refusal
from subjsite.tables import Cell, Table
from subjsite.wording import counted, listed

FOLDS = 25
BAG_OF_WORDS, MOST_FREQUENT, STRONG_NOUN = "Bag of words", "Most frequent class", "Rule: any strong noun"
TITLES = {
    "table7": "Table 7: baselines",
    "table8": "Table 8: Naive Bayes with new features",
    "nouns": "Subjective nouns alone",
    "significance": "Paired t-tests of accuracy",
}
NO_FOLDS = (
    "It needs labelled sentences in at least two documents. Label sentences, finish documents whose subjective "
    "expressions are marked, or import a labelled corpus."
)

Results = dict[str, list[Outcome]]  # by row


def tables(inputs: Inputs) -> list[Table]:
    learner = NaiveBayes(inputs.resources, features=inputs.features)
    lacking = learner.lacking()
    full = [name for name in learner.features if name not in lacking]
    rows = {_row(own): own for own in (full, [WBO, SUBJNOUN], [WBO], [SUBJNOUN]) if own and not lacking.keys() & own}
    sheets = []
    for done, text in enumerate(inputs.texts):
        inputs.progress(0.7 * done / len(inputs.texts))
        sheets += [learner.sheet(text)] if any(text.sentence_labels or ()) else []
    try:
        results = _cross_validated(inputs, sheets, learner.sets, rows)
    except Refusal as refusal:
        return [tabling.lacking(name, title, str(refusal)) for name, title in TITLES.items()]
    seventh = [BAG_OF_WORDS, _row([WBO]), MOST_FREQUENT]
    eighth = [row for row in dict.fromkeys(map(_row, (full, [WBO, SUBJNOUN], [WBO]))) if row in results]
    basis = _basis(results[MOST_FREQUENT])
    return [
        _scores("table7", results, seventh, [basis]),
        _scores("table8", results, eighth, [basis, *_set_notes(learner)]),
        _nouns(results, basis),
        _significance(results, dict.fromkeys(eighth + seventh)),
    ]


def _row(features: Iterable[str]) -> str:
    return " + ".join(FEATURE_SETS[name] for name in features)


def _cross_validated(inputs: Inputs, sheets: list[Sheet], sets: WordSets, rows: dict[str, list[str]]) -> Results:
    """All rows share each fold's stems and columns, which is why this does not fit a learner for each."""
    if not (folds := folds_of(sheets, inputs.folds or FOLDS, seed=inputs.seed)):
        raise Refusal(NO_FOLDS)
    batch, (subjective, objective) = Batch(sheet.cases for sheet in sheets), classes_of(sheets)
    cases = [(s.text, case, truth or "") for s in sheets for case, truth in zip(s.cases, s.truths, strict=True)]
    results: Results = defaultdict(list)
    for fold, sides in enumerate(folds):
        inputs.part(0.7, 1)(fold / len(folds))
        training, test = (_within(side, sheets)[batch.texts] for side in sides)
        scored = np.flatnonzero(test & (subjective | objective))
        for row, margins in _margins(batch, sets, rows, subjective & training, objective & training).items():
            answers = zip(scored.tolist(), answers_of(margins[scored]), strict=True)
            results[row] += [Outcome(*cases[index], answer, fold) for index, answer in answers]
    return dict(results)


def _within(side: Sequence[Sheet], sheets: Sequence[Sheet]) -> Mask:
    wanted = set(map(id, side))
    return np.array([id(sheet) in wanted for sheet in sheets])


def _margins(
    batch: Batch, sets: WordSets, rows: dict[str, list[str]], subjective: Mask, objective: Mask
) -> dict[str, Floats]:
    check_classes(subjective, objective)
    margins = {
        BAG_OF_WORDS: baselines.bag_of_words(batch, subjective, objective),
        MOST_FREQUENT: baselines.most_frequent(batch, subjective, objective),
    }
    if sets.strong_nouns:
        margins[STRONG_NOUN] = baselines.any_strong_noun(batch, sets)
    by_set = Norms.train(batch, subjective, objective).columns(batch, sets)
    for row, features in rows.items():
        columns = [column for name in features for column in by_set[name]]
        margins[row] = Odds.train(columns, subjective, objective).margins(columns)
    return margins


def _basis(outcomes: list[Outcome]) -> str:
    documents, folds = {outcome.text.key for outcome in outcomes}, {outcome.fold for outcome in outcomes}
    return (
        f"{counted(len(outcomes), 'sentence')} of {counted(len(documents), 'document')}, in "
        f"{counted(len(folds), 'fold')} by document. Always answering their commonest label scores "
        f"{tabling.tally_of(outcomes).majority():.3f}. Precision and recall are for subjective sentences, and "
        "brackets hold 95% intervals."
    )


def _set_notes(learner: NaiveBayes) -> list[str]:
    lacking = learner.lacking()
    notes = [f"No row has {FEATURE_SETS[name]} features. {advice}" for name, advice in lacking.items()]
    if MANUAL in learner.features and MANUAL not in lacking:
        notes.append(f"The manual sets are {listed(learner.sets.manual, 30)}.")
    return notes + learner.sets.noun_notes()


def _scores(name: str, results: Results, rows: Iterable[str], notes: Sequence[str]) -> Table:
    tallies = {row: tabling.tally_of(results[row]) for row in rows}
    cells = [
        [Cell(row), tabling.accuracy(tally), *tabling.precision_recall_f(tally, SUBJECTIVE, intervals=True)[:2]]
        for row, tally in tallies.items()
    ]
    return Table(name, TITLES[name], ["Classifier", "Accuracy", "Precision", "Recall"], cells, notes=tuple(notes))


def _nouns(results: Results, basis: str) -> Table:
    if (alone := _row([SUBJNOUN])) not in results:
        return tabling.lacking("nouns", TITLES["nouns"], NO_NOUNS)
    if STRONG_NOUN not in results:
        return _scores("nouns", results, [alone], [basis, "The rule needs nouns that reviewers judged strong."])
    return _scores("nouns", results, [alone, STRONG_NOUN], [basis])


def _significance(results: Results, rows: Iterable[str]) -> Table:
    accuracies = {row: tabling.tally_of(results[row]).accuracy() for row in rows}
    cells = [
        [
            Cell(first),
            Cell(second),
            tabling.figure(accuracies[first] - accuracies[second], len(results[first])),
            tabling.p_by_fold(results[first], results[second]),
        ]
        for first, second in combinations(accuracies, 2)
    ]
    note = (
        "Each test is two-sided and pairs the folds' accuracies, so a small fold weighs as much as a large one. "
        "There is no correction for the number of tests. "
        "The paper calls p < 0.05 significant."
    )
    headings = ["First", "Second", "Difference in accuracy", "p"]
    return Table("significance", TITLES["significance"], headings, cells, names=2, notes=(note,))
