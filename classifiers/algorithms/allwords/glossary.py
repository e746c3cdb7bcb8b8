"""What WordNet alone says of a use: P(S | use) is the sum, over its senses, of P(sense | use) P(S | sense)."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, Self

import numpy as np

from classifiers.algorithms.allwords.dictionary import Sense, Word
from classifiers.algorithms.allwords.packing import packed, unpacked
from corpora.text.encoder import DIMENSIONS
from corpora.text.vectors import Vectors
from lexicon.senses.names import B, Name, O, S

SHARES = {S: 1.0, B: 0.5, O: 0.0}
SHARPNESS = 15  # of the choice among senses, for each unit of cosine
EXAMPLE_WEIGHT, FILE_WEIGHT, LABEL_C = 1.5, 0.3, 3
FILES = 45  # WordNet's lexicographer files, such as noun.feeling
LEVELS = 3  # in which a sense's vector is stored
ALIKE = 0.1  # senses whose P(S) differ by less need no telling apart


def name_of(lemma: str, pos: str) -> str:
    return f"{lemma} ({pos})"


def _unit(rows: Vectors) -> Vectors:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def _log_odds(shares: Any) -> Any:
    shares = np.clip(shares, 0.01, 0.99)
    return np.log(shares / (1 - shares))


class Glossary:
    """It holds a vector and P(S) for each sense, and none of WordNet's text."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data, self._meanings = data, unpacked(data["meanings"])
        ends = pairwise(accumulate(data["words"].values(), initial=0))
        self.words = {word: slice(*own) for word, own in zip(data["words"], ends, strict=True)}
        self._shares = np.array(data["percent"]) / 100
        self._centre, self._unlisted = (np.array(data[key], np.float32) for key in ("centre", "unlisted"))

    @classmethod
    def train(cls, words: Mapping[Word, Sequence[Sense]], labels: Mapping[Name, str]) -> Self:
        """A sense without a label gets its P(S) from a regression on the glosses of those that have one."""
        from sklearn.linear_model import Ridge

        senses = [sense for own in words.values() for sense in own]
        glosses = np.array([sense.gloss for sense in senses])
        glosses = _unit(glosses - glosses.mean(axis=0))
        shares, counts = _shares(senses, glosses, labels), [len(sense.examples) for sense in senses]
        examples = np.concatenate([sense.examples for sense in senses])
        examples = _unit(examples - (centre := examples.mean(axis=0)))
        sums = np.array(
            [own.sum(axis=0) / max(len(own), 1) ** 0.5 for own in np.split(examples, np.cumsum(counts[:-1]))]
        )
        meanings = _unit(glosses.sum(axis=1) + EXAMPLE_WEIGHT * sums)
        for own in np.split(np.arange(len(senses)), np.cumsum([*map(len, words.values())][:-1])):
            meanings[own] *= np.ptp(shares[own]) >= ALIKE
        unlisted = Ridge().fit(examples, _log_odds(np.repeat(shares, counts)))
        return cls(
            {
                "words": {name_of(*word): len(own) for word, own in words.items()},
                "meanings": packed(meanings, LEVELS),
                "percent": np.rint(100 * shares).astype(int).tolist(),
                "centre": centre.astype(float).round(4).tolist(),
                "unlisted": np.append(unlisted.coef_, unlisted.intercept_).astype(float).round(4).tolist(),
            }
        )

    def rows(self, word: str, vectors: Vectors, *, by_rank: bool) -> Vectors:
        """For each use of a word: its centred unit vector, a 1, and the log odds that it is subjective.

        `by_rank` favours a word's first senses. A word that is not listed has only its vectors to go by.
        """
        rows = np.ones((len(vectors), DIMENSIONS + 2), dtype=np.float32)
        rows[:, :DIMENSIONS] = _unit(vectors - self._centre)
        if (own := self.words.get(word)) is None:
            rows[:, -1] = rows[:, :-1] @ self._unlisted
            return rows
        fit = np.exp(SHARPNESS * rows[:, :DIMENSIONS] @ self._meanings[own].T)
        if by_rank:
            fit /= np.arange(1, fit.shape[1] + 1)
        rows[:, -1] = _log_odds(fit @ self._shares[own] / fit.sum(axis=1))
        return rows


def _shares(senses: Sequence[Sense], glosses: Vectors, labels: Mapping[Name, str]) -> Vectors:
    from sklearn.linear_model import LogisticRegression

    files = np.eye(FILES, dtype=np.float32)[[int(sense.name.key.split(":")[1]) for sense in senses]]
    features = np.hstack([glosses.reshape(len(senses), -1), FILE_WEIGHT * files])
    known = np.array([SHARES.get(labels.get(sense.name, ""), np.nan) for sense in senses])
    clear = (known == 0) | (known == 1)
    guessed = LogisticRegression(C=LABEL_C).fit(features[clear], known[clear]).predict_proba(features)[:, 1]
    return np.where(np.isnan(known), guessed, known)
