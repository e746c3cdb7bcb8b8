"""Reading stored annotations in bulk, as plain data."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from orjson import loads

from corpora.models import Annotation, Layer
from corpora.records import Draft
from subjsite.jsontext import canonical_json

# The JSON columns as their text, which orjson reads or passes on much faster than Django would parse it.
RAW_JSON = [Cast(column, TextField()) for column in ("attributes", "fragments", "links")]


def drafts_of(rows: QuerySet[Annotation], layers: Mapping[int, Layer]) -> dict[int, list[Draft]]:
    """For each document's id, those of the rows that are in these layers, in the order of the text."""
    drafts = defaultdict(list)
    for document, layer, pk, kind, start, end, attributes, fragments, links in rows.order_by("start", "pk").values_list(
        "document", "layer", "pk", "type", "start", "end", *RAW_JSON
    ):
        if layer in layers:
            parts = loads(canonical_json(attributes)), loads(fragments), loads(canonical_json(links))
            drafts[document].append(Draft(kind, start, end, *parts, layers[layer].name, pk))
    return drafts
