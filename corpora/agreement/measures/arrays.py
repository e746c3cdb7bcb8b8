"""The few array operations that the measures share."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def spread(first: Ints, stop: Ints) -> tuple[Ints, Ints]:
    """Every (i, j) with first[i] <= j < stop[i], in order."""
    sizes = np.maximum(stop - first, 0)
    return np.repeat(np.arange(len(sizes)), sizes), np.arange(sizes.sum()) - np.repeat(
        sizes.cumsum() - sizes - first, sizes
    )


def run_starts(*columns: Ints) -> Mask:
    """Which rows differ from the row before."""
    starts = np.zeros(len(columns[0]), dtype=bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def compact(codes: Ints) -> tuple[Ints, Ints]:
    """The distinct codes in order, and each code's position among them. Counting beats sorting for small codes."""
    if not len(codes) or codes.max() > 10 * len(codes):
        return np.unique(codes, return_inverse=True)
    present = np.bincount(codes) > 0
    return np.flatnonzero(present), (present.cumsum() - 1)[codes]


def occurring(codes: Ints) -> list[int]:
    return np.flatnonzero(np.bincount(codes)).tolist()


def distinct(codes: Ints) -> int:
    return int(np.count_nonzero(np.bincount(codes)))


def summed(totals: Floats, groups: Ints, size: int) -> Floats:
    """Add up the columns that belong to the same group."""
    sums = np.zeros((size, len(totals)))
    np.add.at(sums, groups, totals.T)
    return sums.T
