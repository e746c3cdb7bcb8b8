"""Progress and throughput per person."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Count, DateField, Exists, OuterRef, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone

from corpora.labels import narrowed
from corpora.models import Annotation, Assignment, Change, Completion, Corpus, Document, Layer
from corpora.tallies import tally
from corpora.team.assigning import Plans, plan_of, plans_in, teams_of
from subjsite.accounts.models import Project, Role, User, at_least

DAYS = 14
DAY = Cast("at", DateField())  # in UTC. For TruncDate, SQLite would call Python for each row.
ANNOTATIONS, FINISHED, ASKED, UNASKED = "annotations", "finished", "finished as asked", "finished unasked"


@dataclass
class Day:
    date: date
    documents: int = 0
    annotations: int = 0


@dataclass
class Person:
    username: str
    role: str | None  # None for someone who is not a member
    assigned: int = 0
    finished: int = 0  # of those assigned
    also_finished: int = 0
    annotations: int = 0
    days: list[Day] = field(default_factory=list)

    @property
    def days_worked(self) -> int:
        return sum(bool(day.documents or day.annotations) for day in self.days)

    @property
    def documents_a_day(self) -> float | None:
        return self._per_day_worked(sum(day.documents for day in self.days))

    @property
    def annotations_a_day(self) -> float | None:
        return self._per_day_worked(sum(day.annotations for day in self.days))

    def _per_day_worked(self, total: int) -> float | None:
        return total / self.days_worked if self.days_worked else None


def sizes_of(corpora: Sequence[Corpus]) -> Counter[int]:
    return Counter(dict(_documents(corpora).values_list("corpus").annotate(Count("pk"))))


def progress_of(project: Project, corpora: Sequence[Corpus], *, seen_by: User) -> list[Person]:
    """Every annotator, and everyone else who has work or assignments here. Fetch the corpora with their plans."""
    layers = Layer.objects.filter(corpus__in=corpora, user__isnull=False).order_by("pk")
    owners, plans = dict(layers.values_list("pk", "user")), plans_in(corpora)
    dates = [timezone.localdate() - timedelta(ago) for ago in reversed(range(DAYS))]
    work, assigned = Counter[tuple[int, Any]](), Counter[int]()
    for counts in (tally(corpora, _work, tuple(owners), plans), tally(corpora, _added, tuple(owners), dates[0])):
        for (layer, what), count in counts.totals.items():
            work[owners[layer], what] += count
    for team, count in teams_of(corpora, plans).items():
        assigned.update(dict.fromkeys(team, count))
    open_corpora = [corpus for corpus in corpora if not plan_of(corpus)]
    for_all = _documents(open_corpora).count()

    roles = dict(project.memberships.values_list("user", "role"))
    ids = {*assigned, *(user for user, _ in work), *(pk for pk, role in roles.items() if role == Role.ANNOTATOR)}
    users = User.objects.filter(pk__in=[seen_by.pk] if seen_by.blind_in(project) else ids).order_by("username")
    return [
        Person(
            user.username,
            roles.get(user.pk),
            assigned=assigned[user.pk] + for_all
            if user.is_superuser or at_least(roles.get(user.pk), Role.ANNOTATOR)
            else work[user.pk, ASKED],
            finished=work[user.pk, ASKED],
            also_finished=work[user.pk, UNASKED],
            annotations=work[user.pk, ANNOTATIONS],
            days=[Day(day, work[user.pk, (FINISHED, day)], work[user.pk, (ANNOTATIONS, day)]) for day in dates],
        )
        for user in users
    ]


def _documents(corpora: Sequence[Corpus]) -> QuerySet[Document]:
    return Document.objects.shown().filter(corpus__in=corpora)


def _work(documents: QuerySet[Document], layers: tuple[int, ...], plans: Plans) -> Iterator[tuple[int, Any, int]]:
    counts = narrowed(Annotation.objects.all(), documents.values("pk"), layers).values_list("document", "layer")
    yield from ((pk, (layer, ANNOTATIONS), count) for pk, layer, count in counts.annotate(count=Count("*")))
    place = Exists(Assignment.objects.filter(document=OuterRef("document"), user=OuterRef("layer__user")))
    finished = narrowed(Completion.any_work.all(), documents.values("pk"), layers)
    planned = dict(plans)
    for pk, layer, corpus, asked, day in finished.values_list("document", "layer", "layer__corpus", place, DAY):
        yield pk, (layer, ASKED if asked or corpus not in planned else UNASKED), 1
        yield pk, (layer, (FINISHED, day)), 1


def _added(documents: QuerySet[Document], layers: tuple[int, ...], first: date) -> Iterator[tuple[int, Any, int]]:
    # Undo and redo would count a span many times over, so each counts once, and only while it exists.
    added = Change.objects.filter(Exists(Annotation.objects.filter(pk=OuterRef("annotation_id"))), before__isnull=True)
    recent = added.filter(at__gte=timezone.make_aware(datetime.combine(first, time.min)))
    counts = narrowed(recent, documents.values("pk"), layers).values_list("document", "layer", DAY)
    for pk, layer, day, count in counts.annotate(Count("annotation_id", distinct=True)):
        yield pk, (layer, (ANNOTATIONS, day)), count
