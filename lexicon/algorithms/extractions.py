"""What the bootstrapping methods read, and what they give back."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexicon.algorithms.patterns import Reading

Indexes = NDArray[np.intp]
Scores = NDArray[np.float64]

WORDS_PER_ROUND = 5
EVIDENCE = 4
PLACES = 12  # rounding keeps the order of summation from breaking a tie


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


def _places(names: list[str], number_of: dict[str, int]) -> Indexes:
    """Where in `names` each number's name stands."""
    return np.argsort([number_of[name] for name in names]).astype(np.intp)


class Extractions:
    """Which patterns extract which nouns, within the guards against drift.

    Patterns that extract more than `max_nouns` nouns are dropped. A noun can be proposed if it has from `min_patterns`
    to `max_patterns` of the rest, and is not `barred`. A maximum of 0 is none.
    """

    def __init__(
        self,
        table: PatternTable,
        *,
        min_patterns: int = 1,
        max_patterns: int = 0,
        max_nouns: int = 0,
        barred: Collection[str] = (),
    ) -> None:
        sizes = np.diff(table.counts.indptr)
        narrow = sizes <= (max_nouns or np.inf)
        self.nouns = table.words
        self.degrees = table.counts[narrow].sign().sum(axis=0)  # how many patterns extract each noun
        self.eligible = (
            (self.degrees >= min_patterns) & (self.degrees <= (max_patterns or np.inf)) & ~self.among(barred)
        )
        # Most patterns extract one noun, and link it to no other. They count in `degrees` and nowhere else.
        linking = np.flatnonzero(narrow & (sizes > 1))
        self.patterns, self.sizes = [table.patterns[pattern] for pattern in linking], sizes[linking]
        self.matrix = table.counts[linking].sign()
        self.by_noun = self.matrix.T.tocsr()

    def among(self, words: Collection[str]) -> NDArray[np.bool_]:
        wanted = set(words)
        return np.array([noun in wanted for noun in self.nouns], dtype=bool)

    def nouns_of(self, patterns: Indexes) -> Indexes:
        """What each of these patterns extracts, so a noun comes once for each."""
        return _cells(self.matrix, patterns)

    def patterns_of(self, nouns: Indexes) -> Indexes:
        return _cells(self.by_noun, nouns)

    def proposal(self, noun: int, score: float, round: int, pattern_scores: Scores) -> Proposal:
        own = self.patterns_of(np.array([noun]))
        evidence = best(own[pattern_scores[own] >= 0], pattern_scores, EVIDENCE)
        return Proposal(self.nouns[noun], float(score), round, [self.patterns[pattern] for pattern in evidence])


def _cells(matrix: csr_array, rows: Indexes) -> Indexes:
    """Like `matrix[rows].indices`, without the cost of building a matrix."""
    lengths = matrix.indptr[rows + 1] - matrix.indptr[rows]
    return matrix.indices[np.repeat(matrix.indptr[rows + 1] - lengths.cumsum(), lengths) + np.arange(lengths.sum())]


class Category:
    """A growing lexicon, as the patterns see it: F and RlogF for each."""

    def __init__(self, extractions: Extractions, members: NDArray[np.bool_]) -> None:
        self.extractions = extractions
        self.members = extractions.matrix @ members
        self.scores = rlogf(self.members, extractions.sizes)

    def add(self, nouns: Indexes) -> None:
        patterns = self.extractions.patterns_of(nouns)
        np.add.at(self.members, patterns, 1.0)
        self.scores[patterns] = rlogf(self.members[patterns], self.extractions.sizes[patterns])

    def copy(self) -> Self:
        other = copy(self)
        other.members, other.scores = self.members.copy(), self.scores.copy()
        return other


def rlogf(members: Scores, sizes: Indexes) -> Scores:
    """Score each pattern by (F / N) * log2(F). It extracts N distinct nouns, F of them in the lexicon.

    With F = 0 the score is undefined, and -1 here.
    """
    return np.where(members > 0, members / sizes * np.log2(np.maximum(members, 1)), -1).round(PLACES)


def best(among: Indexes, scores: Scores, count: int) -> Indexes:
    """The `count` with the highest scores, best first. Ties keep their order, which is alphabetical."""
    keys = -scores[among].round(PLACES)
    if len(among) > count:
        leading = keys <= np.partition(keys, count)[count]
        among, keys = among[leading], keys[leading]
    return among[np.argsort(keys, kind="stable")[:count]]
