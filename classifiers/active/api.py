"""The queue's order, doubted labels and learning curves over REST."""

from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers.active import curves, doubts, ordering
from classifiers.models import Curve, ModelVersion
from classifiers.reports.access import fetch_scored
from classifiers.reports.api import CSV, SVG
from classifiers.reports.results import TRAINING
from classifiers.reports.serializers import ScoredCaseSerializer
from corpora.api.corpora import SelectionSerializer
from corpora.models import Corpus
from corpora.team.assigning import priorities_in, restore_order
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.files import file_response
from subjsite.rest.views import Endpoint
from subjsite.table_files import csv_of


class QueueModelSerializer(serializers.Serializer):
    model = serializers.CharField(help_text="One that has classified this corpus: NAME for its newest, or NAME@2.")


class QueueOrderSerializer(serializers.Serializer):
    model = serializers.CharField(allow_null=True)
    documents = serializers.IntegerField(help_text="How many it put in order. The others follow them.")


class DoubtFilter(serializers.Serializer):
    evaluation = serializers.IntegerField(
        min_value=0, default=TRAINING, help_text="An evaluation's id. By default, the scores from training."
    )


class DoubtSerializer(ScoredCaseSerializer):
    now = serializers.CharField(allow_null=True, help_text="The reference label today, if it still has one.")
    changed = serializers.BooleanField(help_text="Whether that is no longer `truth`.")
    correct_at = serializers.CharField(help_text="The path of the page where a curator can correct it.")


class CurvePointSerializer(serializers.Serializer):
    labels = serializers.IntegerField(help_text="Learned from, on average over the folds.")
    documents = serializers.IntegerField()
    cases = serializers.IntegerField(help_text="Held out.")
    score = serializers.FloatField()
    interval = serializers.ListField(child=serializers.FloatField())


class CurveSerializer(serializers.ModelSerializer):
    points = CurvePointSerializer(many=True)
    gain = serializers.DictField(child=serializers.FloatField(), help_text="The last step's `value`, `low` and `high`.")
    notes = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Curve
        fields = ["data", "measure", "points", "gain", "summary", "notes", "drawn_at"]


class QueueOrder(Endpoint):
    def corpus(self, pk: int) -> Corpus:
        return fetch(self.user, Corpus.objects.select_related("project"), Role.CURATOR, pk=pk)

    def answer(self, corpus: Corpus) -> Response:
        source = ordering.ordered_by(corpus)
        return Response({"model": source and str(source.model), "documents": priorities_in(corpus).count()})

    @extend_schema(responses=QueueOrderSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The model whose least certain documents come first in this corpus's queues."""
        return self.answer(self.corpus(pk))

    @extend_schema(request=QueueModelSerializer, responses=QueueOrderSerializer)
    def put(self, request: Request, pk: int) -> Response:
        ordering.order_queue(corpus := self.corpus(pk), **self.body(QueueModelSerializer))
        return self.answer(corpus)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        restore_order(self.corpus(pk))
        return Response(status=204)


class Doubts(Endpoint):
    @extend_schema(parameters=[DoubtFilter], responses=DoubtSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The reference labels that the model contradicts, the most confidently first."""
        version = fetch(self.user, ModelVersion, Role.CURATOR, pk=pk)
        cases: Any = doubts.doubts_of(version, **self.query(DoubtFilter))
        return self.get_paginated_response(doubts.as_they_stand(version.task, self.paginate_queryset(cases) or []))


class LearningCurve(Endpoint):
    @extend_schema(responses=CurveSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The model's latest learning curve. If it has none, 400 says so."""
        return Response(CurveSerializer(curves.curve_of(fetch_scored(self.user, pk))).data)

    @extend_schema(request=SelectionSerializer, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Train the model's method on growing shares of these documents."""
        version = fetch(self.user, ModelVersion, Role.CURATOR, pk=pk)
        order = curves.curve_order(version, **self.body(SelectionSerializer))
        return accepted(enqueue(order, project=version.project, user=self.user))


class CurveCsv(Endpoint):
    @extend_schema(responses=CSV)
    def get(self, request: Request, pk: int) -> HttpResponse:
        table = curves.curve_table(curves.curve_of(fetch_scored(self.user, pk)))
        return file_response(csv_of([table]), f"curve-{pk}.csv")


class CurveChart(Endpoint):
    @extend_schema(responses=SVG)
    def get(self, request: Request, pk: int) -> HttpResponse:
        return file_response(curves.curve_svg(curves.curve_of(fetch_scored(self.user, pk))), f"curve-{pk}.svg")


urlpatterns = [
    path("corpora/<int:pk>/queue-order/", QueueOrder.as_view()),
    path("models/<int:pk>/doubts/", Doubts.as_view()),
    path("models/<int:pk>/curve/", LearningCurve.as_view()),
    path("models/<int:pk>/curve.csv", CurveCsv.as_view(), name="curve-csv"),
    path("models/<int:pk>/curve.svg", CurveChart.as_view(), name="curve-svg"),
]
