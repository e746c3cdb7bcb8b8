"""Basilisk (Thelen and Riloff 2002), as Riloff, Wiebe and Wilson (2003) ran it on subjective nouns."""

from collections.abc import Collection, Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexicon.algorithms.extractions import Extractions, Proposal

FIRST_POOL = 20
WORDS_PER_ROUND = 5
EVIDENCE = 4


def rlogf(extractions: csr_array, in_lexicon: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Score each pattern by (F / N) * log2(F). It extracts N distinct nouns, F of them in the lexicon.

    `extractions` is a 0/1 matrix of patterns by nouns. With F = 0 the score is undefined, and NaN.
    """
    members = extractions @ in_lexicon
    return members / np.diff(extractions.indptr) * np.log2(np.where(members > 0, members, np.nan))


def avg_log(extractions: csr_array, in_lexicon: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Score each noun by the mean of log2(F + 1) over all the patterns that extract it."""
    return (extractions.T @ np.log2(extractions @ in_lexicon + 1)) / np.maximum(extractions.sum(axis=0), 1)


def basilisk(extractions: Extractions, seeds: Collection[str]) -> Iterator[Proposal]:
    """Propose nouns, five a round, until no pattern of a lexicon member has one left. Ties go alphabetically."""
    matrix, by_noun = extractions.matrix, extractions.matrix.T.tocsr()
    in_lexicon = np.array([noun in seeds for noun in extractions.nouns], dtype=bool)
    for round in range(len(extractions.nouns)):
        open_nouns = extractions.eligible & ~in_lexicon
        pattern_scores = rlogf(matrix, in_lexicon)
        undepleted = np.flatnonzero(~np.isnan(pattern_scores) & (matrix @ open_nouns > 0))
        if not len(pool := _best(undepleted, pattern_scores, FIRST_POOL + round)):
            return
        candidates = np.unique(matrix[pool].indices)
        noun_scores = avg_log(matrix, in_lexicon)
        chosen = _best(candidates[open_nouns[candidates]], noun_scores, WORDS_PER_ROUND)
        for noun in chosen:
            own = by_noun.indices[by_noun.indptr[noun] : by_noun.indptr[noun + 1]]
            evidence = _best(own[~np.isnan(pattern_scores[own])], pattern_scores, EVIDENCE)
            patterns = [extractions.patterns[pattern] for pattern in evidence]
            yield Proposal(extractions.nouns[noun], float(noun_scores[noun]), round + 1, patterns)
        in_lexicon[chosen] = True


def _best(among: NDArray[np.intp], scores: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    # Rounding keeps the order of summation from breaking a tie.
    return among[np.argsort(-scores[among].round(12), kind="stable")[:count]]
