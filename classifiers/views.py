from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from classifiers.applying import (
    PREDICTIONS,
    classifying_order,
    explain_places,
    places_of,
    verdicts_at,
    with_counts,
)
from classifiers.evaluating import evaluation_order
from classifiers.models import Application, ModelVersion
from corpora.forms import SelectionForm
from corpora.models import Document, Layer
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, role_to_post, submit


def models(request: SignedIn, slug: str) -> HttpResponse:
    return project_page(request, "classifiers/models.html", fetch_project(request.user, slug))


def model(request: SignedIn, pk: int) -> HttpResponse:
    version = fetch(
        request.user, ModelVersion.objects.select_related("project"), role_to_post(request, Role.CURATOR), pk=pk
    )
    order = evaluation_order if "evaluate" in request.POST else classifying_order

    def start(**choice: Any) -> Job:
        return enqueue(order(version, **choice), project=version.project, user=request.user)

    form = bound(SelectionForm, request, project=version.project)
    return submit(form, start) or project_page(
        request, "classifiers/model.html", version.project, version=version, form=form
    )


def predictions(request: SignedIn, pk: int) -> HttpResponse:
    """The sentences behind the counts of a model's layer."""
    layer = fetch(request.user, Layer.objects.select_related("corpus__project"), pk=pk, application__isnull=False)
    application = with_counts(Application.objects.select_related("model").get(layer=layer))
    counts, shown = application.counts or {}, request.GET.get("show", "")
    shown = shown if shown in PREDICTIONS else next(iter(PREDICTIONS))
    page = page_of(request, places_of(layer, shown), size=25)
    return project_page(
        request,
        "classifiers/predictions.html",
        layer.corpus.project,
        application=application,
        tabs=[(name, count) for name in PREDICTIONS if (count := counts[name]) or name == shown],
        shown=shown,
        page=page,
        sentences=explain_places(layer, page),
    )


def verdicts(request: SignedIn, pk: int, offset: int) -> HttpResponse:
    """The reader's panel: what each model made of the sentence at an offset."""
    document = fetch(request.user, Document, pk=pk)
    found = verdicts_at(request.user, document, offset, request.GET.getlist("layer"))
    return render(request, "classifiers/_verdicts.html", {"verdicts": found})
