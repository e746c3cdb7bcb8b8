"""A table's rows as lines of JSON that either database can take. Django's metadata says what the tables are.

A line is one row's values. Times are ISO 8601, bytes are base64, and a JSON column is its text, which keeps key order.
"""

import math
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import orjson
from django.apps import apps
from django.apps.registry import Apps
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, connection, connections, models
from django.db.models.functions import Cast

from subjsite.archives.container import TABLES, Archive, Damaged, Table, Writer
from subjsite.database import insert_rows
from subjsite.errors import Refusal
from subjsite.jsontext import ESCAPED_NUL, canonical_json

Model = type[models.Model]
Row = list[Any]
Field = models.Field
MAX_ROW = 2**27  # bytes
# Both databases take these as JSON gives them.
PLAIN = (models.IntegerField, models.BooleanField, models.CharField, models.TextField, models.FileField)
OPTIONS = orjson.OPT_APPEND_NEWLINE | orjson.OPT_NAIVE_UTC


def all_models(registry: Apps = apps) -> list[Model]:
    """One for each table, with those that others refer to first."""
    ordered: list[Model] = []
    seen: set[Model] = set()

    def visit(model: Any) -> None:
        if (model := model._meta.concrete_model) not in seen:
            seen.add(model)
            for field in fields_of(model):
                if field.related_model:
                    visit(field.related_model)
            ordered.append(model)

    for model in sorted(registry.get_models(include_auto_created=True), key=table_of):
        visit(model)
    return [model for model in ordered if model._meta.managed]


def table_of(model: Model) -> str:
    return model._meta.db_table


def fields_of(model: Model) -> list[Field]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def stored_as(field: Any) -> Field:
    """The field that says what a column holds, which for a foreign key is its target."""
    return stored_as(field.target_field) if field.is_relation else field


def dump_table(writer: Writer, rows: models.QuerySet, masked: Mapping[str, Any] = {}, *, last_id: int = 0) -> None:
    """Write the rows in the order of their keys. The `masked` columns get the given values in place of their own."""
    fields = fields_of(rows.model)
    table = Table([str(field.column) for field in fields], last_id=last_id)
    selected = rows.order_by(rows.model._meta.pk.attname).values_list(*(_selected(f, masked) for f in fields))
    floats = [place for place, field in enumerate(fields) if isinstance(field, models.FloatField)]
    at_once = 20 if any(isinstance(field, models.TextField | models.BinaryField) for field in fields) else 2000

    def chunks() -> Iterator[bytes]:
        with connection.chunked_cursor() as cursor:
            cursor.execute(*selected.query.sql_with_params())
            while batch := cursor.fetchmany(at_once):
                table.rows += len(batch)
                if floats:
                    batch = [_with_infinities(list(row), floats) for row in batch]
                yield b"".join([orjson.dumps(row, _as_text, OPTIONS) for row in batch])

    writer.add(TABLES + table_of(rows.model), chunks())
    writer.manifest.tables[table_of(rows.model)] = table


def _selected(field: Field, masked: Mapping[str, Any]) -> Any:
    if field.attname in masked:
        return models.Value(masked[field.attname], models.TextField() if masked[field.attname] is None else None)
    return Cast(field.attname, models.TextField()) if isinstance(field, models.JSONField) else field.attname


def _with_infinities(row: Row, places: list[int]) -> Row:
    for place in places:
        if row[place] is not None and not math.isfinite(row[place]):
            row[place] = str(row[place])
    return row


def _as_text(value: Any) -> str:
    return b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _batches(archive: Archive, name: str) -> Iterator[tuple[bytes, list[Row]]]:
    table, count, rest = archive.manifest.tables[name], 0, bytearray()
    for chunk in archive.chunks(TABLES + name):
        whole, newline, begun = chunk.rpartition(b"\n")
        if newline:
            rows = _parsed(lines := bytes(rest) + whole, name, len(table.columns))
            if (count := count + len(rows)) > table.rows:
                break
            rest.clear()
            yield lines, rows
        rest += begun
        if len(rest) > MAX_ROW:
            raise Refusal(f"A row of {name} is larger than the limit of {MAX_ROW >> 20} MB.")
    if rest or count != table.rows:
        raise Damaged(f"the table {name} does not have its {table.rows:,} rows")


