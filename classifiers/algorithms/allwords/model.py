"""SWSD for every word: the glossary's odds, corrected by weights that all words share and by each tagged word's own."""

import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from classifiers.algorithms.allwords.glossary import Glossary, name_of
from classifiers.algorithms.allwords.packing import packed, unpacked
from classifiers.algorithms.swsd import FOLDS, TAGS_POS, Example, Outcome
from corpora.records import OBJECTIVE, SENSE, SUBJECTIVE, Draft
from corpora.text.encoder import DIMENSIONS
from corpora.text.parse import Parse
from corpora.text.vectors import Vectors, sentence_vectors

TRUST = 0.7  # in the glossary's log odds, before any tag
# The prior variances of the weights for a row of `Glossary.rows`.
SHARED, OWN = np.full(DIMENSIONS + 2, 0.3), np.array([*[12] * DIMENSIONS, 0.5, 0.6])
CENTRING = 0.5  # the share of its tags' mean vector that a word's own weights do not see
MANY_WORDS = 20  # the tags of fewer say little about other words, so they leave the shared weights alone
WORTH = 20  # the most tags that one word counts for in the shared weights
SOURCES = ("the WordNet senses that fit here", "contexts like this one", "the word's tagged uses")


def vector_at(parse: Parse, token: int) -> Vectors:
    sentence = bisect_right(parse.breaks, token) - 1
    return sentence_vectors(parse, sentence)[token - parse.breaks[sentence]].copy()


def word_of(example: Example) -> str:
    return name_of(example.use.word, example.pos or TAGS_POS.get(example.use.pos, example.use.pos))


@dataclass
class AllWords:
    glossary: Glossary
    by_rank: bool = False  # WordNet ranks senses by their counts in SemCor, so this has seen SemCor
    shared: Vectors = field(default_factory=lambda: np.zeros(DIMENSIONS + 2, dtype=np.float32))
    words: dict[str, Vectors] = field(default_factory=dict)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        shared, words = np.array(data["shared"], np.float32), zip(data["words"], unpacked(data["own"]), strict=True)
        return cls(Glossary(data["glossary"]), data["by_rank"], shared, dict(words))

    def to_data(self) -> dict[str, Any]:
        return {
            "glossary": self.glossary.data,
            "by_rank": self.by_rank,
            "shared": self.shared.astype(float).round(4).tolist(),
            "words": list(self.words),
            "own": packed(np.array([*self.words.values()]).reshape(-1, DIMENSIONS + 2)),
        }

    def taught(self, examples: Sequence[Example], anchors: Sequence[Example] = ()) -> Self:
        """A copy that has also learned from these. `anchors` teach only their own word."""
        model = replace(self, words=dict(self.words))
        if len({word_of(example) for example in examples}) >= MANY_WORDS:
            cases = [own for _, *own in self._cases(examples)]
            worth = [np.full(len(rows), min(1, WORTH / len(rows))) for rows, *_ in cases]
            model.shared = self.shared + _correction(SHARED, *map(np.concatenate, (*zip(*cases, strict=True), worth)))
        for word, rows, truths, odds in model._cases([*examples, *anchors]):
            model.words[word] = self.words.get(word, 0) + _own_correction(rows, truths, odds)
        return model

    def covers(self, word: str, pos: str) -> bool:
        """A phrase has a sense of its own."""
        return " " not in word

    def outcome(self, example: Example) -> Outcome:
        return Outcome(example, *_verdict(self._parts_of(word_of(example), example.vector)))

    def sense_at(self, parse: Parse, token: int) -> str | None:
        """None unless it is a noun, verb, adjective or adverb, or a word that was tagged."""
        if (word := _word_at(parse, token)) in self.words or parse.pos[token] in TAGS_POS:
            return _verdict(self._parts_of(word, vector_at(parse, token)))[0]
        return None

    def annotate(self, parse: Parse, topic: str = "") -> list[Draft]:
        """Only the listed and the tagged words, as most others are no clues. A word in two sentences is marked once."""
        senses = {}
        for token in range(len(parse)):
            if (word := _word_at(parse, token)) in self.words or word in self.glossary.words:
                label, confidence = _verdict(parts := self._parts_of(word, vector_at(parse, token)))
                found = {"subjectivity": label, "confidence": confidence, "reason": _reason(label, parts)}
                senses[parse.starts[token], parse.ends[token]] = found
        return [Draft(SENSE, start, end, attributes) for (start, end), attributes in senses.items()]

    def _cases(self, examples: Iterable[Example]) -> Iterator[tuple[str, Vectors, Any, Vectors]]:
        """Each word with its rows, which of them are subjective, and the log odds that they have so far."""
        groups = defaultdict(list)
        for example in examples:
            groups[word_of(example)].append(example)
        for word, own in groups.items():
            rows, truths = self._rows(word, [e.vector for e in own]), np.array([e.label == SUBJECTIVE for e in own])
            yield word, rows, truths, self._parts(word, rows).sum(axis=0)

    def _rows(self, word: str, vectors: Sequence[Vectors]) -> Vectors:
        return self.glossary.rows(word, np.array(vectors), by_rank=self.by_rank)

    def _parts(self, word: str, rows: Vectors) -> Vectors:
        """What each of SOURCES adds to the log odds of each row."""
        own = rows @ self.words[word] if word in self.words else np.zeros(len(rows))
        return np.array([(TRUST + self.shared[-1]) * rows[:, -1], rows[:, :-1] @ self.shared[:-1], own])

    def _parts_of(self, word: str, vector: Vectors) -> Vectors:
        return self._parts(word, self._rows(word, [vector]))[:, 0]


