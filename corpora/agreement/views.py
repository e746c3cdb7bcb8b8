"""The agreement dashboard, and the cases behind its figures."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse

from corpora.agreement.background import is_large, measurement_of, start_measuring
from corpora.agreement.charts import charts_of
from corpora.agreement.loading import PEOPLE, model_layers
from corpora.agreement.measures.figures import MIN_DOCUMENTS
from corpora.agreement.measures.scales import LEVELS
from corpora.agreement.measuring import Options, cases_of, fetch_measurable, measure, require_sighted
from corpora.agreement.serializers import AgreementCaseFilter, AgreementFilter, narrowing_in, options_in
from corpora.agreement.tables import INTERVALS, LABELS, SPANS, tables_of
from corpora.facets import facet_values
from corpora.models import Corpus
from corpora.records import SPLITS
from subjsite.accounts.access import fetch_project
from subjsite.errors import Refusal
from subjsite.pages import SignedIn, checked, page_of, project_page
from subjsite.tables import Data, Table


def corpora(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    require_sighted(request.user, project)
    people = Count("layers", filter=Q(layers__kind__in=PEOPLE, layers__staged_by=None))
    rows = project.corpora.annotate(people=people).order_by("-people", "name")
    return project_page(request, "agreement/corpora.html", project, corpora=rows)


def dashboard(request: SignedIn, pk: int) -> HttpResponse:
    corpus, options, context = fetch_measurable(request.user, pk), Options(), Data()
    large, report = is_large(corpus), None
    try:
        options = options_in(checked(AgreementFilter, request.GET))
        if large and request.method == "POST":
            start_measuring(user=request.user, corpus=corpus, options=options)
            return redirect(request.get_full_path())
        if large:
            context["measurement"] = measurement = measurement_of(corpus, options)
            if request.headers.get("HX-Trigger") == "measuring" and not (measurement.job and measurement.job.active):
                return HttpResponse(headers={"HX-Refresh": "true"})
        if report := measurement.report if large else measure(corpus, options, or_first=True):
            context |= _figures(corpus, replace(options, attribute=report["attribute"] or ""), report)
    except Refusal as refusal:
        # The form stays, to correct the choice. Figures for another choice could be taken for these.
        context, report = {"refusal": refusal}, None if large else measure(corpus, Options(), or_first=True)
    report = report or {"breakdown": [], "attribute": options.attribute}
    attributes = {row["attribute"]: row["title"] for row in report["breakdown"]}
    attribute = options.attribute if "refusal" in context and options.attribute else report["attribute"]
    return project_page(
        request,
        "agreement/dashboard.html",
        corpus.project,
        corpus=corpus,
        options=options,
        attribute=attribute or "",
        attributes=attributes | ({attribute: attribute} if attribute and attribute not in attributes else {}),
        levels=LEVELS,
        models=model_layers(corpus).values_list("name", flat=True),
        subsets=facet_values([corpus]),
        splits=SPLITS if corpus.documents.exclude(split="").exists() else (),
        **context,
    )


def cases(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch_measurable(request.user, pk)
    context: Data = {"back": ""}
    try:
        query = checked(AgreementCaseFilter, request.GET)
        options, narrowing = options_in(query), narrowing_in(query)
        context = {"back": _address(options), "query": query}
        context["page"] = page_of(request, cases_of(corpus, options, query["of"], narrowing))
    except Refusal as refusal:
        context["refusal"] = refusal
    return project_page(request, "agreement/cases.html", corpus.project, corpus=corpus, **context)


def _address(options: Options, **more: Any) -> str:
    query = {**vars(options), "subsets": (), "subset": options.subsets, **more}
    return urlencode({name: value for name, value in query.items() if value}, doseq=True)


def _figures(corpus: Corpus, options: Options, report: Data) -> Data:
    cases_url, charts = reverse("agreement-cases", args=[corpus.pk]), charts_of(report)
    files = {
        kind: reverse(f"agreement-{kind}", args=[corpus.pk]) + f"?key={report['key']}"
        for kind in ("csv", "latex", "svg")
    }

    @cache
    def link(**query: Any) -> str:
        return f"{cases_url}?{_address(options, **query)}"

    def drawn(table: Table) -> Data:
        rows = [[(cell, cell.cases and link(**cell.cases)) for cell in row] for row in table.rows]
        return {"table": table, "rows": rows, "chart": table.name in charts}

    tables = {name: drawn(table) for name, table in tables_of(report).items()}

    def some(names: Iterable[str]) -> list[Data]:
        return [tables[name] for name in names if name in tables]

    sections = [
        {
            "name": of,
            "head": tables[of],
            "headline": [
                (h, *cell) for h, cell in zip(tables[of]["table"].headings, tables[of]["rows"][0], strict=True)
            ],
            "charts": [each for each in some([f"{of}-pairs", f"{of}-timeline"]) if each["chart"]],
            "undated": [] if report[of]["timeline"]["periods"] else report[of]["timeline"]["notes"],
            "tables": some(f"{of}-{part}" for part in ("pairs", "rest", "references", "documents")),
            "timeline": tables.get(f"{of}-timeline"),
            "confusions": some(name for name in tables if of == LABELS and name.startswith("confusions")),
        }
        for of in (LABELS, SPANS)
        if of in tables
    ]
    return {
        "report": report,
        "computed_at": datetime.fromisoformat(report["computed_at"]),
        "sections": sections,
        "shared": any(row["items"] for row in report["breakdown"])
        or (report[SPANS] and report[SPANS]["team"]["documents"]),
        "breakdown": tables.get("breakdown") if len(report["breakdown"]) > 1 else None,
        "files": files,
        "intervals": f"{INTERVALS} There is none under {MIN_DOCUMENTS} documents, or when the resamples do not vary.",
    }


urlpatterns = [
    path("projects/<str:slug>/agreement/", corpora, name="agreement"),
    path("corpora/<int:pk>/agreement/", dashboard, name="corpus-agreement"),
    path("corpora/<int:pk>/agreement/cases/", cases, name="agreement-cases"),
]
