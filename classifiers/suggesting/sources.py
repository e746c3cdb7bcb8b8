"""Choosing the model that suggests spans in a corpus, and the documents in which it must not."""

from typing import NamedTuple

from django.db.models import QuerySet

from classifiers.algorithms.tasks import SPAN_TYPES, SPANS
from classifiers.models import ModelVersion, SuggestionSource
from classifiers.versions import load, version_named
from corpora.agreement.loading import PEOPLE
from corpora.models import Annotation, Assignment, Completion, Corpus, Document, ProjectScheme
from corpora.team.assigning import annotators_of, plan_of
from subjsite.accounts.models import User
from subjsite.errors import Refusal

MAX_LENGTH = 100_000  # the editor waits for the answer
DESPITE_HELP = (
    "In a blind project, and in documents that several people are assigned or annotate. People who see the same "
    "suggestions agree more, and the agreement page will say that they did."
)
TRAINED = "The model was trained on this text, and would give its labels away."
TOO_LONG = f"The text has over {MAX_LENGTH:,} characters."
FINISHED = "You have finished this document."
BLIND = "The project is blind, so this work counts toward agreement."
SHARED = "Several people may annotate this document, so the work counts toward agreement."


class Reach(NamedTuple):
    """A corpus's documents, each under the first reason that keeps suggestions out of it."""

    trained_on: int
    too_long: int
    for_agreement: int
    suggested: int


def source_of(corpus: Corpus) -> SuggestionSource | None:
    return SuggestionSource.objects.select_related("model").filter(corpus=corpus).first()


def span_models(corpus: Corpus) -> QuerySet[ModelVersion]:
    return corpus.project.model_versions.filter(task=SPANS).order_by("-pk")


def choose_source(corpus: Corpus, *, model: str, despite_agreement: bool = False) -> None:
    version = version_named(corpus.project, model, field="model")
    if version.task != SPANS:
        raise Refusal(f"{version} is a {version.task} model. Suggestions need the task {SPANS}.", field="model")
    if not any(map(ProjectScheme.of(corpus.project_id).type, SPAN_TYPES)):
        raise Refusal(f"The scheme has no type {' or '.join(SPAN_TYPES)}. Add one under Setup first.", field="model")
    chosen = {"model": version, "despite_agreement": despite_agreement}
    SuggestionSource.objects.update_or_create(corpus=corpus, defaults=chosen)


def stop_suggesting(corpus: Corpus) -> None:
    SuggestionSource.objects.filter(corpus=corpus).delete()


def withheld_from(user: User, document: Document, source: SuggestionSource) -> str:
    """Why the user gets no suggestions here. Empty if they do."""
    if not source.despite_agreement:
        if document.corpus.project.blind:
            return BLIND
        if _teams(document.corpus, [document.pk])[document.pk] - {user.pk}:
            return SHARED
    if document.completions.filter(layer__user=user).exists():
        return FINISHED
    if document.length > MAX_LENGTH:
        return TOO_LONG
    return TRAINED if document.text_hash in load(source.model).seen else ""


def reach_of(corpus: Corpus, source: SuggestionSource) -> Reach:
    documents, seen = corpus.documents.shown(), load(source.model).seen
    rows = list(documents.values_list("pk", "text_hash", "length"))
    unseen = [(pk, length) for pk, digest, length in rows if digest not in seen]
    fitting = [pk for pk, length in unseen if length <= MAX_LENGTH]
    if source.despite_agreement:
        free = len(fitting)
    elif corpus.project.blind:
        free = 0
    else:
        teams = _teams(corpus, documents.values_list("pk", flat=True))
        free = sum(len(teams[pk]) < 2 and all(isinstance(who, int) for who in teams[pk]) for pk in fitting)
    return Reach(len(rows) - len(unseen), len(unseen) - len(fitting), len(fitting) - free, free)


def _teams(corpus: Corpus, ids: list[int] | QuerySet[Document, int]) -> dict[int, set[int | str]]:
    """Who is assigned each document or has work in it: users' ids, and the names of layers that are no one's.

    A corpus that is open to all is in everyone's queue.
    """
    everyone = [] if plan_of(corpus) else list(annotators_of(corpus.project_id).values_list("pk", flat=True))
    teams: dict[int, set[int | str]] = {pk: set(everyone) for pk in ids}
    for document, user in Assignment.objects.filter(document__in=ids).values_list("document", "user"):
        teams[document].add(user)
    people = corpus.layers.shown().filter(kind__in=PEOPLE).values_list("pk", "user", "name")
    owners = {pk: user or name for pk, user, name in people}
    for work in (Annotation.objects, Completion.any_work):
        for document, layer in work.filter(document__in=ids).values_list("document", "layer").distinct():
            if layer in owners:
                teams[document].add(owners[layer])
    return teams