def _word_at(parse: Parse, token: int) -> str:
    return name_of(parse.lemmas[token], TAGS_POS.get(parse.pos[token], parse.pos[token]))


def _verdict(parts: Vectors) -> tuple[str, float]:
    odds = float(parts.sum())
    return SUBJECTIVE if odds >= 0 else OBJECTIVE, round(float(1 / (1 + np.exp(-abs(odds)))), 3)


def _reason(label: str, parts: Vectors) -> str:
    support = parts if label == SUBJECTIVE else -parts
    return f"For {label}: {'; '.join(SOURCES[part] for part in np.argsort(-support) if support[part] > 0)}."


def _own_correction(rows: Vectors, truths: Any, odds: Vectors) -> Vectors:
    """A word's vectors have much in common. Left in, that lets one tag pull all its uses to the tag's label."""
    common = CENTRING * np.pad(rows[:, :DIMENSIONS].mean(axis=0), (0, 2))
    weights = _correction(OWN, rows - common, truths, odds)
    weights[DIMENSIONS] -= common @ weights  # the intercept, so that the weights serve uncentred rows
    return weights


def _correction(variances: Any, rows: Vectors, truths: Any, odds: Any, worth: Any = 1) -> Vectors:
    """Logistic regression that starts from given log odds, which scikit-learn's cannot."""
    from scipy.optimize import minimize
    from scipy.special import expit

    scaled = rows * (scales := np.sqrt(variances, dtype=np.float32))

    def loss(weights: Any) -> tuple[float, Any]:
        now = odds + (scaled @ weights.astype(np.float32)).astype(float)
        errors = (worth * (expit(now) - truths)).astype(np.float32)
        return (worth * (np.logaddexp(0, now) - truths * now)).sum() + weights @ weights / 2, errors @ scaled + weights

    found = minimize(loss, np.zeros(len(scales)), jac=True, method="L-BFGS-B", options={"ftol": 1e-4})
    return found.x.astype(np.float32) * scales


def document_folds(examples: Sequence[Example], *, seed: int) -> Iterator[tuple[list[Example], list[Example]]]:
    """(training, test) pairs. All words share them, as they share weights. None, if there is only one document."""
    documents = sorted({example.document for example in examples})
    random.Random(seed).shuffle(documents)
    for fold in range(min(FOLDS, len(documents)) if len(documents) > 1 else 0):
        held = set(documents[fold::FOLDS])
        yield [e for e in examples if e.document not in held], [e for e in examples if e.document in held]
