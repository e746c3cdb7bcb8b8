"""Agreement period by period. A comparison is dated by the later of its two completions."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from corpora.agreement.labelling import Labelling
from corpora.agreement.measures.arrays import Floats
from corpora.agreement.measures.comparisons import Comparisons
from corpora.agreement.measures.marks import Finishes
from corpora.agreement.measures.pairing import Outcomes
from corpora.agreement.work import Work

DAY = 86_400
MONDAY = 4 * DAY  # the first one after the epoch
STEPS = {"day": DAY, "week": 7 * DAY, "four weeks": 28 * DAY}
MAX_PERIODS = 45


class Period(NamedTuple):
    """Seconds since the epoch. `until` is not in it."""

    since: float
    until: float

    def holds(self, times: Floats) -> np.ndarray:
        return (self.since <= times) & (times < self.until)


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def periods_of(times: Floats, cuts: Sequence[float]) -> tuple[str, list[Period]]:
    """The days in which anything was finished, or longer steps if those are many. Each cut starts a new period."""
    times = np.unique(times[np.isfinite(times)])
    starts = {unit: np.unique((times - MONDAY) // step) * step + MONDAY for unit, step in STEPS.items()}
    unit = next((unit for unit in STEPS if len(starts[unit]) <= MAX_PERIODS), [*STEPS][-1])
    edges = np.unique([*starts[unit], *(starts[unit] + STEPS[unit]), *cuts])
    return unit, [Period(*edges[i - 1 : i + 1].tolist()) for i in np.unique(np.searchsorted(edges, times, "right"))]


def times_of(rows: Comparisons | Outcomes, dates: Finishes) -> Floats:
    """NaN where one of the two has no completion."""
    return np.maximum(*(dates.time_of(rows.document, rater) for rater in rows.raters))


def labels_during(work: Work, labelling: Labelling, periods: Sequence[Period]) -> Iterator[Comparisons]:
    """The items that gained a label in each period, with all the labels that they had by its end."""
    comparisons = labelling.comparisons.among(work.people)
    times = times_of(comparisons, labelling.dates)
    for period in periods:
        gained = np.bincount(comparisons.item, period.holds(times)) > 0
        yield comparisons.where(gained[comparisons.item] & (times < period.until))


def spans_during(work: Work, periods: Sequence[Period]) -> Iterator[Outcomes]:
    outcomes = work.outcomes.among(work.people)
    times = times_of(outcomes, work.finishes)
    return (outcomes.where(period.holds(times)) for period in periods)
