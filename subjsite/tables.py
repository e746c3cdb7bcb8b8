"""Tables of figures, which pages, commands, CSV and LaTeX all draw."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self, TypedDict

from subjsite.errors import Refusal
from subjsite.wording import listed

Data = dict[str, Any]


class Figure(TypedDict):
    """`value` is None exactly when there is a `reason`."""

    value: float | None
    interval: list[float] | None
    count: int
    reason: str


def defined(value: float, count: int, interval: list[float] | None = None) -> Figure:
    """Rounded far below any meaning, so that the error of floating point cannot turn 0 into −0.000."""
    return {"value": round(float(value), 12) + 0.0, "interval": interval, "count": int(count), "reason": ""}


def undefined(reason: str, count: int = 0) -> Figure:
    return {"value": None, "interval": None, "count": int(count), "reason": reason}


class Cell(NamedTuple):
    """`value` is a name, a count or a figure. `cases` is the query that lists what lies behind it."""

    value: Any
    cases: Data | None = None
    shown: str = ""  # what a reader sees, where three decimals would mislead

    @property
    def figure(self) -> Data | None:
        return self.value if isinstance(self.value, dict) else None

    def __str__(self) -> str:
        if self.shown:
            return self.shown
        if not (figure := self.figure):
            return f"{self.value:,}" if isinstance(self.value, int) else self.value
        if figure["value"] is None:
            return "undefined"
        return f"{figure['value']:.3f}" + (" [{:.3f}, {:.3f}]".format(*ends) if (ends := figure["interval"]) else "")


@dataclass
class Table:
    """The first `names` columns say what a row is about."""

    name: str
    title: str
    headings: list[str]
    rows: list[list[Cell]]
    names: int = 1
    notes: tuple[str, ...] = ()
    missing: str = ""  # why it has no rows, and how to get them

    @classmethod
    def from_data(cls, data: Data) -> Self:
        rows = [[Cell(cell["value"], shown=cell["shown"]) for cell in row] for row in data["rows"]]
        fields: Data = {**data, "rows": rows, "notes": tuple(data["notes"])}
        return cls(**fields)

    def to_data(self) -> Data:
        rows = [[{"value": cell.value, "shown": cell.shown} for cell in row] for row in self.rows]
        return vars(self) | {"rows": rows, "notes": list(self.notes)}

    def without_links(self) -> Data:
        """As the template _table.html takes it."""
        return {"table": self, "rows": [[(cell, None) for cell in row] for row in self.rows]}

    def all_notes(self) -> list[str]:
        reasons = (cell.figure["reason"] for row in self.rows for cell in row if cell.figure)
        return [*self.notes, *(f"Undefined: {reason}" for reason in dict.fromkeys(reasons) if reason)]


def tables_named(tables: Iterable[Table], name: str) -> list[Table]:
    """The one of that name, or all of them without a name."""
    tables = list(tables)
    if not (chosen := [table for table in tables if name in ("", table.name)]):
        raise Refusal(
            f"There is no table “{name}”. Choose from: {listed((t.name for t in tables), 20)}.", field="table"
        )
    return chosen
