"""Which value met which, in the data and in each resample: what the chance-corrected measures start from."""

import numpy as np

from corpora.agreement.measures.arrays import Floats, compact, summed
from corpora.agreement.measures.comparisons import Comparisons
from corpora.agreement.measures.figures import Tally

ONE_LABEL = "Every label is the same, so agreement cannot be told from chance."


class Contingency(Tally):
    """Only the values that occur have a row or a column, so that thousands of sense keys stay cheap."""

    def __init__(self, comparisons: Comparisons, amounts: Floats | None = None) -> None:
        scale, (first, second) = comparisons.scale, comparisons.values
        super().__init__(comparisons.document, first * len(scale.values) + second, amounts)
        values, sides = compact(np.concatenate(np.divmod(self.cells, len(scale.values))))
        self.row, self.column = np.split(sides, 2)
        self.positions = np.zeros(len(values)) if scale.positions is None else scale.positions[values]
        self.row_sums, self.column_sums = (summed(self.totals, side, len(values)) for side in (self.row, self.column))
        self.pooled = self.row_sums + self.column_sums

    def corrected(self, observed: Floats, expected: Floats) -> Floats:
        """1 − observed / expected disagreement. With one label that is 0/0, whatever rounding makes of it."""
        return np.where((self.pooled > 0).sum(1) > 1, 1 - observed / expected, np.nan)
