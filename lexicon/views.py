from pathlib import PurePath
from typing import Any

from django.core.files import File
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from lexicon.bootstrapping import bootstrap_order
from lexicon.forms import BootstrapForm, EntryFilterForm, LexiconImportForm
from lexicon.lexicons import entries_of, lexicon_import_order, make_default
from lexicon.models import BootstrapRun, Entry, Lexicon
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.forms import options
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, role_to_post, submit


def lexicons(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.CURATOR))

    def start(file: File, lexicon: str) -> Job:
        order = lexicon_import_order(lexicon=lexicon or PurePath(str(file.name)).stem[:100], file_name=str(file.name))
        return enqueue(order, project=project, user=request.user, upload=file)

    form = bound(LexiconImportForm, request)
    return submit(form, start) or project_page(request, "lexicon/lexicons.html", project, form=form)


def lexicon(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), pk=pk)
    form = EntryFilterForm(request.GET)
    form.fields["set"].widget.choices = options(lexicon.sets.values_list("name", flat=True), "Any")
    page = page_of(request, entries_of(lexicon, **form.cleaned_data) if form.is_valid() else [], size=100)
    strengths = dict(lexicon.entries.values_list("strength").annotate(Count("pk")))
    context = {"lexicon": lexicon, "form": form, "page": page, "strengths": strengths}
    return project_page(request, "lexicon/lexicon.html", lexicon.project, **context)


@require_POST
def choose_default(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon, Role.CURATOR, pk=pk)
    make_default(lexicon)
    return redirect(lexicon)


def bootstrap_runs(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.CURATOR))

    def start(**choices: Any) -> Job:
        return enqueue(bootstrap_order(project, **choices), project=project, user=request.user)

    form = bound(BootstrapForm, request, project=project)
    return submit(form, start) or project_page(request, "lexicon/bootstrap.html", project, form=form)


def bootstrap_run(request: SignedIn, pk: int) -> HttpResponse:
    run = fetch(request.user, BootstrapRun.objects.select_related("project"), pk=pk)
    page = page_of(request, run.candidates.all(), size=100)
    default = Entry.objects.filter(lexicon__project=run.project, lexicon__is_default=True, pos__in=["noun", "anypos"])
    known = dict(default.filter(text__in=[candidate.word for candidate in page]).values_list("text", "strength"))
    rows = [(candidate, known.get(candidate.word, "")) for candidate in page]
    corpora = run.project.corpora.filter(pk__in=run.parameters["selection"]["corpora"])
    return project_page(request, "lexicon/run.html", run.project, run=run, page=page, rows=rows, corpus=corpora.first())
