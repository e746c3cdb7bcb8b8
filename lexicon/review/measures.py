"""Figure 1 and Table 6 of Riloff, Wiebe and Wilson (2003), from lists of proposed words and the verdicts on them."""

from collections import Counter, deque
from collections.abc import Hashable, Iterable, Mapping
from itertools import combinations
from typing import NamedTuple, TypeVar

W = TypeVar("W", bound=Hashable)
MIN_SETTLED = 90  # per cent
STRETCH = 10


class Point(NamedTuple):
    proposed: int
    settled: int
    accepted: int

    @property
    def share(self) -> float:
        return self.accepted / self.settled


def curve(words: Iterable[W], settled: Mapping[W, bool]) -> list[Point]:
    """How many of the first n words are settled, and how many accepted, for each n. True means accepted.

    A word without a settled verdict counts neither way. An n is left out where over a tenth are such, since the
    share among the rest would then say little about the list. The curve ends with the last stretch of settled
    words, so that stray verdicts from other runs do not draw it out.
    """
    points, known, accepted, end = [], 0, 0, 0
    latest: deque[bool] = deque(maxlen=STRETCH)
    for proposed, word in enumerate(words, start=1):
        latest.append(word in settled)
        known += word in settled
        accepted += settled.get(word, False)
        if known * 100 >= proposed * MIN_SETTLED:
            points.append(Point(proposed, known, accepted))
            if word in settled and sum(latest) * 100 >= len(latest) * MIN_SETTLED:
                end = len(points)
    return points[:end]


def overlaps(proposed: Mapping[str, set[W]], outcomes: Mapping[W, str]) -> dict[str, Counter[str | None]]:
    """The outcomes of each method's words, of those that methods share, and of all. None counts the unjudged."""
    groups = dict(proposed)
    for size in range(2, len(proposed) + 1):
        for names in combinations(proposed, size):
            name = "All methods" if size == len(proposed) > 2 else " and ".join(names)
            groups[name] = set.intersection(*(proposed[name] for name in names))
    if len(proposed) > 1:
        groups["Union"] = set().union(*proposed.values())
    return {name: Counter(map(outcomes.get, words)) for name, words in groups.items()}
