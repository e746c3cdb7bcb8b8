"""Writing documents and annotations in bulk."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import connection

from corpora.models import Annotation, Completion, Document, Facet, Showing, Source
from corpora.records import Draft, Record
from subjsite.database import insert_rows, update_rows
from subjsite.jsontext import json_text

Identity = tuple[str, str]  # the hash of a document's text, and its name
Known = Mapping[tuple[int, int, Any], int]  # by document, layer and a draft's id, the id that it is stored under
Placed = tuple[int, int, Draft]  # a document's id, a layer's id and the annotation to put there


def store_records(source: Source, records: dict[Identity, Record], layer_ids: dict[str, int]) -> dict[Identity, int]:
    """Store records, and return their documents' ids."""
    documents = Document.objects.bulk_create(
        Document(
            corpus_id=source.corpus_id,
            source=source,
            name=record.name,
            text=record.text,
            text_hash=digest,
            length=len(record.text),
            split=record.split,
            subsets=record.subsets,
            metadata=record.metadata,
            sentences=record.sentences,
        )
        for (digest, _), record in records.items()
    )
    stored = [(document.pk, record) for document, record in zip(documents, records.values(), strict=True)]
    index_facets(documents)
    store_annotations([(pk, layer_ids[draft.layer], draft) for pk, record in stored for draft in record.annotations])
    store_completions(
        (pk, layer_ids[name], layer.completed)
        for pk, record in stored
        for name, layer in record.layers.items()
        if layer.completed
    )
    store_showings(
        (pk, layer_ids[name], model)
        for pk, record in stored
        for name, layer in record.layers.items()
        for model in layer.suggestions
    )
    return {key: document.pk for key, document in zip(records, documents, strict=True)}


def store_completions(completions: Iterable[tuple[int, int, datetime]]) -> None:
    as_time = connection.ops.adapt_datetimefield_value
    rows = [(document, layer, as_time(at)) for document, layer, at in completions]
    insert_rows(Completion, ["document_id", "layer_id", "at"], rows)


def store_showings(showings: Iterable[tuple[int, int, str]]) -> None:
    rows = [Showing(document_id=document, layer_id=layer, model=model) for document, layer, model in showings]
    Showing.objects.bulk_create(rows, ignore_conflicts=True)


def store_annotations(placed: Sequence[Placed], known: Known | None = None) -> None:
    """Insert annotations. Their links lead to one another, or to those that are `known` to be stored."""
    rows = (
        (
            document,
            layer,
            d.type,
            d.start,
            d.end,
            json_text(d.attributes),
            json_text(d.fragments) if d.fragments else "[]",
            "{}",
            d.suggested_by,
        )
        for document, layer, d in placed
    )
    columns = ["document_id", "layer_id", "type", "start", "end", "attributes", "fragments", "links", "suggested_by"]
    insert_rows(Annotation, columns, rows)
    if linked := {document for document, _, draft in placed if draft.links}:
        _store_links([item for item in placed if item[0] in linked], known or {})


def _store_links(placed: list[Placed], known: Known) -> None:
    """Rows get rising ids in the order of insertion, which maps each record's own ids to the database's."""
    places = {(document, layer) for document, layer, _ in placed}
    stored = Annotation.objects.filter(document__in={document for document, _ in places}).order_by("pk")
    ids = [pk for pk, document, layer in stored.values_list("pk", "document", "layer") if (document, layer) in places]
    rows = list(zip(placed, ids[-len(placed) :], strict=True))
    stored_as = {(document, layer, d.id): pk for (document, layer, d), pk in rows if isinstance(d.id, int | str)}
    stored_as |= known
    updates = [
        (json_text({slot: [stored_as[document, layer, id] for id in targets] for slot, targets in d.links.items()}), pk)
        for (document, layer, d), pk in rows
        if d.links
    ]
    update_rows(Annotation, "links = %s", updates)


def index_facets(documents: Sequence[Document]) -> None:
    rows = ((d.pk, d.corpus_id, key, value) for d in documents for key, value in set(_facets(d)))
    insert_rows(Facet, ["document_id", "corpus_id", "key", "value"], rows)


def _facets(document: Document) -> Iterator[tuple[str, str]]:
    for subset in document.subsets:
        yield Facet.SUBSET, subset[: Facet.MAX_LENGTH]
    for key, values in document.metadata.items():
        for value in values if isinstance(values, list) else [values]:
            text = value if isinstance(value, str) else json_text(value)
            if value is not None and 0 < len(key) <= Facet.MAX_LENGTH and 0 < len(text) <= Facet.MAX_LENGTH:
                yield key, text
