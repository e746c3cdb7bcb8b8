from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx

from corpora.agreement.finding import Finding
from corpora.agreement.measures import matching
from corpora.agreement.measures.matching import match_spans
from corpora.agreement.measures.unitizing import disagreement
from corpora.records import Draft
from corpora.subjectivity import Expression, sentence_labels
from tests.agreement.examples import DSE, ESE, values, work_of


def stretches(shortest):
    return st.tuples(st.integers(0, 14), st.integers(shortest, 5)).map(lambda s: (s[0], s[0] + s[1]))


def layers(shortest=1, most=5):
    attributes = st.fixed_dictionaries(
        {}, optional={"intensity": st.sampled_from(["low", "high"]), "insubstantial": st.just("c1")}
    )
    parts = st.sampled_from([DSE, DSE, ESE]), stretches(shortest), attributes, st.lists(stretches(1), max_size=1)
    return st.lists(st.builds(lambda kind, edges, *rest: Draft(kind, *edges, *rest), *parts), max_size=most)


def characters(draft):
    edges = [(draft.start, draft.end), *draft.fragments]
    return frozenset((draft.type, at) for start, end in edges for at in range(start, end))


def shared(a, b):
    return len(characters(a) & characters(b)) / len(characters(a) | characters(b))


@pytest.mark.parametrize("few", [matching.FEW, 0])
@given(layers(most=4), layers(most=4))
def test_no_other_matching_has_more_pairs_or_overlaps_better(few, first, second):
    def worth(pairs):
        overlaps = [shared(first[i], second[j]) for i, j in pairs if i < len(first) and j < len(second)]
        return sum(map(bool, overlaps)), sum(overlaps)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matching, "FEW", few)
        pairs = match_spans(first, second)
    assert len(pairs) == len({i for i, _ in pairs}) == len({j for _, j in pairs}) == worth(pairs)[0]
    assert worth(pairs) == approx(max(worth(enumerate(order)) for order in permutations(range(4))), abs=1e-5)


@given(layers(shortest=0, most=12).flatmap(lambda layer: st.tuples(st.just(layer * 2), st.permutations(layer * 2))))
def test_identical_stacked_spans_pair_with_their_twins(both):
    first, second = both
    pairs = match_spans(first, second)
    assert len(pairs) == len(first)
    assert all(characters(first[i]) == characters(second[j]) for i, j in pairs)
    assert all(first[i].attributes == second[j].attributes for i, j in pairs)


def test_equal_attributes_never_outweigh_a_better_overlap():
    first = [Draft(DSE, 0, 100, {"polarity": "negative"})]
    assert match_spans(first, [Draft(DSE, 0, 98, {"polarity": "negative"}), Draft(DSE, 0, 99)]) == [(0, 1)]


def test_an_empty_span_matches_only_an_empty_one_at_the_same_place():
    assert match_spans([Draft(DSE, 3, 3)], [Draft(DSE, 0, 9), Draft(DSE, 4, 4), Draft(DSE, 3, 3)]) == [(0, 2)]


@given(layers(), layers(), layers())
def test_a_teams_scores_are_those_that_sets_of_characters_give(a, b, c):
    assume(a and b and c)
    team, finding = [a, b, c], Finding(work_of(a, b, c))
    agrs, matches = [], 0
    for (i, first), (j, second) in combinations(enumerate(team), 2):
        both = len(first) + len(second)
        exact = (Counter(map(characters, first)) & Counter(map(characters, second))).total()
        agrs += [sum(any(shared(s, t) for t in y) for s in x) / len(x) for x, y in ((first, second), (second, first))]
        matches += len(pairs := match_spans(first, second))
        expected = [2 * exact / both, 2 * len(pairs) / both, *agrs[-2:], sum(agrs[-2:]) / 2]
        assert values(finding.pair(i, j), "exact_f1", "overlap_f1", "agr_first", "agr_second", "agr") == approx(
            expected
        )
    assert values(finding.team()[0], "overlap_f1", "agr") == approx([matches / len(a + b + c), sum(agrs) / 6])


def test_someone_who_found_nothing_scores_zero_and_has_no_agr_of_their_own():
    pair = Finding(work_of([Draft(DSE, 0, 5)], [])).pair(0, 1)
    assert values(pair, "overlap_f1", "agr_first", "agr_second") == [0, 0, None]
    assert values(Finding(work_of([], [])).pair(0, 1), "overlap_f1", "agr", "unitizing_alpha") == [None] * 3


@given(st.lists(st.lists(st.integers(0, 30), unique=True, max_size=8).map(sorted), min_size=2, max_size=4))
def test_unitizing_disagreement_is_the_formula_taken_segment_by_segment(cuts):
    raters = [list(zip(own[::2], own[1::2], strict=False)) for own in cuts]
    assume(any(raters))
    m, size, observed = len(raters), 30, 0
    for ours, theirs in permutations(raters, 2):
        for a, b in ours:
            met = [(a - c) ** 2 + (b - d) ** 2 for c, d in theirs if a < d and c < b]
            observed += sum(met) if met else 2 * (b - a) ** 2
    lengths = [b - a for own in raters for a, b in own]
    edges = [[0, *sum(own, ()), size] for own in raters]
    gaps = [b - a for own in edges for a, b in zip(own[::2], own[1::2], strict=True)]
    placings = sum(
        (len(lengths) - 1) / 3 * (2 * n**3 - 3 * n**2 + n) + n**2 * sum(g - n + 1 for g in gaps if g >= n)
        for n in lengths
    )
    expected = 2 / size * placings / (m * size * (m * size - 1) - sum(n * (n - 1) for n in lengths))
    assert disagreement(raters, size)[:2] == approx((observed / (m * (m - 1) * size**2), expected))


def test_unitizing_joins_one_persons_overlapping_units_but_not_those_that_touch():
    other = [(0, 9)]
    assert disagreement([[(3, 9), (0, 5), (1, 2)], other], 20) == disagreement([other, other], 20)
    assert disagreement([[(0, 5), (5, 9)], other], 20).observed > 0


@given(layers(shortest=0), layers(shortest=0), st.lists(stretches(1), min_size=1, max_size=4))
def test_implied_labels_are_those_that_training_reads(first, second, sentences):
    implied = work_of(first, second, sentences=sentences).implied
    for rater, layer in enumerate((first, second)):
        expected = sentence_labels(sentences, [Expression(d.type, d.start, d.end, d.attributes) for d in layer])
        assert implied.mpqa[implied.rater == rater].tolist() == [label == "subjective" for label in expected]
