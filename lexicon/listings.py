"""An entry as plain data: what files, history, comparing and merging all work on."""

from typing import Any, NamedTuple, Self

from lexicon.clues import Clue

MAX_ORIGIN = 400

Sets = dict[str, str]  # the strength that a clue has in each of its sets


class Member(NamedTuple):
    strength: str
    origin: str


class Listing(NamedTuple):
    clue: Clue
    origin: str
    sets: dict[str, Member]

    @classmethod
    def of(cls, clue: Clue, sets: Sets, origin: str) -> Self:
        origin = origin[:MAX_ORIGIN]
        return cls(clue, origin, {name: Member(strength, origin) for name, strength in sets.items()})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        sets = {name: Member(**member) for name, member in data["sets"].items()}
        return cls(Clue.from_data(data["words"], data["strength"], data["polarity"]), data["origin"], sets)

    def as_data(self) -> dict[str, Any]:
        words, strength, polarity = self.clue
        return {
            "words": [list(word) for word in words],
            "strength": strength,
            "polarity": polarity,
            "origin": self.origin,
            "sets": {name: member._asdict() for name, member in self.sets.items()},
        }

    def joining(self, other: "Listing") -> Self:
        """In the other's sets too."""
        return self._replace(sets=other.sets | self.sets)


class Step(NamedTuple):
    """What happens to one entry. `before` is None for an addition, and `after` for a deletion."""

    entry: int | None  # the id, which a new entry lacks
    before: Listing | None
    after: Listing | None
