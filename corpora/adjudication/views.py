"""The list of documents that await adjudication, and the page for one. That page saves through the REST API."""

from django import forms
from django.http import HttpResponse
from django.urls import path

from corpora.adjudication.awaiting import awaiting, summaries
from corpora.adjudication.loading import sheet_of
from corpora.adjudication.merging import MAJORITY, UNANIMOUS
from corpora.adjudication.showing import Viewing
from corpora.adjudication.whole_corpus import start_merge
from corpora.models import Corpus, Document, ProjectScheme
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.pages import SignedIn, bound, page_of, project_page, submit


class MergeForm(forms.Form):
    rule = forms.ChoiceField(
        choices=[(MAJORITY, "What more than half agree on"), (UNANIMOUS, "Only what all agree on")],
        initial=MAJORITY,
        label="Put into gold",
        widget=forms.RadioSelect,
    )


def _viewing(request: SignedIn) -> Viewing:
    return Viewing(MAJORITY if request.GET.get("rule") == MAJORITY else UNANIMOUS, not request.GET.get("hide_names"))


def adjudication(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch(request.user, Corpus.objects.select_related("project"), Role.CURATOR, pk=pk)
    form = bound(MergeForm, request)
    if started := submit(form, lambda rule: start_merge(user=request.user, corpus=corpus, rule=rule)):
        return started
    page, viewing = page_of(request, awaiting(corpus), size=25), _viewing(request)
    context = {"page": page, "rows": summaries(corpus, list(page), viewing.rule), "viewing": viewing}
    return project_page(request, "adjudication/corpus.html", corpus.project, corpus=corpus, form=form, **context)


def adjudicate(request: SignedIn, pk: int) -> HttpResponse:
    document = fetch(request.user, Document.objects.select_related("corpus__project"), Role.CURATOR, pk=pk)
    viewing = _viewing(request)
    data = {
        "text": document.text,
        "scheme": ProjectScheme.of(document.project_id).to_data(),
        "viewing": {"rule": viewing.rule, "hide_names": not viewing.names},
        "board": viewing.board(sheet_of(document)),
    }
    project = document.corpus.project
    return project_page(request, "adjudication/document.html", project, document=document, viewing=viewing, data=data)


urlpatterns = [
    path("corpora/<int:pk>/adjudication/", adjudication, name="adjudication"),
    path("documents/<int:pk>/adjudicate/", adjudicate, name="adjudicate"),
]