def _parsed(lines: bytes, name: str, width: int) -> list[Row]:
    try:
        rows = orjson.loads(b"[" + lines.replace(b"\n", b",") + b"]")
    except ValueError:
        raise Damaged(f"the table {name} is not JSON") from None
    if set(map(type, rows)) != {list} or set(map(len, rows)) != {width}:
        raise Damaged(f"a row of {name} has other columns than it should")
    return rows


def column_of(archive: Archive, name: str, column: str) -> Iterator[Any]:
    """From an archive of any release."""
    if not (table := archive.manifest.tables.get(name)) or column not in table.columns:
        raise Damaged(f"the table {name} is missing, or has other columns than it should")
    place = table.columns.index(column)
    return (row[place] for _, rows in _batches(archive, name) for row in rows)


class TableReader:
    """One table of an archive, whose tables must be those of the database."""

    def __init__(self, archive: Archive, model: Model) -> None:
        self.archive, self.model, self.name = archive, model, table_of(model)
        by_column = {str(field.column): field for field in fields_of(model)}
        table = archive.manifest.tables.get(self.name)
        if not table or sorted(table.columns) != sorted(by_column):
            raise Damaged(f"the table {self.name} is missing, or has other columns than it should")
        self.table, self.fields = table, [by_column[column] for column in table.columns]
        self.replaced_nul = False
        self._conversions = [(i, change) for i, field in enumerate(self.fields) if (change := self._conversion(field))]

    def batches(self) -> Iterator[list[Row]]:
        for lines, rows in _batches(self.archive, self.name):
            if connection.vendor == "postgresql" and b"\\u0000" in lines:
                self._replace_nul(rows)
            yield rows

    def insert(self, rows: list[Row]) -> None:
        try:
            for place, change in self._conversions:
                for row in rows:
                    if row[place] is not None:
                        row[place] = change(row[place])
            insert_rows(self.model, self.table.columns, rows)
        except (DataError, IntegrityError, ValidationError, ValueError, TypeError, OverflowError) as error:
            cause = " ".join(str(error).split())[:300]
            raise Refusal(f"A row of {self.name} cannot be stored ({cause}). Nothing was changed.") from None

    def _replace_nul(self, rows: Iterable[Row]) -> None:
        """PostgreSQL cannot store it. One character takes its place, so that offsets hold."""
        for row in rows:
            for place, (field, value) in enumerate(zip(self.fields, row, strict=True)):
                if isinstance(value, str):
                    row[place] = value.replace("\0", "\ufffd")
                    if isinstance(field, models.JSONField):
                        row[place] = ESCAPED_NUL.sub(lambda found: found[0][:-4] + "fffd", value)
                    self.replaced_nul |= row[place] != value

    def _conversion(self, field: Field) -> Callable[[Any], Any] | None:
        field, database = stored_as(field), connections["default"]
        if isinstance(field, models.JSONField):
            # SQLite compares JSON as text in a unique constraint, and PostgreSQL spaces it out.
            respelt = (self.archive.manifest.database, database.vendor) == ("postgresql", "sqlite")
            return canonical_json if respelt else None
        if isinstance(field, PLAIN):
            return None
        return lambda value: field.get_db_prep_save(field.to_python(value), database)


def load_table(archive: Archive, model: Model) -> list[str]:
    """Insert the rows as they are, and return any warnings."""
    reader = TableReader(archive, model)
    for rows in reader.batches():
        reader.insert(rows)
    return nul_warnings([reader])


def nul_warnings(readers: Iterable[TableReader]) -> list[str]:
    message = "PostgreSQL cannot store NUL characters, so those in {} became U+FFFD."
    return [message.format(reader.name) for reader in readers if reader.replaced_nul]


def empty_tables(tables: list[Model]) -> None:
    """Not TRUNCATE, after which a reader that began earlier would see PostgreSQL's tables as empty."""
    with connection.cursor() as cursor:
        for model in reversed(tables):
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table_of(model))}")
