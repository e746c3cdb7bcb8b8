"""Boosting, against arithmetic and against the algorithm as Schapire and Singer (2000) print it."""

import math
import random

import numpy as np
import pytest

from classifiers.algorithms.contextual.boosting import Booster


def test_one_round_by_hand():
    """Three of the four cases with `a` are x, and none of the two without. ε is half a case."""
    booster = Booster.train([["a"]] * 4 + [[]] * 2, list("xxxyyy"), rounds=1, smoothing=0.5)
    present, absent = math.log(3.5 / 1.5) / 2, math.log(0.5 / 2.5) / 2
    assert booster.bias == pytest.approx([absent, -absent])
    assert booster.weights == {"a": pytest.approx([present - absent, absent - present])}
    assert booster.probabilities(["a", "unseen"]) == pytest.approx({"x": 3.5 / 5, "y": 1.5 / 5})


def textbook_scores(has, signs, rounds, smoothing):
    scores = np.zeros(signs.shape)
    for _ in range(rounds):
        weights = np.exp(-signs * scores)
        weights /= weights.sum()
        sums = [[(weights[rows] * (signs[rows] == s)).sum(axis=0) for s in (1, -1)] for f in has.T for rows in (f, ~f)]
        z = np.array([np.sqrt(plus * minus).sum() for plus, minus in sums]).reshape(-1, 2).sum(axis=1)
        best, epsilon = z.argmin(), smoothing / signs.size
        for rows, (plus, minus) in zip((has[:, best], ~has[:, best]), sums[2 * best :], strict=False):
            scores[rows] += np.log((plus + epsilon) / (minus + epsilon)) / 2
    return scores


@pytest.mark.parametrize("labels", ["xy", "wxyz"])
def test_the_quick_updates_give_the_textbooks_scores(labels):
    chance = np.random.default_rng(0)
    has, truths = chance.random((80, 12)) < 0.3, chance.choice(list(labels), 80)
    rows = [[str(feature) for feature in np.flatnonzero(row)] for row in has]
    booster = Booster.train(rows, truths.tolist(), rounds=60, smoothing=0.5)
    scores = [np.sum([booster.bias, *(booster.weights.get(f, [0] * len(labels)) for f in row)], axis=0) for row in rows]
    signs = np.where(truths[:, None] == np.array(list(labels)), 1, -1)
    assert np.array(scores) == pytest.approx(textbook_scores(has, signs, 60, 0.5), abs=1e-6)


@pytest.mark.parametrize("labels", ["x", "xy", "xyz"])
def test_labels_that_are_easy_to_tell_apart_do_not_overflow(labels):
    truths = random.Random(0).choices(labels, k=2000)
    with np.errstate(invalid="raise", divide="raise", over="raise"):
        booster = Booster.train([[truth, "all"] for truth in truths], truths, rounds=400, smoothing=5)
    assert all(booster.probabilities([label, "all"])[label] > 0.99 for label in labels)


def test_without_a_recurring_feature_it_learns_the_commoner_label():
    booster = Booster.train([["a"], ["b"], ["c"], ["d"]], list("xxxy"), rounds=20, smoothing=0.5)
    assert booster.probabilities(["d"]) == pytest.approx({"x": 0.75, "y": 0.25})


@pytest.mark.parametrize("seed", range(6))
def test_rare_labels_and_nearly_constant_features_leave_the_scores_finite(seed):
    chance = random.Random(seed)
    truths = chance.choices("wxyz", [chance.random() ** 3 + 0.001 for _ in range(4)], k=3000)
    rows = [[f"not {label}" for label in "wxyz" if label != truth] + [str(chance.randrange(6))] for truth in truths]
    booster = Booster.train(rows, truths, rounds=100, smoothing=5)
    assert booster.probabilities(rows[0])[truths[0]] > 0.9
