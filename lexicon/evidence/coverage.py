"""Coverage and false hits of a lexicon, as in section 4.1 of Akkaya, Wiebe and Mihalcea (2009)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from corpora.agreement.measures.figures import Tally
from corpora.records import Draft
from corpora.text.parse import Parse
from lexicon.clues import STRENGTHS, STRONG, TAGS, Clue, Match, Matcher
from lexicon.evidence.gold import Gold
from subjsite.tables import Figure, undefined

TOP_ENTRIES = (20, 40, 80)
LISTED_WORDS = 200
OPEN_CLASSES = ("noun", "verb", "adj", "adverb")


@dataclass
class Uses:
    all: int = 0
    false: int = 0
    strong: int = 0
    expressions: set[tuple[int, int]] = field(default_factory=set)  # a document's number, and one of its expressions


class Coverage:
    """A false hit is a use of a clue outside every subjective expression."""

    def __init__(self, clues: Iterable[Clue]) -> None:
        self._matcher = Matcher(clues)
        self._documents: list[Counter[str]] = []
        self._entries: dict[Clue, Uses] = defaultdict(Uses)
        self._words: dict[tuple[str, str], Uses] = defaultdict(Uses)

    def add(self, parse: Parse, annotations: Iterable[Draft]) -> None:
        gold, counts, covered = Gold(parse, annotations), Counter[str](), set[int]()
        for match in (match for sentence in self._matcher.matches(parse) for match in sentence):
            covered |= (covering := gold.covering(match.first, match.last))
            for kind in ("all", match.clue.strength):
                counts[kind] += 1
                counts[f"{kind} false"] += not covering
            for uses in (self._entries[match.clue], self._words[_word_at(parse, match)]):
                uses.all += 1
                uses.false += not covering
                uses.strong += match.clue.strength == STRONG
            self._entries[match.clue].expressions.update((len(self._documents), index) for index in covering)
        counts.update(expressions=len(gold.expressions), covered=len(covered))
        self._documents.append(counts)

    def report(self) -> dict[str, Any]:
        totals = sum(self._documents, Counter[str]())
        return {
            "documents": len(self._documents),
            "entries_used": len(self._entries),
            "coverage": self._share("covered", "expressions", "The documents have no subjective expressions."),
            "false_hits": {
                kind: self._share(f"{kind} false", kind, "The documents use no such clue.")
                for kind in ("all", *STRENGTHS)
            },
            "most_frequent": self._most_frequent(totals["all false"], totals["expressions"]),
            "words": self._to_do(totals["all false"]),
        }

    def _share(self, part: str, whole: str, reason: str) -> Figure:
        amounts = np.array([(counts[part], counts[whole]) for counts in self._documents], dtype=float).reshape(-1, 2)
        if not (cases := int(amounts[:, 1].sum())):
            return undefined(reason)
        documents, cells = np.indices(amounts.shape).reshape(2, -1)
        return Tally(documents, cells, amounts.ravel()).figure(lambda totals: totals[:, 0] / totals[:, 1], cases)

    def _most_frequent(self, false_hits: int, expressions: int) -> list[dict[str, Any]]:
        """What the entries with most uses account for: a share of all false hits, and of all expressions."""
        ranked = [self._entries[clue] for clue in sorted(self._entries, key=lambda c: (-self._entries[c].all, c))]
        rows = []
        for size in sorted({min(size, len(ranked)) for size in TOP_ENTRIES} - {0}):
            covered = {expression for uses in ranked[:size] for expression in uses.expressions}
            false = sum(uses.false for uses in ranked[:size])
            rows.append(
                {
                    "entries": size,
                    "false_hits": false / false_hits if false_hits else None,
                    "coverage": len(covered) / expressions if expressions else None,
                }
            )
        return rows

    def _to_do(self, false_hits: int) -> list[dict[str, Any]]:
        """The words with most false hits. `cumulative` is the share of all false hits down to each."""
        ranked = sorted((-uses.false, word) for word, uses in self._words.items() if uses.false)
        rows, so_far = [], 0
        for _, (word, pos) in ranked[:LISTED_WORDS]:
            so_far += (uses := self._words[word, pos]).false
            counts = {"uses": uses.all, "strong_uses": uses.strong, "false_hits": uses.false}
            rows.append({"word": word, "pos": pos, **counts, "cumulative": so_far / false_hits})
        return rows


def _word_at(parse: Parse, match: Match) -> tuple[str, str]:
    """Senses belong to a lemma and a part of speech, however many entries spell it. A phrase stays as it is listed."""
    if match.last - match.first > 1:
        return match.clue.text, ""
    pos = next((pos for pos in OPEN_CLASSES if parse.tags[match.first].startswith(TAGS[pos])), "")
    return parse.lemmas[match.first], pos
