"""Sentence subjectivity as each rater's expressions imply it."""

from typing import NamedTuple

import numpy as np

from corpora.agreement.measures.arrays import Ints, Mask, spread
from corpora.agreement.measures.marks import Finishes, Marks
from corpora.records import MAX_TEXT
from corpora.subjectivity import Expression, makes_subjective

STRIDE = MAX_TEXT + 2


class Sentences(NamedTuple):
    document: Ints
    start: Ints
    end: Ints


class Implied(NamedTuple):
    """A row for each sentence and each rater who finished its document."""

    sentence: Ints
    rater: Ints
    any_strength: Mask  # it holds a private state
    above_low: Mask  # it holds one whose intensity is not low
    mpqa: Mask  # it is subjective by `corpora.subjectivity`

    def borderline(self, people: int) -> Mask:
        """Someone marked a private state in the sentence, and every one that anyone marked is low.

        That is the definition of Riloff, Wiebe and Wilson (2003). Only the first raters have a say.
        """
        marked, clear = (
            np.bincount(self.sentence, found & (self.rater < people)) > 0
            for found in (self.any_strength, self.above_low)
        )
        return (marked & ~clear)[self.sentence]


def implied_labels(sentences: Sentences, states: Marks, types: list[str], finishes: Finishes) -> Implied:
    """`states` are the private states in finished documents. They count where `sentence_labels` counts them."""
    first, stop = finishes.rows_of(sentences.document)
    sentence, seat = spread(first, stop)
    holder, state = _inside(sentences, states)
    rows = ((stop - first).cumsum() - stop)[holder] + finishes.find(states.document, states.rater)[state]

    kinds, kind = np.unique(states.attributes * len(types) + states.type, return_inverse=True)
    examples = [Expression(types[k % len(types)], 0, 0, states.attribute_sets[k // len(types)]) for k in kinds.tolist()]
    above_low = [str(e.attributes.get("intensity")).lower() not in ("low", "neutral") for e in examples]

    def holding(counts: list[bool]) -> Mask:
        return np.bincount(rows[np.array(counts, dtype=bool)[kind[state]]], minlength=len(sentence)) > 0

    rules = [True] * len(examples), above_low, list(map(makes_subjective, examples))
    return Implied(sentence, finishes.rater[seat], *map(holding, rules))


def _inside(sentences: Sentences, states: Marks) -> tuple[Ints, Ints]:
    opening, closing = (sentences.document * STRIDE + edge for edge in (sentences.start, sentences.end))
    starts = states.document * STRIDE + states.start
    order = np.argsort(starts, kind="stable")
    stop = closing + ~np.isin(closing, opening)
    holder, state = spread(np.searchsorted(starts[order], opening), np.searchsorted(starts[order], stop))
    within = states.end[order[state]] <= sentences.end[holder]
    return holder[within], order[state][within]
