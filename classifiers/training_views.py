"""The pages that train a model, and that try one on a pasted text."""

from typing import Any

from django.http import Http404, HttpResponse

from classifiers.applying import Unstored, classify_texts
from classifiers.forms import PasteForm, TrainingForm
from classifiers.reports.access import ANSWERS
from classifiers.training import training_order
from classifiers.versions import METHODS, STARTER, load_named, means_starter
from corpora.agreement.measuring import require_sighted
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, project_page, refusals_shown, submit


def train(request: SignedIn, slug: str, task: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.CURATOR)
    if task not in METHODS:
        raise Http404

    def start(**choices: Any) -> Job:
        return enqueue(training_order(project, task=task, **choices), project=project, user=request.user)

    form = bound(TrainingForm, request, project=project, task=task)
    return submit(form, start) or project_page(
        request, "classifiers/train.html", project, form=form, task=task, tasks=METHODS
    )


def paste(request: SignedIn, slug: str) -> HttpResponse:
    require_sighted(request.user, project := fetch_project(request.user, slug), ANSWERS)
    names = [str(version) for version in project.model_versions.order_by("-task", "-pk")]  # sentence models first
    names += [STARTER] * means_starter(project, STARTER)
    form = bound(PasteForm, request, models=names, initial={"model": request.GET.get("model")})
    sentences = None
    if form.is_valid():
        with refusals_shown(request):
            predictor = load_named(project, form.cleaned_data["model"]).predictor
            [sentences] = classify_texts(predictor, [Unstored(form.cleaned_data["text"])])
    return project_page(
        request, "classifiers/paste.html", project, form=form, only_starter=names == [STARTER], sentences=sentences
    )
