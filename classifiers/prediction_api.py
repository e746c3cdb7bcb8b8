"""Stored predictions and the reasons for them, over REST."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers.applying import PREDICTIONS, counted_for, explain_places, places_of, verdicts_at
from classifiers.models import Application
from classifiers.reports.places import Places
from corpora.models import Document, Layer
from subjsite.accounts.access import fetch
from subjsite.rest.views import Endpoint


class ExplanationSerializer(serializers.Serializer):
    text = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    verdict = serializers.CharField(help_text="Empty from a model that labels words.")
    confidence = serializers.FloatField(allow_null=True, help_text="Null from a method that gives no probability.")
    reason = serializers.CharField()
    without_senses = serializers.CharField(help_text="The other verdict, if SWSD changed it.")
    dropped_nearby = serializers.IntegerField(help_text="Clues that SWSD dropped in the neighbouring sentences.")
    marks = serializers.ListField(
        child=serializers.DictField(),
        help_text="The clues that the rules counted, or the words with a `label` and a `reason`.",
    )


class PredictionSerializer(ExplanationSerializer):
    document = serializers.IntegerField()


class VerdictSerializer(ExplanationSerializer):
    layer = serializers.CharField()


class PredictionFilter(serializers.Serializer):
    show = serializers.ChoiceField(list(PREDICTIONS), required=False, help_text="By default, the first of its labels.")


class Predictions(Endpoint):
    @extend_schema(parameters=[PredictionFilter], responses=PredictionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The sentences behind one of the counts of a model's layer. The id is the layer's."""
        layer = fetch(self.user, Layer, pk=pk, application__isnull=False)
        application, asked = Application.objects.get(layer=layer), self.query(PredictionFilter)
        labels = counted_for(application.model.task)
        shown = asked.get("show") or labels[0]
        by_number = shown in labels and "after" not in request.query_params
        rows: Any = Places(application, shown) if by_number else places_of(layer, shown)
        places = self.paginate_queryset(rows) or []
        explained = explain_places(layer, places)
        return self.get_paginated_response([{"document": document.pk, **why.as_data()} for document, why in explained])


class Verdicts(Endpoint):
    pagination_class = None

    @extend_schema(responses=VerdictSerializer(many=True))
    def get(self, request: Request, pk: int, offset: int) -> Response:
        """What each model made of the sentence at this offset."""
        document = fetch(self.user, Document, pk=pk)
        names = Layer.objects.filter(corpus=document.corpus_id, kind=Layer.Kind.MODEL).values_list("name", flat=True)
        found = verdicts_at(self.user, document, offset, list(names))
        return Response([{"layer": layer.name, **why.as_data()} for layer, why in found])


urlpatterns = [
    path("predictions/<int:pk>/", Predictions.as_view()),
    path("documents/<int:pk>/verdicts/<int:offset>/", Verdicts.as_view()),
]
