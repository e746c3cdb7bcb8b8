from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import cancel_job, retry_job
from subjsite.pages import SignedIn, page_of, project_page, refusals_shown


def jobs(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    page = page_of(request, project.jobs.listed().defer("params", "result").select_related("created_by"))
    return project_page(request, "jobs/list.html", project, page=page, busy=project.jobs.active().exists())


def job(request: SignedIn, pk: int) -> HttpResponse:
    found = fetch(request.user, Job.objects.select_related("project", "parent"), pk=pk)
    return project_page(request, "jobs/job.html", found.project, job=found, parts=found.children.listed().reverse())


@require_POST
def cancel(request: SignedIn, pk: int) -> HttpResponse:
    found = fetch(request.user, Job, Role.CURATOR, pk=pk)
    with refusals_shown(request):
        cancel_job(found)
    return redirect(found)


@require_POST
def retry(request: SignedIn, pk: int) -> HttpResponse:
    found = fetch(request.user, Job, Role.CURATOR, pk=pk)
    with refusals_shown(request):
        found = retry_job(found, user=request.user)
    return redirect(found)
