"""Editing what is known about a document, and deleting documents with a way back."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from corpora.formats.values import check_nesting
from corpora.models import Corpus, Document, Facet
from corpora.records import MAX_LABEL
from corpora.selection import MAX_BATCH
from corpora.signals import documents_changed
from corpora.storing import index_facets
from corpora.updates import touch_documents
from subjsite.accounts import audit
from subjsite.accounts.models import Action
from subjsite.database import batched
from subjsite.errors import Refusal
from subjsite.wording import counted, listed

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
    names: list[str] = []
    now = timezone.now()
    for ids in batched(list(documents), MAX_BATCH):
        shown = dict(corpus.documents.shown().filter(pk__in=ids).order_by("pk").values_list("pk", "name"))
        ids = list(shown)
        names += shown.values()
        Document.objects.filter(pk__in=ids).update(deleted_at=now)
        Facet.objects.filter(document__in=ids).delete()
        touch_documents(Document.objects.filter(pk__in=ids))
    documents_changed.send(Corpus, corpus=corpus.pk)
    _record(corpus, "Moved to the bin", names)
    return len(names)


@transaction.atomic
def restore_documents(*, corpus: Corpus, documents: Iterable[int]) -> int:
    names: list[str] = []
    for ids in batched(list(documents), MAX_BATCH):
        binned = corpus.documents.binned().filter(pk__in=ids).select_for_update(no_key=True)
        rows = list(binned.only("corpus", "name", "metadata", "subsets"))
        index_facets(rows)
        back = Document.objects.filter(pk__in=[row.pk for row in rows])
        back.update(deleted_at=None)
        names += (row.name for row in rows)
        touch_documents(back)
    documents_changed.send(Corpus, corpus=corpus.pk)
    _record(corpus, "Restored from the bin", names)
    return len(names)


def empty_bin(*, corpus: Corpus) -> int:
    """Delete the bin's documents for good, with their annotations, history and comments."""
    if corpus.project.jobs.active().exists():
        raise Refusal("A job may still be reading these documents. Wait for the project's jobs, or cancel them.")
    binned = corpus.documents.binned()
    names = dict(binned.order_by("pk").values_list("pk", "name"))
    for number, ids in enumerate(batched(names, PURGE_BATCH)):
        with transaction.atomic():  # short, so that annotators' saves get their turn
            if number == 0:
                _record(corpus, "Deleted for good", list(names.values()))
            binned.filter(pk__in=ids).only("pk").delete()
    return len(names)


def _record(corpus: Corpus, done: str, names: list[str]) -> None:
    if names:
        text = f"{done}: {counted(len(names), 'document')} of the corpus “{corpus.name}” ({listed(names, 20)})."
        audit.record(Action.DELETION, text, project=corpus.project)
