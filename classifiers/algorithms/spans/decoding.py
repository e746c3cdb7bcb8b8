"""From each token's probability of being in an expression, to spans."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from classifiers.algorithms.spans.matching import Floats, Matching, Runs, f1
from classifiers.algorithms.spans.targets import expressions_of
from classifiers.algorithms.tasks import SPAN_TYPES, Text
from corpora.text.parse import Parse

LEVELS = np.arange(2, 17) / 20  # the thresholds that are tried
MIN_EXPRESSIONS = 30  # with fewer, a choice of thresholds would be noise


class Layout(NamedTuple):
    """For each token, whether it opens a sentence, and whether it has a letter or a digit."""

    opens: NDArray[np.bool_]
    worded: NDArray[np.bool_]

    @classmethod
    def of(cls, *parses: Parse) -> Self:
        opens = [np.isin(np.arange(len(parse)), parse.breaks) for parse in parses]
        worded = [word.isalnum() or any(map(str.isalnum, word)) for parse in parses for word in parse.words]
        return cls(np.concatenate(opens), np.array(worded, dtype=bool))

    def runs(self, marked: NDArray[np.bool_]) -> Runs:
        """The stretches of marked tokens within sentences, without the punctuation at their ends."""
        stretch = np.cumsum(~marked | self.opens)
        words = np.flatnonzero(marked & self.worded)
        firsts = words[np.diff(stretch[words], prepend=-1) > 0]
        lasts = words[np.diff(stretch[words], append=len(marked) + 1) > 0] + 1
        return np.column_stack([firsts, lasts])


class Decoder(NamedTuple):
    """For one type. A span is a stretch of tokens that all reach `edge`, of which one reaches `peak`."""

    edge: float = 0.3
    peak: float = 0.4
    slope: float = 1.0  # these two turn the log odds of a span's peak into those of its touching an expression
    intercept: float = 0.0

    def spans(self, layout: Layout, inside: Floats) -> tuple[Runs, Floats]:
        """The spans, and the confidence in each."""
        runs, peaks = _candidates(layout, inside, self.edge)
        kept = peaks >= self.peak
        return runs[kept], 1 / (1 + np.exp(-self.slope * _log_odds(peaks[kept]) - self.intercept))


def _candidates(layout: Layout, inside: Floats, edge: float) -> tuple[Runs, Floats]:
    runs = layout.runs(inside >= edge)
    return runs, np.maximum.reduceat(np.append(inside, 0), runs.ravel())[::2]


def _log_odds(chances: Floats) -> Floats:
    chances = np.clip(chances, 1e-4, 1 - 1e-4)
    return np.log(chances / (1 - chances))


def chosen_decoders(texts: Sequence[Text], inside: Sequence[Floats]) -> list[Decoder]:
    """One for each of SPAN_TYPES, from `Chances.inside` for labelled texts, by a model that did not learn from them.

    The thresholds give the best sum of overlap and proportional F1. Overlap alone would favour very long spans.
    """
    if not texts:
        return [Decoder()] * len(SPAN_TYPES)
    expressions: list[list[list[int]]] = [[] for _ in SPAN_TYPES]
    offset = 0
    for text in texts:
        for gathered, own in zip(expressions, expressions_of(text.parse, text.expressions or ()), strict=True):
            gathered += ([offset + token for token in expression.tokens] for expression in own)
        offset += len(text.parse)
    layout, columns = Layout.of(*(text.parse for text in texts)), np.concatenate(inside).T
    return [
        _chosen(layout, column, Matching(own, offset)) if len(own) >= MIN_EXPRESSIONS else Decoder()
        for own, column in zip(expressions, columns, strict=True)
    ]


def _chosen(layout: Layout, inside: Floats, matching: Matching) -> Decoder:
    from sklearn.linear_model import LogisticRegression

    candidates = {edge: _candidates(layout, inside, edge) for edge in LEVELS}

    def merit(levels: tuple[float, float]) -> float:
        runs, peaks = candidates[levels[0]]
        proposed, reference = matching.shares(runs[peaks >= levels[1]])
        sums = np.array([[np.count_nonzero(side), side.sum()] for side in (proposed, reference)])
        return float(f1(sums[0], np.array(len(proposed)), sums[1], np.array(len(reference))).sum())

    edge, peak = max((levels for levels in product(LEVELS, LEVELS) if levels[0] <= levels[1]), key=merit)
    runs, peaks = candidates[edge]
    touches = matching.shares(runs).proposed > 0
    if touches.all() or not touches.any():
        return Decoder(float(edge), float(peak))
    curve = LogisticRegression().fit(_log_odds(peaks)[:, None], touches)
    return Decoder(*map(float, (edge, peak, curve.coef_[0, 0], curve.intercept_[0])))
