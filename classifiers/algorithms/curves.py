"""Learning curves: the same held-out documents, answered after learning from more and more of the others."""

import math
import random
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from classifiers.algorithms.learning import Learner, Outcome, Sheet, folds_of, outcomes_of
from subjsite.errors import Refusal

FOLDS = 5
SHARES = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
LITTLE = 0.01  # a gain that is not worth twice the labels

Counts = Mapping[Hashable, tuple[int, int]]  # for each document, its right answers and its cases


class Step(NamedTuple):
    """What it learned from is the mean over the folds."""

    documents: int
    labels: int
    outcomes: list[Outcome]


class Gain(NamedTuple):
    value: float
    low: float
    high: float


def steps_of(
    learner: Learner,
    sheets: Sequence[Sheet],
    check: Callable[[Sequence[Sheet]], None],
    progress: Callable[[float], None] = lambda _: None,
) -> Iterator[Step]:
    """From all the training documents down, each a half of the last, until `check` or the learner refuses a fold."""
    folds, dealer = folds_of(sheets, FOLDS, seed=learner.seed), random.Random(learner.seed)
    for training, _ in folds:
        dealer.shuffle(training)
    done = 0.0
    for share in SHARES if folds else ():
        parts, outcomes = [training[: round(share * len(training))] for training, _ in folds], list[Outcome]()
        try:
            for part, (_, test) in zip(parts, folds, strict=True):
                progress(done)
                check(part)
                learner.fit(part)
                outcomes += outcomes_of(learner, test)
                done += share / sum(SHARES) / len(folds)
        except Refusal:
            return
        yield Step(round(fmean(map(len, parts))), round(fmean(map(labels_in, parts))), outcomes)


def labels_in(sheets: Sequence[Sheet]) -> int:
    return sum(bool(truth) for sheet in sheets for truth in sheet.truths)


def gain_between(before: Counts, after: Counts) -> Gain:
    """The rise in the share of right answers, with a 95% t interval that is paired by document. It takes two of those.

    The interval reaches at least three cases each way: seeing no change in n cases rules out only more than 3/n.
    """
    from scipy.stats import t

    parts, shares, sizes = dict.fromkeys([*before, *after], 0.0), [], []
    for sign, counts in ((-1, before), (1, after)):
        sizes.append(size := sum(cases for _, cases in counts.values()))
        shares.append(share := sum(right for right, _ in counts.values()) / size)
        for document, (right, cases) in counts.items():
            parts[document] += sign * (right - share * cases) / size
    error = math.sqrt(len(parts) / (len(parts) - 1) * sum(part**2 for part in parts.values()))
    gain, half = shares[1] - shares[0], max(float(t.ppf(0.975, len(parts) - 1)) * error, 3 / min(sizes))
    return Gain(gain, max(gain - half, -1), min(gain + half, 1))


def verdict(gain: Gain, measure: str, before: int, after: int) -> str:
    """`before` and `after` count the labels."""
    if gain.high < LITTLE:
        advice = "More labels of the same kind are unlikely to help much"
    elif gain.low > 0:
        advice = "More labels would probably help"
    else:
        advice = "These labels cannot tell whether more would help"
    return (
        f"{advice}: going from {before:,} to {after:,} labels changed the {measure} by {gain.value:+.3f} "
        f"(95% interval {gain.low:+.3f} to {gain.high:+.3f})."
    )
