"""The gold label of a clue's use: inside a subjective expression or not, and its contextual polarity.

The rules are those of Wilson, Wiebe and Hoffmann (2005) and of Akkaya, Wiebe and Mihalcea (2009).
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from corpora.records import Draft
from corpora.subjectivity import DIRECT, EXPRESSIVE
from corpora.text.parse import Parse
from lexicon.clues import POLARITIES

POSITIVE, NEGATIVE, BOTH, NEUTRAL = POLARITIES


class Label(NamedTuple):
    subjective: bool
    polarity: str


def is_subjective_expression(draft: Draft) -> bool:
    """Any expressive element, and a direct subjective whose own wording is not neutral. Implicit ones have no words."""
    if is_implicit(draft):
        return False
    return draft.type == EXPRESSIVE or (draft.type == DIRECT and value_of(draft, "expression-intensity") != "neutral")


def is_implicit(draft: Draft) -> bool:
    return value_of(draft, "implicit") not in ("", "false")


def polarity_of(draft: Draft) -> str:
    polarity = value_of(draft, "polarity").removeprefix("uncertain-")
    return polarity if polarity in POLARITIES else NEUTRAL


def value_of(draft: Draft, attribute: str) -> str:
    return str(draft.attributes.get(attribute) or "").strip().lower()


class Gold:
    """One document's subjective expressions, without those that hold no word.

    A word belongs to an expression that has any of its characters, as a span drawn by hand may miss a letter.
    Tokens are counted as in a `Match`, with the end exclusive.
    """

    def __init__(self, parse: Parse, annotations: Iterable[Draft]) -> None:
        self.expressions: list[Draft] = []
        self._at_token: dict[int, set[int]] = defaultdict(set)
        for draft in filter(is_subjective_expression, annotations):
            if tokens := words_of(parse, draft):
                for token in tokens:
                    self._at_token[token].add(len(self.expressions))
                self.expressions.append(draft)

    def covering(self, first: int, last: int) -> set[int]:
        """The indexes in `expressions` of those that hold all these tokens."""
        return set.intersection(*(self._at_token.get(token, set()) for token in range(first, last)))

    def label(self, first: int, last: int) -> Label:
        """Positive together with negative is both, and neutral gives way to any other."""
        covering = self.covering(first, last)
        polar = {polarity_of(self.expressions[index]) for index in covering} - {NEUTRAL}
        return Label(bool(covering), BOTH if len(polar) > 1 else next(iter(polar), NEUTRAL))


def words_of(parse: Parse, draft: Draft) -> list[int]:
    """The tokens of all its fragments."""
    pieces = [(start, end) for start, end in [(draft.start, draft.end), *draft.fragments] if start < end]
    return [token for start, end in pieces for token in tokens_of(parse, start, end)]


def tokens_of(parse: Parse, start: int, end: int) -> range:
    """The tokens that share a character with the span."""
    return range(bisect_right(parse.ends, start), bisect_left(parse.starts, end))
