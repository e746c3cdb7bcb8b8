"""Assigning a corpus's documents, and each annotator's queue."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from django.db import transaction
from django.db.models import BigIntegerField, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from corpora.models import Annotation, Assignment, Completion, Corpus, Document, Layer, Plan, Priority
from corpora.tallies import tally
from corpora.team.sharing import share_out
from subjsite.accounts.models import Role, User
from subjsite.database import insert_rows
from subjsite.errors import Refusal
from subjsite.wording import counted, listed

MAX_SEED = 2**31 - 1
MAX_PER_DOCUMENT = 20


def annotators_of(project_id: int) -> QuerySet[User]:
    """The members who may annotate."""
    roles = [Role.ANNOTATOR, Role.CURATOR, Role.MANAGER]
    return User.objects.filter(memberships__project=project_id, memberships__role__in=roles, is_active=True).order_by(
        "username"
    )


def plan_of(corpus: Corpus) -> Plan | None:
    return getattr(corpus, "plan", None)


@transaction.atomic
def assign(*, corpus: Corpus, people: Sequence[str], per_document: int, overlap: float, seed: int) -> None:
    """Share the corpus out among the members of these names, in place of any earlier assignment."""
    members = dict(annotators_of(corpus.project_id).values_list("username", "pk"))
    if strangers := sorted(set(people) - set(members)):
        raise Refusal(f"These are not members who may annotate: {listed(strangers)}.", field="people")
    chosen = [members[name] for name in sorted(set(people))]
    if per_document > len(chosen):
        message = f"{counted(per_document, 'annotator')} a document need as many people, but you chose {len(chosen)}."
        raise Refusal(message, field="per_document")
    open_to_all(corpus)
    documents = list(corpus.documents.shown().order_by("pk").values_list("pk", flat=True))
    kept = _work_to_keep(corpus, list(members.values()))
    teams = share_out(documents, chosen, per_document=per_document, overlap=overlap, seed=seed, kept=kept)
    insert_rows(Assignment, ["document_id", "user_id"], ((pk, user) for pk, team in teams.items() for user in team))
    Plan.objects.create(corpus=corpus, per_document=per_document, overlap=overlap, seed=seed).people.set(chosen)
    corpus.refresh_from_db()


@transaction.atomic
def open_to_all(corpus: Corpus) -> None:
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    Assignment.objects.filter(document__corpus=corpus).delete()
    Plan.objects.filter(corpus=corpus).delete()
    corpus.refresh_from_db()


def _work_to_keep(corpus: Corpus, members: list[int]) -> dict[int, set[int]]:
    """What someone who has left only started will never be finished, so that place is given away."""
    started = Annotation.objects.filter(layer__corpus=corpus, layer__user__in=members)
    finished = Completion.any_work.filter(layer__corpus=corpus, layer__user__isnull=False)
    kept = defaultdict(set)
    for rows in (started, finished):
        for document, user in rows.values_list("document", "layer__user").distinct():
            kept[document].add(user)
    return kept


@dataclass
class Spread:
    """How the documents are assigned now."""

    documents: int
    unassigned: int  # such as those imported since
    stranded: int  # unfinished places of people who can no longer annotate
    loads: list[tuple[str, int]]
    pairs: dict[tuple[str, str], int]


Plans = tuple[tuple[int, int | None], ...]


def plans_in(corpora: Sequence[Corpus]) -> Plans:
    """Each corpus that has a plan, with a number that differs for each sharing out, which stamps no document."""
    plans = Plan.objects.filter(corpus__in=corpora).order_by("pk")
    people = Plan.people.through.objects.filter(plan=OuterRef("pk")).order_by("-pk").values("pk")[:1]
    return tuple(plans.values_list("pk", Subquery(people)))


def teams_of(corpora: Sequence[Corpus], plans: Plans) -> Counter[tuple[int, ...]]:
    """How many documents each team has, by its members' ids."""
    return tally(corpora, _teams, plans).totals


def _teams(documents: QuerySet[Document], _plans: Plans) -> Iterator[tuple[int, tuple[int, ...], int]]:
    teams = defaultdict(list)
    for document, user in Assignment.objects.filter(document__in=documents.values("pk")).values_list(
        "document", "user"
    ):
        teams[document].append(user)
    return ((document, tuple(sorted(team)), 1) for document, team in teams.items())


def spread_of(corpus: Corpus) -> Spread:
    teams, documents = teams_of([corpus], plans_in([corpus])), corpus.documents.shown()
    names = dict(User.objects.filter(pk__in={user for team in teams for user in team}).values_list("pk", "username"))
    loads, pairs = Counter[str](), Counter[tuple[str, str]]()
    for team, count in teams.items():
        members = sorted(names[user] for user in team if user in names)
        loads.update(dict.fromkeys(members, count))
        pairs.update(dict.fromkeys(combinations(members, 2), count))
    gone = names.keys() - set(annotators_of(corpus.project_id).values_list("pk", flat=True))
    finished = Completion.any_work.filter(document=OuterRef("document"), layer__user=OuterRef("user"))
    size = documents.count()
    return Spread(
        documents=size,
        unassigned=size - sum(n for team, n in teams.items() if names.keys() & set(team)) if plan_of(corpus) else 0,
        stranded=Assignment.objects.filter(~Exists(finished), user__in=gone, document__in=documents).count(),
        loads=sorted(loads.items()),
        pairs=dict(sorted(pairs.items())),
    )


def priorities_in(corpus: Corpus) -> QuerySet[Priority]:
    return Priority.objects.filter(layer__corpus=corpus)


@transaction.atomic
def put_first(layer: Layer, documents: Sequence[int]) -> None:
    """These lead the corpus's queues, in this order, for as long as the layer of predictions exists."""
    restore_order(layer.corpus)
    rows = ((pk, layer.pk, place) for place, pk in enumerate(documents, -len(documents)))
    insert_rows(Priority, ["document_id", "layer_id", "place"], rows)


@transaction.atomic
def restore_order(corpus: Corpus) -> None:
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    priorities_in(corpus).delete()


def queue_of(user: User, corpus: Corpus, *, finished: bool | None = None) -> QuerySet[Document]:
    """The documents that the user is asked to annotate, in order, each with `started` and `finished`."""
    by_priority = priorities_in(corpus).exists()  # without any, an index gives the order
    place = Coalesce("priority__place", "pk", output_field=BigIntegerField()) if by_priority else F("pk")
    documents = corpus.documents.shown().alias(place=place).order_by(F("place") if by_priority else "pk")
    if plan_of(corpus):
        documents = documents.filter(assignments__user=user)
    own = {"document": OuterRef("pk"), "layer__in": corpus.layers.filter(user=user)}
    queue = documents.annotate(
        started=Exists(Annotation.objects.filter(**own)), finished=Exists(Completion.any_work.filter(**own))
    )
    return queue if finished is None else queue.filter(Q(finished=finished))


def next_document(user: User, corpus: Corpus, after: int = 0) -> int | None:
    """The id of the next unfinished document. After the last, it goes back to those that were skipped."""
    waiting = queue_of(user, corpus, finished=False).values_list("pk", flat=True)
    place = priorities_in(corpus).filter(pk=after).values_list("place", flat=True).first() or after
    following = waiting.filter(Q(place__gt=place)).first() if after else None
    return following or waiting.exclude(pk=after).first()
