"""The counters that give out ids. They only ever rise, because history and open pages refer to deleted rows."""

from django.db import connection, models, transaction

from subjsite.archives.rows import Model, table_of

SEQUENCE = "pg_get_serial_sequence(%s, %s)"


def is_counted(model: Model) -> bool:
    return isinstance(model._meta.pk, models.AutoField)


def last_id(model: Model) -> int:
    if not is_counted(model):
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"SELECT pg_sequence_last_value({SEQUENCE})", _sequence_of(model))
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table_of(model)])
        return cursor.fetchone()[0] or 0


def raise_counter(model: Model, least: int) -> None:
    """Nobody else may be writing to the table."""
    if not is_counted(model) or least <= last_id(model):
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(f"SELECT setval({SEQUENCE}, %s)", [*_sequence_of(model), least])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table_of(model)])
            cursor.execute("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", [table_of(model), least])


def reserve_ids(model: Model, count: int) -> list[int]:
    """Rising ids that nobody else will get, while others go on writing."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            select = f"SELECT nextval(name) FROM CAST({SEQUENCE} AS regclass) AS name, generate_series(1, %s)"
            cursor.execute(select, [*_sequence_of(model), count])
            return sorted(pk for (pk,) in cursor.fetchall())
    with transaction.atomic():
        last = last_id(model)
        raise_counter(model, last + count)
    return list(range(last + 1, last + count + 1))


def _sequence_of(model: Model) -> list[str]:
    return [connection.ops.quote_name(table_of(model)), str(model._meta.pk.column)]
