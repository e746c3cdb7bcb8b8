"""Queries that are built once and run many times. Building a simple one takes ten times as long as running it."""

from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar

from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet

from subjsite.database import MAX_ID

P = ParamSpec("P")
Row = TypeVar("Row")
Blank = int | str
MAX_BLANKS = 120  # a list of each length has its own statement, and long ones would fill the memory


def prepared(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Turn a function that builds a query into one that returns its rows. Only the SQL is kept, never a row.

    The query is built once for each set of positional arguments, which are told apart by their `query_key` if they
    have one. Keyword arguments are filled in for each run, so `build` may only pass them on to filters. Each is an id,
    a list of ids or a text. `build` must read nothing else that changes, such as the clock.
    """

    @wraps(build)
    def rows(*fixed: Any, **values: Any) -> list[Row]:
        filling = [one for value in values.values() for one in (value if isinstance(value, list) else [value])]
        if len(filling) > MAX_BLANKS or not all(map(_fits_a_blank, filling)):
            return list(build(*fixed, **values))
        numbers = count(MAX_ID + 1)
        blanks = tuple((name, _blank(value, numbers.__next__)) for name, value in values.items())
        keys = tuple(getattr(argument, "query_key", argument) for argument in fixed)
        try:
            statement = _compiled(_Shape(build, keys, blanks, fixed))
        except EmptyResultSet:
            return []
        return statement.run(filling)

    return rows


def _fits_a_blank(value: Any) -> bool:
    """Other values can change the SQL, as null does, or an id that would overflow."""
    return type(value) is str or (type(value) is int and abs(value) <= MAX_ID)


def _blank(value: Any, number: Callable[[], int]) -> Any:
    """What stands for a value while the query is built. No id or stored text is like it."""
    if isinstance(value, list):
        return tuple(number() for _ in value)
    return f"\0{number()}" if isinstance(value, str) else number()


@dataclass(frozen=True)
class _Shape:
    build: Callable[..., QuerySet[Any, Any]]
    keys: tuple[Hashable, ...]
    blanks: tuple[tuple[str, Any], ...]
    fixed: tuple[Any, ...] = field(compare=False)


class _Statement:
    def __init__(self, shape: _Shape) -> None:
        self.rows = shape.build(*shape.fixed, **dict(shape.blanks))
        self.compiler = self.rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        self.blanks = [one for _, blank in shape.blanks for one in (blank if isinstance(blank, tuple) else [blank])]
        if not set(self.blanks) <= set(self.parameters):
            raise TypeError(f"{shape.build.__name__} does not pass each keyword argument on to a filter as it is.")

    def run(self, filling: list[Blank]) -> list[Any]:
        """Django runs copies, for this thread's connection, and makes the rows as it always does."""
        values = dict(zip(self.blanks, filling, strict=True))
        compiler: Any = copy(self.compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (self.sql, [values.get(parameter, parameter) for parameter in self.parameters])
        rows: Any = self.rows.all()
        rows.query.get_compiler = lambda *_, **__: compiler
        return list(rows)


_compiled = lru_cache(maxsize=1000)(_Statement)
