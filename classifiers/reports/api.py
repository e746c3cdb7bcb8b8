"""Reports on models over REST: results, their cases, comparisons, and a layer's breakdown."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers.algorithms.scores import INTERVALS
from classifiers.applying import explain_places
from classifiers.evaluating import layer_evaluation_order
from classifiers.experiments.api import ExperimentTableFilter, TableSerializer
from classifiers.prediction_api import PredictionSerializer
from classifiers.reports import serializers as shapes
from classifiers.reports.access import fetch_application, fetch_comparable, fetch_scored
from classifiers.reports.bars import Bars
from classifiers.reports.breakdown import Breakdown, break_down
from classifiers.reports.comparing import Comparison, compare
from classifiers.reports.excerpts import excerpts_of
from classifiers.reports.results import intervals_of, report_of, result_of
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.files import file_response
from subjsite.rest.views import Endpoint
from subjsite.table_files import csv_of, latex_of
from subjsite.tables import Table, tables_named

CSV, LATEX, SVG = ({(200, kind): str} for kind in ("text/csv", "text/x-tex", "image/svg+xml"))


class Report(Endpoint):
    def comparison(self, slug: str) -> Comparison:
        return compare(fetch_comparable(self.user, slug), **self.query(shapes.ModelPairFilter))

    def breakdown(self, pk: int) -> Breakdown:
        return break_down(fetch_application(self.user, pk), **self.query(shapes.GroupingFilter))

    def whole(self, data: Any) -> Response:
        self.refuse_unknown_filters()
        return Response(data)


class Download(Report):
    """The address says which of the two formats is wanted."""

    def file(self, tables: Iterable[Table], name: str, intervals: str = INTERVALS) -> HttpResponse:
        chosen, suffix = self.query(ExperimentTableFilter)["table"], self.request.path.rpartition(".")[2]
        self.refuse_unknown_filters()
        tables = tables_named(tables, chosen)
        content = csv_of(tables) if suffix == "csv" else latex_of(tables, intervals)
        return file_response(content, f"{name}{'-' * bool(chosen)}{chosen}.{suffix}")


class ModelReport(Report):
    pagination_class = None

    @extend_schema(parameters=[shapes.ResultFilter], responses=TableSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The tables of a model's page: scores, confusion matrix and features."""
        tables = report_of(fetch_scored(self.user, pk), **self.query(shapes.ResultFilter))
        return self.whole([table.to_data() for table in tables])


class ModelReportFile(Download):
    def get(self, request: Request, pk: int) -> HttpResponse:
        version = fetch_scored(self.user, pk)
        return self.file(report_of(version, **self.query(shapes.ResultFilter)), f"model-{pk}", intervals_of(version))


class ModelCases(Report):
    @extend_schema(
        parameters=[shapes.ResultFilter, shapes.CellFilter], responses=shapes.ScoredCaseSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        """A model's errors, or the cases of a row, a column or a cell of its confusion matrix."""
        result = result_of(fetch_scored(self.user, pk), **self.query(shapes.ResultFilter))
        cases: Any = result.cases_where(**self.query(shapes.CellFilter))
        return self.get_paginated_response(excerpts_of(self.paginate_queryset(cases) or []))


class ModelComparison(Report):
    @extend_schema(parameters=[shapes.ModelPairFilter], responses=shapes.ModelComparisonSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Two models on the cases that both were scored on. If they share none, 400 says so."""
        return self.whole(self.comparison(slug).as_data())


class ModelComparisonFile(Download):
    def get(self, request: Request, slug: str) -> HttpResponse:
        found = self.comparison(slug)
        return self.file(found.tables(), "comparison", intervals_of(found.first.version))


class ModelComparisonCases(Report):
    @extend_schema(
        parameters=[shapes.ModelPairFilter, shapes.RightFilter], responses=shapes.PairedCaseSerializer(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        """The shared cases that two models answer differently, or those that one, both or neither got right."""
        pairs: Any = self.comparison(slug).pairs_where(**self.query(shapes.RightFilter))
        return self.get_paginated_response(excerpts_of(self.paginate_queryset(pairs) or []))


class LayerBreakdown(Report):
    @extend_schema(parameters=[shapes.GroupingFilter], responses=shapes.BreakdownGroupSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The share of each label in a model's layer, for each group of documents. The id is the layer's."""
        groups: Any = (breakdown := self.breakdown(pk)).groups
        return self.get_paginated_response(breakdown.rows(self.paginate_queryset(groups) or []))


class LayerBreakdownFile(Download):
    def get(self, request: Request, pk: int) -> HttpResponse:
        breakdown = self.breakdown(pk)
        return self.file([breakdown.table(breakdown.groups)], f"predictions-{pk}")


class LayerChart(Report):
    @extend_schema(parameters=[shapes.GroupingFilter], responses=SVG)
    def get(self, request: Request, pk: int) -> HttpResponse:
        bars = Bars(self.breakdown(pk))
        self.refuse_unknown_filters()
        return file_response(bars.svg(), f"predictions-{pk}.svg")


class LayerGroup(Report):
    @extend_schema(parameters=[shapes.GroupingFilter, shapes.GroupFilter], responses=PredictionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The sentences behind one count of a breakdown."""
        places: Any = (breakdown := self.breakdown(pk)).places(**self.query(shapes.GroupFilter))
        explained = explain_places(breakdown.application.layer, self.paginate_queryset(places) or [])
        return self.get_paginated_response([{"document": document.pk, **why.as_data()} for document, why in explained])


class LayerEvaluations(Endpoint):
    @extend_schema(request=shapes.AgainstSerializer, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Score a model's layer against people's labels, without the texts that it was trained on."""
        application = fetch_application(self.user, pk, Role.CURATOR)
        order = layer_evaluation_order(application, **self.body(shapes.AgainstSerializer))
        return accepted(enqueue(order, project=application.model.project, user=self.user))


def _files(route: str, view: type[Download], filters: type, name: str) -> list[Any]:
    """A route for CSV and one for LaTeX, each with its own entry in the schema."""
    routes = []
    for kind, suffix, responses in (("csv", "csv", CSV), ("latex", "tex", LATEX)):
        described = extend_schema(parameters=[filters, ExperimentTableFilter], responses=responses)
        own: Any = described(type(view.__name__ + kind.title(), (view,), {}))
        routes.append(path(f"{route}.{suffix}", own.as_view(), name=f"{name}-{kind}"))
    return routes


urlpatterns = [
    path("models/<int:pk>/report/", ModelReport.as_view()),
    *_files("models/<int:pk>/report", ModelReportFile, shapes.ResultFilter, "model"),
    path("models/<int:pk>/cases/", ModelCases.as_view()),
    path("projects/<str:slug>/model-comparison/", ModelComparison.as_view()),
    *_files("projects/<str:slug>/model-comparison", ModelComparisonFile, shapes.ModelPairFilter, "model-comparison"),
    path("projects/<str:slug>/model-comparison/cases/", ModelComparisonCases.as_view()),
    path("predictions/<int:pk>/breakdown/", LayerBreakdown.as_view()),
    *_files("predictions/<int:pk>/breakdown", LayerBreakdownFile, shapes.GroupingFilter, "breakdown"),
    path("predictions/<int:pk>/breakdown.svg", LayerChart.as_view(), name="breakdown-svg"),
    path("predictions/<int:pk>/breakdown/cases/", LayerGroup.as_view()),
    path("predictions/<int:pk>/evaluations/", LayerEvaluations.as_view()),
]
