"""Reading a few documents at a time, so that an export's memory does not grow with the corpus."""

from collections.abc import Iterator

from django.db.models import Count, QuerySet

from corpora.models import Annotation, Document
from corpora.selection import batches_of

BATCH_CHARACTERS = 500_000
BATCH_ANNOTATIONS = 5000


def document_batches(documents: QuerySet[Document]) -> Iterator[list[Document]]:
    for ids in batches_of(documents, BATCH_CHARACTERS):
        sizes = dict(Annotation.objects.filter(document__in=ids).values_list("document").annotate(Count("pk")))
        batch, size = [], 0
        for document in Document.objects.filter(pk__in=ids).order_by("pk"):
            batch.append(document)
            size += sizes.get(document.pk, 0)
            if size >= BATCH_ANNOTATIONS:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch
