"""Subjectivity clues, and finding them in a parse."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

from corpora.records import Draft
from corpora.text.parse import Parse

CLUE = "clue"  # the annotation type of a match
STRONG, WEAK = "strong", "weak"
STRENGTHS = (STRONG, WEAK)
POLARITIES = ("positive", "negative", "both", "neutral")
ANY_POS = "anypos"
# Each part of speech, as the beginnings of its Penn Treebank tags.
TAGS = {
    ANY_POS: ("",),
    "noun": ("NN",),
    "verb": ("VB",),
    "adj": ("JJ",),
    "adverb": ("RB",),
    "modal": ("MD",),
    "pronoun": ("PRP", "WP"),
    "determiner": ("DT", "PDT", "WDT"),
    "preposition": ("IN", "TO"),
    "conjunction": ("CC",),
}
MAX_PIECES = 7  # the most tokens that one written word is cut into, as in "out-and-out"


class Word(NamedTuple):
    text: str  # in lower case
    pos: str = ANY_POS
    stemmed: bool = False  # also matches the word's inflections


class Clue(NamedTuple):
    words: tuple[Word, ...]
    strength: str = ""
    polarity: str = ""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @classmethod
    def from_data(cls, words: Sequence[Sequence[Any]], strength: str, polarity: str) -> Self:
        return cls(tuple(Word(*word) for word in words), strength, polarity)


class Match(NamedTuple):
    first: int  # token indexes, end exclusive
    last: int
    clue: Clue

    def as_draft(self, parse: Parse) -> Draft:
        known = {"entry": self.clue.text, "strength": self.clue.strength, "polarity": self.clue.polarity}
        return Draft(CLUE, parse.starts[self.first], parse.ends[self.last - 1], {k: v for k, v in known.items() if v})


class Matcher:
    """Finds the clues that have a strength. Each distinct span counts once, and on it strong overrides weak."""

    def __init__(self, clues: Iterable[Clue]) -> None:
        self._by_first_word: dict[str, list[Clue]] = defaultdict(list)
        for clue in sorted(filter(lambda clue: clue.strength, clues), key=_preference):
            self._by_first_word[clue.words[0].text].append(clue)

    def matches(self, parse: Parse) -> list[list[Match]]:
        """The matches in each sentence. None crosses a sentence boundary."""
        return [list(self._in_sentence(parse, tokens)) for tokens in parse.sentence_tokens()]

    def rivals(self, parse: Parse, match: Match) -> list[Clue]:
        """All the clues that stand on a match's span, its own among them."""
        forms = _readings(parse, match.first, match.last)
        clues = (clue for form in forms for clue in self._by_first_word.get(form, ()))
        return [clue for clue in clues if _end_of(clue, parse, match.first, match.last) == match.last]

    def _in_sentence(self, parse: Parse, tokens: range) -> Iterator[Match]:
        taken_until = 0
        for token in tokens:
            if token < taken_until:
                continue
            found: dict[int, Clue] = {}
            readings = _readings(parse, token, tokens.stop)
            for clue in [clue for form in readings for clue in self._by_first_word.get(form, ())]:
                last = _end_of(clue, parse, token, tokens.stop)
                if last and (last not in found or _preference(clue) < _preference(found[last])):
                    found[last] = clue
            # A compound that is a clue, such as "well-being", hides the clues that it is made of.
            taken_until = max((last for last, clue in found.items() if len(clue.words) == 1), default=0)
            yield from (Match(token, last, clue) for last, clue in sorted(found.items()) if last >= taken_until)


def _preference(clue: Clue) -> tuple[bool, bool, Clue]:
    return clue.strength != STRONG, clue.words[0].pos == ANY_POS, clue


def _readings(parse: Parse, token: int, stop: int) -> dict[str, list[tuple[int, bool]]]:
    """Each word that may start at this token, with the tokens at which it can end and whether only by its lemma.

    The parser cuts "anti-war" and "can't" into pieces, so tokens with no space between them are also read as one.
    """
    readings: dict[str, list[tuple[int, bool]]] = {}
    head = ""
    for piece in range(token, min(token + MAX_PIECES, stop)):
        if piece > token and parse.starts[piece] != parse.ends[piece - 1]:
            break
        word, lemma = head + parse.words[piece], head + parse.lemmas[piece]
        readings.setdefault(word, []).append((piece + 1, False))
        if lemma != word:
            readings.setdefault(lemma, []).append((piece + 1, True))
        head = word
    return readings


def _end_of(clue: Clue, parse: Parse, token: int, stop: int) -> int | None:
    """The token after the clue, if the clue stands at `token`."""
    for word in clue.words:
        for end, by_lemma in _readings(parse, token, stop).get(word.text, ()):
            # The tags of a compound's pieces say nothing about the compound.
            if (word.stemmed or not by_lemma) and (end > token + 1 or parse.tags[token].startswith(TAGS[word.pos])):
                token = end
                break
        else:
            return None
    return token
