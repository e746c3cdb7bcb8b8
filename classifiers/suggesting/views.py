"""The page where a curator chooses a corpus's source of suggestions."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path

from classifiers.forms import ModelChoiceForm
from classifiers.suggesting import sources
from corpora.models import Corpus
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.pages import SignedIn, bound, project_page, submit


class SourceForm(ModelChoiceForm):
    model = forms.ChoiceField()
    despite_agreement = forms.BooleanField(
        required=False, label="Also where the work counts toward agreement", help_text=sources.DESPITE_HELP
    )


def suggestions(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch(request.user, Corpus.objects.select_related("project"), Role.CURATOR, pk=pk)
    if "stop" in request.POST:
        sources.stop_suggesting(corpus)
        return redirect(request.path)

    def choose(**chosen: Any) -> str:
        sources.choose_source(corpus, **chosen)
        return request.path

    source, models = sources.source_of(corpus), list(map(str, sources.span_models(corpus)))
    initial = {"model": str(source.model), "despite_agreement": source.despite_agreement} if source else {}
    initial |= {"model": request.GET["model"]} if "model" in request.GET else {}
    form = bound(SourceForm, request, models=models, initial=initial)
    return submit(form, choose) or project_page(
        request,
        "classifiers/suggestions.html",
        corpus.project,
        corpus=corpus,
        form=form if models else None,
        source=source,
        reach=source and sources.reach_of(corpus, source),
        longest=sources.MAX_LENGTH,
    )


urlpatterns = [path("corpora/<int:pk>/suggestions/", suggestions, name="suggestions")]
