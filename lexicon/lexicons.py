"""Making, filling and deleting whole lexicons, and reading their clues."""

from collections.abc import Iterable, Sequence

from django.db import IntegrityError, transaction
from django.db.models import Prefetch, QuerySet

from corpora.text.parse import normalised
from lexicon.blinding import seen
from lexicon.clues import Clue
from lexicon.listings import Listing, Sets, Step
from lexicon.models import Entry, Lexicon, SetMember
from lexicon.storing import listings_of, lock, record, write
from subjsite.accounts import audit
from subjsite.accounts.models import Action, Project, User
from subjsite.accounts.projects import clean_name, named
from subjsite.errors import Refusal
from subjsite.wording import counted


@transaction.atomic
def create_lexicon(project: Project, *, name: str, description: str = "") -> Lexicon:
    return _saved(Lexicon(project=project, name=name, description=description))


@transaction.atomic
def change_lexicon(lexicon: Lexicon, *, author: User | None, name: str, description: str) -> Lexicon:
    old_name, lexicon.name, lexicon.description = lexicon.name, name, description
    if _saved(lexicon, update_fields=["name", "description"]).name != old_name:
        record(lexicon, [], author=author, summary=f"Renamed {old_name} to {lexicon}")
    return lexicon


def _saved(lexicon: Lexicon, update_fields: list[str] | None = None) -> Lexicon:
    lexicon.name = clean_name(lexicon.name)
    try:
        lexicon.save(update_fields=update_fields)
    except IntegrityError:
        raise Refusal(f"The project already has a lexicon “{lexicon}”. Choose another name.", field="name") from None
    return lexicon


@transaction.atomic
def copy_lexicon(lexicon: Lexicon, *, author: User | None, name: str) -> Lexicon:
    """The copy's entries keep their origins. Its history starts afresh."""
    copy = create_lexicon(lexicon.project, name=name, description=lexicon.description)
    add_listings(copy, listings_of(lexicon.entries.all()).values(), author=author, source=f"the lexicon {lexicon}")
    return copy


@transaction.atomic
def delete_lexicon(lexicon: Lexicon) -> None:
    if lexicon.is_default:
        raise Refusal("This is the project's default lexicon. Make another the default first.")
    entries = counted(lexicon.entries.count(), "entry", "entries")
    audit.record(Action.DELETION, f"Deleted the lexicon “{lexicon}”, with {entries}.", project=lexicon.project)
    lexicon.delete()


def add_entries(lexicon: Lexicon, entries: dict[Clue, Sets], *, origin: str) -> list[Step]:
    listings = (Listing.of(clue, sets, origin) for clue, sets in entries.items())
    return add_listings(lexicon, listings, author=None, source=origin)


@transaction.atomic
def add_listings(lexicon: Lexicon, listings: Iterable[Listing], *, author: User | None, source: str) -> list[Step]:
    """Add the entries and memberships that the lexicon lacks, as one edit."""
    lock(lexicon)
    known = {listing.clue: (pk, listing) for pk, listing in listings_of(lexicon.entries.all()).items()}
    steps = []
    for listing in listings:
        pk, before = known.get(listing.clue, (None, None))
        if (after := before.joining(listing) if before else listing) != before:
            steps.append(Step(pk, before, after))
    if steps := write(lexicon, steps):
        new = sum(not step.before for step in steps)
        joined = f", and sets for {len(steps) - new:,} more," if new < len(steps) else ""
        summary = f"Added {counted(new, 'entry', 'entries')}{joined} from {source}"
        record(lexicon, steps if known else [], author=author, summary=summary)
    return steps


@transaction.atomic
def make_default(lexicon: Lexicon) -> None:
    Lexicon.objects.filter(project=lexicon.project_id).update(is_default=False)
    Lexicon.objects.filter(pk=lexicon.pk).update(is_default=True)


def lexicons_named(project: Project, names: Sequence[str]) -> list[Lexicon]:
    """These lexicons, or without names the project's default."""
    if found := [named(project.lexicons.all(), name, field="lexicons") for name in dict.fromkeys(names)]:
        return found
    if default := list(project.lexicons.filter(is_default=True)):
        return default
    raise Refusal("The project has no default lexicon. Choose one.", field="lexicons")


def clues_of(lexicons: Iterable[Lexicon | int], *, blind: bool = False) -> list[Clue]:
    rows = seen(Entry.objects.filter(lexicon__in=lexicons), blind).exclude(strength="").order_by("pk")
    return [Clue.from_data(*row) for row in rows.values_list("words", "strength", "polarity")]


def entries_of(lexicon: Lexicon, *, blind: bool = False, q: str = "", set: str = "", **exact: str) -> QuerySet[Entry]:
    """The entries in order, narrowed by part of a word, a set, and `pos`, `strength` or `polarity`."""
    members = seen(SetMember.objects.all(), blind)
    entries = seen(lexicon.entries.all(), blind).filter(
        text__contains=" ".join(normalised(q).split()), **{name: value for name, value in exact.items() if value}
    )
    if set:
        entries = entries.filter(pk__in=members.filter(set__lexicon=lexicon, set__name=set).values("entry"))
    return entries.order_by("text", "pk").prefetch_related(Prefetch("memberships", members), "memberships__set")
