"""Editing what is known about a document, and deleting documents with a way back."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from corpora.formats.jsonl import check_nesting
from corpora.models import Corpus, Document, Facet
from corpora.records import MAX_LABEL
from corpora.selection import MAX_BATCH
from corpora.signals import documents_changed
from corpora.storing import index_facets
from corpora.updates import touch_documents
from subjsite.database import batched, delete_in_batches
from subjsite.errors import Refusal

PURGE_BATCH = 50


@transaction.atomic
def edit_document(
    *,
    document: Document,
    metadata: dict[str, Any] | None = None,
    subsets: list[str] | None = None,
    split: str | None = None,
) -> Document:
    """Replace the parts that are given."""
    document = Document.objects.select_for_update(no_key=True).get(pk=document.pk)
    if metadata is not None:
        check_nesting(metadata)
        document.metadata = metadata
    if subsets is not None:
        document.subsets = list(dict.fromkeys(filter(None, map(str.strip, subsets))))
        if any(len(subset) > MAX_LABEL for subset in document.subsets):
            raise Refusal(f"A subset's name can be {MAX_LABEL} characters at most.", field="subsets")
    if split is not None:
        document.split = split
    document.save(update_fields=["metadata", "subsets", "split"])
    document.facets.all().delete()
    index_facets([] if document.deleted_at else [document])
    touch_documents(Document.objects.filter(pk=document.pk))
    return document


@transaction.atomic
def delete_documents(*, corpus: Corpus, documents: Iterable[int]) -> int:
    """Move documents to the bin, and count those that were not there yet.

    They leave the index of facets, so that no filter offers a value which only they have.
    """
    deleted, now = 0, timezone.now()
    for ids in batched(list(documents), MAX_BATCH):
        ids = list(corpus.documents.shown().filter(pk__in=ids).values_list("pk", flat=True))
        deleted += Document.objects.filter(pk__in=ids).update(deleted_at=now)
        Facet.objects.filter(document__in=ids).delete()
        touch_documents(Document.objects.filter(pk__in=ids))
    documents_changed.send(Corpus, corpus=corpus.pk)
    return deleted


@transaction.atomic
def restore_documents(*, corpus: Corpus, documents: Iterable[int]) -> int:
    restored = 0
    for ids in batched(list(documents), MAX_BATCH):
        binned = corpus.documents.binned().filter(pk__in=ids).select_for_update(no_key=True)
        rows = list(binned.only("corpus", "metadata", "subsets"))
        index_facets(rows)
        back = Document.objects.filter(pk__in=[row.pk for row in rows])
        restored += back.update(deleted_at=None)
        touch_documents(back)
    documents_changed.send(Corpus, corpus=corpus.pk)
    return restored


def empty_bin(*, corpus: Corpus) -> int:
    """Delete the bin's documents for good, with their annotations, history and comments."""
    if corpus.project.jobs.active().exists():
        raise Refusal("A job may still be reading these documents. Wait for the project's jobs, or cancel them.")
    count = corpus.documents.binned().count()
    delete_in_batches(corpus.documents.binned(), PURGE_BATCH)
    return count
