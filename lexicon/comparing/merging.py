"""Comparing and merging stored lexicons."""

from itertools import chain

from django.db import transaction

from lexicon.comparing.pairing import DIFFERING, KEEP, ONLY_THERE, SAME, Pair, merging_steps, paired
from lexicon.models import Lexicon, LexiconEdit
from lexicon.storing import listings_of, lock, record, write
from subjsite.accounts.models import User
from subjsite.accounts.projects import named
from subjsite.errors import Refusal
from subjsite.wording import counted


def compare(lexicon: Lexicon, other: str, *, blind: bool = False) -> dict[str, list[Pair]]:
    """Compare with the project's lexicon of that name."""
    if other == lexicon.name:
        raise Refusal("Choose another lexicon than this one.", field="other")
    there = named(lexicon.project.lexicons.all(), other, field="other")
    return paired(*(listings_of(side.entries.all(), blind=blind) for side in (lexicon, there)))


@transaction.atomic
def merge(lexicon: Lexicon, other: str, *, rule: str = KEEP, author: User | None) -> LexiconEdit:
    """Bring the other lexicon's entries into this one, as one edit that can be reverted. The other stays as it is."""
    lock(lexicon)
    pairs = compare(lexicon, other)
    steps = write(lexicon, list(merging_steps(chain(pairs[ONLY_THERE], pairs[SAME], pairs[DIFFERING]), rule)))
    summary = f"Merged in {other}: added {counted(len(pairs[ONLY_THERE]), 'word')}"
    if differing := len(pairs[DIFFERING]):
        summary += f", and {'kept the' if rule == KEEP else 'took its'} values for {differing:,} that differed"
    return record(lexicon, steps, author=author, summary=summary)
