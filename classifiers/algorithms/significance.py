"""Whether two classifiers differ by more than chance, on the same cases or the same folds. Both tests are two-sided."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

EXACT_BELOW = 25


class Significance(NamedTuple):
    """`p` is None exactly when there is a `reason`."""

    p: float | None
    size: int  # the cases where only one is right, or the folds
    reason: str = ""


def mcnemar(first: Sequence[bool], second: Sequence[bool]) -> Significance:
    """McNemar's test, from whether each classifier got each case right.

    It is the exact binomial test under 25 discordant cases, and otherwise χ² with the continuity correction.
    """
    from statsmodels.stats import contingency_tables

    counts = Counter(zip(first, second, strict=True))
    only_first, only_second = counts[True, False], counts[False, True]
    if not (discordant := only_first + only_second):
        return Significance(None, 0, "the two are right on the same cases, so there is no difference to test.")
    exact = discordant < EXACT_BELOW or only_first == only_second  # the correction overshoots a tie
    return Significance(
        float(contingency_tables.mcnemar([[0, only_first], [only_second, 0]], exact).pvalue), discordant
    )


def paired_t_test(first: Sequence[float], second: Sequence[float]) -> Significance:
    """The paired t-test, from each classifier's score in each fold."""
    from scipy.stats import ttest_rel

    differences = [a - b for a, b in zip(first, second, strict=True)]
    if len(differences) < 2:
        return Significance(None, len(differences), "a t-test needs at least two folds.")
    if math.isclose(min(differences), max(differences), abs_tol=1e-12):
        return Significance(None, len(differences), "the difference is the same in every fold, so t has no variance.")
    return Significance(float(ttest_rel(first, second).pvalue), len(differences))
