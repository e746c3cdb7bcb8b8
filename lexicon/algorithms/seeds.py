"""Seeds: the 2003 paper's, those that people type, and nouns that go with subjective sentences."""

import re
from collections import Counter
from typing import NamedTuple
from unicodedata import normalize

from corpora.text.parse import Parse, normalised
from lexicon.algorithms.patterns import common_words

# Riloff, Wiebe and Wilson (2003), Table 3.
PAPER_SEEDS = (
    *("cowardice", "crap", "delight", "disdain", "dismay", "embarrassment", "fool", "gloom", "grievance", "happiness"),
    *("hatred", "hell", "hypocrisy", "love", "nonsense", "outrage", "sigh", "slander", "twit", "virtue"),
)
MIN_SENTENCES = 5
TYPED = re.compile(r"[^\W_]+(?:[-'][^\W_]+)*")


def seeds_in(typed: str) -> list[str]:
    """The words in what someone typed or pasted, in lower case, whatever stands between them."""
    return sorted(set(TYPED.findall(normalised(normalize("NFC", typed)))))


def forms_of(noun: str) -> set[str]:
    """The noun and what its regular plural may be."""
    return {noun, f"{noun}s", f"{noun}es", re.sub("y$", "ies", noun)}


class Suggested(NamedTuple):
    word: str
    sentences: int
    subjective: int
    score: float


class Tally:
    """Counts the labelled sentences that each noun stands in."""

    def __init__(self) -> None:
        self.sentences = self.subjective = 0
        self._in_any, self._in_subjective = Counter[str](), Counter[str]()

    def add(self, parse: Parse, subjective: list[bool | None]) -> None:
        """`subjective` has an item for each sentence, which is None if it has no label."""
        nouns = {token: lemma for token, lemma in common_words(parse) if parse.pos[token] == "NOUN"}
        for tokens, label in zip(parse.sentence_tokens(), subjective, strict=True):
            if label is not None:
                own = {nouns[token] for token in tokens if token in nouns}
                self.sentences += 1
                self.subjective += label
                self._in_any.update(own)
                self._in_subjective.update(own if label else ())

    def suggested(self) -> list[Suggested]:
        """The nouns whose sentences are subjective more often than sentences are, best first.

        The score is the lower end of the exact 95% interval of that share, so a noun must be frequent as well.
        """
        from scipy.special import betaincinv  # slow to import

        found = [
            Suggested(noun, total, hits, float(betaincinv(hits, total - hits + 1, 0.025)))
            for noun, hits in self._in_subjective.items()
            if (total := self._in_any[noun]) >= MIN_SENTENCES and hits * self.sentences > self.subjective * total
        ]
        return sorted(found, key=lambda noun: (-noun.score, noun.word))
