"""What became of each span when it was held against each other rater who finished its document."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, groupby
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from corpora.agreement.measures.arrays import Floats, Ints, Mask, run_starts, spread
from corpora.agreement.measures.marks import Finishes, Marks
from corpora.agreement.measures.matching import Candidate, best_pairs, likeness, overlap

OVERLAPS, MATCHED, EXACT = 1, 2, 4  # the bits of an outcome


@dataclass(frozen=True)
class Outcomes:
    """A row for each span and other rater. `span` and `partner` are rows of `marks`; −1 is no partner."""

    marks: Marks
    span: Ints
    other: Ints
    partner: Ints
    outcome: Ints

    def __len__(self) -> int:
        return len(self.span)

    @cached_property
    def document(self) -> Ints:
        return self.marks.document[self.span]

    @cached_property
    def raters(self) -> tuple[Ints, Ints]:
        return self.marks.rater[self.span], self.other

    @cached_property
    def type(self) -> Ints:
        return self.marks.type[self.span]

    @cached_property
    def differ(self) -> Mask:
        return self.partner < 0

    def where(self, kept: Mask) -> Self:
        rows = np.flatnonzero(kept)
        columns = {name: getattr(self, name)[rows] for name in ("span", "other", "partner", "outcome")}
        return replace(self, **columns)

    def among(self, people: int) -> Self:
        return self.where(np.maximum(*self.raters) < people)

    def of(self, rater: int, other: int | None = None) -> Self:
        """Both directions between a rater and one other, or all the others."""
        first, second = self.raters
        chosen = (first == rater) | (second == rater)
        return self.where(chosen if other is None else chosen & ((first == other) | (second == other)))

    def matches(self) -> tuple[Ints, Ints]:
        """Each matched pair once, with the earlier rater's span first."""
        once = ~self.differ & (self.raters[0] < self.other)
        return self.span[once], self.partner[once]


class Touching(NamedTuple):
    """Every two spans of different raters that have the same type and share a character, in order of document."""

    left: Ints
    right: Ints
    overlap: Floats
    twins: Mask  # they cover the same characters; of stacked spans, the first pair up, then the second, and so on


def pair_spans(marks: Marks, finishes: Finishes) -> Outcomes:
    """Match every two raters' spans as `match_spans` does. They must be non-empty, and in finished documents."""
    first, stop = finishes.rows_of(marks.document)
    span, seat = spread(first, stop)
    own_seat, offset = finishes.find(marks.document, marks.rater), (stop - first).cumsum() - stop
    touching = _touching(marks)
    ours, theirs = offset[touching.left] + own_seat[touching.right], offset[touching.right] + own_seat[touching.left]

    rivals = np.bincount(np.concatenate([ours, theirs]), minlength=len(span))
    contested = (rivals[ours] > 1) | (rivals[theirs] > 1)
    won = _settled(marks, span, ours[contested], theirs[contested], touching.overlap[contested])
    left, right = np.hstack([[ours[~contested], theirs[~contested]], won])

    partner = np.full(len(span), -1)
    partner[left], partner[right] = span[right], span[left]
    outcome = (rivals > 0) * OVERLAPS + (partner >= 0) * MATCHED
    outcome[np.concatenate([ours[touching.twins], theirs[touching.twins]])] += EXACT
    return Outcomes(marks, span, finishes.rater[seat], partner, outcome).where(seat != own_seat[span])


def _settled(marks: Marks, span: Ints, ours: Ints, theirs: Ints, overlaps: Floats) -> Ints:
    """One document at a time: all the candidates at once would keep the garbage collector busy for longer than this."""
    alike = cache(lambda a, b: likeness(marks.attribute_sets[a], marks.attribute_sets[b]))
    columns = marks.document[span[ours]], ours, theirs, overlaps, *marks.attributes[span[[ours, theirs]]]
    documents = groupby(zip(*(column.tolist() for column in columns), strict=True), itemgetter(0))
    won = (best_pairs(Candidate(i, j, shared, alike(a, b)) for _, i, j, shared, a, b in own) for _, own in documents)
    return np.fromiter(chain.from_iterable(won), dtype=(int, 2)).T


def _touching(marks: Marks) -> Touching:
    (start, end), shape = marks.extents(), np.zeros(len(marks), dtype=int)
    shapes: dict[tuple, int] = {}
    for row, parts in marks.fragmented():
        shape[row] = shapes.setdefault(tuple(parts), len(shapes) + 1) if len(parts) > 1 else 0
    # One line on which each document's types follow one another, so that only spans of one type can meet.
    origin = (marks.document * (marks.type.max(initial=0) + 1) + marks.type) * (end.max(initial=0) + 1)
    start, end = origin + start, origin + end
    order = np.lexsort((shape * (marks.rater.max(initial=0) + 1) + marks.rater, end, start))
    rows, stack = np.arange(len(order)), np.empty_like(order)
    new = run_starts(start[order], end[order], shape[order], marks.rater[order])
    stack[order] = rows - np.maximum.accumulate(rows * new)

    a, b = (order[side] for side in spread(rows + 1, np.searchsorted(start[order], end[order])))
    turned, apart = marks.rater[a] > marks.rater[b], marks.rater[a] != marks.rater[b]
    a, b = np.where(turned, b, a)[apart], np.where(turned, a, b)[apart]
    either = np.maximum(end[a], end[b]) - np.minimum(start[a], start[b])
    shared = (np.minimum(end[a], end[b]) - np.maximum(start[a], start[b])) / either
    for row in np.flatnonzero(shape[a] | shape[b]).tolist():
        shared[row] = overlap(marks.pieces(a[row]), marks.pieces(b[row]))
    kept = shared > 0
    return Touching(a[kept], b[kept], shared[kept], ((shared == 1) & (stack[a] == stack[b]))[kept])
