"""Annotations and completions as columns of numbers. Documents, raters and types are numbered from 0."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from corpora.agreement.measures.arrays import Floats, Ints, Mask
from corpora.agreement.measures.matching import pieces
from corpora.records import Span

COLUMNS = ("id", "document", "rater", "type", "start", "end", "attributes", "fragments")


@dataclass(frozen=True)
class Marks:
    """`attributes` and `fragments` are positions in the lists of their distinct values. Fragments 0 is none."""

    id: Ints
    document: Ints
    rater: Ints
    type: Ints
    start: Ints
    end: Ints
    attributes: Ints
    fragments: Ints
    attribute_sets: list[dict[str, Any]]
    fragment_sets: list[list[Span]]

    def __len__(self) -> int:
        return len(self.id)

    def where(self, kept: Mask | Ints) -> Self:
        return replace(self, **{name: getattr(self, name)[kept] for name in COLUMNS})

    def pieces(self, row: int) -> list[Span]:
        return pieces(int(self.start[row]), int(self.end[row]), self.fragment_sets[self.fragments[row]])

    def fragmented(self) -> Iterator[tuple[int, list[Span]]]:
        return ((row, self.pieces(row)) for row in np.flatnonzero(self.fragments).tolist())

    def extents(self) -> tuple[Ints, Ints]:
        """The outer ends, with the fragments."""
        start, end = self.start.copy(), self.end.copy()
        for row, parts in self.fragmented():
            start[row], end[row] = parts[0][0], parts[-1][1]
        return start, end


@dataclass(frozen=True)
class Finishes:
    """Who finished which document and when, sorted by document and then rater."""

    document: Ints
    rater: Ints
    at: Floats

    def where(self, kept: Mask) -> Self:
        return replace(self, document=self.document[kept], rater=self.rater[kept], at=self.at[kept])

    def find(self, documents: Ints, raters: Ints) -> Ints:
        """The row of each document and rater, or −1 if that rater did not finish it."""
        keys, wanted = np.append(self.document << 32 | self.rater, -1), documents << 32 | raters
        rows = np.searchsorted(keys[:-1], wanted)
        return np.where(keys[rows] == wanted, rows, -1)

    def time_of(self, documents: Ints, raters: Ints) -> Floats:
        return np.append(self.at, np.nan)[self.find(documents, raters)]

    def rows_of(self, documents: Ints) -> tuple[Ints, Ints]:
        """Where each document's rows start and stop."""
        bounds = np.searchsorted(self.document, np.arange(documents.max(initial=0) + 2))
        return bounds[documents], bounds[documents + 1]

    def shared_by(self, raters: list[int]) -> Ints:
        """The documents that all of these finished."""
        return np.flatnonzero(np.bincount(self.document[np.isin(self.rater, raters)]) == len(raters))
