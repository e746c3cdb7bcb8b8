"""The nine kinds of feature of Akkaya, Wiebe and Mihalcea (2009), section 3.1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

import numpy as np

from corpora.text.parse import Parse

WINDOW = 3
MIN_KEYWORD_USES, MAX_KEYWORDS, MIN_KEYWORD_SHARE = 5, 10, 0.8
INSIDE_NOUN_PHRASE = ("amod", "compound", "det", "predet", "poss", "nummod", "nmod", "quantmod")
NOUNS = ("NOUN", "PROPN")


class Use(NamedTuple):
    """One use of a word in a sentence."""

    word: str  # its lemma
    pos: str
    features: list[str]  # all but SK, which depends on the training data
    context: frozenset[str]

    def with_keywords(self, keywords: Iterable[str]) -> list[str]:
        return [*self.features, *(f"SK={keyword}" for keyword in keywords if keyword in self.context)]


def use_at(parse: Parse, target: int) -> Use:
    sentence, words = parse.tokens_around(target), parse.words
    features = [f"CW={words[target]}", f"CP={parse.tags[target]}"]
    for offset in range(-WINDOW, WINDOW + 1):
        if offset and target + offset in sentence:
            features += [f"CF{offset:+}={words[target + offset]}", f"CF{offset:+}:pos={parse.tags[target + offset]}"]
    before, after = range(target - 1, sentence.start - 1, -1), range(target + 1, sentence.stop)
    found = {"HNP": _head_of_noun_phrase(parse, target)}
    for name, tokens, tag in (("NB", before, "NN"), ("VB", before, "VB"), ("NA", after, "NN"), ("VA", after, "VB")):
        found[name] = next((token for token in tokens if parse.tags[token].startswith(tag)), None)
    features += [f"{name}={words[token]}" for name, token in found.items() if token is not None]
    context = frozenset(words[token] for token in sentence if token != target)
    return Use(parse.lemmas[target], parse.pos[target], features, context)


def _head_of_noun_phrase(parse: Parse, token: int) -> int | None:
    while (head := parse.heads[token]) != token:
        modifies_adjective = parse.deps[token] == "advmod" and parse.deps[head] == "amod"
        if parse.deps[token] not in INSIDE_NOUN_PHRASE and not modifies_adjective:
            break
        token = head
    return token if parse.pos[token] in NOUNS else None


def select_keywords(uses: Sequence[Use], labels: Sequence[str]) -> list[str]:
    """For each sense, the ten commonest context words that occur with it five times or more (Ng and Lee 1996).

    A keyword must point to its sense: P(sense | word) is at least 0.8, and more than the sense's prior.
    """
    overall = Counter(word for use in uses for word in use.context)
    keywords = []
    for sense, size in sorted(Counter(labels).items()):
        counts = Counter(
            word for use, label in zip(uses, labels, strict=True) if label == sense for word in use.context
        )
        telling = [
            (-count, word)
            for word, count in counts.items()
            if count >= MIN_KEYWORD_USES and size / len(uses) < count / overall[word] >= MIN_KEYWORD_SHARE
        ]
        keywords += [word for _, word in sorted(telling)[:MAX_KEYWORDS]]
    return keywords


class Columns:
    """The features of some training uses, with the keywords that their labels select, as the columns of a matrix."""

    def __init__(self, uses: Sequence[Use], labels: Sequence[str]) -> None:
        self.keywords = select_keywords(uses, labels)
        self.names = sorted({*chain(*(use.features for use in uses)), *(f"SK={word}" for word in self.keywords)})
        self._places = {name: place for place, name in enumerate(self.names)}

    def matrix(self, uses: Sequence[Use]) -> Any:
        """A row of 0 and 1 for each use, with the 32-bit indexes that libsvm needs."""
        from scipy.sparse import csr_matrix

        rows = [sorted(self._places[f] for f in use.with_keywords(self.keywords) if f in self._places) for use in uses]
        ends = list(accumulate(map(len, rows), initial=0))
        return csr_matrix((np.ones(ends[-1]), list(chain(*rows)), ends), shape=(len(rows), len(self.names)))
