"""What the 2003 paper compares its classifier with. Each gives every sentence a margin: subjective from 0 up."""

import numpy as np

from classifiers.algorithms.sentences.batch import Batch
from classifiers.algorithms.sentences.features import WORDS
from classifiers.algorithms.sentences.margins import Floats, Mask
from classifiers.algorithms.sentences.odds import prior_of
from classifiers.algorithms.sentences.sets import WordSets


def bag_of_words(batch: Batch, subjective: Mask, objective: Mask) -> Floats:
    """Naive Bayes on the presence or absence of each word that the training sentences have."""
    words = batch.terms(WORDS)
    uses = [words.uses_in(rows) for rows in (subjective, objective)]
    known = uses[0] + uses[1] > 0
    yes, no = ((own + 1) / (rows.sum() + 2) for own, rows in zip(uses, (subjective, objective), strict=True))
    present, absent = known * np.log(yes / no), known * np.log((1 - yes) / (1 - no))
    return words.sum_of(present - absent) + float(absent.sum()) + prior_of(subjective, objective)


def most_frequent(batch: Batch, subjective: Mask, objective: Mask) -> Floats:
    return np.full(len(batch), prior_of(subjective, objective))


def any_strong_noun(batch: Batch, sets: WordSets) -> Floats:
    return np.where(batch.count(*sets.strong_nouns) > 0, 1.0, -1.0)
