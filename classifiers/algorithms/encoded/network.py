"""Small neural networks that label a word by its vector and its neighbours'. They learn from more than the clues."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from classifiers.algorithms.encoded.features import merged
from classifiers.algorithms.encoded.heads import Floats, softmax
from classifiers.algorithms.learning import Sheet
from corpora.text.encoder import DIMENSIONS, INNER_LAYERS
from corpora.text.parse import Parse
from corpora.text.vectors import inner_vectors
from lexicon.evidence.gold import BOTH, NEGATIVE, POSITIVE, Gold

NETWORKS = 3  # each is kept from one fold of the documents
MIN_WORDS, MAX_WORDS = 10_000, 150_000  # to learn from, in all the folds together
UNITS, PENALTY, BATCH, RATE, EPOCHS, PARTS = 128, 4.0, 512, 0.001, 3, 4
KINDS, POLAR = 5, {POSITIVE: 2, NEGATIVE: 3, BOTH: 4}  # any other word is 1 if it is subjective, and 0 if not
CONTENT, OTHERS = ("NOUN", "VERB", "ADJ", "ADV"), 6  # it learns from all of these words, and one in six of the others
BESIDE = np.array([[-2], [-1], [1], [2]])
WIDTH = (len(INNER_LAYERS) + 1) * DIMENSIONS  # of a word's inputs
STEPS = 1024  # training holds its inputs as 16-bit numbers of such steps, which are quicker to read than floats
DIGITS = 4  # of a stored weight


def inputs_of(parse: Parse, sentence: int, tokens: Sequence[int]) -> Floats:
    """For these tokens of the sentence: each one's vector, and the mean of its neighbours' and its head's."""
    vectors, start = inner_vectors(parse, sentence), parse.breaks[sentence]
    own, heads = np.array([tokens, [parse.heads[token] for token in tokens]], dtype=np.intp) - start
    near = np.vstack([(own + BESIDE).clip(0, len(vectors) - 1), heads])
    return np.hstack([vectors[own], merged(vectors)[near].mean(axis=0)])


class Network(NamedTuple):
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def from_data(cls, data: list[Any]) -> Self:
        return cls(*(np.array(own, dtype=np.float32) for own in data))

    def to_data(self) -> list[Any]:
        return [own.astype(np.float64).round(DIGITS).tolist() for own in self]

    def probabilities(self, inputs: Floats) -> Floats:
        return softmax(np.maximum(inputs @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias)


def trained_networks(sheets: Sequence[Sheet], folds: Sequence[int], seed: int) -> list[Network]:
    """For each fold, one that learned from the other folds' sheets. None if one of them would have too few words."""
    words = [(fold, sheet.text.parse, *own) for sheet, fold in zip(sheets, folds, strict=True) for own in _words(sheet)]
    words = words[:: -(-sum(len(kinds) for *_, kinds in words) // MAX_WORDS) or 1]
    places = np.array([fold for fold, *_, kinds in words for _ in kinds], dtype=np.intp)
    if any((places != fold).sum() < MIN_WORDS * (NETWORKS - 1) / NETWORKS for fold in range(NETWORKS)):
        return []
    floats = (inputs_of(parse, sentence, tokens) for _, parse, sentence, tokens, _ in words)
    rows = (row for own in floats for row in (own * STEPS).astype(np.int16))
    inputs = np.fromiter(rows, (np.int16, WIDTH), len(places))  # joining the parts would hold them all twice
    kinds = np.concatenate([kinds for *_, kinds in words])
    return [_trained(inputs, kinds, np.flatnonzero(places != fold), seed + fold) for fold in range(NETWORKS)]


def _words(sheet: Sheet) -> Iterator[tuple[int, list[int], list[int]]]:
    """For each sentence that has a labelled case, tokens and their kinds. A clue is there once more."""
    if sheet.text.expressions is None:
        return
    parse, gold = sheet.text.parse, Gold(sheet.text.parse, sheet.text.expressions)
    labelled = (case for case, truth in zip(sheet.cases, sheet.truths, strict=True) if truth)
    for sentence, cases in groupby(labelled, key=lambda case: case.sentence):
        tokens = [t for t in range(*parse.breaks[sentence : sentence + 2]) if parse.pos[t] in CONTENT or not t % OTHERS]
        if tokens := tokens + [case.first for case in cases if case.last - case.first == 1]:
            labels = (gold.label(token, token + 1) for token in tokens)
            yield sentence, tokens, [POLAR.get(own.polarity, int(own.subjective)) for own in labels]


def _trained(inputs: NDArray[np.int16], kinds: NDArray[np.intp], rows: NDArray[np.intp], seed: int) -> Network:
    """The weights are averaged from the second epoch on, which does what a falling rate would."""
    from sklearn.neural_network import MLPClassifier

    chance, later = np.random.RandomState(seed % 2**32), []
    sample = inputs[chance.permutation(rows)[:MIN_WORDS]].astype(np.float32)
    centre, spread = sample.mean(axis=0), sample.std(axis=0) + 0.02 * STEPS
    batch = min(BATCH, len(rows) // PARTS)
    model = MLPClassifier((UNITS,), alpha=PENALTY, batch_size=batch, learning_rate_init=RATE, random_state=chance)
    for epoch in range(EPOCHS):
        for part in np.array_split(chance.permutation(rows), PARTS):
            given = inputs[part] - centre
            given /= spread
            model.partial_fit(given, kinds[part], classes=range(KINDS))
            if epoch:
                later.append([own.copy() for own in (*model.coefs_, *model.intercepts_)])
    hidden, output, hidden_bias, output_bias = (np.mean(own, axis=0) for own in zip(*later, strict=True))
    hidden /= spread[:, None]
    return Network(hidden * STEPS, hidden_bias - centre @ hidden, output, output_bias)
