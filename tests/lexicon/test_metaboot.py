import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.algorithms.extractions import Proposal
from lexicon.algorithms.metaboot import metaboot
from tests.lexicon.pattern_tables import WORKED, best, random_patterns, table


def proposed(patterns, seeds, min_score=0.7, **guards):
    return [proposal.word for proposal in metaboot(table(patterns, **guards), seeds, min_score=min_score)]


def test_the_worked_example_scores_as_by_hand():
    """p2 (0.9510) brings x and y. Then p1 (0.6667 against the seeds) and p3 (0) are perfect, and are taken too."""
    assert list(metaboot(table(WORKED), "abc", min_score=0.7)) == [
        Proposal("x", pytest.approx(2 + 0.009510 + 0.006667, abs=1e-6), 1, ["p2", "p1"]),
        Proposal("y", pytest.approx(2 + 0.009510, abs=1e-6), 1, ["p2", "p3"]),
    ]


def test_it_does_not_start_on_a_pattern_below_the_lowest_score():
    assert proposed({"p1": "abx"}, "abc") == []
    assert proposed({"p1": "abx"}, "abc", min_score=0.6) == ["x"]


@pytest.mark.parametrize(("seeds", "first"), [("abc", "n00"), ("abcde", "twice")])
def test_it_goes_past_ten_patterns_only_while_they_score_above_1_8(seeds, first):
    """Three seeds of four nouns score 1.19. Five of six score 1.93."""
    patterns = {f"p{number:02}": [*seeds, f"n{number:02}"] for number in range(12)}
    patterns["p11"] = patterns["p10"] = [*seeds, "twice"]
    assert proposed(patterns, seeds)[0] == first


def test_barred_and_general_nouns_are_not_proposed():
    assert proposed(WORKED, "abc", barred="x") == ["y"]
    assert proposed(WORKED | {"p4": "y"}, "abc", max_patterns=2) == ["x"]


def by_the_book(patterns, seeds, min_score):
    """Riloff and Jones's loops on sets, one pattern at a time, to check the matrices against."""

    def rlogf(lexicon):
        members = {pattern: len(nouns & lexicon) for pattern, nouns in patterns.items() if len(nouns) > 1}
        return {pattern: f / len(patterns[pattern]) * math.log2(f) for pattern, f in members.items() if f}

    permanent, order = set(seeds), []
    while True:
        temporary, chosen, productive = set(permanent), [], 0
        while scores := {p: score for p, score in rlogf(temporary).items() if p not in chosen}:
            [top] = best(scores, 1)
            if scores[top] < min_score or (productive >= 10 and scores[top] <= 1.8):
                break
            productive += bool(patterns[top] - temporary)
            temporary |= patterns[top]
            chosen.append(top)
        scores = rlogf(permanent)
        votes = {n: sum(1 + 0.01 * scores.get(p, 0) for p in chosen if n in patterns[p]) for n in temporary - permanent}
        if not votes:
            return order
        order += best(votes, 5)
        permanent.update(order)


@settings(max_examples=10)
@given(st.integers(0, 1000), st.sampled_from([0, 0.7]))
def test_it_proposes_what_the_published_loops_do(seed, min_score):
    patterns, nouns = random_patterns(seed)
    assert proposed(patterns, nouns[:12], min_score) == by_the_book(patterns, nouns[:12], min_score)
