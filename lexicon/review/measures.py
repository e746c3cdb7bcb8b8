"""Figure 1 and Table 6 of Riloff, Wiebe and Wilson (2003), from lists of proposed words and the verdicts on them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations
from typing import NamedTuple, TypeVar

from lexicon.clues import STRENGTHS

W = TypeVar("W", bound=Hashable)
MIN_SETTLED = 90  # per cent


class Point(NamedTuple):
    proposed: int
    settled: int
    accepted: int

    @property
    def share(self) -> float:
        return self.accepted / self.settled


def curve(words: Iterable[W], settled: Mapping[W, str]) -> list[Point]:
    """How many of the first n words are settled and accepted, for each n up to the last settled word.

    A word without a settled verdict counts neither way. An n is left out where over a tenth are such, since the
    share among the rest would then say little about the list.
    """
    points, known, accepted = [], 0, 0
    for proposed, word in enumerate(words, start=1):
        known += word in settled
        accepted += settled.get(word) in STRENGTHS
        if known * 100 >= proposed * MIN_SETTLED:
            points.append((Point(proposed, known, accepted), word in settled))
    while points and not points[-1][1]:
        points.pop()
    return [point for point, _ in points]


def overlaps(proposed: Mapping[str, set[W]], outcomes: Mapping[W, str]) -> dict[str, Counter[str | None]]:
    """The outcomes of each method's words, of those that methods share, and of all. None counts the unjudged."""
    groups = dict(proposed)
    for size in range(2, len(proposed) + 1):
        for names in combinations(proposed, size):
            groups[" and ".join(names)] = set.intersection(*(proposed[name] for name in names))
    if len(proposed) > 1:
        groups["Union"] = set().union(*proposed.values())
    return {name: Counter(map(outcomes.get, words)) for name, words in groups.items()}
