"""The values of an attribute: their order, and how far apart they lie."""

import math
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from corpora.agreement.measures.arrays import Floats
from subjsite.errors import Refusal
from subjsite.wording import listed

NOMINAL, ORDINAL, INTERVAL, RATIO = "nominal", "ordinal", "interval", "ratio"
LEVELS = (NOMINAL, ORDINAL, INTERVAL)


@dataclass(frozen=True)
class Scale:
    """`positions` is None for values without an order, and NaN for a value that lies outside it."""

    level: str
    values: list[str]
    positions: Floats | None = None

    def codes(self) -> dict[str, int]:
        return {value: code for code, value in enumerate(self.values)}

    def placed(self) -> dict[str, float]:
        positions = [] if self.positions is None else self.positions.tolist()
        return {value: at for value, at in zip(self.values, positions, strict=False) if not math.isnan(at)}


def as_label(value: object) -> str | None:
    """A value as text, or None for a missing one. 1 and 1.0 are one label."""
    if value is None or value == "" or (isinstance(value, float) and math.isnan(value)):
        return None
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def scale_of(
    used: Collection[str], level: str = NOMINAL, order: Sequence[str] = (), *, also: Iterable[str] = ()
) -> Scale:
    """The scale of the values in use. `also` names values that need a code but have no say, such as a model's.

    Numbers lie at their own value, unless the order contradicts them. Other ordered values lie one step apart.
    """
    order, others = _spelled_as(used, order), set(also)
    if order and (lacking := sorted(set(used) - set(order))):
        raise Refusal(f"The order lacks {_quoted(lacking)}. Name every value, lowest first.", field="order")
    values = order or sorted(used)
    numbers = [_number(value) for value in values]
    steps = np.diff(numbers if order else sorted(numbers))
    if values and not np.isnan(numbers).any() and ((steps > 0).all() or (steps < 0).all()):
        places = {value: _number(value) for value in (*values, *sorted(others))}
        values = order or sorted(values, key=_number)
    elif order or (level != NOMINAL and len(values) <= 2):
        places = {value: rank for rank, value in enumerate(values, 1)}
    elif level == NOMINAL:
        return Scale(level, values + sorted(others - set(values)))
    else:
        raise Refusal(f"The {level} level needs the values in order, lowest first: {_quoted(values)}.", field="order")
    values = values + sorted(others - set(values))
    return Scale(level, values, np.array([places.get(value, math.nan) for value in values], dtype=float))


def _spelled_as(used: Collection[str], order: Sequence[str]) -> list[str]:
    """Letter case and the shape of an apostrophe do not matter, unless two values differ only in that."""
    spellings = {_folded(value): value for value in sorted(set(used) - set(order))}
    spelled = [value if value in used else spellings.get(_folded(value), value) for value in order]
    if repeated := [value for value in spelled if spelled.count(value) > 1]:
        raise Refusal(f"The order names “{repeated[0]}” twice.", field="order")
    return spelled


def _folded(value: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", value).casefold().replace("’", "'").split())


def _number(value: str) -> float:
    try:
        return number if abs(number := float(value)) < 1e100 else math.nan
    except ValueError:
        return math.nan


def _quoted(values: Iterable[str]) -> str:
    return listed((f"“{value}”" for value in values), 20)
