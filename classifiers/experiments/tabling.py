"""Turning outcomes into the cells of a table."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from classifiers.algorithms.learning import Outcome
from classifiers.algorithms.scores import LABELS, Tally
from classifiers.algorithms.significance import Significance, mcnemar, paired_t_test
from subjsite.tables import Cell, Data, Table, defined, undefined

NO_CASES = "there are no cases."


def lacking(name: str, title: str, missing: str) -> Table:
    """In place of a table that lacks its input. `missing` says what that is, and how to get it."""
    return Table(name, title, [], [], missing=missing)


def tally_of(outcomes: Iterable[Outcome], labels: Sequence[str] = LABELS) -> Tally:
    tally = Tally(labels)
    for outcome in outcomes:
        tally.add(outcome.text.key, outcome.truth, outcome.answer.label)
    return tally


def figure(value: float | None, count: int, reason: str = NO_CASES, interval: Sequence[float] | None = None) -> Cell:
    """`reason` is shown if there is no value."""
    if value is None:
        return Cell(undefined(reason, count))
    return Cell(defined(value, count, list(interval) if interval else None))


def accuracy(tally: Tally) -> Cell:
    """With its 95% interval."""
    if not tally:
        return figure(None, 0)
    return figure(tally.accuracy(), len(tally), interval=tally.scores()["accuracy_interval"])


def baseline(tally: Tally) -> Cell:
    """The accuracy of always answering the commonest true label."""
    return figure(tally.majority() if tally else None, len(tally))


def precision_recall_f(tally: Tally, label: str, *, intervals: bool = False) -> list[Cell]:
    if not tally:
        return [figure(None, 0)] * 3
    return precision_recall_f_of(tally.scores()["classes"][label], label, intervals=intervals)


def precision_recall_f_of(own: Data, label: str, *, intervals: bool) -> list[Cell]:
    """From one label's stored scores."""
    precision, recall = (own[f"{key}_interval"] if intervals else None for key in ("precision", "recall"))
    return [
        figure(own["precision"], own["answered"], f"precision, where no case was called {label}.", precision),
        figure(own["recall"], own["support"], f"recall, where no case is {label}.", recall),
        figure(own["f1"], own["support"], f"F, where no case is {label} or was called so."),
    ]


def p_value(test: Significance) -> Cell:
    """Downloads and JSON keep the whole value."""
    if test.p is None:
        return figure(None, test.size, test.reason)
    return Cell(defined(test.p, test.size) | {"value": test.p}, shown="< 0.001" if test.p < 0.001 else "")


def p_by_case(first: Sequence[Outcome], second: Sequence[Outcome]) -> Cell:
    """McNemar's test, for two classifiers' outcomes on the same cases in the same order."""
    return p_value(mcnemar([*map(_right, first)], [*map(_right, second)]))


def p_by_fold(first: Sequence[Outcome], second: Sequence[Outcome]) -> Cell:
    """The paired t-test of accuracy, for two classifiers' outcomes on the same folds."""
    return p_value(paired_t_test(_accuracies(first), _accuracies(second)))


def _right(outcome: Outcome) -> bool:
    return outcome.truth == outcome.answer.label


def _accuracies(outcomes: Iterable[Outcome]) -> list[float]:
    folds = defaultdict(list)
    for outcome in outcomes:
        folds[outcome.fold].append(_right(outcome))
    return [fmean(folds[fold]) for fold in sorted(folds)]
