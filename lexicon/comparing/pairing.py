"""Two lexicons side by side, word by word, and the steps that merge them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from lexicon.clues import Clue, Word
from lexicon.formats.spelling import pos_text
from lexicon.listings import Listing, Step

ONLY_HERE, ONLY_THERE, SAME, DIFFERING = KINDS = ("only_here", "only_there", "same", "differing")
KEEP, TAKE = RULES = ("keep", "take")


class Pair(NamedTuple):
    """Each lexicon's entries, by id, for the same words with the same parts of speech. Stemming is not compared."""

    words: tuple[Word, ...]
    here: dict[int, Listing]
    there: dict[int, Listing]

    @property
    def text(self) -> str:
        return Clue(self.words).text

    @property
    def pos(self) -> str:
        return pos_text(Clue(self.words))

    @property
    def kind(self) -> str:
        if not (self.here and self.there):
            return ONLY_HERE if self.here else ONLY_THERE
        return SAME if {*map(_values, self.here.values())} == {*map(_values, self.there.values())} else DIFFERING


def _values(listing: Listing) -> tuple[str, str]:
    return listing.clue.strength, listing.clue.polarity


def paired(here: Mapping[int, Listing], there: Mapping[int, Listing]) -> dict[str, list[Pair]]:
    """The pairs of each kind, in alphabetical order."""
    sides: dict[tuple[Word, ...], tuple[dict[int, Listing], ...]] = defaultdict(lambda: ({}, {}))
    for side, listings in enumerate((here, there)):
        for pk, listing in listings.items():
            sides[tuple(Word(word.text, word.pos) for word in listing.clue.words)][side][pk] = listing
    kinds: dict[str, list[Pair]] = {kind: [] for kind in KINDS}
    for words in sorted(sides):
        pair = Pair(words, *sides[words])
        kinds[pair.kind].append(pair)
    return kinds


def merging_steps(pairs: Iterable[Pair], rule: str) -> Iterator[Step]:
    """Where values differ, `keep` leaves this side's entries and `take` puts the other's in their place.

    Under either rule, the entries that stay are in the sets of both.
    """
    for pair in pairs:
        winners, losers = list(pair.here.values()), list(pair.there.values())
        if not winners or (rule == TAKE and pair.kind == DIFFERING):
            winners, losers = losers, winners
        for loser in losers:
            heir = next((index for index, winner in enumerate(winners) if _values(winner) == _values(loser)), 0)
            winners[heir] = winners[heir].joining(loser)
        yield from (step for step in _steps(pair.here, winners) if step.before != step.after)


def _steps(old: dict[int, Listing], new: list[Listing]) -> Iterator[Step]:
    """A clue that stays keeps its id, so that no two entries are ever alike on the way."""
    wanted = {listing.clue: listing for listing in new}
    replaced = []
    for pk, listing in old.items():
        if listing.clue in wanted:
            yield Step(pk, listing, wanted.pop(listing.clue))
        else:
            replaced.append(pk)
    for freed, after in zip_longest(replaced, wanted.values()):
        yield Step(freed, old.get(freed), after)
