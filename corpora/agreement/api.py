"""Agreement over REST."""

from collections.abc import Mapping
from typing import Any, TypeVar

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.agreement import serializers
from corpora.agreement.background import start_measuring
from corpora.agreement.charts import charts_of
from corpora.agreement.measuring import cases_of, fetch_measurable, measure, stored_report
from corpora.agreement.serializers import AgreementDownloadFilter, narrowing_in, options_in
from corpora.agreement.tables import INTERVALS, tables_of
from corpora.models import Corpus
from subjsite.errors import Refusal
from subjsite.jobs.api import accepted, starts_job
from subjsite.rest.files import file_response
from subjsite.rest.views import Endpoint
from subjsite.table_files import csv_of, latex_of
from subjsite.tables import Table
from subjsite.wording import listed

T = TypeVar("T")


class Agreement(Endpoint):
    @extend_schema(parameters=[serializers.AgreementReportFilter], responses=serializers.AgreementSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Every figure of the dashboard. A blind annotator gets 403."""
        return Response(_report(fetch_measurable(self.user, pk), self.query(serializers.AgreementReportFilter)))

    @extend_schema(parameters=[serializers.AgreementFilter], request=None, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Measure a large corpus in a job. Its result has the `key` of the figures."""
        corpus, options = fetch_measurable(self.user, pk), options_in(self.query(serializers.AgreementFilter))
        return accepted(start_measuring(user=self.user, corpus=corpus, options=options))


class AgreementCases(Endpoint):
    @extend_schema(
        parameters=[serializers.AgreementCaseFilter], responses=serializers.AgreementCaseSerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        """The disagreements behind a figure."""
        corpus, query = fetch_measurable(self.user, pk), self.query(serializers.AgreementCaseFilter)
        cases = cases_of(corpus, options_in(query), query["of"], narrowing_in(query))
        return self.get_paginated_response(self.paginate_queryset(cases))


class Download(Endpoint):
    def report(self, pk: int) -> tuple[dict[str, Any], str]:
        corpus, query = fetch_measurable(self.user, pk), self.query(AgreementDownloadFilter)
        return _report(corpus, query), query["table"]

    def tables(self, pk: int) -> tuple[list[Table], str]:
        report, name = self.report(pk)
        tables = tables_of(report)
        return [_one_of(tables, name)] if name else list(tables.values()), name

    def file(self, content: bytes, name: str, suffix: str) -> HttpResponse:
        file_name = f"agreement{'-' * bool(name)}{name}.{suffix}"
        return file_response(content, file_name, lasting=bool(self.request.query_params.get("key")))


class AgreementCsv(Download):
    @extend_schema(parameters=[AgreementDownloadFilter], responses={(200, "text/csv"): str})
    def get(self, request: Request, pk: int) -> HttpResponse:
        tables, name = self.tables(pk)
        return self.file(csv_of(tables), name, "csv")


class AgreementLatex(Download):
    @extend_schema(parameters=[AgreementDownloadFilter], responses={(200, "text/x-tex"): str})
    def get(self, request: Request, pk: int) -> HttpResponse:
        tables, name = self.tables(pk)
        return self.file(latex_of(tables, INTERVALS), name, "tex")


class AgreementChart(Download):
    @extend_schema(parameters=[AgreementDownloadFilter], responses={(200, "image/svg+xml"): str})
    def get(self, request: Request, pk: int) -> HttpResponse:
        report, name = self.report(pk)
        charts = charts_of(report)
        name = name or next(iter(charts), "labels-pairs")
        return self.file(_one_of(charts, name)(), name, "svg")


def _report(corpus: Corpus, query: dict[str, Any]) -> dict[str, Any]:
    if report := stored_report(corpus, query["key"]) if query["key"] else measure(corpus, options_in(query)):
        return report
    raise Refusal("These figures are no longer kept. Open the dashboard again.", field="key")


def _one_of(choices: Mapping[str, T], name: str) -> T:
    if name not in choices:
        others = f"Choose from: {listed(choices, 20)}." if choices else "No two people's work can be compared yet."
        raise Refusal(f"There is no “{name}”. {others}", field="table")
    return choices[name]


urlpatterns = [
    path("corpora/<int:pk>/agreement/", Agreement.as_view(), name="agreement-json"),
    path("corpora/<int:pk>/agreement/cases/", AgreementCases.as_view()),
    path("corpora/<int:pk>/agreement.csv", AgreementCsv.as_view(), name="agreement-csv"),
    path("corpora/<int:pk>/agreement.tex", AgreementLatex.as_view(), name="agreement-latex"),
    path("corpora/<int:pk>/agreement.svg", AgreementChart.as_view(), name="agreement-svg"),
]
