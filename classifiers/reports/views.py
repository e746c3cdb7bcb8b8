"""The pages of a model's errors, of two models side by side, and of a layer's chart."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse
from django.urls import path, reverse

from classifiers.algorithms.periods import PERIODS
from classifiers.algorithms.scores import INTERVALS
from classifiers.applying import explain_places
from classifiers.models import ModelVersion
from classifiers.reports import serializers as shapes
from classifiers.reports.access import fetch_application, fetch_comparable, fetch_scored
from classifiers.reports.bars import Bars
from classifiers.reports.breakdown import break_down, groupings
from classifiers.reports.comparing import compare
from classifiers.reports.excerpts import excerpts_of
from classifiers.reports.results import NOT_KEPT, feature_table, intervals_of, result_of, results_of
from subjsite.pages import SignedIn, checked, page_of, project_page, refusals_shown
from subjsite.tables import Data, Table

CASES, FIRST_ERRORS = 25, 5  # on a page of cases, and on a model's page


def linked(tables: Iterable[Table], address: str, anchor: str = "", **query: Any) -> list[Data]:
    """As _table.html takes them, with each count leading to its cases at `address`."""

    def link(cases: Data | None) -> str:
        return f"{address}?{urlencode(query | cases)}{anchor}" if cases else ""

    return [{"table": t, "rows": [[(cell, link(cell.cases)) for cell in row] for row in t.rows]} for t in tables]


def files_of(name: str, key: object, **query: Any) -> dict[str, str]:
    return {kind: f"{reverse(f'{name}-{kind}', args=[key])}?{urlencode(query)}" for kind in ("csv", "latex")}


def result_panels(request: SignedIn, version: ModelVersion) -> Data:
    """What a model's page shows of one of its results."""
    context: Data = {
        "results": results_of(version),
        "features": version.features and feature_table(version).without_links(),
    }
    with refusals_shown(request):
        if context["results"]:
            result = result_of(version, **checked(shapes.ResultFilter, request.GET))
            errors = result.cases_where() if result.stored.cases else []
            context |= {
                "result": result,
                "tables": linked(result.tables(), reverse("model-cases", args=[version.pk]), evaluation=result.id),
                "files": files_of("model", version.pk, evaluation=result.id),
                "errors": excerpts_of(errors[:: len(errors) // FIRST_ERRORS or 1][:FIRST_ERRORS]),
                "error_count": len(errors),
            }
    return context | {"intervals": intervals_of(version), "not_kept": NOT_KEPT}


def cases(request: SignedIn, pk: int) -> HttpResponse:
    version, context = fetch_scored(request.user, pk), {}
    with refusals_shown(request):
        result = result_of(version, **checked(shapes.ResultFilter, request.GET))
        cell = checked(shapes.CellFilter, request.GET)
        page = page_of(request, result.cases_where(**cell), CASES)
        context = {"result": result, "cell": cell, "page": page, "cases": excerpts_of(page)}
    return project_page(request, "classifiers/cases.html", version.project, version=version, **context)


def comparison(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_comparable(request.user, slug)
    context: Data = {}
    with refusals_shown(request):
        if request.GET.get("first") and request.GET.get("second"):
            found = compare(project, **checked(shapes.ModelPairFilter, request.GET))
            query: Data = {"first": found.names[0], "second": found.names[1]}
            query |= {"first_evaluation": found.first.id, "second_evaluation": found.second.id}
            page = page_of(request, found.pairs_where(**checked(shapes.RightFilter, request.GET)), CASES)
            context = {
                "comparison": found,
                "intervals": intervals_of(found.first.version),
                "sides": [(side, r, results_of(r.version)) for side, r in zip(query, found.results, strict=False)],
                "tables": linked(found.tables(), request.path, "#cases", **query),
                "files": files_of("model-comparison", slug, **query),
                "page": page,
                "cases": excerpts_of(page),
            }
    versions = project.model_versions.only("project", "name", "version", "task").order_by("-task", "name", "-version")
    chosen = context["comparison"].names if context else [request.GET.get(side) for side in ("first", "second")]
    context |= {"versions": versions, "chosen": zip(("first", "second"), chosen, strict=True)}
    return project_page(request, "classifiers/comparison.html", project, **context)


def chart(request: SignedIn, pk: int) -> HttpResponse:
    application = fetch_application(request.user, pk)
    context = {"application": application, "groupings": groupings(application.layer.corpus), "periods": PERIODS}
    with refusals_shown(request):
        if context["groupings"]:
            breakdown = break_down(application, **checked(shapes.GroupingFilter, request.GET))
            query, page = {"by": breakdown.by, "period": breakdown.period}, page_of(request, breakdown.groups)
            context |= {
                "breakdown": breakdown,
                "bars": Bars(breakdown),
                "query": urlencode(query),
                "page": page,
                "tables": linked([breakdown.table(page)], reverse("chart-cases", args=[pk]), **query),
                "files": files_of("breakdown", pk, **query),
                "intervals": INTERVALS,
            }
    return project_page(request, "classifiers/chart.html", application.layer.corpus.project, **context)


def chart_cases(request: SignedIn, pk: int) -> HttpResponse:
    application, context = fetch_application(request.user, pk), {}
    with refusals_shown(request):
        breakdown = break_down(application, **checked(shapes.GroupingFilter, request.GET))
        wanted = checked(shapes.GroupFilter, request.GET)
        page = page_of(request, breakdown.places(**wanted), CASES)
        context = {"breakdown": breakdown, "name": breakdown.name_of(wanted["group"]), "shown": wanted["show"]}
        context |= {"page": page, "sentences": explain_places(application.layer, page)}
    project = application.layer.corpus.project
    return project_page(request, "classifiers/chart_cases.html", project, application=application, **context)


urlpatterns = [
    path("models/<int:pk>/cases/", cases, name="model-cases"),
    path("projects/<str:slug>/model-comparison/", comparison, name="model-comparison"),
    path("predictions/<int:pk>/chart/", chart, name="chart"),
    path("predictions/<int:pk>/chart/cases/", chart_cases, name="chart-cases"),
]
