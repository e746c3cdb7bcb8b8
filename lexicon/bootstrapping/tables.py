"""The patterns of a selection. Each document's are read off its parse once, so any selection is their sum."""

import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import orjson
from django.db.models import QuerySet

from corpora.analysis import each_parse, unchanged
from corpora.models import Document
from corpora.selection import Selection
from lexicon.algorithms.patterns import EDITION, Reading, readings
from lexicon.models import DocumentPatterns
from subjsite.database import ids_in_batches
from subjsite.jobs.running import Run

if TYPE_CHECKING:
    from lexicon.algorithms.extractions import PatternTable


def pattern_tables(run: Run, selection: Selection, pos: Iterable[str], *, until: float) -> dict[str, "PatternTable"]:
    """A table for each of these parts of speech."""
    from lexicon.algorithms.extractions import PatternTable  # SciPy is slow to import

    documents = selection.documents()
    while (unread := documents.exclude(analysis__patterns__edition=EDITION)).exists():
        _read(run, unread, until)
    return {name: PatternTable.of(_stored(documents, name)) for name in pos}


def _read(run: Run, documents: QuerySet[Document], until: float) -> None:
    for batch in each_parse(run, documents, "Reading extraction patterns", until=until):
        read = [(document, _packed(readings(parse))) for document, parse in batch]
        with run.staging():
            DocumentPatterns.objects.bulk_create(
                [DocumentPatterns(pk=d.pk, edition=EDITION, readings=packed) for d, packed in unchanged(read)],
                update_conflicts=True,
                unique_fields=["analysis"],
                update_fields=["edition", "readings"],
            )


def _packed(found: dict[str, Reading]) -> bytes:
    return zlib.compress(orjson.dumps(found, default=list))


def _stored(documents: QuerySet[Document], pos: str) -> Iterator[Reading]:
    for ids in ids_in_batches(documents, 500):
        for packed in DocumentPatterns.objects.filter(pk__in=ids).values_list("readings", flat=True):
            yield Reading(*orjson.loads(zlib.decompress(packed))[pos])
