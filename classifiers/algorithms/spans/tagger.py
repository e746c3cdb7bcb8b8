"""Each token's probability of being in an expression of each type, in two steps. Applying it needs only NumPy.

First a ridge regression reads the token's vector, and counts say how often its words were in expressions. Then a small
network reads the vector again, with the token's marks and with the first step's results for the tokens around it.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any, Self

import numpy as np

from classifiers.algorithms.spans.features import SHARED, Tokens
from classifiers.algorithms.spans.targets import Targets
from classifiers.algorithms.tasks import SPAN_TYPES
from corpora.text.parse import Parse
from corpora.text.vectors import Vectors

TYPES = len(SPAN_TYPES)
PENALTY = 300.0
SMOOTHING = 3.0  # a word's counts begin with this many uses at the average rate
HIDDEN, DECAY, RATE, BATCH = 64, 0.05, 0.003, 256
PASSES, LEAST_SEEN, MOST_SEEN = 2, 25_000, 2_000_000  # the last two count tokens, over all the passes
CHUNK, LEAST_CHUNKS = 15_000, 6  # the inputs of a chunk's tokens are held at once


@dataclass
class Tagger:
    ridge: Vectors  # the last row is the intercept
    rates: Vectors  # the share of all tokens that each type has
    words: dict[str, int]  # each one's row of `counts`, whose last row stands for the rest
    counts: Vectors  # its uses in each type, and in all
    layers: list[Vectors]  # the network's two matrices, then their intercepts

    @classmethod
    def train(cls, texts: Sequence[Tokens], targets: Sequence[Targets], *, seed: int) -> Self:
        aims = [_aims(own.parse, target) for own, target in zip(texts, targets, strict=True)]
        numbers = defaultdict[str, int](count().__next__)
        rows = [np.array([[numbers[word] for word in own] for own in _words(text.parse)]) for text in texts]
        tallies = [_counted(own, target) for own, target in zip(rows, targets, strict=True)]
        counts, documents = np.zeros((len(numbers), TYPES + 1), dtype=np.float32), np.zeros(len(numbers))
        for distinct, _, own in tallies:
            counts[distinct] += own
            documents[distinct] += 1
        kept = {word: number for word, number in numbers.items() if documents[number] > 1}
        tagger = cls(
            _ridge(texts, aims),
            np.concatenate([target.inside for target in targets]).mean(axis=0, dtype=np.float32),
            {word: row for row, word in enumerate(kept)},
            np.vstack([counts[[*kept.values()]], np.zeros(TYPES + 1, dtype=np.float32)]),
            [],
        )
        # A text's own labels must not be in its counts, or the network would trust them more than it can later.
        others = [((counts[at] - own) * (documents[at, None] > 2))[places] for at, places, own in tallies]
        tagger.layers = tagger._network(texts, others, [own[:, : 3 * TYPES] > 0 for own in aims], seed)
        return tagger

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        ridge, rates, counts, *layers = (np.array(own, dtype=np.float32) for own in data["arrays"])
        return cls(ridge, rates, {word: row for row, word in enumerate(data["words"])}, counts, layers)

    def to_data(self) -> dict[str, Any]:
        arrays = self.ridge, self.rates, self.counts, *self.layers
        return {"words": list(self.words), "arrays": [own.astype(float).round(6).tolist() for own in arrays]}

    def inside(self, tokens: Tokens, vectors: Vectors) -> Vectors:
        counts = self.counts[[[self.words.get(word, -1) for word in own] for own in _words(tokens.parse)]]
        first, second, first_bias, second_bias = self.layers
        scores = np.maximum(self._inputs(tokens, vectors, counts) @ first + first_bias, 0) @ second + second_bias
        return (1 + np.tanh(scores[:, :TYPES] / 2)) / 2 * (self.rates > 0)

    def lifts(self, counts: Vectors) -> Vectors:
        """For each type, the logarithm of how much likelier it is for a word with these counts than for any."""
        rates = self.rates + 1e-4
        return np.log((counts[..., :TYPES] / rates + SMOOTHING) / (counts[..., TYPES:] + SMOOTHING))

    def _inputs(self, tokens: Tokens, vectors: Vectors, counts: Vectors) -> Vectors:
        lifts = self.lifts(counts)
        shared = [vectors @ self.ridge[:-1] + self.ridge[-1], lifts[0] / 2, tokens.marks[:, : len(SHARED)]]
        own = [vectors, *lifts[1:] / 2, *np.log1p(counts[..., TYPES:]) / 5, tokens.marks[:, len(SHARED) :]]
        return np.hstack([*own, *tokens.surroundings(np.hstack(shared, dtype=np.float32))], dtype=np.float32)

    def _network(self, texts: Sequence[Tokens], counts: list[Vectors], aims: list[Any], seed: int) -> list[Vectors]:
        """The weights are averaged over the later half of training, which does what a falling rate would."""
        from sklearn.neural_network import MLPClassifier

        network = MLPClassifier(
            (HIDDEN,), alpha=DECAY, batch_size=BATCH, learning_rate_init=RATE, random_state=np.random.RandomState(seed)
        )
        chunks, later = list(_chunks([len(own) for own in aims], seed)), []
        for done, chunk in enumerate(chunks):
            inputs = {own: self._inputs(texts[own], texts[own].vectors(), counts[own]) for own in set(chunk)}
            given, wanted = np.concatenate([inputs[own] for own in chunk]), np.concatenate([aims[own] for own in chunk])
            network.partial_fit(given, wanted, classes=range(3 * TYPES))
            if done >= len(chunks) // 2:
                later.append([own.copy() for own in (*network.coefs_, *network.intercepts_)])
        return [np.mean(own, axis=0) for own in zip(*later, strict=True)]


def _words(parse: Parse) -> list[list[str]]:
    """Each token's lemma, and the pairs that it makes with the one before and the one after."""
    pairs = [f"{one} {other}" for one, other in zip(["", *parse.lemmas], [*parse.lemmas, ""], strict=True)]
    return [parse.lemmas, pairs[:-1], pairs[1:]]


