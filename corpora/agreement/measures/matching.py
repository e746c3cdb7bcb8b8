"""Pairing two people's spans one to one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from corpora.records import Draft, Span

STEPS = 1_000_000  # overlap is counted in whole steps, so that a tie is exact and attributes cannot outweigh it


class Candidate(NamedTuple):
    """Two spans that could be paired. `overlap` and `likeness` run from 0 to 1."""

    first: int
    second: int
    overlap: float
    likeness: float


def match_spans(first: Sequence[Draft], second: Sequence[Draft]) -> list[tuple[int, int]]:
    """Pair overlapping spans of the same type, and return their positions in order.

    It makes as many pairs as it can, then those that overlap best. Equal attributes only break a tie, so that identical
    stacked spans pair with their twins. An empty span matches only an empty one at the same place.
    """
    ours, theirs = ([pieces(d.start, d.end, d.fragments) for d in drafts] for drafts in (first, second))
    return best_pairs(
        Candidate(i, j, shared, likeness(first[i].attributes, second[j].attributes))
        for i, j in _near(ours, theirs)
        if first[i].type == second[j].type and (shared := overlap(ours[i], theirs[j]))
    )


def pieces(start: int, end: int, fragments: Iterable[Sequence[int]] = ()) -> list[Span]:
    """What a span covers, as separate stretches in order. An empty span is one empty stretch."""
    joined: list[Span] = []
    for left, right in sorted((left, right) for left, right in [(start, end), *fragments] if left < right):
        if joined and left <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(right, joined[-1][1]))
        else:
            joined.append((left, right))
    return joined or [(start, end)]


def overlap(first: Sequence[Span], second: Sequence[Span]) -> float:
    """The characters in both spans' pieces over those in either."""
    if first == second:
        return 1.0
    shared = sum(max(0, min(b, d) - max(a, c)) for a, b in first for c, d in second)
    return shared and shared / (sum(end - start for start, end in (*first, *second)) - shared)


def likeness(first: Mapping[str, Any], second: Mapping[str, Any]) -> float:
    """The share of attributes that have the same value in both."""
    if first == second:
        return 1.0
    names = first.keys() | second.keys()
    return sum(first.get(name) == second.get(name) for name in names) / len(names)


def best_pairs(candidates: Iterable[Candidate]) -> list[tuple[int, int]]:
    """The most pairs that use no span twice; of those, the most overlap; of those, the most likeness."""
    return sorted(pair for rivals in _rivals(candidates) for pair in _choose(rivals))


def _near(first: Sequence[list[Span]], second: Sequence[list[Span]]) -> Iterator[tuple[int, int]]:
    """The pairs whose outer ends touch, found in one sweep."""
    sides = enumerate((first, second))
    sweep = sorted((span[0][0], span[-1][1], side, i) for side, spans in sides for i, span in enumerate(spans))
    reaching: list[list[tuple[int, int]]] = [[], []]
    for start, end, side, i in sweep:
        reaching[1 - side] = [(last, j) for last, j in reaching[1 - side] if last >= start]
        yield from ((j, i) if side else (i, j) for _, j in reaching[1 - side])
        reaching[side].append((end, i))


def _rivals(candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    """Groups of candidates that share no span with another group."""
    by_first, by_second = defaultdict(list), defaultdict(list)
    for candidate in candidates:
        by_first[candidate.first].append(candidate)
        by_second[candidate.second].append(candidate)
    while by_first:
        _, group = by_first.popitem()
        for candidate in group:  # grows as it is read
            for rival in by_second.pop(candidate.second, ()):
                group += by_first.pop(rival.first, ())
        yield group


def _choose(rivals: list[Candidate]) -> list[tuple[int, int]]:
    rows = {first: row for row, first in enumerate(sorted({c.first for c in rivals}))}
    columns = {second: column for column, second in enumerate(sorted({c.second for c in rivals}))}
    most = min(len(rows), len(columns))
    if most == 1:
        return [max(rivals, key=lambda c: (c.overlap, c.likeness, -c.first, -c.second))[:2]]

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    worth = np.zeros((len(rows), len(columns)))
    for c in rivals:
        worth[rows[c.first], columns[c.second]] = ((most + 1) * STEPS + int(c.overlap * STEPS)) * (
            most + 1
        ) + c.likeness
    firsts, seconds = list(rows), list(columns)
    chosen = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return [(firsts[row], seconds[column]) for row, column in chosen if worth[row, column]]
