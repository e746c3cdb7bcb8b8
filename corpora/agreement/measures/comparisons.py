"""Labels as the measures read them: every two labels that different raters gave to the same item."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from corpora.agreement.measures.arrays import Ints, Mask, compact, distinct, run_starts, spread
from corpora.agreement.measures.scales import NOMINAL, Scale, as_label, scale_of

NOTHING_SHARED = "No item has labels from two people."


class Labels(NamedTuple):
    """A row for each label. `value` is a position in the scale's values."""

    document: Ints
    rater: Ints
    value: Ints


@dataclass(frozen=True)
class Comparisons:
    """A row for each comparison. `left` and `right` are rows of `labels`."""

    scale: Scale
    labels: Labels
    item: Ints
    left: Ints
    right: Ints

    def __len__(self) -> int:
        return len(self.item)

    @cached_property
    def document(self) -> Ints:
        return self.labels.document[self.left]

    @cached_property
    def raters(self) -> tuple[Ints, Ints]:
        return self.labels.rater[self.left], self.labels.rater[self.right]

    @cached_property
    def values(self) -> tuple[Ints, Ints]:
        return self.labels.value[self.left], self.labels.value[self.right]

    @cached_property
    def differ(self) -> Mask:
        return self.values[0] != self.values[1]

    @cached_property
    def items(self) -> int:
        return distinct(self.item)

    @cached_property
    def sizes(self) -> Ints:
        """How many labels each comparison's item has: m labels make m(m − 1)/2 comparisons."""
        _, item = compact(self.item)
        return np.rint((1 + np.sqrt(1 + 8 * np.bincount(item))) / 2).astype(int)[item]

    def where(self, kept: Mask) -> Self:
        return self if kept.all() else replace(self, item=self.item[kept], left=self.left[kept], right=self.right[kept])

    def among(self, people: int) -> Self:
        """Only the first raters."""
        return self.where(np.maximum(*self.raters) < people)

    def of(self, rater: int, other: int | None = None) -> Self:
        """A rater against one other, or against all the others, with their own label on the left."""
        first, second = self.raters
        chosen = (first == rater) | (second == rater)
        own = self.where(chosen if other is None else chosen & ((first == other) | (second == other)))
        turned = own.raters[1] == rater
        return replace(own, left=np.where(turned, own.right, own.left), right=np.where(turned, own.left, own.right))


def compare(scale: Scale, labels: Labels, item: Ints) -> tuple[Comparisons, Ints]:
    """Also returns one row for each item to which a rater gave conflicting labels. None of those labels counts.

    A label that a rater merely repeats counts once.
    """
    rows = np.argsort(item * (labels.rater.max(initial=0) + 1) + labels.rater, kind="stable")
    starts = run_starts(item[rows], labels.rater[rows])
    group, firsts = starts.cumsum() - 1, rows[starts]
    conflicting = np.bincount(group, labels.value[rows] != labels.value[firsts][group]) > 0
    rows = firsts[~conflicting]
    left, right = spread(np.arange(len(rows)) + 1, np.searchsorted(item[rows], item[rows], side="right"))
    return Comparisons(scale, labels, item[rows[left]], rows[left], rows[right]), firsts[conflicting]


class Rated(NamedTuple):
    comparisons: Comparisons
    raters: list[Any]
    conflicts: int


def from_ratings(
    ratings: Iterable[tuple[Any, Hashable, object]],
    *,
    level: str = NOMINAL,
    order: Sequence[str] = (),
    document_of: Callable[[Any], Hashable] = lambda item: item,
) -> Rated:
    """Read (rater, item, value), where None is a missing value. Raters are numbered in sorted order."""
    given = [(rater, item, label) for rater, item, value in ratings if (label := as_label(value)) is not None]
    scale, raters = scale_of({label for *_, label in given}, level, order), sorted({rater for rater, *_ in given})
    rater_codes, codes = {rater: code for code, rater in enumerate(raters)}, scale.codes()
    items: dict[Hashable, int] = {}
    documents: dict[Hashable, int] = {}
    rows = [
        (
            items.setdefault(item, len(items)),
            documents.setdefault(document_of(item), len(documents)),
            rater_codes[rater],
            codes[label],
        )
        for rater, item, label in given
    ]
    item_codes, *columns = np.array(rows, dtype=int).reshape(-1, 4).T
    comparisons, conflicts = compare(scale, Labels(*columns), item_codes)
    return Rated(comparisons, raters, len(conflicts))
