import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.algorithms.basilisk import avg_log, basilisk
from lexicon.algorithms.extractions import Category, Proposal
from tests.lexicon.pattern_tables import WORKED, best, random_patterns, table


def proposed(patterns, seeds, rivals=(), **guards):
    return [proposal.word for proposal in basilisk(table(patterns, **guards), seeds, rivals)]


def test_the_worked_example_scores_as_by_hand():
    extractions = table(WORKED)
    category = Category(extractions, extractions.among("abc"))
    assert category.scores == pytest.approx([0.6667, 0.9510, 0], abs=1e-4)
    assert avg_log(category)[-2:] == pytest.approx([1.7925, 1.5], abs=1e-4)
    assert list(basilisk(extractions, "abc")) == [
        Proposal("x", pytest.approx(1.7925, abs=1e-4), 1, ["p2", "p1"]),
        Proposal("y", 1.5, 1, ["p2", "p3"]),
    ]


def test_a_pattern_that_extracts_nothing_else_counts_in_the_mean():
    assert next(basilisk(table({"p": "ax", "alone": "x"}), "a")).score == 0.5


def test_smoothing_puts_much_evidence_before_a_little():
    extractions = table({"lucky": "abcx", "p": "aby", "q": "acy", "r": "bcy"})
    assert [proposal.word for proposal in basilisk(extractions, "abc")] == ["x", "y"]
    scores = [(proposal.word, proposal.score) for proposal in basilisk(extractions, "abc", smoothing=1)]
    assert scores == [("y", pytest.approx(3 * math.log2(3) / 4)), ("x", 1)]


def test_a_barred_noun_is_neither_proposed_nor_a_bridge_to_others():
    assert proposed({"p": "axy", "q": "xz"}, "a", barred="x") == ["y"]


def test_a_noun_that_fits_a_rival_better_goes_to_it():
    patterns = {"p": "axy", "q": "rsy"}
    assert proposed(patterns, "a") == ["x", "y", "r", "s"]
    assert proposed(patterns, "a", rivals=["rs"]) == ["x"]


def test_a_noun_counts_once_however_often_a_pattern_extracts_it():
    assert next(basilisk(table({"p": "aaaabxx"}), "ab")).score == pytest.approx(math.log2(3))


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


def by_the_book(patterns, categories):
    """Thelen and Riloff's loop on sets, to check the matrices against."""
    lexicons, order = [set(seeds) for seeds in categories], []

    def avg(noun, lexicon):
        logs = [math.log2(len(nouns & lexicon) + 1) for nouns in patterns.values() if noun in nouns]
        return sum(logs) / len(logs)

    for round in range(30):
        taken, bids = set().union(*lexicons), {}
        for number, lexicon in enumerate(lexicons):
            members = {p: len(nouns & lexicon) for p, nouns in patterns.items() if nouns - taken}
            usable = {p: f / len(patterns[p]) * math.log2(f) for p, f in members.items() if f}
            for noun in {noun for p in best(usable, 20 + round) for noun in patterns[p] - taken}:
                others = [avg(noun, other) for other in lexicons if other is not lexicon]
                bids[noun, number] = avg(noun, lexicon) - max(others, default=0)
        room = [5] * len(lexicons)
        for noun, number in best(bids, len(bids)):
            if room[number] and noun not in taken:
                room[number] -= 1
                taken.add(noun)
                lexicons[number].add(noun)
                order += [noun] if number == 0 else []
    return order


@settings(max_examples=12)
@given(st.integers(0, 1000), st.integers(0, 2))
def test_it_proposes_what_the_published_loop_does(seed, rivals):
    patterns, nouns = random_patterns(seed)
    seeds, *others = categories = [nouns[4 * number : 4 * number + 4] for number in range(1 + rivals)]
    assert proposed(patterns, seeds, others) == by_the_book(patterns, categories) != []


def test_the_order_of_the_text_changes_nothing():
    patterns, nouns = random_patterns(0)
    forwards, backwards = (table(dict(list(patterns.items())[::way]), min_patterns=3, max_nouns=6) for way in (1, -1))
    assert list(basilisk(forwards, nouns[:6])) == list(basilisk(backwards, nouns[:6])) != []
