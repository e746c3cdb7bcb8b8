"""The project's overview, and a corpus's documents."""

import re
from collections.abc import Iterable
from typing import Any

from django.db.models import Count, QuerySet
from django.db.models.functions import Substr
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from corpora.analysis import analysis_order
from corpora.facets import facet_keys, facet_values
from corpora.forms import DocumentFilterForm
from corpora.labels import annotation_counts, layers_read, with_status
from corpora.models import Corpus, Document, ProjectScheme
from corpora.search import highlighter, terms_of
from corpora.selection import filtered
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Project, Role
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, page_of, project_page, refusals_shown

EXCERPT = 160
MAX_CHOICES = 300


def _with_sizes(project: Project) -> list[Corpus]:
    corpora = list(project.corpora.all())
    sizes = dict(Document.objects.shown().filter(corpus__in=corpora).values_list("corpus").annotate(Count("pk")))
    for corpus in corpora:
        vars(corpus)["size"] = sizes.get(corpus.pk, 0)
    return corpora


def overview(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    busy = project.jobs.active().exists()
    return project_page(request, "corpora/overview.html", project, corpora=_with_sizes(project), busy=busy)


def corpora(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    if len(found := _with_sizes(project)) == 1:
        return redirect(found[0])
    return project_page(request, "corpora/corpora.html", project, corpora=found)


@require_POST
def analyse(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch(request.user, Corpus, Role.CURATOR, pk=pk)
    return redirect(enqueue(analysis_order(corpus), project=corpus.project, user=request.user))


def corpus(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch(request.user, Corpus.objects.select_related("project"), pk=pk)
    form = DocumentFilterForm(request.GET)
    documents: QuerySet[Document] = corpus.documents.none()
    if form.is_valid():
        with refusals_shown(request):
            documents = filtered(corpus, user=request.user, **form.cleaned_data)
    filters = form.cleaned_data
    values = facet_values([corpus], filters["key"], limit=MAX_CHOICES) if filters.get("key") else []
    ids = documents.values_list("pk", flat=True)
    # No index has attributes, nor PostgreSQL's phrases, so the count and the page share one pass.
    unindexed = filters.get("attribute") or any(len(term.words) > 1 for term in terms_of(filters.get("q", "")))
    page = page_of(request, list(ids) if unindexed else ids)
    return project_page(
        request,
        "corpora/corpus.html",
        corpus.project,
        corpus=corpus,
        form=form,
        filters=filters,
        page=page,
        rows=_rows(list(page), layers_read(request.user, [corpus.pk]), filters.get("q", "")),
        subsets=facet_values([corpus]),
        keys=facet_keys(corpus, limit=MAX_CHOICES),
        values=values,
        layers=corpus.layers.visible_to(request.user).order_by("name").values_list("name", flat=True),
        **form.label_choices(ProjectScheme.of(corpus.project_id)),
    )


def _rows(ids: list[int], layers: list[int], query: str) -> Iterable[dict[str, Any]]:
    counts = annotation_counts(ids, layers)
    finished, flagged = (
        set(with_status(Document.objects.filter(pk__in=ids), layers, status).values_list("pk", flat=True))
        for status in ("finished", "flagged")
    )
    hit = highlighter(query)
    documents = Document.objects.filter(pk__in=ids).order_by("pk")
    opening = Substr("text", 1, 100_000 if hit else 2 * EXCERPT)
    for row in documents.values("pk", "name", "length", "split", opening=opening):
        work = {"annotations": counts.get(pk := row["pk"], 0), "finished": pk in finished, "flagged": pk in flagged}
        yield {**row, **work, "excerpt": _excerpt(row["opening"], hit)}


def _excerpt(text: str, hit: re.Pattern[str] | None) -> tuple[str, str, str]:
    """The text before the first hit, the hit, and the text after it."""
    if not hit or not (found := hit.search(text)):
        return "", "", " ".join(text[: 2 * EXCERPT].split())[:EXCERPT] + "…" * (len(text) > EXCERPT)
    start, end = max(found.start() - EXCERPT // 2, 0), found.end() + EXCERPT // 2
    return "…" * (start > 0) + text[start : found.start()], found[0], text[found.end() : end] + "…" * (end < len(text))
