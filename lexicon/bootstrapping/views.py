"""The page that starts a run."""

from contextlib import suppress
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from corpora.forms import SelectionForm
from lexicon.bootstrapping.forms import BootstrapForm, SeedsForm
from lexicon.bootstrapping.ordering import bootstrap_order, check_seeds
from lexicon.bootstrapping.seeds import suggested_seeds, suggestion_order
from lexicon.models import SeedSuggestion
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.errors import Refusal
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, project_page, role_to_post, submit


def bootstrap_runs(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.CURATOR))

    def start(**choices: Any) -> Job:
        return enqueue(bootstrap_order(project, **choices), project=project, user=request.user)

    form = bound(BootstrapForm, request, project=project)
    return submit(form, start) or project_page(request, "lexicon/bootstrap.html", project, form=form)


@require_POST
def seed_check(request: SignedIn, slug: str) -> HttpResponse:
    """What the form says of its seeds while it is filled in. Its faults wait until it is sent."""
    project = fetch_project(request.user, slug, Role.CURATOR)
    form, checked = SeedsForm(request.POST, project=project), {}
    with suppress(Refusal):
        checked = check_seeds(project, **form.cleaned_data) if form.is_valid() else {}
    return render(request, "lexicon/_seed_check.html", checked)


def suggest_seeds(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.CURATOR)

    def start(**choice: Any) -> Job:
        return enqueue(suggestion_order(project, **choice), project=project, user=request.user)

    form = bound(SelectionForm, request, project=project)
    return submit(form, start) or project_page(request, "lexicon/suggest_seeds.html", project, form=form)


def seed_suggestion(request: SignedIn, pk: int) -> HttpResponse:
    suggestion = fetch(request.user, SeedSuggestion.objects.select_related("project"), Role.CURATOR, pk=pk)
    form = BootstrapForm(project=suggestion.project, initial={"seeds": ", ".join(suggested_seeds(suggestion))})
    return project_page(request, "lexicon/seed_suggestion.html", suggestion.project, form=form, suggestion=suggestion)
