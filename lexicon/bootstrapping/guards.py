"""The guards against drift, which the page, REST and the command all offer. A method has its own defaults."""

from collections.abc import Mapping
from typing import NamedTuple

from subjsite.errors import Refusal

MOST = 1_000_000


class Guard(NamedTuple):
    label: str
    paper: float  # the value that makes a method the published one
    kind: type[int] | type[float] = int
    least: int = 0


GUARDS = {
    "min_patterns": Guard("Patterns that a word needs", 1, least=1),
    "max_patterns": Guard("Most patterns that a noun may have (0 for any)", 0),
    "max_nouns": Guard("Most nouns that a pattern may extract (0 for any)", 0),
    "smoothing": Guard("Empty patterns added to each noun's AvgLog", 0),
    "min_score": Guard("Lowest RlogF that a pattern is chosen with", 0.7, float),
}


def guards_for(defaults: Mapping[str, float], given: Mapping[str, float], *, unguarded: bool) -> dict[str, float]:
    """Each of a method's guards: as given, or else the paper's if `unguarded`, or else the method's default."""
    for name, value in given.items():
        if not (guard := GUARDS[name]).least <= value <= MOST:
            raise Refusal(f"“{guard.label}” must be from {guard.least} to {MOST:,}.", field=name)
    return {name: given.get(name, GUARDS[name].paper if unguarded else value) for name, value in defaults.items()}
