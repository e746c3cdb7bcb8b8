from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.editing import annotating
from corpora.labels import layers_read
from corpora.models import Annotation, Corpus, Document, Layer
from corpora.records import GOLD, MAX_MODEL
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role, User
from subjsite.database import MAX_ID
from subjsite.errors import Refusal
from subjsite.rest.views import Endpoint

MAX_PARTS = 100  # fragments of one span, and links in one slot


class SpanField(serializers.ListField):
    child = serializers.IntegerField()

    def __init__(self, **options: Any) -> None:
        super().__init__(min_length=2, max_length=2, **options)


class StateSerializer(serializers.Serializer):
    type = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    attributes = serializers.DictField(required=False)
    fragments = serializers.ListField(child=SpanField(), max_length=MAX_PARTS, required=False)
    links = serializers.DictField(
        child=serializers.ListField(
            child=serializers.IntegerField(min_value=1, max_value=MAX_ID), max_length=MAX_PARTS
        ),
        required=False,
        help_text="For each slot, ids of annotations in the same document and layer.",
    )
    suggested_by = serializers.CharField(
        max_length=MAX_MODEL, required=False, help_text="The model version whose suggestion this was. It never changes."
    )


class LayerChoice(serializers.Serializer):
    layer = serializers.CharField(required=False, help_text="`gold`, for curators. Default: your own layer.")


class NewAnnotationSerializer(StateSerializer, LayerChoice):
    request_key = serializers.UUIDField(required=False, help_text="Makes it safe to send the request again.")


class RevisionSerializer(serializers.Serializer):
    revision = serializers.IntegerField(help_text="The revision that you last saw.")


class EditSerializer(StateSerializer, RevisionSerializer):
    type = serializers.CharField(required=False)
    start = serializers.IntegerField(required=False)
    end = serializers.IntegerField(required=False)
    suggested_by = None  # type: ignore[assignment]


class AnnotationSerializer(StateSerializer):
    id = serializers.IntegerField()
    layer = serializers.CharField()
    revision = serializers.IntegerField()


class ConflictSerializer(serializers.Serializer):
    detail = serializers.CharField()
    current = AnnotationSerializer()


def layer_to_write(user: User, place: Document | Corpus, name: str | None) -> Layer:
    layer = annotating.writable_layer(user, place, gold=name == GOLD)
    if name not in (None, layer.name):
        raise Refusal(f"You can write in your own layer, {layer}, and curators also in gold.", field="layer")
    return layer


class Annotations(Endpoint):
    pagination_class = None

    @extend_schema(parameters=[LayerChoice], responses=AnnotationSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The document's annotations in your own layer, or in the one that is named."""
        document, name = fetch(self.user, Document.without_text, pk=pk), self.query(LayerChoice).get("layer")
        rows = document.annotations.visible_to(self.user).select_related("layer").order_by("start", "pk")
        rows = (
            rows.filter(layer__in=layers_read(self.user, [document.corpus_id], name, field="layer"))
            if name
            else rows.filter(layer__user=self.user)
        )
        return Response([annotation.as_data() for annotation in rows])

    @extend_schema(request=NewAnnotationSerializer, responses={201: AnnotationSerializer})
    def post(self, request: Request, pk: int) -> Response:
        document = fetch(self.user, Document.without_text, Role.ANNOTATOR, pk=pk)
        body = self.body(NewAnnotationSerializer)
        layer = layer_to_write(self.user, document, body.pop("layer", None))
        annotation = annotating.add_annotation(author=self.user, document=document, layer=layer, **body)
        return Response(annotation.as_data(), status=201)


class OneAnnotation(Endpoint):
    def annotation(self, pk: int, role: Role = Role.VIEWER) -> Annotation:
        rows = Annotation.objects.select_related("layer", "document__corpus").defer("document__text")
        return fetch(self.user, rows, role, pk=pk)

    @extend_schema(responses=AnnotationSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(self.annotation(pk).as_data())

    @extend_schema(request=EditSerializer, responses={200: AnnotationSerializer, 409: ConflictSerializer})
    def patch(self, request: Request, pk: int) -> Response:
        """Change the fields that are sent. `attributes` and `links` are replaced whole."""
        annotation = self.annotation(pk, Role.ANNOTATOR)
        annotating.change_annotation(author=self.user, annotation=annotation, **self.body(EditSerializer))
        return Response(annotation.as_data())

    @extend_schema(parameters=[RevisionSerializer], responses={204: None, 409: ConflictSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        annotation = self.annotation(pk, Role.ANNOTATOR)
        annotating.delete_annotation(author=self.user, annotation=annotation, **self.query(RevisionSerializer))
        return Response(status=204)
