"""What the hybrid method knows of a corpus's words, and how it learns from verdicts. It needs NumPy alone."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO, Self

import numpy as np
import orjson
from numpy.typing import NDArray

Word = tuple[str, str]  # the word and its part of speech
RIDGE = 3.0


@dataclass(frozen=True)
class Ranking:
    words: list[Word]
    prior: NDArray[np.float64]  # each word's score before any verdict
    features: NDArray[np.float16]  # a row for each word
    subjective: NDArray[np.float64]  # by its verdict: 1, 0, or NaN if it has none

    @cached_property
    def places(self) -> dict[Word, int]:
        return {word: place for place, word in enumerate(self.words)}

    def taught(self, subjective: Mapping[Word, bool]) -> Self:
        """With these verdicts too, which replace earlier ones. Those on words that the corpus lacks teach nothing."""
        labels = self.subjective.copy()
        for word, verdict in subjective.items():
            if word in self.places:
                labels[self.places[word]] = verdict
        return replace(self, subjective=labels)

    def scores(self) -> NDArray[np.float64]:
        """The prior, plus a ridge regression from the features to what the prior got wrong on the judged words."""
        features, judged = self.features.astype(np.float64), ~np.isnan(self.subjective)
        known, errors = features[judged], (self.subjective - self.prior)[judged]
        weights = np.linalg.solve(known.T @ known + RIDGE * np.eye(features.shape[1]), known.T @ errors)
        return (self.prior + features @ weights).round(9)  # so that the order of summation breaks no tie

    def to_bytes(self) -> bytes:
        words = np.frombuffer(orjson.dumps(self.words), dtype=np.uint8)
        np.savez(file := io.BytesIO(), words=words, prior=self.prior, features=self.features, labels=self.subjective)
        return file.getvalue()

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        with np.load(file, allow_pickle=False) as stored:
            words = [(word, pos) for word, pos in orjson.loads(stored["words"].tobytes())]
            return cls(words, stored["prior"], stored["features"], stored["labels"])
