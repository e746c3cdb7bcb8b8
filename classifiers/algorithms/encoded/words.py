"""How much each word of a sentence looks like part of a subjective expression, learned from marked expressions."""

from collections.abc import Sequence

import numpy as np

from classifiers.algorithms.encoded.heads import Floats
from classifiers.algorithms.learning import Sheet
from classifiers.algorithms.tasks import Case
from corpora.text.vectors import inner_vectors
from lexicon.evidence.gold import NEGATIVE, POSITIVE, Gold

MIN_TOKENS, MAX_TOKENS = 10_000, 80_000  # with fewer, it would know its own training sentences too well
PENALTY = 300.0
STRONGEST = 3


def word_weights(sheets: Sequence[Sheet]) -> Floats | None:
    """A column each for subjective, positive and negative. None if too little text has its expressions marked."""
    from sklearn.linear_model import Ridge

    marked = [sheet for sheet in sheets if sheet.text.expressions is not None]
    if (tokens := sum(len(sheet.text.parse) for sheet in marked)) < MIN_TOKENS:
        return None
    step, vectors, labels = -(-tokens // MAX_TOKENS), [], []
    for text, cases, truths in marked:
        gold = Gold(text.parse, text.expressions or ())
        for case in (case for case, truth in zip(cases, truths, strict=True) if truth):
            own = inner_vectors(text.parse, case.sentence)[(skip := case.sentence % step) :: step]
            vectors.append(own.astype(np.float16))  # which holds them exactly
            labels += [gold.label(token, token + 1) for token in range(case.first + skip, case.last, step)]
    if len(labels) * step < MIN_TOKENS:
        return None
    targets = np.array([(own.subjective, own.polarity == POSITIVE, own.polarity == NEGATIVE) for own in labels], "f4")
    return Ridge(PENALTY, copy_X=False).fit(np.concatenate(vectors, dtype=np.float32), targets).coef_.T


def pooled(cases: Sequence[Case], weights: Floats) -> Floats:
    """For each sentence, the summary of its words' scores."""
    return np.array([summary(inner_vectors(case.features.parse, case.sentence) @ weights) for case in cases])


def summary(scores: Floats) -> Floats:
    """Of each column: the highest, the mean, and the mean of the few highest."""
    scores = np.sort(scores, axis=0)
    return np.concatenate([scores[-1], scores.mean(axis=0), scores[-STRONGEST:].mean(axis=0)])
