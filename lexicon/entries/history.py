"""Reading a lexicon's history, and reverting an edit."""

from collections.abc import Iterator

from django.db import IntegrityError, transaction
from django.db.models import Count, QuerySet

from lexicon.formats.spelling import pos_text, sets_text, stemmed_text
from lexicon.listings import Listing, Step
from lexicon.models import EntryChange, Lexicon, LexiconEdit
from lexicon.storing import listings_of, lock, record, write
from subjsite.accounts.models import User
from subjsite.errors import Conflict, Refusal
from subjsite.wording import listed


def edits_of(lexicon: Lexicon, entry: int | None = None) -> QuerySet[LexiconEdit]:
    """Newest first, each with its `size`: the number of entries that it changed."""
    edits = lexicon.edits.select_related("author").annotate(size=Count("changes")).order_by("-pk")
    return edits.filter(pk__in=EntryChange.objects.filter(entry_id=entry).values("edit")) if entry else edits


def step_of(change: EntryChange) -> Step:
    return Step(change.entry_id, *(data and Listing.from_data(data) for data in (change.before, change.after)))


@transaction.atomic
def revert(edit: LexiconEdit, *, author: User | None) -> LexiconEdit:
    """Put every entry back as it was before the edit, as a new edit. Refused if one has changed since."""
    lock(lexicon := edit.lexicon)
    if not (steps := [Step(pk, after, before) for pk, before, after in map(step_of, edit.changes.all())]):
        raise Refusal("This edit lists no changes to entries, so there is nothing to revert.")
    now = listings_of(lexicon.entries.filter(pk__in=edit.changes.values("entry_id")))
    if stale := [step for step in steps if now.get(step.entry or 0) != step.before]:
        words = listed(f"“{listing.clue.text}”" for _, before, after in stale if (listing := before or after))
        message = f"Changed again since this edit: {words}. Revert the later edits first."
        raise Conflict(message, current={"entries": [step.entry for step in stale]})
    try:
        write(lexicon, steps)
    except IntegrityError:
        raise Refusal("An entry that this would bring back has been added again since.") from None
    return record(lexicon, steps, author=author, summary=f"Reverted: {edit}")


def differences(step: Step) -> Iterator[tuple[str, str | None, str | None]]:
    """The fields that the step changed, each with its old and new value. A side without an entry has None."""
    before, after = (_shown(listing) if listing else {} for listing in (step.before, step.after))
    if before == after and step.before and step.after:  # as when a second reviewer agrees
        yield "origin", _origins(step.before), _origins(step.after)
    for name in before or after:
        if before.get(name, "") != after.get(name, ""):
            yield name, before.get(name), after.get(name)


def _origins(listing: Listing) -> str:
    return "; ".join(dict.fromkeys([listing.origin, *(member.origin for member in listing.sets.values())]))


def _shown(listing: Listing) -> dict[str, str]:
    clue = listing.clue
    words = {"words": clue.text, "part of speech": pos_text(clue), "inflections": stemmed_text(clue)}
    return words | {"strength": clue.strength, "polarity": clue.polarity, "sets": sets_text(listing, origins=False)}
