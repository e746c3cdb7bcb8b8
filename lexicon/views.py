from functools import partial
from pathlib import PurePath
from typing import Any
from urllib.parse import urlencode

from django.core.files import File
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from lexicon.blinding import seen, sets_of
from lexicon.forms import EntryFilterForm, LexiconForm, LexiconImportForm, LexiconNameForm, NewLexiconForm
from lexicon.lexicons import change_lexicon, copy_lexicon, delete_lexicon, entries_of, make_default
from lexicon.models import Lexicon
from lexicon.starter import start_lexicon
from lexicon.transfer import lexicon_import_order
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.forms import options
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, refusals_shown, role_to_post, submit


def lexicons(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.CURATOR))

    def start(file: File, lexicon: str, **chosen: Any) -> Job:
        order = lexicon_import_order(
            lexicon=lexicon or PurePath(str(file.name)).stem[:100], file_name=str(file.name), **chosen
        )
        return enqueue(order, project=project, user=request.user, upload=file)

    form = bound(LexiconImportForm, request)
    return submit(form, start) or project_page(request, "lexicon/lexicons.html", project, form=form)


def lexicon(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), pk=pk)
    form, blind = EntryFilterForm(request.GET), request.user.blind_in(lexicon.project)
    form.fields["set"].widget.choices = options(sets_of(lexicon, blind).values_list("name", flat=True), "Any")
    page = page_of(request, entries_of(lexicon, blind=blind, **form.cleaned_data) if form.is_valid() else [], size=100)
    strengths = dict(seen(lexicon.entries.all(), blind).values_list("strength").annotate(Count("pk")))
    context = {"lexicon": lexicon, "form": form, "page": page, "strengths": strengths}
    context["filters"] = urlencode({name: value for name, value in form.cleaned_data.items() if value})
    return project_page(request, "lexicon/lexicon.html", lexicon.project, **context)


@require_POST
def choose_default(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon, Role.CURATOR, pk=pk)
    make_default(lexicon)
    return redirect(lexicon)


def new_lexicon(request: SignedIn, slug: str) -> HttpResponse:
    project, form = fetch_project(request.user, slug, Role.CURATOR), bound(NewLexiconForm, request)
    return submit(form, partial(start_lexicon, project)) or project_page(
        request, "lexicon/new_lexicon.html", project, form=form
    )


def lexicon_settings(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), Role.CURATOR, pk=pk)
    form = bound(LexiconForm, request, initial={"name": lexicon.name, "description": lexicon.description})
    if done := submit(form, partial(change_lexicon, lexicon, author=request.user)):
        return done
    lexicon.refresh_from_db(fields=["name"])
    copying = LexiconNameForm(auto_id="copy-%s", initial={"name": f"{lexicon.name[:90]} copy"})
    return project_page(request, "lexicon/settings.html", lexicon.project, lexicon=lexicon, form=form, copying=copying)


@require_POST
def copy(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon, Role.CURATOR, pk=pk)
    with refusals_shown(request):
        return redirect(copy_lexicon(lexicon, author=request.user, name=request.POST.get("name", "")))
    return redirect("lexicon-settings", pk)


@require_POST
def delete(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), Role.CURATOR, pk=pk)
    with refusals_shown(request):
        delete_lexicon(lexicon)
    return redirect("lexicons", lexicon.project.slug)
