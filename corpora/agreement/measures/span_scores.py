"""Agreement on finding spans: `agr` (Wiebe, Wilson and Cardie 2005), and F1. Neither allows for chance."""

from typing import Any

import numpy as np

from corpora.agreement.measures.arrays import Floats, compact, distinct, summed
from corpora.agreement.measures.figures import Tally
from corpora.agreement.measures.pairing import EXACT, MATCHED, OVERLAPS, Outcomes
from subjsite.tables import Figure, undefined

NO_SPANS = "No span was marked in the documents that both finished."
KINDS = 8


def span_scores(outcomes: Outcomes, *, pair: tuple[int, int] | None = None, reason: str = NO_SPANS) -> dict[str, Any]:
    """agr(a‖b) is the share of a's spans that overlap any of b's, and `agr` its mean over the directions with spans.

    F1 = 2 × pairs / (a's spans + b's spans), where a span is in one pair at most. A team's is pooled over its pairs.
    With `pair`, each of its two directions is given too.
    """
    names = ["exact_f1", "overlap_f1", "agr", *(["agr_first", "agr_second"] if pair else [])]
    if not (count := len(outcomes)):
        return {"spans": 0, "matches": 0, **{name: undefined(reason) for name in names}}
    raters = max(side.max() for side in outcomes.raters) + 1
    tally = Tally(outcomes.document, (outcomes.raters[0] * raters + outcomes.other) * KINDS + outcomes.outcome)
    directions, direction = compact(tally.cells // KINDS)
    marked = summed(tally.totals, direction, len(directions))
    found = summed(tally.totals * (tally.cells & OVERLAPS > 0), direction, len(directions))

    def f1(bit: int) -> Figure:
        return tally.figure(lambda totals: totals @ (tally.cells & bit > 0) / totals.sum(1), count)

    def mean_agr(_: Floats) -> Floats:
        return np.nansum(found / marked, axis=1) / (marked > 0).sum(1)

    def agr(rater: int) -> Figure:
        own = directions // raters == rater
        reason = "This side marked no span in the documents that both finished."
        return tally.figure(lambda _: found @ own / (marked @ own), marked[0] @ own, reason)

    figures = [f1(EXACT), f1(MATCHED), tally.figure(mean_agr, count), *map(agr, pair or ())]
    sizes = {"spans": distinct(outcomes.span), "matches": int((~outcomes.differ).sum()) // 2}
    return sizes | dict(zip(names, figures, strict=True))
