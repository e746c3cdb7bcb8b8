"""How an entry's words, values and sets are written in files and forms."""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar
from urllib.parse import quote, unquote

from corpora.text.parse import normalised
from lexicon.clues import ANY_POS, POLARITIES, STRONG, TAGS, WEAK, Clue, Word
from lexicon.listings import MAX_ORIGIN, Listing, Member
from lexicon.word_classes import CLASSES, role_of
from subjsite.errors import Refusal

MAX_WORDS, MAX_LENGTH = 10, 100
NONE = "none"
STRENGTH_SPELLINGS = {"strongsubj": STRONG, "weaksubj": WEAK, STRONG: STRONG, WEAK: WEAK}
POS_SPELLINGS = {pos: pos for pos in TAGS} | {tags[0].lower(): pos for pos, tags in TAGS.items()}
POS_SPELLINGS |= {"adjective": "adj", "adv": "adverb", "any": ANY_POS, "wdt": "determiner", "to": "preposition"}
POS_SPELLINGS |= {"n": "noun", "v": "verb", "a": "adj", "r": "adverb"}
POLARITY_SPELLINGS = {polarity: polarity for polarity in POLARITIES} | {
    strength + short: polarity
    for strength in ("", STRONG, WEAK)
    for short, polarity in (("pos", "positive"), ("neg", "negative"))
}
YES_NO = {"y": True, "yes": True, "1": True, "true": True, "n": False, "no": False, "0": False, "false": False}

T = TypeVar("T")
Warn = Callable[[str], None]


def meaning(value: str, spellings: Mapping[str, T], field: str) -> T:
    if value.lower() not in spellings:
        choices = ("y", "n") if spellings is YES_NO else dict.fromkeys(map(str, spellings.values()))
        raise Refusal(f"{field} is “{value[:40]}”, but must be one of: {', '.join(choices)}.", field=field)
    return spellings[value.lower()]


def optional(value: str, spellings: Mapping[str, str], field: str) -> str:
    return "" if value.lower() in ("", NONE) else meaning(value, spellings, field)


def words_of(text: str, pos: str, stemmed: str) -> tuple[Word, ...]:
    """`pos` and `stemmed` have one value, or one for each word. One part of speech says nothing of a phrase's words."""
    texts = normalised(text).split()
    tags = [meaning(value, POS_SPELLINGS, "pos") for value in pos.split()]
    stems = [meaning(value, YES_NO, "stemmed") for value in stemmed.split()] or [False]
    for field, values in (("pos", tags), ("stemmed", stems)):
        if texts and len(values) not in (0, 1, len(texts)):
            raise Refusal(f"{field} needs one value, or one for each word, but has {len(values)}.", field=field)
    tags = tags if len(tags) == len(texts) else [ANY_POS] * len(texts)
    return checked(tuple(map(Word, texts, tags, stems * len(texts))))


def checked(words: tuple[Word, ...]) -> tuple[Word, ...]:
    if not 0 < len(words) <= MAX_WORDS or len(Clue(words).text) > MAX_LENGTH:
        raise Refusal(f"A clue can have 1 to {MAX_WORDS} words and {MAX_LENGTH} characters.", field="text")
    return words


def pos_text(clue: Clue) -> str:
    tags = [word.pos for word in clue.words]
    return ANY_POS if set(tags) == {ANY_POS} else " ".join(tags)


def stemmed_text(clue: Clue) -> str:
    stems = ["y" if word.stemmed else "n" for word in clue.words]
    return stems[0] if len(set(stems)) == 1 else " ".join(stems)


def escaped(text: str, signs: str) -> str:
    """With the signs, a regular expression's character class, written as in a URL."""
    return re.sub(f"[%{signs}]", lambda sign: quote(sign[0], safe=""), text)


def unescaped(text: str) -> str:
    return unquote(text).replace("\0", "")


def sets_text(listing: Listing, *, origins: bool = True, separator: str = "; ", signs: str = "") -> str:
    """Each as `name`, `name:strength`, or `name:strength:origin` where the origin is not the entry's."""
    written = []
    for name, (strength, origin) in listing.sets.items():
        parts = [name, strength, origin] if origins and origin != listing.origin else [name, strength]
        written.append(":".join(escaped(part, f";:{signs}") for part in parts).rstrip(":"))
    return separator.join(written)


def sets_of(text: str, origin: str) -> dict[str, Member]:
    sets = {}
    for written in filter(str.strip, text.split(";")):
        name, strength, own, *_ = [unescaped(part.strip()) for part in written.split(":", 2)] + ["", ""]
        strength = optional(strength, STRENGTH_SPELLINGS, "A set's strength")
        sets[set_name(name)] = Member(strength, own[:MAX_ORIGIN] or origin)
    return sets


def set_name(name: str) -> str:
    if not 0 < len(name := name.strip()) <= MAX_LENGTH:
        raise Refusal(f"A set's name needs 1 to {MAX_LENGTH} characters.", field="sets")
    return name


class Collected:
    """The entries of a file so far. What a line repeats is read once."""

    def __init__(self) -> None:
        self._listings: dict[Clue, Listing] = {}
        self._first_with_words: dict[tuple[Word, ...], Clue] = {}

    def add(self, listing: Listing, warn: Warn) -> None:
        clue, known = listing.clue, self._listings.get(listing.clue)
        if not clue.strength and not any(role_of(name) in CLASSES for name in listing.sets):
            warn("Entries that are neither strong nor weak, and so do not count as clues")
        if known and listing.sets.items() <= known.sets.items():
            warn("Repeated lines that were read once")
        elif self._first_with_words.setdefault(clue.words, clue) != clue:
            warn("Lines that give an earlier clue another strength or polarity, and were kept beside it")
        self._listings.setdefault(clue, listing).sets.update(listing.sets)

    def all(self, file_name: str) -> dict[Clue, Listing]:
        if not self._listings:
            raise Refusal(f"{file_name}: It holds no clues.")
        return self._listings
