"""A text's reference expressions as tokens, and what a model of single tokens learns from them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifiers.algorithms.tasks import SPAN_TYPES
from corpora.records import Draft
from corpora.text.parse import Parse
from lexicon.clues import POLARITIES
from lexicon.evidence.gold import is_implicit, polarity_of, value_of, words_of

INTENSITIES = ("low", "medium", "high", "extreme")
UNKNOWN = -1


class Expression(NamedTuple):
    tokens: tuple[int, ...]  # in order, with gaps if it has fragments
    polarity: str
    intensity: str  # empty unless it is one of INTENSITIES


class Targets(NamedTuple):
    """Each has a row for every token of the parse, and a column for each of SPAN_TYPES."""

    inside: NDArray[np.bool_]
    polarity: NDArray[np.int8]  # an index into POLARITIES; UNKNOWN outside the expressions
    intensity: NDArray[np.int8]  # an index into INTENSITIES; UNKNOWN also in an expression that has none


def expressions_of(parse: Parse, annotations: Iterable[Draft]) -> list[list[Expression]]:
    """Those of each of SPAN_TYPES, in order. Implicit and empty ones do not count, and stacked ones count once."""
    found: dict[str, dict[tuple[int, ...], Expression]] = {kind: {} for kind in SPAN_TYPES}
    for draft in annotations:
        if draft.type in found and not is_implicit(draft) and (tokens := tuple(sorted({*words_of(parse, draft)}))):
            intensity = value_of(draft, "intensity")
            expression = Expression(tokens, polarity_of(draft), intensity if intensity in INTENSITIES else "")
            found[draft.type].setdefault(tokens, expression)
    return [sorted(own.values()) for own in found.values()]


def targets_of(parse: Parse, annotations: Iterable[Draft]) -> Targets:
    """Where expressions of one type nest, a token has the attributes of the shortest."""
    polarity, intensity = np.full((2, len(parse), len(SPAN_TYPES)), UNKNOWN, dtype=np.int8)
    for kind, expressions in enumerate(expressions_of(parse, annotations)):
        for own in sorted(expressions, key=lambda expression: -len(expression.tokens)):
            polarity[own.tokens, kind] = POLARITIES.index(own.polarity)
            intensity[own.tokens, kind] = INTENSITIES.index(own.intensity) if own.intensity else UNKNOWN
    return Targets(polarity != UNKNOWN, polarity, intensity)
