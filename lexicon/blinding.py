"""What verdicts put into a lexicon is other people's work, so a blind annotator sees the lexicon without it.

It is known by its origin, which copies, merges and files keep.
"""

from typing import TypeVar

from django.db.models import QuerySet
from django.http import Http404

from lexicon.listings import MAX_ORIGIN
from lexicon.models import BootstrapRun, Entry, EntrySet, Lexicon, SetMember
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role, User

Row = TypeVar("Row", Entry, SetMember)


def reviewed_origin(run: BootstrapRun, reviewers: str) -> str:
    return f"{run.method} run {run.pk}, reviewed by {reviewers}"[:MAX_ORIGIN]


def seen(rows: QuerySet[Row], blind: bool) -> QuerySet[Row]:
    return rows.exclude(origin__regex=r"^\w+ run \d+, reviewed by ") if blind else rows


def sets_of(lexicon: Lexicon, blind: bool) -> QuerySet[EntrySet]:
    members = seen(SetMember.objects.filter(set__lexicon=lexicon), blind)
    return lexicon.sets.filter(pk__in=members.values("set")) if blind else lexicon.sets.all()


def fetch_entry(user: User, pk: int, role: Role = Role.VIEWER) -> Entry:
    entry = fetch(user, Entry.objects.select_related("lexicon__project"), role, pk=pk)
    if user.blind_in(entry.lexicon.project) and not seen(Entry.objects.filter(pk=pk), blind=True).exists():
        raise Http404("No Entry matches the given query.")
    return entry
