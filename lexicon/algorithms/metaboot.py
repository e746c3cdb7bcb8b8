"""Meta-Bootstrapping (Riloff and Jones 1999), as Riloff, Wiebe and Wilson (2003) ran it on subjective nouns."""

from collections.abc import Collection, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

from lexicon.algorithms.extractions import WORDS_PER_ROUND, Category, Extractions, Indexes, Proposal, best

PATTERNS = 10
STRONG = 1.8
TIE_BREAK = 0.01


def metaboot(extractions: Extractions, seeds: Collection[str], *, min_score: float) -> Iterator[Proposal]:
    """Keep the five most reliable nouns of each mutual bootstrapping and start again, until one finds nothing.

    A noun's reliability is the sum of 1 + 0.01 * RlogF over the chosen patterns that extract it. That RlogF is the
    one against the permanent lexicon, because against the temporary one every chosen pattern is perfect.
    """
    members = extractions.among(seeds)
    lexicon, free = Category(extractions, members), extractions.eligible & ~members
    for round in count(1):
        chosen = mutual_bootstrapping(lexicon.copy(), free.copy(), min_score)
        votes = np.where(chosen, 1 + TIE_BREAK * lexicon.scores.clip(0), 0)
        reliability = extractions.by_noun @ votes
        if not len(kept := best(np.flatnonzero(free & (reliability > 0)), reliability, WORDS_PER_ROUND)):
            return
        evidence = votes - 1
        for noun in kept:
            yield extractions.proposal(noun, reliability[noun], round, evidence)
        lexicon.add(kept)
        free[kept] = False


def mutual_bootstrapping(lexicon: Category, free: NDArray[np.bool_], min_score: float) -> NDArray[np.bool_]:
    """Take the best pattern, move its free nouns into the lexicon, and repeat. Returns which patterns were taken.

    It stops when ten patterns have each added a noun: earlier if the best scores below `min_score`, and not while it
    scores above 1.8.
    """
    extractions, scores = lexicon.extractions, lexicon.scores
    chosen, on_offer = np.zeros(len(scores), dtype=bool), extractions.matrix @ free

    def take(patterns: Indexes) -> Indexes:
        chosen[patterns] = True
        extracted = extractions.nouns_of(patterns)
        lexicon.add(nouns := np.unique(extracted[free[extracted]]))
        free[nouns] = False
        return nouns

    for _ in range(PATTERNS):
        left = np.flatnonzero((scores >= min_score) & ~chosen)
        if not len(offering := left[on_offer[left] > 0]):
            chosen[left] = True
            return chosen
        top = offering[scores[offering].argmax()]
        # Better patterns with nothing new to add come first, and change no score.
        chosen[left[(scores[left] > scores[top]) | ((scores[left] == scores[top]) & (left < top))]] = True
        np.subtract.at(on_offer, extractions.patterns_of(take(np.array([top]))), 1.0)
    # Scores only rise, so taking all the strong patterns at once ends where taking them one by one would.
    while len(strong := np.flatnonzero((scores > STRONG) & (scores >= min_score) & ~chosen)):
        take(strong)
    return chosen
