"""Which documents changed since a given time, as far as a user may know.

An edit that writes history is found by its change. Every other write to a record calls `touch_documents` or
`touch_layers`, in the transaction that makes the write visible.
"""

import sqlite3
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection, transaction
from django.db.models import F, Max, Q, QuerySet, Value
from django.utils import timezone

from corpora.models import Change, Corpus, Document, Layer, Stamp
from subjsite.accounts.models import User
from subjsite.prepared import prepared

BEFORE_BEGIN = timedelta(seconds=1)  # a stamp can be made just before PostgreSQL hears of its transaction


def touch_documents(documents: QuerySet[Document]) -> None:
    """They appeared, went, or changed in a way that every member may see."""
    _stamp(documents.values_list("corpus", "pk", Value(Stamp.WHOLE)))


def touch_layers(rows: QuerySet[Any]) -> None:
    """These annotations or completions changed, or are about to go. Only those who see their layers learn of it."""
    _stamp(rows.values_list("layer__corpus", "document", "layer").distinct())


def touch_layer_in(documents: QuerySet[Document], layer: int) -> None:
    """The layer's part in them changed, though perhaps none of its annotations."""
    _stamp(documents.values_list("corpus", "pk", Value(layer)))


def touch_restored() -> None:
    """A restore takes rows back together with their stamps and history, so nothing else tells what it changed."""
    _stamp(Corpus.objects.values_list("pk", -F("pk"), Value(Stamp.RESTORED)))


def _stamp(places: QuerySet[Any, Any]) -> None:
    try:
        select, values = places.order_by().query.sql_with_params()
    except EmptyResultSet:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Stamp._meta.db_table} (at, corpus_id, document_id, layer_id) "
            f"SELECT %s, * FROM ({select}) AS places WHERE true "
            "ON CONFLICT (document_id, layer_id) DO UPDATE SET at = excluded.at",
            [connection.ops.adapt_datetimefield_value(timezone.now()), *values],
        )


def _traces(corpus: Corpus | int, user: User | None) -> tuple[QuerySet[Stamp], QuerySet[Change]]:
    layers = (Layer.objects.visible_to(user) if user else Layer.objects.shown()).filter(corpus=corpus).values("pk")
    stamps = Stamp.objects.filter(Q(layer_id=Stamp.WHOLE) | Q(layer_id__in=layers))
    return stamps, Change.objects.filter(layer__in=layers)


def changed_since(corpus: Corpus, user: User | None, since: datetime) -> Q:
    """A condition on the corpus's documents."""
    stamps, changes = _traces(corpus, user)
    stamped = stamps.filter(corpus=corpus, at__gte=since).values("document_id")
    return Q(pk__in=stamped.union(changes.filter(at__gte=since).values("document_id"), all=True))


def last_changes(corpus: Corpus, user: User, documents: list[int]) -> dict[int, datetime]:
    return dict(sorted(_last_traces(user, corpus=corpus.pk, documents=documents))) if documents else {}


@prepared
def _last_traces(user: User, *, corpus: int, documents: list[int]) -> QuerySet[Any, tuple[int, datetime]]:
    stamps, changes = (
        rows.filter(document_id__in=documents).values_list("document_id").annotate(Max("at"))
        for rows in _traces(corpus, user)
    )
    return stamps.union(changes, all=True)


def changed_documents(corpora: Sequence[Corpus], since: datetime, limit: int) -> set[int] | None:
    """The ids of those that changed in any layer or went, or None after a restore or with more than `limit`."""
    layers = Layer.objects.filter(corpus__in=corpora).values("pk")
    traces = (Stamp.objects.filter(corpus__in=corpora), Change.objects.filter(layer__in=layers))
    stamps, changes = (rows.filter(at__gte=since).values_list("document_id", flat=True) for rows in traces)
    ids = set(stamps.union(changes)[: limit + 1])
    return ids if len(ids) <= limit and all(pk > 0 for pk in ids) else None


def deletions(corpus: Corpus) -> QuerySet[Stamp]:
    """The last stamps of the documents that are in the bin, or gone for good."""
    present = corpus.documents.filter(deleted_at=None).values("pk")
    return corpus.stamps.filter(layer_id=Stamp.WHOLE).exclude(document_id__in=present)


def settled_time() -> datetime:
    """A time before which every change is visible. The clock is not one: a write is stamped before it commits."""
    if connection.vendor == "sqlite":
        with transaction.atomic():  # waits for the only writer
            return timezone.now()
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT max(clock_timestamp() - xact_start) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
        )
        return now - (cursor.fetchone()[0] or timedelta()) - BEFORE_BEGIN


def settled_time_at_once() -> datetime | None:
    """The same outside a transaction, but None where it would have to wait for a writer."""
    if connection.vendor != "sqlite":
        return settled_time()
    connection.ensure_connection()
    database = connection.connection
    [patience] = database.execute("PRAGMA busy_timeout").fetchone()
    database.execute("PRAGMA busy_timeout = 0")
    try:
        database.execute("BEGIN IMMEDIATE")
        now = timezone.now()
        database.execute("ROLLBACK")
    except sqlite3.OperationalError:
        return None
    finally:
        database.execute(f"PRAGMA busy_timeout = {patience}")
    return now
