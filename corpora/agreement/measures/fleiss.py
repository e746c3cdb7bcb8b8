"""Fleiss' κ (1971)."""

from corpora.agreement.measures.arrays import Floats
from corpora.agreement.measures.comparisons import NOTHING_SHARED, Comparisons
from corpora.agreement.measures.contingency import ONE_LABEL, Contingency
from subjsite.tables import Figure, undefined


def fleiss_kappa(comparisons: Comparisons) -> Figure:
    """κ = (P − Pe) / (1 − Pe), where Pe is the sum of each label's squared share of all labels.

    Undefined when the items have different numbers of labels, or all labels are the same.
    """
    if not len(comparisons):
        return undefined(NOTHING_SHARED)
    if (least := comparisons.sizes.min()) != (most := comparisons.sizes.max()):
        reason = f"Fleiss' κ needs as many labels on every item, and these have from {least} to {most}. Use α."
        return undefined(reason, comparisons.items)
    table = Contingency(comparisons)

    def kappa(totals: Floats) -> Floats:
        shares = table.pooled / table.pooled.sum(1, keepdims=True)
        return table.corrected(totals @ (table.row != table.column) / totals.sum(1), 1 - (shares**2).sum(1))

    return table.figure(kappa, comparisons.items, ONE_LABEL)
