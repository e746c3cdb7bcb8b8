"""AutoSlog's extraction patterns (Riloff 1996), read off a dependency parse.

Main verbs keep their surface form, every form of *be* and *have* reads "is" and "has", and modifiers are ignored.
"""

from collections.abc import Iterator
from typing import NamedTuple

from corpora.text.parse import Parse
from lexicon.algorithms.contexts import adjective_contexts, verb_contexts

EDITION = 1  # raise it when `readings` changes, so that stored ones are made again
AUXILIARIES = {"be": "is", "have": "has"}


class Reading(NamedTuple):
    """The words of one part of speech in one text, as lemmas."""

    uses: list[str]  # an item for each use
    patterns: list[str]  # an item for each time that a pattern extracts a word,
    extracted: list[str]  # and that word


def readings(parse: Parse) -> dict[str, Reading]:
    """A text's common nouns with the patterns that extract them, and its adjectives and verbs with their contexts."""
    found = {tag: Reading([], [], []) for tag in KINDS}
    for token, lemma in common_words(parse):
        reading, patterns = found[parse.pos[token]], list(KINDS[parse.pos[token]][1](parse, token))
        reading.uses.append(lemma)
        reading.patterns.extend(patterns)
        reading.extracted.extend([lemma] * len(patterns))
    return {KINDS[tag][0]: reading for tag, reading in found.items()}


def common_words(parse: Parse) -> Iterator[tuple[int, str]]:
    """The nouns, adjectives and verbs that can be proposed, each as its token and lemma."""
    openers = set(parse.breaks)
    for token, tag in enumerate(parse.pos):
        if tag not in KINDS or len(lemma := parse.lemmas[token]) < 2 or not lemma.isalpha():
            continue
        # The 2003 paper drops capitalised words, which are mostly names that the tagger missed.
        if token in openers or parse.text[parse.starts[token]].islower():
            yield token, lemma


def patterns_of(parse: Parse, token: int) -> Iterator[str]:
    """The patterns that extract the phrase which this token heads, be it a noun, a name or a pronoun."""
    token = _first_conjunct(parse, token)
    head, relation = parse.heads[token], parse.deps[token]
    if head == token:
        return
    if relation in ("nsubj", "nsubjpass") and _is_verb(parse, head):
        yield from _as_subject(parse, head)
    elif relation in ("dobj", "attr") and _is_verb(parse, head):
        yield from _as_object(parse, head)
    elif relation == "pobj":
        anchor = parse.heads[_first_conjunct(parse, head)]
        if parse.pos[anchor] in ("NOUN", "ADJ"):
            yield f"{parse.words[anchor]} {parse.words[head]} <np>"
        elif anchor != head and _is_verb(parse, anchor):
            yield f"{_verb_phrase(parse, anchor)} {parse.words[head]} <np>"
    elif relation == "poss" and parse.pos[head] == "NOUN":
        yield f"<np>'s {parse.words[head]}"


def _first_conjunct(parse: Parse, token: int) -> int:
    """Each conjunct plays the first one's part."""
    while parse.deps[token] == "conj" and parse.heads[token] != token:
        token = parse.heads[token]
    return token


def _as_subject(parse: Parse, verb: int) -> Iterator[str]:
    phrase, auxiliary = f"<subject> {_verb_phrase(parse, verb)}", parse.lemmas[verb] in AUXILIARIES
    if not auxiliary:
        yield phrase
    for child in parse.children[verb]:
        role = parse.deps[child], parse.pos[child]
        if role in (("dobj", "NOUN"), ("attr", "NOUN")) or (auxiliary and role == ("acomp", "ADJ")):
            yield f"{phrase} {parse.words[child]}"
        elif parse.deps[child] == "xcomp" and _is_infinitive(parse, child):
            yield f"{phrase} {_verb_phrase(parse, child)}"


def _as_object(parse: Parse, verb: int) -> Iterator[str]:
    phrase = f"{_verb_phrase(parse, verb)} <dobj>"
    if parse.lemmas[verb] in AUXILIARIES:
        subjects = (c for c in parse.children[verb] if parse.deps[c] == "nsubj" and parse.pos[c] == "NOUN")
        yield from (f"{parse.words[subject]} {phrase}" for subject in subjects)
    else:
        yield phrase
    if parse.deps[verb] == "xcomp" and _is_infinitive(parse, verb) and _is_verb(parse, governor := parse.heads[verb]):
        yield f"{_verb_phrase(parse, governor)} {phrase}"


def _verb_phrase(parse: Parse, verb: int) -> str:
    """Active, passive and infinitive are separate patterns: "voiced", "was voiced" and "to voice"."""
    word, to = parse.words[verb], _is_infinitive(parse, verb)
    if parse.lemmas[verb] in AUXILIARIES:
        return f"to {parse.lemmas[verb]}" if to else AUXILIARIES[parse.lemmas[verb]]
    if _is_passive(parse, verb):
        return f"to be {word}" if to else f"was {word}"
    return f"to {word}" if to else word


def _is_verb(parse: Parse, token: int) -> bool:
    return parse.tags[token].startswith("VB")


def _is_passive(parse: Parse, verb: int) -> bool:
    reduced = parse.tags[verb] == "VBN" and parse.deps[verb] == "acl"  # "a plan backed by critics"
    return reduced or any(parse.deps[child] in ("auxpass", "agent") for child in parse.children[verb])


def _is_infinitive(parse: Parse, verb: int) -> bool:
    return any(parse.tags[child] == "TO" and parse.deps[child] == "aux" for child in parse.children[verb])


KINDS = {"NOUN": ("noun", patterns_of), "ADJ": ("adj", adjective_contexts), "VERB": ("verb", verb_contexts)}
