"""Editing one entry. Each write leaves history, and is refused if the entry is no longer at `entry.revision`."""

from django.db import transaction

from lexicon.clues import Clue
from lexicon.listings import Listing, Member, Sets, Step
from lexicon.models import Entry, Lexicon
from lexicon.storing import listings_of, lock, record, write
from subjsite.accounts.models import User
from subjsite.errors import Conflict, Refusal

TYPED = "typed in"


@transaction.atomic
def add_entry(
    lexicon: Lexicon, clue: Clue, *, author: User | None, origin: str = TYPED, sets: Sets | None = None
) -> Entry:
    """Refused if the lexicon has an entry for these words: `entries_for` finds it."""
    lock(lexicon)
    _refuse_twin(entries_for(lexicon, clue))
    steps = write(lexicon, [Step(None, None, Listing.of(clue, sets or {}, origin))])
    record(lexicon, steps, author=author, summary=f"Added “{clue.text}”")
    return entries_for(lexicon, clue)[0]


@transaction.atomic
def change_entry(entry: Entry, clue: Clue, *, author: User | None, sets: Sets | None = None) -> Entry:
    """Give the entry these words, strength and polarity, and with `sets` exactly those sets. Its origin stays."""
    before = _as_seen(entry)
    others = [other for other in entries_for(entry.lexicon, clue) if other.pk != entry.pk]
    # An imported file may list the same words twice with different values, and both stay editable.
    _refuse_twin([other for other in others if other.clue == clue or clue.words != before.clue.words])
    members = before.sets
    if sets is not None:
        origins = {name: member.origin for name, member in before.sets.items()}
        members = {name: Member(strength, origins.get(name, TYPED)) for name, strength in sets.items()}
    return _save(entry, before, Listing(clue, before.origin, members), author, f"Changed “{clue.text}”")


@transaction.atomic
def delete_entry(entry: Entry, *, author: User | None) -> None:
    steps = write(entry.lexicon, [Step(entry.pk, _as_seen(entry), None)])
    record(entry.lexicon, steps, author=author, summary=f"Deleted “{entry}”")


def entries_for(lexicon: Lexicon, clue: Clue) -> list[Entry]:
    """The entries with the clue's words, parts of speech and stemming, whatever their strength and polarity."""
    return [entry for entry in lexicon.entries.filter(text=clue.text).order_by("pk") if entry.clue.words == clue.words]


def _refuse_twin(twins: list[Entry]) -> None:
    if twins:
        raise Refusal(
            f"The lexicon already has “{twins[0]}” ({twins[0].pos}). Change that entry instead.", field="text"
        )


def _as_seen(entry: Entry) -> Listing:
    lock(entry.lexicon)
    row = Entry.objects.filter(pk=entry.pk)
    if listing := listings_of(row.filter(revision=entry.revision)).get(entry.pk):
        return listing
    current = listings_of(row).get(entry.pk)
    raise Conflict(
        f"“{entry}” was {'changed' if current else 'deleted'} after you opened it. Reload to see how it stands.",
        current=current and current.as_data(),
    )


def _save(entry: Entry, before: Listing, after: Listing, author: User | None, summary: str) -> Entry:
    if after != before:
        record(entry.lexicon, write(entry.lexicon, [Step(entry.pk, before, after)]), author=author, summary=summary)
        entry.refresh_from_db()
    return entry
