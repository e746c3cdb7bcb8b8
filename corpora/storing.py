"""Writing documents and annotations in bulk."""

from collections.abc import Iterator, Sequence

from django.db import connection

from corpora.models import Annotation, Completion, Document, Facet, Source
from corpora.records import Draft, Record
from subjsite.database import insert_rows, update_rows
from subjsite.jsontext import json_text

Placed = tuple[int, int, Draft]  # a document's id, a layer's id and the annotation to put there


def store_records(source: Source, records: dict[tuple[str, str], Record], layer_ids: dict[str, int]) -> None:
    """Store records, which are given by (hash of the text, name)."""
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
    as_time = connection.ops.adapt_datetimefield_value
    completions = [
        (pk, layer_ids[name], as_time(layer.completed))
        for pk, record in stored
        for name, layer in record.layers.items()
        if layer.completed
    ]
    insert_rows(Completion, ["document_id", "layer_id", "at"], completions)


def store_annotations(placed: Sequence[Placed]) -> None:
    """Insert annotations. Links are followed only for documents that had no annotations before."""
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
        )
        for document, layer, d in placed
    )
    insert_rows(
        Annotation, ["document_id", "layer_id", "type", "start", "end", "attributes", "fragments", "links"], rows
    )
    if linked := {document for document, _, draft in placed if draft.links}:
        _store_links([item for item in placed if item[0] in linked])


def _store_links(placed: list[Placed]) -> None:
    """Rows get rising ids in the order of insertion, which maps each record's own ids to the database's."""
    ids = (
        Annotation.objects.filter(document__in={item[0] for item in placed}).order_by("pk").values_list("pk", flat=True)
    )
    rows = list(zip(placed, ids, strict=True))
    stored_as = {(document, layer, d.id): pk for (document, layer, d), pk in rows if isinstance(d.id, int | str)}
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
