"""Progress and throughput per person."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from corpora.models import Annotation, Assignment, Change, Completion, Corpus, Document
from corpora.team.assigning import plan_of
from subjsite.accounts.models import Project, Role, User, at_least

DAYS = 14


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
    documents = _documents(corpora)
    own = {"layer__user": seen_by} if seen_by.blind_in(project) else {"layer__user__isnull": False}
    work = Q(layer__corpus__in=corpora, document__in=documents, **own)
    open_corpora = [corpus for corpus in corpora if not plan_of(corpus)]
    place = Assignment.objects.filter(document=OuterRef("document"), user=OuterRef("layer__user"))
    completions = Completion.any_work.filter(work)

    assigned = _count(Assignment.objects.filter(document__in=documents), "user")
    finished = _count(completions)
    as_asked = _count(completions.filter(Q(layer__corpus__in=open_corpora) | Exists(place)))
    annotations = _count(Annotation.objects.filter(work))
    days = _recent_days(completions, Change.objects.filter(work))
    for_all = _documents(open_corpora).count()

    roles = dict(project.memberships.values_list("user", "role"))
    ids = {*assigned, *finished, *annotations, *(pk for pk, role in roles.items() if role == Role.ANNOTATOR)}
    users = User.objects.filter(pk__in=[seen_by.pk] if seen_by.blind_in(project) else ids).order_by("username")
    return [
        Person(
            user.username,
            roles.get(user.pk),
            assigned=assigned[user.pk] + for_all
            if user.is_superuser or at_least(roles.get(user.pk), Role.ANNOTATOR)
            else as_asked[user.pk],
            finished=as_asked[user.pk],
            also_finished=finished[user.pk] - as_asked[user.pk],
            annotations=annotations[user.pk],
            days=list(days[user.pk].values()),
        )
        for user in users
    ]


def _documents(corpora: Sequence[Corpus]) -> QuerySet[Document]:
    return Document.objects.shown().filter(corpus__in=corpora)


def _count(rows: QuerySet, by: str = "layer__user") -> Counter[int]:
    return Counter(dict(rows.values_list(by).annotate(Count("pk"))))


def _recent_days(completions: QuerySet, changes: QuerySet) -> defaultdict[int, dict[date, Day]]:
    dates = [timezone.localdate() - timedelta(ago) for ago in reversed(range(DAYS))]
    since = timezone.make_aware(datetime.combine(dates[0], time.min))
    days = defaultdict[int, dict[date, Day]](lambda: {day: Day(day) for day in dates})
    # Undo and redo would count a span many times over, so each counts once, and only while it exists.
    added = changes.filter(Exists(Annotation.objects.filter(pk=OuterRef("annotation_id"))), before__isnull=True)
    for rows, name, unit in ((completions, "documents", "pk"), (added, "annotations", "annotation_id")):
        recent = rows.filter(at__gte=since, at__lt=since + timedelta(DAYS)).annotate(day=TruncDate("at"))
        for user, day, count in recent.values_list("layer__user", "day").annotate(Count(unit, distinct=True)):
            setattr(days[user][day], name, count)
    return days
