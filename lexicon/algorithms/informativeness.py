"""Which uses of a word to tag next, so that a sense model learns the most from each tag."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Use = tuple[str, str, str]  # the left context, the word and the right context

TOKEN = re.compile(r"\w+|[^\w\s]")
NEAR = 2  # words on each side that also count by their position
NEAR_WEIGHT = 3
FEW_TAGS = 10
SPREAD = 100  # this many uses are also kept unlike each other


def most_informative(uses: Sequence[Use], tags: Mapping[int, bool]) -> list[int]:
    """The indexes of the uses that `tags` lacks, best first. A tag is true for subjective.

    A use scores its cosine distance from the nearest use that is tagged or comes before it. Once there are a few tags,
    of both kinds, that is multiplied by the doubt of a model of the tags.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer

    if len(tags) == len(uses):
        return []
    vectors = TfidfVectorizer(analyzer=_features, min_df=min(2, len(uses))).fit_transform(uses)
    tagged = list(tags)
    can_learn = len(tags) >= FEW_TAGS and len(set(tags.values())) > 1
    doubt = _doubt(vectors, tags) if can_learn else np.ones(len(uses))
    order: list[int] = []
    waiting = np.setdiff1d(np.arange(len(uses)), tagged)
    distance = np.ones(len(uses))
    for use in tagged:
        distance = np.minimum(distance, _distance(vectors, use))
    while len(order) < SPREAD and len(waiting):
        order.append(best := int(waiting[np.argmax((doubt * distance)[waiting])]))
        waiting = waiting[waiting != best]
        distance = np.minimum(distance, _distance(vectors, best))
    return order + waiting[np.argsort(-(doubt * distance)[waiting], kind="stable")].tolist()


def _features(use: Use) -> list[str]:
    """Every use has the feature `use`, so that some are left when those that occur once are dropped."""
    left, right = TOKEN.findall(use[0].lower()), TOKEN.findall(use[2].lower())
    near = [
        f"{side}{step} {word}"
        for side, words in (("-", left[::-1]), ("+", right))
        for step, word in enumerate(words[:NEAR])
    ]
    return ["use", *[f"= {use[1].lower()}", *near] * NEAR_WEIGHT, *left, *right]


def _distance(vectors: Any, use: int) -> NDArray[np.float64]:
    return 1 - vectors @ vectors[use].toarray().ravel()


def _doubt(vectors: Any, tags: Mapping[int, bool]) -> NDArray[np.float64]:
    """The probability of the less likely tag."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=10, class_weight="balanced", solver="liblinear", random_state=0)
    return model.fit(vectors[list(tags)], list(tags.values())).predict_proba(vectors).min(axis=1)
