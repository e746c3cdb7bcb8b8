"""The pages that export and import a project."""

from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Role
from subjsite.accounts.projects import MAX_NAME
from subjsite.archives.models import ProjectExport
from subjsite.archives.projects.exporting import start_export
from subjsite.archives.projects.importing import ME_HELP, NAME_HELP, SAME_PEOPLE_HELP, start_import
from subjsite.jobs.models import Job
from subjsite.pages import SignedIn, bound, project_page, submit


class ImportForm(forms.Form):
    file = forms.FileField(label="Archive", widget=forms.FileInput({"accept": ".zip"}))
    name = forms.CharField(label="The project's name", max_length=MAX_NAME, required=False, help_text=NAME_HELP)
    me = forms.CharField(label="Who you are in it", required=False, help_text=ME_HELP)
    same_people = forms.BooleanField(
        label="The same names are the same people", required=False, help_text=SAME_PEOPLE_HELP
    )


def export_project(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.MANAGER)
    if request.method == "POST":
        return redirect(start_export(project, request.user))
    export = ProjectExport.objects.filter(project=project).first()
    return project_page(request, "archives/export.html", project, export=export)


def import_project(request: SignedIn) -> HttpResponse:
    user, form = request.user, bound(ImportForm, request)
    if not user.is_superuser:
        del form.fields["same_people"]
    unfinished = Job.objects.filter(created_by=user, project__hidden_since__isnull=False).listed()
    return submit(form, partial(start_import, user)) or render(
        request, "archives/import.html", {"form": form, "jobs": unfinished}
    )
