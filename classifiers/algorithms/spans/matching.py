"""How far proposed spans match reference expressions of one type, counted in tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Runs = NDArray[np.intp]  # a row for each span: its first token, and the one after its last


class Shares(NamedTuple):
    proposed: Floats  # for each proposed span, the share of its tokens that are in a reference expression
    reference: Floats  # and the reverse


class Matching:
    """The reference expressions, each given by its tokens, of a text that has `size` tokens."""

    def __init__(self, expressions: Sequence[Sequence[int]], size: int) -> None:
        self._lengths = np.array([len(tokens) for tokens in expressions], dtype=np.intp)
        self._tokens = np.array([token for tokens in expressions for token in tokens], dtype=np.intp)
        self._owners = np.repeat(np.arange(len(expressions)), self._lengths)
        self._before = np.concatenate([[0], np.cumsum(np.bincount(self._tokens, minlength=size) > 0)])

    def shares(self, runs: Runs) -> Shares:
        firsts, lasts = runs.T
        size = len(self._before)
        covered = np.cumsum(np.bincount(firsts, minlength=size) - np.bincount(lasts, minlength=size)) > 0
        found = np.bincount(self._owners, covered[self._tokens], minlength=len(self._lengths))
        return Shares((self._before[lasts] - self._before[firsts]) / (lasts - firsts), found / self._lengths)


def f1(precise: Floats, proposed: Floats, found: Floats, reference: Floats) -> Floats:
    """The harmonic mean of precise / proposed and found / reference. It is 0 if nothing matches."""
    return 2 * precise * found / np.maximum(precise * reference + found * proposed, 1e-12)
