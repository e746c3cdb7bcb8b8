"""Many sentences as arrays, so that each fold only counts."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from classifiers.algorithms.learning import Answer, Sheet, beside_plain
from classifiers.algorithms.sentences.margins import Floats, Mask, Numbers, answers_of
from classifiers.algorithms.tasks import Case
from corpora.records import OBJECTIVE, SUBJECTIVE


class Sentence(NamedTuple):
    """A case's features."""

    counts: Counter[str]
    terms: dict[str, Sequence[str]]  # by kind, such as its stems
    plain_counts: Counter[str] | None = None  # if SWSD dropped any of its words, the counts with them


class Terms:
    """A sparse matrix of sentences by terms, as the row and the column of each use."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        uses = list(chain.from_iterable(sentences))
        self.names = list(dict.fromkeys(uses))
        columns = {name: column for column, name in enumerate(self.names)}
        self.lengths = np.fromiter(map(len, sentences), np.int64)
        self.rows = np.repeat(np.arange(len(sentences)), self.lengths)
        self.columns = np.fromiter(map(columns.__getitem__, uses), np.int64)

    def uses_in(self, sentences: Mask) -> Numbers:
        """For each term."""
        return np.bincount(self.columns[sentences[self.rows]], minlength=len(self.names))

    def uses_of(self, terms: Container[str]) -> Numbers:
        """For each sentence."""
        wanted = np.fromiter(map(terms.__contains__, self.names), np.bool_)
        return np.bincount(self.rows[wanted[self.columns]], minlength=len(self.lengths))

    def sum_of(self, weights: Floats) -> Floats:
        """For each sentence, from a weight for each term."""
        return np.bincount(self.rows, weights[self.columns], len(self.lengths)).astype(np.float64)

    def named(self, terms: Mask) -> frozenset[str]:
        return frozenset(self.names[column] for column in np.flatnonzero(terms).tolist())


class Batch:
    """The sentences of some texts, one after another."""

    def __init__(self, texts: Iterable[Sequence[Case]]) -> None:
        texts = list(texts)
        self._sentences: list[Sentence] = [case.features for cases in texts for case in cases]
        self.texts = np.repeat(np.arange(len(texts)), [len(cases) for cases in texts])  # each sentence's
        self._terms: dict[str, Terms] = {}

    def __len__(self) -> int:
        return len(self._sentences)

    def terms(self, kind: str) -> Terms:
        if kind not in self._terms:
            self._terms[kind] = Terms([sentence.terms[kind] for sentence in self._sentences])
        return self._terms[kind]

    def count(self, *names: str) -> Numbers:
        return sum((self._counts[name] for name in names if name in self._counts), np.zeros(len(self), np.int64))

    def beside(self, values: Numbers, step: int, absent: int = 0) -> Numbers:
        """The value of the previous (-1) or next (1) sentence in the same text."""
        others = np.clip(np.arange(len(self)) + step, 0, len(self) - 1)
        return np.where((self.texts[others] == self.texts) & (others != np.arange(len(self))), values[others], absent)

    @cached_property
    def _counts(self) -> dict[str, Numbers]:
        names = {name for sentence in self._sentences for name in sentence.counts}
        counts = {name: np.zeros(len(self), np.int64) for name in names}
        for row, sentence in enumerate(self._sentences):
            for name, count in sentence.counts.items():
                counts[name][row] = count
        return counts


def answered(cases: Sequence[Case], margins: Callable[[Batch], Floats]) -> list[Answer]:
    """The answers for one text, each with the label that it would have had without SWSD, if that is another."""
    answers = answers_of(margins(Batch([cases])))
    if not any(case.features.plain_counts for case in cases):
        return answers
    plain = [Sentence(case.features.plain_counts or case.features.counts, case.features.terms) for case in cases]
    batch = Batch([[case._replace(features=own) for case, own in zip(cases, plain, strict=True)]])
    return beside_plain(answers, answers_of(margins(batch)))


def classes_of(sheets: Sequence[Sheet]) -> tuple[Mask, Mask]:
    """Which of the sheets' sentences are labelled subjective, and which objective."""
    truths = np.array([truth or "" for sheet in sheets for truth in sheet.truths], np.str_)
    return truths == SUBJECTIVE, truths == OBJECTIVE
