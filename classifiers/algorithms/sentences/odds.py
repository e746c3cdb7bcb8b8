"""Naive Bayes for two classes, as log odds of *subjective* that add up. Counts are smoothed by adding one."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from classifiers.algorithms.learning import Answer, Feature
from classifiers.algorithms.sentences.margins import Floats, Mask, Numbers, reason_for, strongest_first

TIMES = ("none", "one", "two or more")


class Column(NamedTuple):
    """A categorical feature, and for each sentence the index of its value."""

    name: str
    values: Sequence[str]
    codes: Numbers


def three_valued(name: str, counts: Numbers) -> Column:
    return Column(name, TIMES, np.minimum(counts, 2))


def prior_of(subjective: Mask, objective: Mask) -> float:
    return math.log(subjective.sum() / objective.sum())


class Odds(NamedTuple):
    prior: float
    weights: dict[str, dict[str, float]]  # by feature and value, log P(value | subjective) / P(value | objective)

    @classmethod
    def train(cls, columns: Sequence[Column], subjective: Mask, objective: Mask) -> Self:
        """The masks say which sentences to learn from. Neither may be empty."""
        weights = {}
        for name, values, codes in columns:
            yes, no = (np.bincount(codes[rows], minlength=len(values)) + 1 for rows in (subjective, objective))
            # A value that training never met, or met always, says nothing. Smoothing alone would give it to a class.
            met = yes + no > 2
            ratios = np.where(met & (met.sum() > 1), np.log(yes / yes.sum() / (no / no.sum())), 0)
            weights[name] = dict(zip(values, ratios.tolist(), strict=True))
        return cls(prior_of(subjective, objective), weights)

    def margins(self, columns: Sequence[Column]) -> Floats:
        margins: Floats = self.prior + np.sum([self._parts(column) for column in columns], axis=0)
        return margins

    def reasons(self, columns: Sequence[Column], answers: Sequence[Answer]) -> list[str]:
        reasons = []
        for row, answer in enumerate(answers):
            own = {name: values[codes[row]] for name, values, codes in columns}
            reasons.append(reason_for(answer, {f"{n} ({v})": self.weights[n][v] for n, v in own.items()}))
        return reasons

    def telling(self) -> list[Feature]:
        return strongest_first({f"{n} ({v})": weight for n, own in self.weights.items() for v, weight in own.items()})

    def _parts(self, column: Column) -> Floats:
        weights = self.weights[column.name]
        return np.array([weights[value] for value in column.values])[column.codes]
