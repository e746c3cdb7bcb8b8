"""Counts over whole corpora that a process keeps, and corrects by reading only the documents that changed since.

Something that is counted must therefore leave a change or a stamp when it is written (see `corpora.updates`).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from corpora.models import Corpus, Document
from corpora.updates import changed_documents, settled_time_at_once

MAX_CORRECTED = 2000  # documents. With more, everything is counted again.
CLOCK_ERROR = timedelta(seconds=5)  # how far a time server may set the clock back
Counting = Callable[..., Iterable[tuple[int, Any, int]]]


@dataclass(frozen=True)
class Tally:
    """Requests share it, so it must not be changed. Documents in which nothing was counted are left out."""

    documents: dict[int, tuple[tuple[Any, int], ...]]
    totals: Counter[Any]

    def corrected(self, stale: Iterable[int], rows: Iterable[tuple[int, Any, int]]) -> "Tally":
        documents, totals, fresh = self.documents.copy(), self.totals.copy(), defaultdict(list)
        for key, count in (pair for pk in stale for pair in documents.pop(pk, ())):
            totals[key] -= count
            if not totals[key]:
                del totals[key]
        shared: dict[Any, Any] = {}  # equal values are stored once
        for pk, key, count in rows:
            if count:
                fresh[pk].append(shared.setdefault(pair := (key, count), pair))
                totals[key] += count
        documents.update((pk, shared.setdefault(own := tuple(pairs), own)) for pk, pairs in fresh.items())
        return Tally(documents, totals)


NOTHING = Tally({}, Counter())


@dataclass
class _Shelf:
    latest: tuple[datetime, Tally] | None = None  # it has every change from before that time


@lru_cache(maxsize=24)
def _shelf(*_key: Hashable) -> _Shelf:
    return _Shelf()


def tally(corpora: Sequence[Corpus], count: Counting, *arguments: Hashable) -> Tally:
    """`count(documents, *arguments)` gives rows of a document's id, a key and a number, from that document alone."""
    documents: QuerySet[Document] = Document.objects.shown().filter(corpus__in=corpora)
    if connection.in_atomic_block:  # what it sees may be rolled back
        return NOTHING.corrected((), count(documents, *arguments))
    shelf, now = _shelf(*((c.pk, c.created_at) for c in corpora), count, arguments), settled_time_at_once()
    since, found = shelf.latest or (None, NOTHING)
    stale = changed_documents(corpora, since - CLOCK_ERROR, MAX_CORRECTED) if since else None
    if stale is None:
        found = NOTHING.corrected((), count(documents, *arguments))
    elif stale:
        found = found.corrected(stale, count(documents.filter(pk__in=stale), *arguments))
    if since := now or since:
        shelf.latest = since, found
    return found
