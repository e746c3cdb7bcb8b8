from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from classifiers.active.curves import why_no_curve
from classifiers.algorithms.tasks import SPANS
from classifiers.applying import classifying_order, counted_for, explain_places, verdicts_at, with_counts
from classifiers.deleting import delete_version
from classifiers.evaluating import evaluation_order, layer_evaluation_order, peoples_layers
from classifiers.models import ModelVersion
from classifiers.reports.access import fetch_application
from classifiers.reports.places import Places
from classifiers.reports.views import result_panels
from classifiers.versions import load
from corpora.forms import SelectionForm
from corpora.models import Document
from corpora.records import LABEL_TYPES
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.forms import options
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, refusals_shown, role_to_post, submit

PARAMETERS = {
    "weights_from": "Weights from",
    "swsd": "SWSD model",
    "examples": "Cases learned from",
    "features": "Feature sets",
}


class AgainstForm(forms.Form):
    against = forms.ChoiceField(
        required=False,
        label="Labels",
        help_text="The reference labels are gold's, or else those that no annotator disputes.",
    )

    def __init__(self, *args: Any, layers: list[str]) -> None:
        super().__init__(*args)
        self.fields["against"].choices = options(layers, "The reference labels")  # type: ignore[attr-defined]


def models(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    return project_page(request, "classifiers/models.html", project, count=project.model_versions.count())


def model(request: SignedIn, pk: int) -> HttpResponse:
    version = fetch(
        request.user, ModelVersion.objects.select_related("project"), role_to_post(request, Role.CURATOR), pk=pk
    )
    order = evaluation_order if "evaluate" in request.POST else classifying_order

    def start(**choice: Any) -> Job:
        return enqueue(order(version, **choice), project=version.project, user=request.user)

    form = bound(SelectionForm, request, project=version.project)
    return submit(form, start) or project_page(
        request,
        "classifiers/model.html",
        version.project,
        version=version,
        form=form,
        has_curve=not why_no_curve(version),
        parameters=[(PARAMETERS.get(name, name.capitalize()), v) for name, v in version.parameters.items() if v],
        **({} if request.user.blind_in(version.project) else result_panels(request, version)),
    )


@require_POST
def delete(request: SignedIn, pk: int) -> HttpResponse:
    version = fetch(request.user, ModelVersion, Role.CURATOR, pk=pk)
    with refusals_shown(request):
        delete_version(version)
        return redirect(reverse("models", args=[version.project.slug]))
    return redirect(version)


def predictions(request: SignedIn, pk: int) -> HttpResponse:
    """The sentences behind the counts of a model's layer."""
    application = with_counts(fetch_application(request.user, pk))
    counts, names, shown = application.counts or {}, counted_for(application.model.task), request.GET.get("show", "")
    shown = shown if shown in names else names[0]
    page = page_of(request, Places(application, shown), size=25)
    return project_page(
        request,
        "classifiers/predictions.html",
        application.layer.corpus.project,
        application=application,
        tabs=[(name, count) for name in names if (count := counts[name]) or name == shown],
        shown=shown,
        page=page,
        sentences=explain_places(application.layer, page),
    )


def against_people(request: SignedIn, pk: int) -> HttpResponse:
    application = fetch_application(request.user, pk, role_to_post(request, Role.CURATOR))
    corpus, seen = application.layer.corpus, load(application.model).seen

    def start(against: str) -> Job:
        return enqueue(layer_evaluation_order(application, against), project=corpus.project, user=request.user)

    form = bound(AgainstForm, request, layers=[layer.name for layer in peoples_layers(corpus.pk)])
    return submit(form, start) or project_page(
        request,
        "classifiers/against_people.html",
        corpus.project,
        application=application,
        form=form,
        trained_on=sum(digest in seen for digest in corpus.documents.shown().values_list("text_hash", flat=True)),
        as_annotator=application.model.task in (*LABEL_TYPES, SPANS),  # people mark expressions, not uses of clues
    )


def verdicts(request: SignedIn, pk: int, offset: int) -> HttpResponse:
    """The reader's panel: what each model made of the sentence at an offset."""
    document = fetch(request.user, Document, pk=pk)
    found = verdicts_at(request.user, document, offset, request.GET.getlist("layer"))
    return render(request, "classifiers/_verdicts.html", {"verdicts": found})
