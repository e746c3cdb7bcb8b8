"""Krippendorff's α for unitizing (2004): chance-corrected agreement on where the spans lie."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from corpora.agreement.measures.arrays import Ints, spread
from subjsite.tables import Figure, defined, undefined


class Disagreement(NamedTuple):
    observed: float
    expected: float
    units: int


def unitizing_alpha(categories: Iterable[Disagreement]) -> Figure:
    """α = 1 − Σ Do / Σ De over the categories. Undefined without units."""
    observed, expected, units = np.array([(0, 0, 0), *categories]).sum(0)
    if not expected:
        return undefined("There is too little marked to tell agreement from chance.", units)
    return defined(1 - observed / expected, units)


def disagreement(units_by_rater: Sequence[ArrayLike], length: int) -> Disagreement:
    """Do and De of one category, from each rater's (start, end) on a continuum from 0 to `length`.

    The measure allows no overlap among one rater's units, so those that overlap are joined into one.
    """
    raters = [_joined(np.array(units, dtype=int).reshape(-1, 2)) for units in units_by_rater]
    m = len(raters)
    lengths = np.concatenate([end - start for start, end in raters]).astype(float)
    if not len(lengths):
        return Disagreement(0, 0, 0)
    observed = 2 * sum(_distance(*a, *b) for a, b in combinations(raters, 2)) / (m * (m - 1) * length**2)

    gaps = np.sort(np.concatenate([np.append(start, length) - np.append(0, end) for start, end in raters]))
    too_short = np.searchsorted(gaps, lengths)
    room = gaps.sum() - np.append(0, gaps.cumsum())[too_short] - (len(gaps) - too_short) * (lengths - 1)
    placings = (len(lengths) - 1) / 3 * (2 * lengths**3 - 3 * lengths**2 + lengths) + lengths**2 * room
    expected = 2 / length * placings.sum() / (m * length * (m * length - 1.0) - (lengths * (lengths - 1)).sum())
    return Disagreement(observed, expected, len(lengths))


def _joined(units: Ints) -> tuple[Ints, Ints]:
    units = units[units[:, 0] < units[:, 1]]
    start, end = units[np.argsort(units[:, 0], kind="stable")].T
    reach = np.maximum.accumulate(end)
    opens = start >= np.append(0, reach)[:-1]
    return start[opens], reach[np.roll(opens, -1)]


def _distance(start: Ints, end: Ints, other_start: Ints, other_end: Ints) -> float:
    """The squared differences of overlapping units' ends, and the squared length of each unit that lies in a gap."""
    i, j = spread(np.searchsorted(other_end, start, side="right"), np.searchsorted(other_start, end))
    alone = np.delete(end - start, i), np.delete(other_end - other_start, j)
    parts = start[i] - other_start[j], end[i] - other_end[j], *alone
    return sum(np.square(part, dtype=float).sum() for part in parts)
