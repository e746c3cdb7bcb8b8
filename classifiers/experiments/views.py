from typing import Any

from django.http import Http404, HttpResponse
from django.urls import path, reverse

from classifiers.algorithms.scores import INTERVALS
from classifiers.experiments.forms import ExperimentForm
from classifiers.experiments.running import PAPERS, experiment_order
from classifiers.models import Experiment
from corpora.agreement.measuring import require_sighted
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role, User
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, submit


def fetch_experiment(user: User, pk: int) -> Experiment:
    found = fetch(user, Experiment.objects.select_related("project"), pk=pk)
    require_sighted(user, found.project, "an experiment's scores")
    return found


def experiments(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    page = page_of(request, project.experiments.defer("tables", "notes"))
    return project_page(request, "experiments/list.html", project, page=page, papers=PAPERS)


def new_experiment(request: SignedIn, slug: str, name: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.CURATOR)
    if name not in PAPERS:
        raise Http404

    def start(**choices: Any) -> Job:
        return enqueue(experiment_order(project, name=name, **choices), project=project, user=request.user)

    form = bound(ExperimentForm, request, project=project, name=name)
    return submit(form, start) or project_page(
        request, "experiments/new.html", project, form=form, name=name, paper=PAPERS[name]
    )


def experiment(request: SignedIn, pk: int) -> HttpResponse:
    found = fetch_experiment(request.user, pk)
    return project_page(
        request,
        "experiments/experiment.html",
        found.project,
        experiment=found,
        paper=PAPERS[found.name],
        tables=[table.without_links() for table in found.laid_out()],
        files={kind: reverse(f"experiment-{kind}", args=[pk]) + "?" for kind in ("csv", "latex")},
        intervals=INTERVALS,
    )


urlpatterns = [
    path("projects/<str:slug>/experiments/", experiments, name="experiments"),
    path("projects/<str:slug>/run-experiment/<str:name>/", new_experiment, name="new-experiment"),
    path("experiments/<int:pk>/", experiment, name="experiment"),
]
