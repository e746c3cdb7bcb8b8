"""Basilisk (Thelen and Riloff 2002), as Riloff, Wiebe and Wilson (2003) ran it on subjective nouns."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

import numpy as np

from lexicon.algorithms.extractions import (
    PLACES,
    WORDS_PER_ROUND,
    Category,
    Extractions,
    Indexes,
    Proposal,
    Scores,
    best,
)

FIRST_POOL = 20


def avg_log(category: Category, smoothing: int = 0) -> Scores:
    """Score each noun by the mean of log2(F + 1) over all the patterns that extract it.

    `smoothing` adds that many patterns with F = 0, so that a few lucky patterns do not outweigh many good ones.
    """
    extractions = category.extractions
    return (extractions.by_noun @ np.log2(category.members + 1)) / np.maximum(extractions.degrees + smoothing, 1)


def basilisk(
    extractions: Extractions, seeds: Collection[str], rivals: Sequence[Collection[str]] = (), *, smoothing: int = 0
) -> Iterator[Proposal]:
    """Propose nouns, five a round, until no pattern of a lexicon member has one left. Ties go alphabetically.

    Each of `rivals` seeds another category, which grows alongside and keeps the nouns that it takes. A noun then
    scores its AvgLog less its best AvgLog in any other category.
    """
    seeded = [extractions.among(words) for words in (seeds, *rivals)]
    categories = [Category(extractions, members) for members in seeded]
    free = extractions.eligible & ~np.any(seeded, axis=0)
    on_offer = extractions.matrix @ free
    for round in count():
        pools = [
            best(np.flatnonzero((c.scores >= 0) & (on_offer > 0)), c.scores, FIRST_POOL + round) for c in categories
        ]
        if not len(pools[0]):
            return
        scores = _margins([avg_log(category, smoothing) for category in categories])
        candidates = [np.unique(extractions.nouns_of(pool)) for pool in pools]
        shares = _share_out([nouns[free[nouns]] for nouns in candidates], scores)
        for noun in shares[0]:
            yield extractions.proposal(noun, scores[0][noun], round + 1, categories[0].scores)
        for category, nouns in zip(categories, shares, strict=True):
            category.add(nouns)
            free[nouns] = False
            np.subtract.at(on_offer, extractions.patterns_of(nouns), 1.0)


def _margins(scores: list[Scores]) -> list[Scores]:
    """Each category's scores, less the best of the others'."""
    return [own - np.max(scores[:i] + scores[i + 1 :] or 0, axis=0) for i, own in enumerate(scores)]


def _share_out(candidates: list[Indexes], scores: list[Scores]) -> list[Indexes]:
    """Give each category its best five. A noun that two want goes to the higher score, or else to the earlier."""
    bids = sorted(
        (-scores[category][noun].round(PLACES), noun, category)
        for category, nouns in enumerate(candidates)
        for noun in best(nouns, scores[category], WORDS_PER_ROUND * len(candidates))
    )
    shares: list[list[int]] = [[] for _ in candidates]
    for _, noun, category in bids:
        if len(shares[category]) < WORDS_PER_ROUND and not any(noun in share for share in shares):
            shares[category].append(noun)
    return [np.array(share, dtype=np.intp) for share in shares]
