from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.annotations import AnnotationSerializer, SpanField
from corpora.exporting import records_of
from corpora.models import Corpus, Document, Layer
from corpora.records import SPLITS
from corpora.selection import filtered
from subjsite.accounts.access import fetch
from subjsite.rest.views import Endpoint


class DocumentFilter(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text='Words, "a phrase", prefix* or lemma:word.')
    subset = serializers.CharField(default="", allow_blank=True)
    split = serializers.ChoiceField(SPLITS, default="", allow_blank=True)
    key = serializers.CharField(default="", allow_blank=True, help_text="A metadata key, which must have `value`.")
    value = serializers.CharField(default="", allow_blank=True)


class DocumentSummary(serializers.ModelSerializer):
    class Meta:
        model = Document
        fields = ["id", "name", "length", "split", "subsets", "metadata"]


class LayerStateSerializer(serializers.Serializer):
    name = serializers.CharField()
    kind = serializers.ChoiceField(Layer.Kind.choices)
    completed = serializers.DateTimeField(allow_null=True)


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


class Documents(Endpoint):
    @extend_schema(parameters=[DocumentFilter], responses=DocumentSummary(many=True))
    def get(self, request: Request, pk: int) -> Response:
        documents = filtered(fetch(self.user, Corpus, pk=pk), **self.query(DocumentFilter))
        rows = self.paginate_queryset(documents.values(*DocumentSummary.Meta.fields))
        return self.get_paginated_response([row | {"split": row["split"] or None} for row in rows or ()])


class OneDocument(Endpoint):
    @extend_schema(responses=DocumentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The document's record, with the layers that you may see."""
        document = fetch(self.user, Document, pk=pk)
        [record] = records_of([document], Layer.objects.visible_to(self.user).filter(corpus=document.corpus_id))
        return Response({"id": document.pk, **record})
