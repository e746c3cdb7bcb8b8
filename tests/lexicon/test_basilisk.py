import math
import random
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicon.algorithms.basilisk import Extractions, avg_log, basilisk, rlogf

WORKED = {"p1": "abx", "p2": "abcxy", "p3": "ay"}


def pairs(patterns):
    return [(pattern, noun) for pattern, nouns in patterns.items() for noun in nouns]


def table(patterns, min_patterns=1, max_nouns=0):
    return Extractions(pairs(patterns), min_patterns=min_patterns, max_nouns=max_nouns)


def proposed(patterns, seeds, **guards):
    return [proposal.word for proposal in basilisk(table(patterns, **guards), set(seeds))]


def test_the_worked_example_scores_as_by_hand():
    extractions = table(WORKED)
    members = np.isin(extractions.nouns, list("abc"))
    assert rlogf(extractions.matrix, members) == pytest.approx([0.6667, 0.9510, 0], abs=1e-4)
    assert avg_log(extractions.matrix, members)[-2:] == pytest.approx([1.7925, 1.5], abs=1e-4)
    assert list(basilisk(extractions, set("abc"))) == [
        ("x", pytest.approx(1.7925, abs=1e-4), 1, ["p2", "p1"]),
        ("y", 1.5, 1, ["p2", "p3"]),
    ]


def test_a_noun_counts_once_however_often_a_pattern_extracts_it():
    assert list(basilisk(table({"p": "aaaabxx"}), set("ab"))) == [("x", pytest.approx(math.log2(3)), 1, ["p"])]


def test_a_noun_that_no_pattern_links_to_the_seeds_is_never_proposed():
    assert proposed({"p": "ax", "q": "yz"}, "a") == ["x"]


def test_five_nouns_join_each_round_and_ties_go_alphabetically():
    rounds = [(p.word, p.round) for p in basilisk(table({"p": "hgfedcba"}), {"a"})]
    assert rounds == [("b", 1), ("c", 1), ("d", 1), ("e", 1), ("f", 1), ("g", 2), ("h", 2)]


def test_a_noun_with_too_few_patterns_is_not_proposed():
    assert proposed({"p": "axy", "q": "ax", "r": "ax"}, "a", min_patterns=3) == ["x"]


def test_a_pattern_with_too_many_nouns_is_ignored():
    patterns = {"wide": "awyz", "narrow": "abx"}
    assert proposed(patterns, "ab", max_nouns=3) == ["x"]
    assert sorted(proposed(patterns, "ab", max_nouns=4)) == list("wxyz")


def test_no_patterns_give_no_nouns():
    assert proposed({}, "a") == []


def by_the_book(patterns, seeds):
    """Thelen and Riloff's loop on sets, to check the matrices against."""
    lexicon, order = set(seeds), []
    for round in range(100):
        members = {pattern: len(nouns & lexicon) for pattern, nouns in patterns.items()}
        usable = {p: f / len(patterns[p]) * math.log2(f) for p, f in members.items() if 0 < f < len(patterns[p])}
        candidates = {noun for p in best(usable, 20 + round) for noun in patterns[p] - lexicon}
        logs = {n: [math.log2(members[p] + 1) for p in patterns if n in patterns[p]] for n in candidates}
        order += best({noun: sum(own) / len(own) for noun, own in logs.items()}, 5)
        lexicon |= set(order)
    return order


def best(scores, count):
    return sorted(scores, key=lambda name: (-round(scores[name], 12), name))[:count]


def random_patterns(seed):
    chance, nouns = random.Random(seed), [f"n{number}" for number in range(80)]
    return {f"p{number}": set(chance.sample(nouns, chance.randint(1, 8))) for number in range(150)}, nouns[:6]


@given(st.integers(0, 1000))
def test_it_proposes_what_the_published_loop_does(seed):
    patterns, seeds = random_patterns(seed)
    assert proposed(patterns, seeds) == by_the_book(patterns, seeds)


def test_the_order_of_the_text_changes_nothing():
    patterns, seeds = random_patterns(0)
    forwards, backwards = (Extractions(pairs(patterns)[::way], min_patterns=3, max_nouns=6) for way in (1, -1))
    assert list(islice(basilisk(forwards, seeds), 40)) == list(islice(basilisk(backwards, seeds), 40)) != []
