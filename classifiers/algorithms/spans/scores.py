"""Scores of proposed spans against the reference expressions, in tokens, with intervals by document.

A case is a reference expression, which is found if a proposed span of its type touches it, or a proposed span that
touches none. The baseline proposes every stretch of the lexicon's clues as both types.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from classifiers.algorithms.learning import Outcome
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.scores import Tally, interval
from classifiers.algorithms.spans.decoding import Layout
from classifiers.algorithms.spans.matching import Matching, Runs, f1
from classifiers.algorithms.spans.targets import Expression, expressions_of
from classifiers.algorithms.tasks import NO_SPAN, SPAN_TYPES, Proposal, Text
from corpora.agreement.measures.arrays import Floats
from corpora.agreement.measures.figures import Tally as Resampled

MEASURES = ("overlap", "proportional", "exact")
ATTRIBUTES = ("polarity", "intensity")


class Judged(NamedTuple):
    document: int
    start: int
    end: int
    truth: str  # a type, or NO_SPAN
    answer: str
    confidence: float | None


class SpanTally:
    """For one type and one way of proposing spans."""

    def __init__(self) -> None:
        self._documents: dict[str, Floats] = {}  # rows: the two numbers of spans, then their credit by each measure

    def add(self, document: str, expressions: Sequence[Expression], runs: Runs, size: int) -> None:
        proposed, reference = Matching([own.tokens for own in expressions], size).shares(runs)
        exact = len({own.tokens for own in expressions} & {tuple(range(*run)) for run in runs.tolist()})
        touching = np.count_nonzero(proposed), np.count_nonzero(reference)
        counts = np.array(
            [(len(proposed), len(reference)), touching, (proposed.sum(), reference.sum()), (exact, exact)]
        )
        self._documents[document] = self._documents.get(document, 0) + counts

    def right_and_cases(self) -> Floats:
        """By document."""
        (proposed, reference), (touching, found), *_ = np.array([*self._documents.values()]).transpose(1, 2, 0)
        return np.column_stack([found, reference + proposed - touching])

    def scores(self) -> dict[str, Any]:
        """The overlap figures, and the other MEASURES under their names. A ratio whose denominator is 0 is None."""
        table = np.array([own.ravel() for own in self._documents.values()])
        rows, columns = np.indices(table.shape)
        tally = Resampled(rows.ravel(), columns.ravel(), table.ravel())
        figures: dict[str, Any] = {measure: {} for measure in MEASURES}
        for row, measure in enumerate(MEASURES, 1):
            for name in ("precision", "recall", "f1"):
                figure = tally.figure(partial(_statistic, name, row), len(table))
                figures[measure] |= {name: figure["value"], f"{name}_interval": figure["interval"]}
        proposed, reference, touching, found = (int(count) for count in tally.totals[0, :4])
        counts = {"support": reference, "answered": proposed, "missed": reference - found}
        return figures.pop("overlap") | counts | {"spurious": proposed - touching} | figures


def _statistic(name: str, row: int, totals: Floats) -> Floats:
    proposed, reference, precise, found = totals[:, [0, 1, 2 * row, 2 * row + 1]].T
    if name == "f1":
        return np.where(proposed + reference > 0, f1(precise, proposed, found, reference), np.nan)
    return precise / proposed if name == "precision" else found / reference


class _Type:
    """All that is counted for one type."""

    def __init__(self, name: str) -> None:
        self.name, self.model, self.lexicon = name, SpanTally(), SpanTally()
        self.values: dict[str, list[tuple[str, str, str]]] = {attribute: [] for attribute in ATTRIBUTES}

    def add(self, text: Text, expressions: list[Expression], spans: list[Proposal], clues: Runs) -> Iterator[Judged]:
        parse, runs = text.parse, np.array([(s.first, s.last) for s in spans], dtype=np.intp).reshape(-1, 2)
        self.model.add(text.key, expressions, runs, len(parse))
        self.lexicon.add(text.key, expressions, clues, len(parse))

        def judged(first: int, last: int, truth: str, span: Proposal | None) -> Judged:
            answer = (self.name, span.confidence) if span else (NO_SPAN, None)
            return Judged(text.document, parse.starts[first], parse.ends[last - 1], truth, *answer)

        at_token = {token: span for span in spans for token in range(span.first, span.last)}
        spurious = dict.fromkeys(spans)
        for own in expressions:
            touching = [at_token[token] for token in own.tokens if token in at_token]
            closest = max(dict.fromkeys(touching), key=touching.count, default=None)
            yield judged(own.tokens[0], own.tokens[-1] + 1, self.name, closest)
            for span in touching:
                spurious.pop(span, None)
            for attribute, values in self.values.items():
                if closest and (truth := getattr(own, attribute)):
                    values.append((text.key, truth, getattr(closest, attribute)))
        yield from (judged(span.first, span.last, NO_SPAN, span) for span in spurious)

    def scores(self) -> dict[str, Any]:
        attributes = {attribute: _attribute_scores(values) for attribute, values in self.values.items()}
        return self.model.scores() | attributes | {"baseline": self.lexicon.scores()}


def _attribute_scores(values: Sequence[tuple[str, str, str]]) -> dict[str, Any] | None:
    """On the expressions that were found and have a value, beside always answering their commonest."""
    if not values:
        return None
    tally = Tally(sorted({truth for _, truth, _ in values}))
    for value in values:
        tally.add(*value)
    found = tally.scores()
    return {key: found[key] for key in ("instances", "accuracy", "accuracy_interval")} | {"baseline": tally.majority()}


def score_spans(outcomes: Iterable[Outcome], resources: Resources) -> tuple[dict[str, Any] | None, list[Judged]]:
    """`macro_f1` is the mean of the types' overlap F1. There are no scores unless a text has an expression."""
    types, cases, keys = [_Type(name) for name in SPAN_TYPES], list[Judged](), set()
    for _, together in groupby(outcomes, key=lambda outcome: id(outcome.text)):
        own = list(together)
        text, spans = own[0].text, [span for outcome in own for span in outcome.answer.spans]
        clues = _clue_runs(text, resources)
        for kind, expressions in zip(types, expressions_of(text.parse, text.expressions or ()), strict=True):
            cases += kind.add(text, expressions, [span for span in spans if span.type == kind.name], clues)
        keys.add(text.key)
    if all(case.truth == NO_SPAN for case in cases):
        return None, []
    classes = {kind.name: kind.scores() for kind in types}
    model = np.sum([kind.model.right_and_cases() for kind in types], axis=0).astype(int)
    lexicon = np.sum([kind.lexicon.right_and_cases() for kind in types], axis=(0, 1))
    return {
        "instances": len(cases),
        "documents": len(keys),
        "accuracy": float(model[:, 0].sum() / len(cases)),
        "accuracy_interval": interval(model.tolist()),
        "baseline": float(lexicon[0] / lexicon[1]),
        "macro_f1": fmean(own["f1"] for own in classes.values() if own["f1"] is not None),
        "undecided": 0,
        "classes": classes,
    }, cases


def _clue_runs(text: Text, resources: Resources) -> Runs:
    marked = np.zeros(len(text.parse), dtype=bool)
    for matches in resources.matcher.matches(text.parse):
        for match in matches:
            marked[match.first : match.last] = True
    return Layout.of(text.parse).runs(marked)
