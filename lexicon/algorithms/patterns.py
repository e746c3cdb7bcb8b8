"""AutoSlog's extraction patterns (Riloff 1996), read off a dependency parse.

Main verbs keep their surface form, *be* and *have* are reduced to the root, and modifiers are ignored.
"""

from collections.abc import Iterator
from typing import NamedTuple

from corpora.text.parse import Parse
from lexicon.algorithms.contexts import adjective_contexts, verb_contexts

AUXILIARIES = ("be", "have")


class Reading(NamedTuple):
    """The words of one part of speech in one text, as lemmas."""

    uses: list[str]  # an item for each use
    patterns: list[str]  # an item for each time that a pattern extracts a word,
    extracted: list[str]  # and that word


def readings(parse: Parse) -> dict[str, Reading]:
    """A text's common nouns with the patterns that extract them, and its adjectives and verbs with their contexts."""
    found, openers = {tag: Reading([], [], []) for tag in KINDS}, set(parse.breaks)
    for token, tag in enumerate(parse.pos):
        if tag not in KINDS or len(lemma := parse.lemmas[token]) < 2 or not lemma.isalpha():
            continue
        # The 2003 paper drops capitalised words, which are mostly names that the tagger missed.
        if token in openers or parse.text[parse.starts[token]].islower():
            patterns = list(KINDS[tag][1](parse, token))
            found[tag].uses.append(lemma)
            found[tag].patterns.extend(patterns)
            found[tag].extracted.extend([lemma] * len(patterns))
    return {KINDS[tag][0]: reading for tag, reading in found.items()}


def _patterns(parse: Parse, noun: int) -> Iterator[str]:
    while parse.deps[noun] == "conj" and parse.heads[noun] != noun:  # each conjunct plays the first one's part
        noun = parse.heads[noun]
    head, relation = parse.heads[noun], parse.deps[noun]
    if head == noun:
        return
    if relation in ("nsubj", "nsubjpass") and _is_verb(parse, head):
        yield from _as_subject(parse, head)
    elif relation in ("dobj", "attr") and _is_verb(parse, head):
        yield from _as_object(parse, head)
    elif relation == "pobj" and (anchor := parse.heads[head]) != head:
        if parse.pos[anchor] in ("NOUN", "ADJ"):
            yield f"{parse.words[anchor]} {parse.words[head]} <np>"
        elif _is_verb(parse, anchor):
            yield f"{_verb_phrase(parse, anchor)} {parse.words[head]} <np>"
    elif relation == "poss" and parse.pos[head] == "NOUN":
        yield f"<np>'s {parse.words[head]}"


def _as_subject(parse: Parse, verb: int) -> Iterator[str]:
    phrase = f"<subj> {_verb_phrase(parse, verb)}"
    if parse.lemmas[verb] not in AUXILIARIES:
        yield phrase
    for child in parse.children[verb]:
        if parse.deps[child] in ("dobj", "attr", "acomp") and parse.pos[child] in ("NOUN", "ADJ"):
            yield f"{phrase} {parse.words[child]}"
        elif parse.deps[child] == "xcomp" and _is_infinitive(parse, child):
            yield f"{phrase} {_verb_phrase(parse, child)}"


def _as_object(parse: Parse, verb: int) -> Iterator[str]:
    phrase = f"{_verb_phrase(parse, verb)} <dobj>"
    if parse.lemmas[verb] in AUXILIARIES:
        subjects = (c for c in parse.children[verb] if parse.deps[c] == "nsubj" and parse.pos[c] == "NOUN")
        yield from (f"{parse.words[subject]} {phrase}" for subject in subjects)
        return
    yield phrase
    if parse.deps[verb] == "xcomp" and _is_infinitive(parse, verb) and _is_verb(parse, governor := parse.heads[verb]):
        yield f"{_verb_phrase(parse, governor)} {phrase}"


def _verb_phrase(parse: Parse, verb: int) -> str:
    """Active, passive and infinitive are separate patterns: "voiced", "was voiced" and "to voice"."""
    if parse.lemmas[verb] in AUXILIARIES:
        return parse.lemmas[verb]
    if _is_passive(parse, verb):
        return f"was {parse.words[verb]}"
    return f"to {parse.words[verb]}" if _is_infinitive(parse, verb) else parse.words[verb]


def _is_verb(parse: Parse, token: int) -> bool:
    return parse.tags[token].startswith("VB")


def _is_passive(parse: Parse, verb: int) -> bool:
    reduced = parse.tags[verb] == "VBN" and parse.deps[verb] == "acl"  # "a plan backed by critics"
    return reduced or any(parse.deps[child] in ("auxpass", "agent") for child in parse.children[verb])


def _is_infinitive(parse: Parse, verb: int) -> bool:
    return any(parse.tags[child] == "TO" and parse.deps[child] == "aux" for child in parse.children[verb])


KINDS = {"NOUN": ("noun", _patterns), "ADJ": ("adj", adjective_contexts), "VERB": ("verb", verb_contexts)}
