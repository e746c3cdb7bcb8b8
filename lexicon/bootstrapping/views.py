from typing import Any

from django.http import HttpResponse

from lexicon.bootstrapping.forms import BootstrapForm
from lexicon.bootstrapping.running import bootstrap_order
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, project_page, role_to_post, submit


def bootstrap_runs(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.CURATOR))

    def start(**choices: Any) -> Job:
        return enqueue(bootstrap_order(project, **choices), project=project, user=request.user)

    form = bound(BootstrapForm, request, project=project)
    return submit(form, start) or project_page(request, "lexicon/bootstrap.html", project, form=form)
