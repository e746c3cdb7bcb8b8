"""A small neural network that labels a word by its vector. It learns from the words around the clues as well."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from classifiers.algorithms.encoded.heads import DIGITS, Floats, softmax
from classifiers.algorithms.learning import Sheet
from lexicon.evidence.gold import NEGATIVE, POSITIVE, Gold

MIN_TOKENS, MAX_TOKENS = 10_000, 100_000  # for one network
UNITS, PENALTY, BATCH, RATE, EPOCHS = 96, 0.3, 512, 0.001, 3
KINDS, POLAR = 4, {POSITIVE: 2, NEGATIVE: 3}  # any other word is 1 if it is subjective, and 0 if not


class Network(NamedTuple):
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    @classmethod
    def train(cls, sheets: Sequence[Sheet], seed: int) -> Self | None:
        """From each sentence that has a labelled clue. None if those have too few words."""
        from sklearn.neural_network import MLPClassifier

        vectors, kinds = [], list[int]()
        for text, cases, truths in sheets:
            gold = Gold(text.parse, text.expressions or ())
            labelled = {case.sentence: case for case, truth in zip(cases, truths, strict=True) if truth}
            for sentence, case in labelled.items():
                if len(kinds) < MAX_TOKENS:
                    vectors.append(case.features.tokens)
                    labels = (gold.label(t, t + 1) for t in range(*text.parse.breaks[sentence : sentence + 2]))
                    kinds += [POLAR.get(own.polarity, int(own.subjective)) for own in labels]
        if len(kinds) < MIN_TOKENS:
            return None
        matrix = np.concatenate(vectors, dtype=np.float32)
        matrix -= (centre := matrix.mean(axis=0))
        matrix /= (spread := matrix.std(axis=0) + 0.01)
        batch = min(BATCH, len(kinds))
        model = MLPClassifier((UNITS,), alpha=PENALTY, batch_size=batch, learning_rate_init=RATE, random_state=seed)
        for _ in range(EPOCHS):
            model.partial_fit(matrix, kinds, classes=range(KINDS))
        hidden = model.coefs_[0] / spread[:, None]
        return cls(hidden, model.intercepts_[0] - centre @ hidden, model.coefs_[1], model.intercepts_[1])

    @classmethod
    def from_data(cls, data: list[Any]) -> Self:
        return cls(*(np.array(own, dtype=np.float32) for own in data))

    def to_data(self) -> list[Any]:
        return [own.astype(np.float64).round(DIGITS).tolist() for own in self]

    def probabilities(self, vectors: Floats) -> Floats:
        return softmax(np.maximum(vectors @ self.hidden + self.hidden_bias, 0) @ self.output + self.output_bias)
