"""Assigning documents, each annotator's queue, and the dashboard."""

from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from corpora.models import Corpus
from corpora.team import assigning
from corpora.team.progress import DAYS, Person, progress_of, sizes_of
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role, User
from subjsite.forms import options
from subjsite.pages import SignedIn, bound, page_of, project_page, submit

BAR_WIDTH, BAR_HEIGHT = 7, 24


class PlanForm(forms.Form):
    people = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    per_document = forms.IntegerField(min_value=1, max_value=assigning.MAX_PER_DOCUMENT, label="Annotators a document")
    overlap = forms.FloatField(
        min_value=0,
        max_value=100,
        label="Overlap, in percent",
        help_text="The share of documents that get that many annotators, and show their agreement. The rest get one. "
        "For a pilot, take 100.",
    )
    seed = forms.IntegerField(min_value=0, max_value=assigning.MAX_SEED, help_text="The same seed repeats the draw.")

    folded = ["seed"]

    def __init__(self, *args: Any, corpus: Corpus) -> None:
        members = assigning.annotators_of(corpus.project_id)
        if plan := assigning.plan_of(corpus):
            people = plan.people.all()
            initial = {"per_document": plan.per_document, "overlap": f"{plan.overlap * 100:g}", "seed": plan.seed}
        else:
            people = members.filter(memberships__project=corpus.project_id, memberships__role=Role.ANNOTATOR)
            initial = {"per_document": 2 if len(people) > 1 else 1, "overlap": 20, "seed": 0}
        super().__init__(*args)
        self.initial = {**initial, "people": [user.username for user in people]}
        self.fields["people"].choices = options(user.username for user in members)  # type: ignore[attr-defined]

    def clean_overlap(self) -> float:
        return self.cleaned_data["overlap"] / 100


def assignment(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch(request.user, Corpus.objects.select_related("project", "plan"), Role.CURATOR, pk=pk)
    if "open" in request.POST:
        assigning.open_to_all(corpus)
        messages.success(request, f"{corpus} is open to all.")
        return redirect(request.path)

    def assign(**plan: Any) -> str:
        assigning.assign(corpus=corpus, **plan)
        messages.success(request, "The documents are in the annotators' queues.")
        return request.path

    form = bound(PlanForm, request, corpus=corpus)
    return submit(form, assign) or project_page(
        request, "corpora/assignment.html", corpus.project, corpus=corpus, form=form, spread=assigning.spread_of(corpus)
    )


def _number(request: SignedIn, name: str) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 19 else 0


class Standing:
    """How far the user is with their queue in one corpus."""

    def __init__(self, user: User, corpus: Corpus) -> None:
        self.corpus = corpus
        counts = assigning.queue_of(user, corpus).aggregate(total=Count("pk"), done=Count("pk", Q(finished=True)))
        self.total, self.finished = counts["total"], counts["done"]
        self.waiting = self.total > self.finished


def queue(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.ANNOTATOR)
    corpora = list(project.corpora.select_related("plan"))
    if not corpora:
        return project_page(request, "corpora/queue.html", project)
    queues = [Standing(request.user, corpus) for corpus in corpora]
    chosen = max(queues, key=lambda queue: (queue.corpus.pk == _number(request, "corpus"), queue.waiting))
    corpus, finished = chosen.corpus, request.GET.get("show") == "finished"
    documents = assigning.queue_of(request.user, corpus, finished=finished).only("name", "length", "corpus")
    page = page_of(request, documents, count=chosen.finished if finished else chosen.total - chosen.finished)
    return project_page(
        request, "corpora/queue.html", project, queues=queues, corpus=corpus, finished=finished, page=page
    )


def next_document(request: SignedIn, pk: int) -> HttpResponse:
    corpus = fetch(request.user, Corpus.objects.select_related("project", "plan"), Role.ANNOTATOR, pk=pk)
    after = _number(request, "after")
    if found := assigning.next_document(request.user, corpus, after):
        mode = request.GET.get("mode")
        return redirect(reverse("annotate", args=[found]) + (f"?{urlencode({'mode': mode})}" if mode else ""))
    standing = Standing(request.user, corpus)
    if standing.waiting:
        messages.info(request, f"That was your only unfinished document in {corpus}.")
    elif standing.finished:
        messages.success(request, f"You have finished all your documents in {corpus}.")
    else:
        messages.info(request, f"No document in {corpus} is assigned to you.")
    return redirect(f"{reverse('queue', args=[corpus.project.slug])}?corpus={corpus.pk}")


def progress(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    corpora = list(project.corpora.select_related("plan"))
    chosen = [corpus for corpus in corpora if corpus.pk == _number(request, "corpus")]
    people = progress_of(project, chosen or corpora, seen_by=request.user)
    busiest = max((day.annotations for person in people for day in person.days), default=0)
    sizes = sizes_of(corpora)
    return project_page(
        request,
        "corpora/progress.html",
        project,
        corpora=[(corpus, sizes[corpus.pk]) for corpus in corpora],
        chosen=chosen[0] if chosen else None,
        people=[(person, _bars(person, busiest or 1)) for person in people],
        days=DAYS,
        chart={"width": DAYS * BAR_WIDTH, "height": BAR_HEIGHT},
    )


def _bars(person: Person, busiest: int) -> list[dict[str, Any]]:
    heights = [1 + round((BAR_HEIGHT - 1) * day.annotations / busiest) for day in person.days]
    return [
        {"day": day, "x": place * BAR_WIDTH, "y": BAR_HEIGHT - height, "width": BAR_WIDTH - 2, "height": height}
        for place, (day, height) in enumerate(zip(person.days, heights, strict=True))
    ]
