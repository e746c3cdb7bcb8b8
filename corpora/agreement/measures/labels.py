"""All the measures for labels, for a team and for two sides."""

from collections.abc import Hashable, Iterable
from itertools import combinations
from typing import Any

import numpy as np

from corpora.agreement.measures.arrays import Ints, distinct
from corpora.agreement.measures.cohen import cohen_kappas
from corpora.agreement.measures.comparisons import Comparisons, from_ratings
from corpora.agreement.measures.fleiss import fleiss_kappa
from corpora.agreement.measures.krippendorff import krippendorff_alpha
from corpora.agreement.measures.observed import observed_agreement

MAX_PAIRED = 20  # a crowd has too many pairs to list
MAX_CONFUSIONS = 200


def team_figures(comparisons: Comparisons) -> dict[str, Any]:
    return {
        **_sample(comparisons),
        "krippendorff_alpha": krippendorff_alpha(comparisons),
        "fleiss_kappa": fleiss_kappa(comparisons),
    }


def pair_figures(comparisons: Comparisons) -> dict[str, Any]:
    return {**_sample(comparisons), **cohen_kappas(comparisons)}


def _sample(comparisons: Comparisons) -> dict[str, Any]:
    sizes = {"items": comparisons.items, "documents": distinct(comparisons.document)}
    return {**sizes, "observed": observed_agreement(comparisons)}


def confusions(comparisons: Comparisons, *, sided: bool = True) -> list[tuple[str, str, int]]:
    """(left value, right value, comparisons), commonest first. Without sides, the earlier value is on the left."""
    values = comparisons.scale.values
    first, second = comparisons.values if sided else np.sort(comparisons.values, axis=0)
    cells, counts = np.unique(first * len(values) + second, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MAX_CONFUSIONS]
    return [(values[cells[i] // len(values)], values[cells[i] % len(values)], int(counts[i])) for i in commonest]


def busiest(raters: Ints) -> list[int]:
    """The raters whose pairs are listed, given the rater of each piece of work."""
    known, counts = np.unique(raters, return_counts=True)
    return sorted(known[np.argsort(-counts, kind="stable")[:MAX_PAIRED]].tolist())


def label_agreement(ratings: Iterable[tuple[Any, Hashable, object]], **options: Any) -> dict[str, Any]:
    """Every figure for (rater, item, value). `from_ratings` has the options."""
    comparisons, raters, conflicts = from_ratings(ratings, **options)
    pairs = [
        {"first": raters[a], "second": raters[b], **pair_figures(own), "confusions": confusions(own)}
        for a, b in combinations(busiest(comparisons.labels.rater), 2)
        for own in [comparisons.of(a, b)]
    ]
    return {
        "people": raters,
        "level": comparisons.scale.level,
        "conflicts": conflicts,
        "team": team_figures(comparisons),
        "pairs": pairs,
    }
