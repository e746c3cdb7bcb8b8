"""What a corpus holds, which are the values that its filters take, and what it has lost."""

from django.db.models import Count
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.documents import SinceFilter
from corpora.models import Corpus, Layer
from corpora.models.documents import of_shown_documents
from corpora.updates import deletions
from subjsite.accounts.access import fetch
from subjsite.rest.views import Endpoint


class LayerFilter(serializers.Serializer):
    kind = serializers.ChoiceField(Layer.Kind.choices, required=False)


class LayerSerializer(serializers.ModelSerializer):
    class Meta:
        model = Layer
        fields = ["id", "name", "kind"]


class FacetFilter(serializers.Serializer):
    key = serializers.CharField(required=False, help_text="A metadata key. Default: all, and the subsets.")


class FacetSerializer(serializers.Serializer):
    key = serializers.CharField(allow_blank=True, help_text="A metadata key, or empty for a subset.")
    value = serializers.CharField()
    documents = serializers.IntegerField()


class DeletedDocumentSerializer(serializers.Serializer):
    document = serializers.IntegerField(source="document_id")
    at = serializers.DateTimeField()


class Layers(Endpoint):
    @extend_schema(parameters=[LayerFilter], responses=LayerSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The layers that you may see."""
        layers = fetch(self.user, Corpus, pk=pk).layers.visible_to(self.user)
        return self.page(layers.filter(**self.query(LayerFilter)).order_by("name"), LayerSerializer)


class Facets(Endpoint):
    @extend_schema(parameters=[FacetFilter], responses=FacetSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The corpus's subsets and metadata values."""
        corpus = fetch(self.user, Corpus, pk=pk)
        facets = of_shown_documents(corpus.facets.filter(**self.query(FacetFilter)), [corpus])
        counts = facets.values("key", "value").annotate(documents=Count("*"))
        return self.page(counts.order_by("key", "value"), FacetSerializer)


class Deletions(Endpoint):
    @extend_schema(parameters=[SinceFilter], responses=DeletedDocumentSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The documents that are in the bin, or gone for good."""
        stamps, since = deletions(fetch(self.user, Corpus, pk=pk)), self.query(SinceFilter).get("updated_since")
        return self.page(stamps.filter(at__gte=since) if since else stamps, DeletedDocumentSerializer)


urlpatterns = [
    path("corpora/<int:pk>/layers/", Layers.as_view()),
    path("corpora/<int:pk>/facets/", Facets.as_view()),
    path("corpora/<int:pk>/deletions/", Deletions.as_view()),
]
