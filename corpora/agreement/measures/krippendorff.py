"""Krippendorff's α for labels."""

from functools import partial

import numpy as np

from corpora.agreement.measures.arrays import Floats
from corpora.agreement.measures.comparisons import NOTHING_SHARED, Comparisons
from corpora.agreement.measures.contingency import ONE_LABEL, Contingency
from corpora.agreement.measures.scales import NOMINAL, ORDINAL, RATIO
from subjsite.tables import Figure, undefined


def krippendorff_alpha(comparisons: Comparisons) -> Figure:
    """α = 1 − (n − 1) Σ o(c, k) δ(c, k) / Σ n(c) n(k) δ(c, k), at the level of the comparisons' scale.

    An item with m labels adds 1/(m − 1) to the coincidences o for each ordered pair of them, so labels may be missing.
    Undefined when all labels are the same.
    """
    if not len(comparisons):
        return undefined(NOTHING_SHARED)
    table = Contingency(comparisons, 1 / (comparisons.sizes - 1))
    return table.figure(partial(_alpha, table, comparisons.scale.level), comparisons.items, ONE_LABEL)


def _alpha(table: Contingency, level: str, totals: Floats) -> Floats:
    counts, at = table.pooled, table.positions
    n = counts.sum(1)
    if level == NOMINAL:
        distances, expected = (table.row != table.column).astype(float), n**2 - (counts**2).sum(1)
    elif level == RATIO:
        between = np.nan_to_num((at[:, None] - at) / (at[:, None] + at)) ** 2
        distances, expected = between[table.row, table.column], (counts @ between * counts).sum(1)
    else:
        # The ordinal distance is the interval distance between the middles of the values' ranks.
        places = counts.cumsum(1) - counts / 2 if level == ORDINAL else at[None]
        centred = places - (counts * places).sum(1, keepdims=True) / n[:, None]
        distances = (places[:, table.row] - places[:, table.column]) ** 2
        expected = 2 * n * (counts * centred**2).sum(1)
    return table.corrected(2 * (totals * distances).sum(1), expected / (n - 1))
