"""What the bootstrapping methods read, and what they give back."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexicon.algorithms.patterns import Reading


class Proposal(NamedTuple):
    word: str
    score: float
    round: int
    patterns: list[str]  # those that spoke most for it
    pos: str = "noun"


@dataclass(frozen=True)
class PatternTable:
    """How often each pattern extracts each word of one part of speech. Both are in alphabetical order."""

    words: list[str]
    uses: Counter[str]  # also those that no pattern extracts
    patterns: list[str]
    counts: csr_array  # patterns by words

    @classmethod
    def of(cls, readings: Iterable[Reading]) -> Self:
        uses, rows, columns = Counter[str](), array("i"), array("i")
        row_of, column_of = (defaultdict[str, int](count().__next__) for _ in range(2))
        for reading in readings:
            uses.update(reading.uses)
            rows.extend(map(row_of.__getitem__, reading.patterns))
            columns.extend(map(column_of.__getitem__, reading.extracted))
        patterns, words = sorted(row_of), sorted(uses)
        cells = _places(patterns, row_of)[rows], _places(words, column_of)[columns]
        return cls(words, uses, patterns, csr_array((np.ones(len(rows)), cells), shape=(len(patterns), len(words))))


def _places(names: list[str], number_of: dict[str, int]) -> NDArray[np.intp]:
    """Where in `names` each number's name stands."""
    return np.argsort([number_of[name] for name in names]).astype(np.intp)


class Extractions:
    """Which patterns extract which nouns, within the guards against drift.

    Unguarded, Basilisk drifts to chance, because a noun seen once in a pattern such as "had <dobj>" wins on AvgLog.
    So patterns that extract more than `max_nouns` nouns are dropped (0 keeps all), and only a noun that
    `min_patterns` of the rest extract can be proposed.
    """

    def __init__(self, table: PatternTable, *, min_patterns: int, max_nouns: int) -> None:
        kept = np.flatnonzero(np.diff(table.counts.indptr) <= (max_nouns or np.inf))
        self.patterns, self.nouns = [table.patterns[pattern] for pattern in kept], table.words
        self.matrix = table.counts[kept].sign()
        self.eligible = self.matrix.sum(axis=0) >= min_patterns
