"""Answers and explanations from margins, which are log odds of *subjective* that add up from parts."""

import numpy as np
from numpy.typing import NDArray

from classifiers.algorithms.learning import Answer, Feature
from corpora.records import OBJECTIVE, SUBJECTIVE

Mask = NDArray[np.bool_]
Numbers = NDArray[np.int64]
Floats = NDArray[np.float64]
REASONS = 3


def answers_of(margins: Floats) -> list[Answer]:
    confidences = 1 / (1 + np.exp(-np.abs(margins)))
    return [
        Answer(SUBJECTIVE if margin >= 0 else OBJECTIVE, confidence)
        for margin, confidence in zip(margins.tolist(), confidences.tolist(), strict=True)
    ]


def strongest_first(parts: dict[str, float]) -> list[Feature]:
    ranked = sorted(parts.items(), key=lambda pair: -abs(pair[1]))
    return [Feature(name, SUBJECTIVE if part > 0 else OBJECTIVE, abs(part)) for name, part in ranked if part]


def reason_for(answer: Answer, parts: dict[str, float]) -> str:
    if best := [feature.name for feature in strongest_first(parts) if feature.label == answer.label][:REASONS]:
        return f"What speaks most for {answer.label}: {'; '.join(best)}."
    return f"Nothing in it speaks for {answer.label}, but the model leans that way from the start."
