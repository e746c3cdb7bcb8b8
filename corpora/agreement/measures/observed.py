"""Observed agreement, which makes no allowance for chance."""

import numpy as np

from corpora.agreement.measures.arrays import compact
from corpora.agreement.measures.comparisons import NOTHING_SHARED, Comparisons
from corpora.agreement.measures.figures import Tally
from subjsite.tables import Figure, undefined


def observed_agreement(comparisons: Comparisons) -> Figure:
    """The share of an item's comparisons that agree, averaged over the items."""
    if not len(comparisons):
        return undefined(NOTHING_SHARED)
    _, item = compact(comparisons.item)
    tally = Tally(comparisons.document, comparisons.differ.astype(int), 1 / np.bincount(item)[item])
    return tally.figure(lambda totals: totals[:, tally.cells == 0].sum(1) / totals.sum(1), comparisons.items)
