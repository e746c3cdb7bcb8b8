"""Cohen's κ, plain (1960) and weighted (1968)."""

from functools import partial

import numpy as np

from corpora.agreement.measures.arrays import Floats
from corpora.agreement.measures.comparisons import NOTHING_SHARED, Comparisons
from corpora.agreement.measures.contingency import ONE_LABEL, Contingency
from subjsite.tables import Figure, undefined

POWERS = {"linear_kappa": 1, "quadratic_kappa": 2}
MAX_WEIGHTED_VALUES = 2000


def cohen_kappas(comparisons: Comparisons) -> dict[str, Figure]:
    """κ = 1 − observed / expected disagreement, where each side keeps its own share of each label.

    For ordered values, a disagreement is also weighted by the distance between them, and by its square.
    Undefined when both sides use one and the same label.
    """
    weighted = {} if comparisons.scale.positions is None else POWERS
    if not len(comparisons):
        return {name: undefined(NOTHING_SHARED) for name in ("kappa", *weighted)}
    table, items = Contingency(comparisons), comparisons.items
    figures = {"kappa": table.figure(partial(_plain, table), items, ONE_LABEL)}
    for name, power in weighted.items():
        if np.isnan(table.positions).any():
            figures[name] = undefined("A label lies outside the order.", items)
        elif len(table.positions) > MAX_WEIGHTED_VALUES:
            figures[name] = undefined(f"There are more than {MAX_WEIGHTED_VALUES:,} values to weight.", items)
        else:
            figures[name] = table.figure(partial(_weighted, table, power), items, ONE_LABEL)
    return figures


def _plain(table: Contingency, totals: Floats) -> Floats:
    n = totals.sum(1)
    return table.corrected(totals @ (table.row != table.column), n - (table.row_sums * table.column_sums).sum(1) / n)


def _weighted(table: Contingency, power: int, totals: Floats) -> Floats:
    weights = np.abs(table.positions[:, None] - table.positions) ** power
    expected = (table.row_sums @ weights * table.column_sums).sum(1) / totals.sum(1)
    return table.corrected(totals @ weights[table.row, table.column], expected)
