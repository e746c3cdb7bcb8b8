"""Pairing two people's spans one to one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from operator import itemgetter
from typing import Any, NamedTuple

from corpora.records import Draft, Span

STEPS = 1_000_000  # overlap is counted in whole steps, so that a tie is exact and attributes cannot outweigh it
FEW = 7  # so many rivals are settled sooner than SciPy's solver loads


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


def _choose(rivals: list[Candidate]) -> Sequence[tuple[int, int]]:
    rivals.sort()
    most = min(len({c.first for c in rivals}), len(seconds := {c.second for c in rivals}))
    if most == 1:
        return [max(rivals, key=itemgetter(2, 3))[:2]]
    worth = {c[:2]: ((most + 1) * STEPS + int(c.overlap * STEPS)) * (most + 1) + c.likeness for c in rivals}
    return _search(worth) if len(seconds) <= FEW else _solve(worth)


def _search(worth: dict[tuple[int, int], float]) -> Sequence[tuple[int, int]]:
    """Take the first side's spans in turn, and keep the best way to use up each set of the second's."""
    best: dict[frozenset[int], tuple[float, tuple[tuple[int, int], ...]]] = {frozenset(): (0, ())}
    for _, pairs in groupby(worth, itemgetter(0)):
        for pair, (used, (total, chosen)) in product(pairs, list(best.items())):
            if pair[1] not in used and total + worth[pair] > best.get(more := used | {pair[1]}, (0,))[0]:
                best[more] = total + worth[pair], (*chosen, pair)
    return max(best.values(), key=itemgetter(0))[1]


def _solve(worth: dict[tuple[int, int], float]) -> Sequence[tuple[int, int]]:
    import numpy as np
    from scipy.optimize import linear_sum_assignment

    (firsts, rows), (seconds, columns) = (np.unique(side, return_inverse=True) for side in zip(*worth, strict=True))
    table = np.zeros((len(firsts), len(seconds)))
    table[rows, columns] = list(worth.values())
    chosen = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return [(int(firsts[row]), int(seconds[column])) for row, column in chosen if table[row, column]]
