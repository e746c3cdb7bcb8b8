"""The pages of snapshots."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils import timezone
from django.views.decorators.http import require_POST

from corpora.models import Corpus, Snapshot
from corpora.snapshots.freezing import PSEUDONYMS_HELP, delete_snapshot, snapshot_order
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.accounts.projects import MAX_NAME
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, role_to_post, submit


class SnapshotForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME, help_text="To cite it by. A project can use each name once.")
    pseudonyms = forms.BooleanField(required=False, label="Give annotators pseudonyms", help_text=PSEUDONYMS_HELP)


def snapshots(request: SignedIn, pk: int) -> HttpResponse:
    user = request.user
    corpus = fetch(user, Corpus.objects.select_related("project"), role_to_post(request, Role.CURATOR), pk=pk)

    def start(**choices: Any) -> Job:
        return enqueue(snapshot_order(corpus, **choices), project=corpus.project, user=user)

    day = f"-{timezone.localdate()}"
    form = bound(SnapshotForm, request, initial={"name": corpus.name[: MAX_NAME - len(day)] + day})
    if started := submit(form, start):
        return started
    # Those whose corpus is gone have no other page to be listed on.
    rows = corpus.project.snapshots.visible_to(user).filter(Q(corpus=corpus) | Q(corpus=None))
    page = page_of(request, rows.defer("card", "readme", "pseudonyms"))
    return project_page(request, "snapshots/list.html", corpus.project, corpus=corpus, form=form, page=page)


def snapshot(request: SignedIn, pk: int) -> HttpResponse:
    found = fetch(request.user, Snapshot.objects.select_related("project", "corpus", "created_by"), pk=pk)
    return project_page(request, "snapshots/snapshot.html", found.project, snapshot=found)


@require_POST
def delete(request: SignedIn, pk: int) -> HttpResponse:
    found = fetch(request.user, Snapshot, Role.MANAGER, pk=pk)
    delete_snapshot(found)
    messages.success(request, f"“{found}” was deleted.")
    return redirect("snapshots", found.corpus_id) if found.corpus_id else redirect(found.project)


urlpatterns = [
    path("corpora/<int:pk>/snapshots/", snapshots, name="snapshots"),
    path("snapshots/<int:pk>/", snapshot, name="snapshot"),
    path("snapshots/<int:pk>/delete/", delete, name="delete-snapshot"),
]
