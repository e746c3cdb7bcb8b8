"""Bootstrapping with the encoder and the extraction patterns together. Its settings were chosen on the demo's text."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from corpora.text.encoder import encode, word_pieces
from lexicon.algorithms.extractions import PatternTable, Proposal
from lexicon.algorithms.hybrid_ranking import Ranking

Floats = NDArray[np.float64]

CARRIER = "full of {}"  # draws out a word's abstract sense, and serves adjectives and verbs too
MAX_VOCABULARY = 20_000  # the most frequent words of each part of speech
SELF_TAUGHT, SELF_TAUGHT_SHARE, SELF_WEIGHT = 200, 0.1, 2.0
FREQUENCY_WEIGHT, ENOUGH_USES, SPLIT_PENALTY = 0.2, 10, 0.5
SHRINKAGE = 2
PRIOR_SCALE = 0.2  # from standard deviations to the scale of verdicts, 0 to 1
COMPONENTS = 128
EVIDENCE = 5
BETWEEN_REPORTS = 1000


def ranking_of(
    tables: Mapping[str, PatternTable], seeds: Collection[str], progress: Callable[[float], None] = lambda done: None
) -> Ranking:
    """Score the words of each part of speech. One table at least must have words. A seed need not be in any."""
    columns = {pos: _most_used(table) for pos, table in sorted(tables.items()) if table.words}
    words = [(tables[pos].words[column], pos) for pos, own in columns.items() for column in own]
    spellings = sorted({word for word, _ in words} | set(seeds))
    vector_of: dict[str, NDArray[np.float32]] = {}
    for start in range(0, len(spellings), BETWEEN_REPORTS):
        progress(start / len(spellings))
        batch = spellings[start : start + BETWEEN_REPORTS]
        vector_of.update(zip(batch, encode([CARRIER.format(word) for word in batch]), strict=True))
    priors, vectors = [], []
    for pos, own in columns.items():
        table, spelt = tables[pos], [tables[pos].words[column] for column in own]
        encoded = _centred(np.array([vector_of[word] for word in [*spelt, *sorted(seeds)]], dtype=np.float64))
        vectors.append(encoded[: len(own)])
        extracts = table.counts[:, own].sign()
        priors.append(_prior(vectors[-1], encoded[len(own) :], extracts, _trust(spelt, table.uses)))
    intercepts = [[pos == name for name in columns] for _, pos in words]
    features = np.hstack([_components(np.vstack(vectors)), intercepts]).astype(np.float16)
    return Ranking(words, PRIOR_SCALE * np.concatenate(priors), features, np.full(len(words), np.nan))


def hybrid(ranking: Ranking, tables: Mapping[str, PatternTable], seeds: Collection[str]) -> Iterator[Proposal]:
    """Propose every word that is neither a seed nor judged objective, best first. Ties go alphabetically."""
    scores = ranking.scores()
    evidence = {pos: _Evidence(table, pos, ranking, scores) for pos, table in tables.items()}
    for place in np.argsort(-scores, kind="stable"):
        word, pos = ranking.words[place]
        if word not in seeds and ranking.subjective[place] != 0:
            yield Proposal(word, float(scores[place]), 1, evidence[pos].patterns(word), pos)


def company(extracts: csr_array, scores: Floats) -> Floats:
    """For each word, the mean score of the other words in its patterns, shrunk toward 0 where there are few.

    `extracts` is patterns by words, 1 or 0. Each word of a pattern that has N counts 1 / (N + SHRINKAGE), so a
    pattern that extracts everything weighs little more than a narrow one.
    """
    sizes = extracts.sum(axis=1)
    weights = 1 / (sizes + SHRINKAGE)
    others = extracts.T @ (weights * (extracts @ scores)) - scores * (extracts.T @ weights)
    return others / (extracts.T @ (weights * (sizes - 1)) + SHRINKAGE)


def _prior(vectors: Floats, seeds: Floats, extracts: csr_array, trust: Floats) -> Floats:
    """Likeness to the seeds, then also to the words that this ranks best, with the patterns' say in both."""
    likeness = _standard(vectors @ seeds.mean(axis=0))
    first = likeness + company(extracts, likeness) + trust
    best = np.argsort(-first, kind="stable")[: min(SELF_TAUGHT, 1 + int(SELF_TAUGHT_SHARE * len(first)))]
    likeness = _standard(likeness + SELF_WEIGHT * _standard(vectors @ vectors[best].mean(axis=0)))
    return likeness + company(extracts, likeness) + trust


def _trust(words: Sequence[str], uses: Mapping[str, int]) -> Floats:
    """Less for a rare word, often a slip of the writer or the tagger, and for one that the encoder reads in pieces."""
    frequency = _standard(np.log1p([min(uses[word], ENOUGH_USES) for word in words]))
    split = np.array([len(word_pieces(word)) > len(word_pieces("a")) for word in words])
    return FREQUENCY_WEIGHT * frequency - SPLIT_PENALTY * split


def _most_used(table: PatternTable) -> NDArray[np.intp]:
    return np.sort(np.argsort([-table.uses[word] for word in table.words], kind="stable")[:MAX_VOCABULARY])


def _centred(vectors: Floats) -> Floats:
    """Unit vectors, without what all the words and their carrier have in common."""
    vectors = vectors - vectors.mean(axis=0)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def _components(vectors: Floats) -> Floats:
    """The principal components learn from verdicts as well as the whole vectors, and take a third of the space."""
    return vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -COMPONENTS:]


def _standard(values: Floats) -> Floats:
    return (values - values.mean()) / max(values.std(), 1e-9)


class _Evidence:
    """A word's patterns, led by those whose other words score best."""

    def __init__(self, table: PatternTable, pos: str, ranking: Ranking, scores: Floats) -> None:
        places = (ranking.places.get((word, pos)) for word in table.words)
        self.scores = np.array([0 if place is None else scores[place] for place in places])
        extracts = table.counts.sign()
        self.names, self.totals, self.sizes = table.patterns, extracts @ self.scores, extracts.sum(axis=1)
        self.by_word, self.columns = extracts.T.tocsr(), {word: column for column, word in enumerate(table.words)}

    def patterns(self, word: str) -> list[str]:
        column = self.columns[word]
        own = self.by_word.indices[self.by_word.indptr[column] : self.by_word.indptr[column + 1]]
        support = (self.totals[own] - self.scores[column]) / (self.sizes[own] + SHRINKAGE)
        return [self.names[pattern] for pattern in own[np.argsort(-support.round(9), kind="stable")[:EVIDENCE]]]
