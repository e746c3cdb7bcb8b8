"""Which words of a sentence are not its author's own, because they are quoted or reported."""

from collections.abc import Iterator, Sequence

import numpy as np

from classifiers.algorithms.encoded.heads import Floats
from corpora.text.parse import Parse
from lexicon.clues import STRENGTHS, Match

REPORTING = {
    *("add", "admit", "announce", "argue", "ask", "believe", "claim", "declare", "explain"),
    *("insist", "note", "report", "say", "state", "suggest", "tell", "think", "warn", "write"),
}


def quoted(parse: Parse, sentence: range) -> Iterator[int]:
    """A quotation is taken to end with its sentence at the latest, and to have begun with it if it only closes."""
    opened: int | None = None
    since = sentence.start
    for token in sentence:
        if parse.tags[token] == "``":
            opened = token
        elif parse.tags[token] == "''":
            yield from range(since if opened is None else opened, token + 1)
            opened, since = None, token + 1
    if opened is not None:
        yield from range(opened, sentence.stop)


def reported(parse: Parse, sentence: range) -> set[int]:
    """The tokens of the clauses that a verb of saying or thinking governs."""
    waiting = [t for t in sentence if parse.deps[t] == "ccomp" and parse.lemmas[parse.heads[t]] in REPORTING]
    found = set()
    while waiting:
        if (token := waiting.pop()) not in found:
            found.add(token)
            waiting += parse.children[token]
    return found


def voices(parse: Parse, sentence: range, matches: Sequence[Match]) -> Floats:
    """The shares of quoted, reported and own words, and the counts of the author's clues and of other people's."""
    quote, report = set(quoted(parse, sentence)), reported(parse, sentence)
    others = quote | report
    shares = np.array([len(quote), len(report), len(sentence) - len(others)]) / len(sentence)
    own = [match.clue.strength for match in matches if match.first not in others]
    counts = np.log1p([*map(own.count, STRENGTHS), len(matches) - len(own)])
    return np.array([*shares, bool(quote), bool(report), shares[0] > 0.5, *counts])
