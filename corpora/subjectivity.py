"""MPQA's definition of a subjective sentence."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from corpora.records import OBJECTIVE, SUBJECTIVE, Span

DIRECT, EXPRESSIVE = "direct-subjective", "expressive-subjectivity"
DERIVED = "derived"  # the attribute that marks a sentence label as following from expressions


class Expression(NamedTuple):
    type: str
    start: int
    end: int
    attributes: dict[str, Any]


def makes_subjective(expression: Expression) -> bool:
    """A missing intensity counts as not low."""
    intensity = str(expression.attributes.get("intensity")).lower()
    if expression.type == DIRECT:
        return intensity not in ("low", "neutral") and not expression.attributes.get("insubstantial")
    return expression.type == EXPRESSIVE and intensity != "low"


def sentence_labels(sentences: Sequence[Span], expressions: Iterable[Expression]) -> list[str]:
    """A sentence is subjective if an expression that makes it so lies wholly inside it.

    Empty spans count. One that lies where two sentences meet belongs to the second, whose implicit source it marks.
    """
    openings = {start for start, _ in sentences}
    spans = sorted((e.start, e.end) for e in expressions if makes_subjective(e))

    def holds_one(start: int, end: int) -> bool:
        stop = end if end in openings else end + 1
        starting_inside = spans[bisect_left(spans, (start,)) : bisect_left(spans, (stop,))]
        return any(last <= end for _, last in starting_inside)

    return [SUBJECTIVE if holds_one(start, end) else OBJECTIVE for start, end in sentences]
