"""A whole corpus's annotations: listing them, and adding many at once."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.annotations import MAX_PARTS, AnnotationSerializer, LayerChoice, StateSerializer, layer_to_write
from corpora.api.documents import DocumentFilter
from corpora.editing.batches import MAX_BATCH, add_annotations
from corpora.labels import check_label, in_layers, labelled, layers_read, with_label
from corpora.models import Annotation, Corpus, Document
from corpora.models.documents import of_shown_documents
from corpora.records import Draft
from corpora.selection import filtered
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.database import MAX_ID
from subjsite.errors import Refusals
from subjsite.rest.errors import messages_in
from subjsite.rest.views import Endpoint


class AnnotationFilter(DocumentFilter):
    by = None  # type: ignore[assignment]
    layer = serializers.CharField(default="", allow_blank=True, help_text="Default: all but models' layers.")
    document = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)


class PlacedSerializer(AnnotationSerializer):
    document = serializers.IntegerField()


class QuotedSerializer(PlacedSerializer):
    text = serializers.CharField(help_text="From `start` to `end`.")


@extend_schema_field({"oneOf": [{"type": "integer", "minimum": 1}, {"type": "string", "minLength": 1}]})
class TargetField(serializers.Field):
    def to_internal_value(self, data: Any) -> int | str:
        if (type(data) is int and 0 < data <= MAX_ID) or (isinstance(data, str) and data):
            return data
        raise serializers.ValidationError("Give a stored annotation's id, or the `ref` of one in this batch.")


class BatchItemSerializer(StateSerializer):
    document = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    ref = serializers.CharField(required=False, trim_whitespace=False, help_text="For others in the batch to link to.")
    links = serializers.DictField(
        child=serializers.ListField(child=TargetField(), max_length=MAX_PARTS),
        required=False,
        help_text="For each slot, ids and `ref`s of annotations in the same document and layer.",
    )


class BatchSerializer(LayerChoice):
    annotations = serializers.ListField(child=BatchItemSerializer(), min_length=1, max_length=MAX_BATCH)
    request_key = serializers.UUIDField(required=False, help_text="Makes it safe to send the request again.")

    def to_internal_value(self, data: Any) -> Any:
        items = data.get("annotations") if isinstance(data, dict) else None
        if isinstance(items, list) and len(items) > MAX_BATCH:
            raise Refusals({"annotations": [f"Send at most {MAX_BATCH:,} at a time."]})
        try:
            return super().to_internal_value(data)
        except serializers.ValidationError as error:
            raise Refusals(_by_index(error.detail)) from None


class AddedSerializer(serializers.Serializer):
    annotations = PlacedSerializer(many=True, help_text="In the order in which they were sent.")


class CorpusAnnotations(Endpoint):
    @extend_schema(parameters=[AnnotationFilter], responses=QuotedSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Annotations by rising id. `type`, `attribute`, `label` and `layer` narrow them, the rest their documents."""
        corpus, filters = fetch(self.user, Corpus, pk=pk), self.query(AnnotationFilter)
        layers = layers_read(self.user, [pk], filters.pop("layer"), field="layer")
        label = {name: filters.pop(name) for name in ("type", "attribute", "label")}
        check_label(corpus, layers, **label)
        only = {"pk": filters.pop("document")} if "document" in filters else {}
        rows = labelled(layers, **label)
        if "after" in request.query_params:  # or each page of a walk would sort the whole layers
            rows = with_label(in_layers(Annotation.objects.all(), layers), **label)
        if only or any(filters.values()):
            rows = rows.filter(document__in=filtered(corpus, user=self.user, **filters).filter(**only))
        else:
            rows = of_shown_documents(rows, [corpus])
        # The ids are in an index. Sorting whole rows would read them all.
        ids = [row["id"] for row in self.paginate_queryset(rows.order_by("pk").values("id")) or ()]
        page = list(Annotation.objects.filter(pk__in=ids).select_related("layer").order_by("pk"))
        quotes = _quotes(page)
        return self.get_paginated_response([_placed(row) | {"text": quotes[row.pk]} for row in page])

    @extend_schema(request=BatchSerializer, responses={201: AddedSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add up to 1,000 annotations to one layer. If any is refused, none is added."""
        corpus, body = fetch(self.user, Corpus, Role.ANNOTATOR, pk=pk), self.body(BatchSerializer)
        layer = layer_to_write(self.user, corpus, body.pop("layer", None))
        batch = [(item.pop("document"), Draft(id=item.pop("ref", None), **item)) for item in body.pop("annotations")]
        added = add_annotations(author=self.user, corpus=corpus, layer=layer, batch=batch, **body)
        return Response({"annotations": list(map(_placed, added))}, status=201)


def _by_index(errors: Any) -> dict[str, list[str]]:
    """Name each fault as `add_annotations` does."""
    items = errors.pop("annotations") if isinstance(errors.get("annotations"), dict) else {}
    for index, item in items.items():
        fields = item if isinstance(item, dict) else {"non_field_errors": item}
        errors |= {f"annotations[{index}].{field}": inner for field, inner in fields.items()}
    return {part: list(messages_in(inner)) for part, inner in errors.items()}


def _placed(annotation: Annotation) -> dict[str, Any]:
    return {"document": annotation.document_id, **annotation.as_data()}


def _quotes(annotations: Sequence[Annotation]) -> dict[int, str]:
    by_document = defaultdict(list)
    for annotation in annotations:
        by_document[annotation.document_id].append(annotation)
    texts = Document.objects.filter(pk__in=by_document).values_list("pk", "text").iterator(20)
    return {each.pk: text[each.start : each.end] for pk, text in texts for each in by_document[pk]}
