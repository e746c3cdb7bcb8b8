"""What a classifier knows besides its training labels: a lexicon, and perhaps a sense model. A model freezes them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from classifiers.algorithms.allwords.model import AllWords
from classifiers.algorithms.swsd import SenseModel
from corpora.text.parse import Parse
from lexicon.clues import Clue, Match, Matcher

Senses = SenseModel | AllWords


def senses_from(data: dict[str, Any]) -> Senses:
    return (AllWords if "glossary" in data else SenseModel).from_data(data)


@dataclass
class Resources:
    clues: Sequence[Clue]
    sets: dict[str, list[Clue]] = field(default_factory=dict)  # each member with the strength that it has in that set
    senses: Senses | None = None

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        sets = {name: _clues(members) for name, members in data.get("sets", {}).items()}
        return cls(_clues(data["clues"]), sets, senses_from(data["senses"]) if data["senses"] else None)

    def to_data(self) -> dict[str, Any]:
        sets = {name: _data(members) for name, members in self.sets.items()}
        return {"clues": _data(self.clues), "sets": sets, "senses": self.senses and self.senses.to_data()}

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.clues)

    def sense(self, parse: Parse, match: Match) -> str | None:
        """A phrase has a sense of its own, which a model of one of its words knows nothing about."""
        return self.senses.sense_at(parse, match.first) if self.senses and match.last == match.first + 1 else None


def _clues(data: Iterable[Any]) -> list[Clue]:
    return [Clue.from_data(*clue) for clue in data]


def _data(clues: Iterable[Clue]) -> list[Any]:
    return [[[list(word) for word in clue.words], clue.strength, clue.polarity] for clue in clues]
