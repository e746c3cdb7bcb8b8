"""Documents as records, for the API, the reader and the export alike."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import DateTimeField, QuerySet, Value
from orjson import Fragment

from corpora.drafts import RAW_JSON
from corpora.exporting.batches import document_batches
from corpora.models import Annotation, Completion, Document, Layer, Showing
from subjsite.jsontext import canonical_json, dump_json
from subjsite.prepared import prepared


def records_of(documents: Sequence[Document], layers: Iterable[Layer]) -> list[dict[str, Any]]:
    """The documents' records, with these layers only. They are for `dump_json`."""
    by_id = {layer.pk: layer for layer in layers}
    ids = [document.pk for document in documents]
    annotations, states = defaultdict(list), defaultdict[int, dict[int, Any]](dict)
    for document, layer, pk, kind, start, end, revision, model, attributes, fragments, links in _spans(ids=ids):
        if layer in by_id:
            states[document][layer] = None
            annotations[document].append(
                {
                    "id": pk,
                    "layer": by_id[layer].name,
                    "type": kind,
                    "start": start,
                    "end": end,
                    "attributes": Fragment(canonical_json(attributes)),
                    "fragments": Fragment(canonical_json(fragments)),
                    "links": Fragment(canonical_json(links)),
                    "revision": revision,
                }
            )
            if model:
                annotations[document][-1]["suggested_by"] = model
    models = defaultdict(list)
    for document, layer, at, model in _completions_and_showings(ids=ids):
        if model:
            models[document, layer].append(model)
        elif layer in by_id:
            states[document][layer] = at
    return [
        {
            "name": document.name,
            "text": document.text,
            "metadata": Fragment(canonical_json(json.dumps(document.metadata))),
            "split": document.split or None,
            "subsets": document.subsets,
            "sentences": document.sentences or [],
            "layers": [
                {"name": by_id[layer].name, "kind": by_id[layer].kind, "completed": at}
                | ({"suggestions": sorted(seen)} if (seen := models.get((document.pk, layer))) else {})
                for layer, at in sorted(states[document.pk].items(), key=lambda item: by_id[item[0]].name)
            ],
            "annotations": annotations[document.pk],
        }
        for document in documents
    ]


@prepared
def _spans(*, ids: list[int]) -> QuerySet[Annotation, tuple[Any, ...]]:
    rows = Annotation.objects.filter(document__in=ids).order_by("document", "start", "pk")
    return rows.values_list("document", "layer", "pk", "type", "start", "end", "revision", "suggested_by", *RAW_JSON)


@prepared
def _completions_and_showings(*, ids: list[int]) -> QuerySet[Any, tuple[Any, ...]]:
    finished, shown = (model.objects.filter(document__in=ids) for model in (Completion, Showing))
    return finished.values_list("document", "layer", "at", Value("")).union(
        shown.values_list("document", "layer", Value(None, DateTimeField()), "model"), all=True
    )


def jsonl_chunks(documents: QuerySet[Document], layers: Iterable[Layer]) -> Iterator[bytes]:
    """The export, a few documents at a time, so that memory does not grow with the corpus."""
    layers = list(layers)
    for batch in document_batches(documents):
        yield jsonl_lines(records_of(batch, layers))


def jsonl_lines(records: Iterable[dict[str, Any]]) -> bytes:
    return b"".join(dump_json(record) + b"\n" for record in records)
