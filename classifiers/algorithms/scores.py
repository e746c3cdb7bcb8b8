"""Scores of a classifier that may leave cases undecided."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

from corpora.records import OBJECTIVE, SUBJECTIVE

UNDECIDED = "undecided"
LABELS = (SUBJECTIVE, OBJECTIVE)
Z = NormalDist().inv_cdf(0.975)
INTERVALS = "Ranges are 95% Wilson intervals, widened as far as the cases of a document resemble each other."

Cell = Callable[[str, str], bool]


def interval(counts: list[tuple[int, int]]) -> tuple[float, float] | None:
    """A 95% interval for a proportion, from (hits, cases) per document. None without cases.

    Cases of one document resemble each other, so Wilson's interval is taken at the effective sample size: the
    cases divided by the design effect, which is the variance between documents over the binomial one, and at least 1.
    """
    counts = [pair for pair in counts if pair[1]]
    if not (cases := sum(n for _, n in counts)):
        return None
    share, size = sum(hits for hits, _ in counts) / cases, float(cases)
    if len(counts) > 1 and (spread := sum((hits - share * n) ** 2 for hits, n in counts)):
        variance = len(counts) / (len(counts) - 1) * spread / cases**2
        size = min(size, share * (1 - share) / variance)
    centre = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    half = Z * math.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return (centre - half if share > 0 else 0), (centre + half if share < 1 else 1)  # exact, despite rounding


def calibration_error(answers: Sequence[tuple[float, bool]]) -> float:
    """From (confidence, is right) pairs: the mean gap between confidence and accuracy, in ten bins of equal width."""
    gaps = defaultdict[int, float](float)
    for confidence, right in answers:
        gaps[min(int(confidence * 10), 9)] += confidence - right
    return sum(map(abs, gaps.values())) / len(answers)


class Tally:
    """Counts of (true label, answer) by document. An undecided case counts as an error, as in Akkaya et al. (2009)."""

    def __init__(self, labels: Sequence[str] = LABELS) -> None:
        self.labels = labels
        self._documents: dict[object, Counter[tuple[str, str]]] = defaultdict(Counter)

    def add(self, document: object, truth: str, answer: str) -> None:
        self._documents[document][truth, answer] += 1

    def __len__(self) -> int:
        return sum(cells.total() for cells in self._documents.values())

    def accuracy(self) -> float:
        return self._count(lambda truth, answer: truth == answer) / len(self)

    def majority(self) -> float:
        """The accuracy of always answering the commonest true label."""
        return max(self._scores_of(label)["support"] for label in self.labels) / len(self)

    def scores(self) -> dict[str, Any]:
        """A ratio whose denominator is 0 is None. Macro-F1 averages the labels that are true or answered somewhere."""
        classes = {label: self._scores_of(label) for label in self.labels}
        f1s = [scores["f1"] for scores in classes.values() if scores["f1"] is not None]
        return {
            "instances": len(self),
            "documents": len(self._documents),
            "accuracy": self.accuracy(),
            "accuracy_interval": self._interval(lambda truth, answer: True),
            "macro_f1": sum(f1s) / len(f1s),
            "undecided": self._count(lambda truth, answer: answer == UNDECIDED),
            "classes": classes,
        }

    def _scores_of(self, label: str) -> dict[str, Any]:
        answers = Counter[str]()
        for cells in self._documents.values():
            answers.update({answer: count for (truth, answer), count in cells.items() if truth == label})
        right, support, answered = answers[label], answers.total(), self._count(lambda truth, answer: answer == label)
        return {
            "precision": right / answered if answered else None,
            "precision_interval": self._interval(lambda truth, answer: answer == label),
            "recall": right / support if support else None,
            "recall_interval": self._interval(lambda truth, answer: truth == label),
            "f1": 2 * right / (support + answered) if support + answered else None,
            "support": support,
            "answered": answered,
            "answers": {answer: answers[answer] for answer in (*self.labels, UNDECIDED)},
        }

    def _count(self, wanted: Cell) -> int:
        return sum(count for cells in self._documents.values() for cell, count in cells.items() if wanted(*cell))

    def _interval(self, wanted: Cell) -> tuple[float, float] | None:
        """For the share of the wanted cases that were answered rightly."""
        kept = ({cell: n for cell, n in cells.items() if wanted(*cell)} for cells in self._documents.values())
        return interval(
            [(sum(cells.get((label, label), 0) for label in self.labels), sum(cells.values())) for cells in kept]
        )
