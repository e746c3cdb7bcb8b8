from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.annotations import AnnotationSerializer, SpanField
from corpora.curation.curating import delete_documents, edit_document
from corpora.exporting import records_of
from corpora.labels import STATUSES
from corpora.layers import visible_layers
from corpora.models import Corpus, Document, Layer
from corpora.records import SPLITS
from corpora.selection import filtered
from corpora.updates import last_changes, settled_time
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.errors import Refusal
from subjsite.rest.paging import Pages
from subjsite.rest.views import Endpoint

COLUMNS = ("id", "name", "length", "split", "subsets", "metadata")


class LabelFilter(serializers.Serializer):
    type = serializers.CharField(default="", allow_blank=True, help_text="An annotation type.")
    attribute = serializers.CharField(default="", allow_blank=True, help_text="An attribute that the annotation has.")
    label = serializers.CharField(default="", allow_blank=True, help_text="Its value.")  # type: ignore[assignment]
    by = serializers.CharField(default="", allow_blank=True, help_text="A layer. Default: all but models' layers.")


class SinceFilter(serializers.Serializer):
    updated_since = serializers.DateTimeField(required=False, help_text="ISO 8601. UTC, unless it names a zone.")


class DocumentFilter(LabelFilter, SinceFilter):
    status = serializers.ChoiceField(list(STATUSES), default="", allow_blank=True, help_text="In the layers you see.")
    q = serializers.CharField(default="", allow_blank=True, help_text='Words, "a phrase", prefix* or lemma:word.')
    subset = serializers.CharField(default="", allow_blank=True)
    split = serializers.ChoiceField(SPLITS, default="", allow_blank=True)
    key = serializers.CharField(default="", allow_blank=True, help_text="A metadata key, which must have `value`.")
    value = serializers.CharField(default="", allow_blank=True)

    def validate(self, filters: dict[str, Any]) -> dict[str, Any]:
        if bool(filters["key"]) != bool(filters["value"]):
            raise Refusal("Give both `key` and `value`, or neither.", field="value" if filters["key"] else "key")
        return filters


class DocumentSummary(serializers.ModelSerializer):
    split = serializers.ChoiceField(SPLITS, allow_null=True)
    updated_at = serializers.DateTimeField(help_text="The last change to the record that you may see.")

    class Meta:
        model = Document
        fields = [*COLUMNS, "updated_at"]


class DocumentEditSerializer(serializers.Serializer):
    metadata = serializers.DictField(required=False)
    subsets = serializers.ListField(child=serializers.CharField(), required=False)
    split = serializers.ChoiceField(SPLITS, required=False, allow_null=True, allow_blank=True)

    def validate_split(self, split: str | None) -> str:
        return split or ""


class LayerStateSerializer(serializers.Serializer):
    name = serializers.CharField()
    kind = serializers.ChoiceField(Layer.Kind.choices)
    completed = serializers.DateTimeField(allow_null=True)
    suggestions = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The models whose suggestions its person saw here."
    )


class RecordSerializer(serializers.Serializer):
    name = serializers.CharField()
    text = serializers.CharField()
    metadata = serializers.DictField()
    split = serializers.ChoiceField(SPLITS, allow_null=True)
    subsets = serializers.ListField(child=serializers.CharField())
    sentences = serializers.ListField(child=SpanField(), help_text="Empty until the text is analysed.")
    layers = LayerStateSerializer(many=True)
    annotations = AnnotationSerializer(many=True)


class DocumentSerializer(RecordSerializer):
    id = serializers.IntegerField()


class DocumentPages(Pages):
    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        page = super().get_paginated_response_schema(schema)
        meaning = "With `updated_since`: the value for the next sync. Keep the first page's."
        page["properties"]["as_of"] = {"type": "string", "format": "date-time", "description": meaning}
        return page


class Documents(Endpoint):
    pagination_class = DocumentPages

    @extend_schema(parameters=[DocumentFilter], responses=DocumentSummary(many=True))
    def get(self, request: Request, pk: int) -> Response:
        corpus, filters = fetch(self.user, Corpus, pk=pk), self.query(DocumentFilter)
        sync = {"as_of": settled_time()} if "updated_since" in filters else {}
        rows = self.paginate_queryset(filtered(corpus, user=self.user, **filters).values(*COLUMNS)) or []
        times = last_changes(corpus, self.user, [row["id"] for row in rows])
        response = self.get_paginated_response(
            [row | {"split": row["split"] or None, "updated_at": times.get(row["id"])} for row in rows]
        )
        response.data.update(sync)
        return response


class OneDocument(Endpoint):
    @extend_schema(responses=DocumentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The document's record, with the layers that you may see."""
        return self.record(fetch(self.user, Document, pk=pk))

    @extend_schema(request=DocumentEditSerializer, responses=DocumentSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        """Change the fields that are sent. `metadata` and `subsets` are replaced whole."""
        document = fetch(self.user, Document, Role.CURATOR, pk=pk)
        return self.record(edit_document(document=document, **self.body(DocumentEditSerializer)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Move the document to its corpus's bin."""
        delete_documents(corpus=fetch(self.user, Document, Role.CURATOR, pk=pk).corpus, documents=[pk])
        return Response(status=204)

    def record(self, document: Document) -> Response:
        [record] = records_of([document], visible_layers(self.user, corpus=document.corpus_id))
        return Response({"id": document.pk, **record})
