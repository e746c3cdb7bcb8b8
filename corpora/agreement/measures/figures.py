"""A figure's bootstrap interval, from resampled documents."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from corpora.agreement.measures.arrays import Floats, Ints, compact
from subjsite.tables import Figure, defined, undefined

RESAMPLES = 1000
SEED = 0
MIN_DOCUMENTS = 5
MAX_CELLS = 5000
BLOCK = 4_000_000  # numbers held at once


class Tally:
    """Amounts summed by cell. The first row of `totals` is the data, and each other a resample of its documents."""

    def __init__(self, documents: Ints, cells: Ints, amounts: Floats | None = None) -> None:
        self.cells, columns = compact(cells)
        known, rows = compact(documents)
        amounts = np.ones(len(cells)) if amounts is None else amounts
        totals: list[Any] = [np.bincount(columns, amounts)[None]]
        if len(known) >= MIN_DOCUMENTS and len(self.cells) <= MAX_CELLS:
            totals += _resampled(rows, columns, amounts)
        self.totals: Floats = np.vstack(totals)

    def figure(self, statistic: Callable[[Floats], Floats], count: int, reason: str = "") -> Figure:
        """Apply a statistic to every row. It gives NaN where it is undefined, which `reason` explains.

        The interval holds the middle 95% of the resamples. There is none if they are all alike, which would claim
        certainty, or if more than 5% of them are undefined.
        """
        with np.errstate(divide="ignore", invalid="ignore"):
            values = statistic(self.totals)
        if not np.isfinite(values[0]):
            return undefined(reason, count)
        draws = values[1:][np.isfinite(values[1:])]
        if len(draws) < 0.95 * RESAMPLES:
            return defined(values[0], count)
        low, high = np.quantile(draws, [0.025, 0.975]).tolist()
        return defined(values[0], count, [low, high] if high - low > 1e-9 else None)


def _resampled(rows: Ints, columns: Ints, amounts: Floats) -> Iterator[Floats]:
    # Documents with equal counts are interchangeable, and a table of one-sentence documents has few kinds of them.
    signatures = np.bincount(rows, amounts * np.random.default_rng(SEED).random(columns.max() + 1)[columns])
    _, examples, copies = np.unique(signatures.round(9), return_index=True, return_counts=True)
    documents, table = len(signatures), _table(rows, columns, amounts)
    if few_kinds := len(examples) * 30 < documents:
        table = table[examples]
    step = max(1, BLOCK // table.shape[0])
    for done in range(0, RESAMPLES, step):
        size = min(step, RESAMPLES - done)
        if few_kinds:
            yield np.random.default_rng([SEED, done]).multinomial(documents, copies / documents, size) @ table
        else:
            yield _times_drawn(documents, done, size) @ table


def _table(rows: Ints, columns: Ints, amounts: Floats) -> Any:
    """Documents by cells. Dense is several times as fast, where it fits."""
    height, width = rows.max() + 1, columns.max() + 1
    if height * width <= BLOCK:
        return np.bincount(rows * width + columns, amounts, height * width).reshape(height, width)
    from scipy.sparse import csr_array

    return csr_array((amounts, (rows, columns)))


@lru_cache(maxsize=2)
def _times_drawn(documents: int, block: int, size: int) -> Floats:
    """How often each document (column) is drawn in each resample (row)."""
    drawn = np.random.default_rng([SEED, block]).integers(documents, size=(size, documents), dtype=np.int32)
    return np.array([np.bincount(row, minlength=documents) for row in drawn], dtype=float)