def _counted(rows: Any, target: Targets) -> tuple[Any, Any, Vectors]:
    """One text's distinct rows, the place of each use among them, and their counts."""
    distinct, places = np.unique(rows, return_inverse=True)
    counts = np.zeros((len(distinct), TYPES + 1), dtype=np.float32)
    for own in places:
        np.add.at(counts, own, np.column_stack([target.inside, np.ones(len(own))]).astype(np.float32))
    return distinct, places, counts


def _aims(parse: Parse, target: Targets) -> Vectors:
    """For each type: in an expression, its first token, its last, its sentence's share, and in an intense one."""
    inside, edge = target.inside, np.zeros((1, TYPES), dtype=bool)
    before, after = np.vstack([edge, inside[:-1]]), np.vstack([inside[1:], edge])
    sizes = np.diff(parse.breaks)
    sizes = sizes[sizes > 0]
    share = np.repeat(
        np.add.reduceat(inside.astype(np.float32), np.cumsum(sizes) - sizes) / sizes[:, None], sizes, axis=0
    )
    return np.hstack([inside, inside & ~before, inside & ~after, share, target.intensity > 0], dtype=np.float32)


def _ridge(texts: Sequence[Tokens], aims: Sequence[Vectors]) -> Vectors:
    """From sums over the texts, so that their vectors are never held together. Its results are in standard units."""
    everything = np.concatenate(aims)
    centre, spread = everything.mean(axis=0), np.maximum(everything.std(axis=0), 0.01)
    squares: Any = 0
    products: Any = 0
    for text, own in zip(texts, aims, strict=True):
        vectors = np.column_stack([text.vectors(), np.ones(len(own), dtype=np.float32)])
        squares, products = squares + vectors.T @ vectors, products + vectors.T @ ((own - centre) / spread)
    return np.linalg.solve(squares + PENALTY * np.eye(len(squares)), products).astype(np.float32)


def _chunks(sizes: Sequence[int], seed: int) -> Iterator[list[int]]:
    """Texts to learn from together. Few texts are gone through more often, and of very many only a sample is."""
    left, shuffler = min(max(PASSES * sum(sizes), LEAST_SEEN), MOST_SEEN), random.Random(seed)
    order = chain.from_iterable(shuffler.sample(range(len(sizes)), len(sizes)) for _ in count())
    least = min(CHUNK, left // LEAST_CHUNKS)
    while left > 0:
        chunk, size = [], 0
        while size < least:
            chunk.append(next(order))
            size += sizes[chunk[-1]]
        left -= size
        yield chunk
