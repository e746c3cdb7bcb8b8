"""Correcting a document's sentence boundaries."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from django.db import transaction

from corpora.analysis import BATCH_CHARACTERS, analyse_batch, parses_of
from corpora.labels import labelled, layers_read
from corpora.models import Analysis, Document, Layer
from corpora.records import SENTENCE, Span, check_span, text_hash, trimmed
from corpora.signals import documents_changed
from corpora.updates import touch_documents
from subjsite.accounts.models import User
from subjsite.errors import Conflict, Refusal
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import Order, enqueue


class Correction(NamedTuple):
    document: Document
    changed: bool = False
    predictions_removed: int = 0
    job: Job | None = None  # analyses a document that is too long to wait for


def sentences_of(document: Document) -> list[Span]:
    return [(start, end) for start, end in document.sentences or ()]


def revision_of(document: Document) -> str:
    return text_hash(str(sentences_of(document)))[:16]


def boundaries_of(document: Document, user: User) -> dict[str, Any]:
    """The boundaries, and people's sentence labels. A label that fits no sentence is kept, but counts for none."""
    sentences = sentences_of(document)
    spans = {trimmed(document.text, *span) for span in sentences}
    rows = labelled(layers_read(user, [document.corpus_id]), SENTENCE).filter(document=document)
    labels = []
    for annotation in rows.select_related("layer").order_by("start", "pk"):
        start, end = span = trimmed(document.text, annotation.start, annotation.end)
        known = {"id": annotation.pk, "layer": annotation.layer.name, "attributes": annotation.attributes}
        labels.append({**known, "start": start, "end": end, "fits": span in spans})
    return {"sentences": sentences, "revision": revision_of(document), "labels": labels}


def correct_sentences(
    *, author: User, document: Document, sentences: Sequence[Sequence[int]], revision: str
) -> Correction:
    """Replace the boundaries and redo the analysis.

    People's annotations stay as they are: only a person can say what a label means for a new sentence. All of the
    document's predictions go, since a model judges a sentence by its neighbours too.
    """
    with transaction.atomic():
        document = Document.objects.select_for_update(no_key=True).get(pk=document.pk)
        if revision != revision_of(document):
            message = "Someone changed these boundaries after you opened them. Make your correction again."
            raise Conflict(message, current=boundaries_of(document, author))
        before = sentences_of(document)
        if (after := checked(document.text, sentences, before)) == sorted(before):
            return Correction(document)
        document.sentences = after
        document.save(update_fields=["sentences"])
        Analysis.objects.filter(document=document).delete()
        removed, _ = document.annotations.filter(layer__kind=Layer.Kind.MODEL).delete()
        touch_documents(Document.objects.filter(pk=document.pk))
        documents_changed.send(Document, corpus=document.corpus_id)
    return Correction(document, True, removed, _reanalyse(author, document))


def checked(text: str, sentences: Sequence[Sequence[int]], before: Sequence[Span]) -> list[Span]:
    """The sentences in order, the new ones without white space at their ends.

    Imported boundaries can be blank or overlap, which must not stop a correction elsewhere in the text.
    """
    old, spans = set(before), set()
    for start, end in sentences:
        check_span(start, end, len(text), field="sentences")
        if (start, end) not in old and not text[start:end].strip():
            raise Refusal(f"The sentence from {start} to {end} is blank.", field="sentences")
        spans.add((start, end) if (start, end) in old else trimmed(text, start, end))
    if not spans:
        raise Refusal("A document needs at least one sentence.", field="sentences")
    reach = reach_of_new = 0
    for start, end in (ordered := sorted(spans)):
        is_new = (start, end) not in old
        if start < (reach if is_new else reach_of_new):
            raise Refusal(f"Two sentences overlap at “{text[start : start + 30]}”. Merge them.", field="sentences")
        reach, reach_of_new = max(reach, end), end if is_new else reach_of_new
    return ordered


def _reanalyse(author: User, document: Document) -> Job | None:
    if document.length <= BATCH_CHARACTERS:
        with suppress(Refusal):  # the correction stands, and the job says why there is no parser
            parses_of([document.pk])
            return None
    order = Order(analyse_batch, f"Analyse {document} again", {"documents": [document.pk]})
    return enqueue(order, project=document.corpus.project, user=author)
