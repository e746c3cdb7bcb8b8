"""Reading a lexicon's entries as listings, and the one way in which they are written."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import QuerySet

from lexicon.blinding import seen
from lexicon.clues import Clue
from lexicon.listings import Listing, Member, Step
from lexicon.models import Entry, EntryChange, EntrySet, Lexicon, LexiconEdit, SetMember
from subjsite.accounts.models import User
from subjsite.database import batched, insert_rows, update_rows
from subjsite.jsontext import json_text

COLUMNS = ["text", "pos", "words", "strength", "polarity", "origin"]


def listings_of(entries: QuerySet[Entry], *, blind: bool = False) -> dict[int, Listing]:
    """By id, in the order in which they were added."""
    rows = seen(entries, blind).order_by("pk").values_list("pk", "origin", "words", "strength", "polarity")
    listings = {pk: Listing(Clue.from_data(*clue), origin, {}) for pk, origin, *clue in rows}
    members = seen(SetMember.objects.filter(entry__in=entries.values("pk")), blind).order_by("set__name")
    for pk, name, *member in members.values_list("entry", "set__name", "strength", "origin"):
        if pk in listings:  # another may have been added between the two queries
            listings[pk].sets[name] = Member(*member)
    return listings


def lock(lexicon: Lexicon) -> None:
    """Until this transaction ends, no one else writes to the lexicon."""
    Lexicon.objects.select_for_update().only("pk").get(pk=lexicon.pk)


def write(lexicon: Lexicon, steps: Sequence[Step]) -> list[Step]:
    """Take the steps in a locked lexicon. Returns them with the ids that new entries got."""
    for ids in batched((pk for pk, before, _ in steps if pk and before), 5000):
        SetMember.objects.filter(entry__in=ids).delete()
    for ids in batched((pk for pk, _, after in steps if pk and not after), 5000):
        Entry.objects.filter(pk__in=ids).only("pk").delete()
    if changed := [(*_row(after), pk) for pk, before, after in steps if before and after]:
        update_rows(Entry, "".join(f"{column} = %s, " for column in COLUMNS) + "revision = revision + 1", changed)
    if restored := [(pk, lexicon.pk, *_row(after)) for pk, before, after in steps if pk and after and not before]:
        revision = lexicon.edits.count() + 1  # above any that the entry had, so that stale edits stay stale
        insert_rows(Entry, ["revision", "id", "lexicon_id", *COLUMNS], ((revision, *row) for row in restored))
    if new := [(lexicon.pk, *_row(after)) for pk, _, after in steps if after and not pk]:
        insert_rows(Entry, ["lexicon_id", *COLUMNS], new)
        newest = list(lexicon.entries.order_by("-pk").values_list("pk", flat=True)[: len(new)])
        steps = [Step(pk or newest.pop(), before, after) for pk, before, after in steps]
    _write_members(lexicon, steps)
    return list(steps)


def _row(listing: Listing) -> tuple[Any, ...]:
    clue = listing.clue
    words = json_text([list(word) for word in clue.words])
    return clue.text, clue.words[0].pos, words, clue.strength, clue.polarity, listing.origin


def _write_members(lexicon: Lexicon, steps: Sequence[Step]) -> None:
    if members := [(pk, name, member) for pk, _, after in steps if after for name, member in after.sets.items()]:
        named = [EntrySet(lexicon=lexicon, name=name) for name in sorted({name for _, name, _ in members})]
        EntrySet.objects.bulk_create(named, ignore_conflicts=True)
        sets = dict(lexicon.sets.values_list("name", "pk"))
        rows = ((pk, sets[name], *member) for pk, name, member in members)
        insert_rows(SetMember, ["entry_id", "set_id", "strength", "origin"], rows)
    if any(step.before and step.before.sets for step in steps):
        lexicon.sets.filter(members=None).delete()


def record(lexicon: Lexicon, steps: Iterable[Step], *, author: User | None, summary: str) -> LexiconEdit:
    edit = lexicon.edits.create(author=author, summary=summary)
    rows = ((edit.pk, pk, _stored(before), _stored(after)) for pk, before, after in steps)
    insert_rows(EntryChange, ["edit_id", "entry_id", "before", "after"], rows)
    return edit


def _stored(listing: Listing | None) -> str | None:
    return json_text(listing.as_data()) if listing else None
