"""The pages of the queue's order, of doubted labels and of a learning curve."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path

from classifiers.active import curves, ordering
from classifiers.active.api import DoubtFilter
from classifiers.active.doubts import as_they_stand, doubts_of
from classifiers.forms import ModelChoiceForm
from classifiers.models import Curve, ModelVersion
from classifiers.reports.access import fetch_scored
from classifiers.reports.views import CASES
from corpora.forms import SelectionForm
from corpora.models import Corpus
from corpora.team.assigning import priorities_in, restore_order
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, checked, page_of, project_page, refusals_shown, submit


def queue_order(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch(request.user, Corpus.objects.select_related("project"), Role.CURATOR, pk=pk)
    if "stop" in request.POST:
        restore_order(corpus)
        return redirect(request.path)

    def choose(model: str) -> str:
        ordering.order_queue(corpus, model=model)
        return request.path

    source, models = ordering.ordered_by(corpus), [str(own.model) for own in ordering.applied_to(corpus)]
    form = bound(ModelChoiceForm, request, models=models, initial=source and {"model": str(source.model)})
    return submit(form, choose) or project_page(
        request,
        "classifiers/queue_order.html",
        corpus.project,
        corpus=corpus,
        form=form if models else None,
        source=source,
        ordered=priorities_in(corpus).count(),
    )


def doubts(request: SignedIn, pk: int) -> HttpResponse:
    version, context = fetch(request.user, ModelVersion.objects.select_related("project"), Role.CURATOR, pk=pk), {}
    with refusals_shown(request):
        page = page_of(request, doubts_of(version, **checked(DoubtFilter, request.GET)), CASES)
        context = {"page": page, "cases": as_they_stand(version.task, page)}
    return project_page(request, "classifiers/doubts.html", version.project, version=version, **context)


def curve(request: SignedIn, pk: int) -> HttpResponse:
    version = fetch_scored(request.user, pk)

    def start(**choice: Any) -> Job:
        return enqueue(curves.curve_order(version, **choice), project=version.project, user=request.user)

    if request.method == "POST":
        fetch(request.user, ModelVersion, Role.CURATOR, pk=pk)
    form, drawn = bound(SelectionForm, request, project=version.project), Curve.objects.filter(model=version).first()
    return submit(form, start) or project_page(
        request,
        "classifiers/curve.html",
        version.project,
        version=version,
        form=form,
        curve=drawn,
        drawn=drawn and curves.curve_table(drawn).without_links(),
        impossible=curves.why_no_curve(version),
    )


urlpatterns = [
    path("corpora/<int:pk>/queue-order/", queue_order, name="queue-order"),
    path("models/<int:pk>/doubts/", doubts, name="doubts"),
    path("models/<int:pk>/curve/", curve, name="curve"),
]
