"""Bulk reads and writes, on SQLite and PostgreSQL alike."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeVar

from django.conf import settings
from django.core.management import call_command
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from subjsite.safety_copies import copy_database

T = TypeVar("T")
MAX_ID = 2**62  # larger numbers overflow the databases' integers
ROWS_A_STATEMENT = 1000  # SQLite has work to do after each statement, and takes 32,766 values in one


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def ids_in_batches(rows: models.QuerySet, size: int) -> Iterator[list[int]]:
    """Page through the ids in order. An open cursor would make SQLite refuse this connection's writes."""
    ids, last = rows.order_by("pk").values_list("pk", flat=True), 0
    while batch := list(ids.filter(pk__gt=last)[:size]):
        yield batch
        last = batch[-1]


def delete_in_batches(rows: models.QuerySet, size: int) -> None:
    """Delete in short transactions, so that annotators' saves get their turn in between."""
    for ids in ids_in_batches(rows, size):
        rows.model._base_manager.filter(pk__in=ids).only("pk").delete()


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert values that are ready for the database, in order: three times as fast as `bulk_create`."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            row = f"({', '.join(['%s'] * len(columns))})"
            for batch in _in_round_numbers(rows):
                cursor.execute(f"INSERT INTO {target} VALUES {', '.join([row] * len(batch))}", list(chain(*batch)))


def _in_round_numbers(rows: Iterable[T]) -> Iterator[list[T]]:
    """A connection keeps its last 128 statements compiled, and so many long ones of different sizes take 50 MB."""
    for batch in batched(rows, ROWS_A_STATEMENT):
        hundreds = len(batch) // 100 * 100
        yield from filter(None, (batch[:hundreds], batch[hundreds:]))


def update_rows(model: type[models.Model], assignments: str, rows: Sequence[Sequence[Any]]) -> None:
    """Each row has the assignments' values, then the id. `bulk_update` would hold the lock many times as long."""
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)


def migrate_if_needed() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if connection.vendor == "sqlite" and (applied := executor.loader.applied_migrations):
                copy = copy_database(connection.connection, migrations=len(applied))
                print(f"Migrating the database. A copy from before is in {copy}.", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
