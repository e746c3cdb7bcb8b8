import warnings
from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk.metrics import binary_distance, interval_distance
from nltk.metrics.agreement import AnnotationTask
from pytest import approx
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

from corpora.agreement.measures import figures
from corpora.agreement.measures.labels import label_agreement
from subjsite.errors import Refusal
from tests.agreement.examples import from_coders, from_table, values

LEVELS = ["low", "medium", "high", "extreme"]


def tables(cell, raters=None):
    widths = st.just(raters) if raters else st.integers(2, 5)
    return widths.flatmap(lambda m: st.lists(st.lists(cell, min_size=m, max_size=m), min_size=1, max_size=12))


def ratings_of(table):
    return [(rater, item, value) for item, row in enumerate(table) for rater, value in enumerate(row)]


@given(tables(st.sampled_from(LEVELS), raters=2))
def test_plain_and_weighted_kappa_agree_with_scikit_learn(table):
    [pair] = label_agreement(ratings_of(table), order=LEVELS)["pairs"]
    for name, weights in {"kappa": None, "linear_kappa": "linear", "quadratic_kappa": "quadratic"}.items():
        with warnings.catch_warnings(action="ignore"):
            expected = cohen_kappa_score(*zip(*table, strict=True), labels=LEVELS, weights=weights)
        assert pair[name]["value"] == (None if np.isnan(expected) else approx(expected, abs=1e-9))


@given(tables(st.integers(0, 3)))
def test_fleiss_kappa_agrees_with_statsmodels_and_observed_agreement_with_nltk(table):
    assume(len(np.unique(table)) > 1)
    expected = fleiss_kappa(aggregate_raters(table)[0]), AnnotationTask(ratings_of(table)).avg_Ao()
    assert values(label_agreement(ratings_of(table))["team"], "fleiss_kappa", "observed") == approx(expected, abs=1e-9)


@given(tables(st.sampled_from([None, -1, 0, 2.5, 10])), st.sampled_from(["nominal", "ordinal", "interval"]))
def test_alpha_with_missing_labels_agrees_with_nltk(table, level):
    paired = [row for row in table if sum(value is not None for value in row) > 1]
    counts = Counter(value for row in paired for value in row if value is not None)
    assume(len(counts) > 1)

    def ordinal_distance(c, k):
        between = sum(n for value, n in counts.items() if min(c, k) <= value <= max(c, k))
        return (between - (counts[c] + counts[k]) / 2) ** 2

    distance = {"nominal": binary_distance, "ordinal": ordinal_distance, "interval": interval_distance}[level]
    expected = AnnotationTask([each for each in ratings_of(paired) if each[2] is not None], distance).alpha()
    team = label_agreement(ratings_of(table), level=level)["team"]
    assert team["krippendorff_alpha"]["value"] == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("ratings", "count", "reason"),
    [
        ([], 0, "No item has labels from two"),
        (from_coders("12..", "..12"), 0, "No item has labels from two"),
        (from_coders("1212"), 0, "No item has labels from two"),
        (from_coders("1112", "111."), 3, "Every label is the same"),
    ],
)
@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
def test_an_undefined_figure_has_its_reason_and_sample_size(ratings, count, reason, level):
    result = label_agreement(ratings, level=level)
    found = [result["team"]["krippendorff_alpha"], result["team"]["fleiss_kappa"]]
    for figure in found + [pair[name] for pair in result["pairs"] for name in ("kappa", "linear_kappa")]:
        assert (figure["value"], figure["interval"], figure["count"]) == (None, None, count)
        assert reason in figure["reason"]


def test_fleiss_kappa_is_undefined_when_items_have_different_numbers_of_labels():
    assert "from 2 to 3" in label_agreement(from_coders("12", "12", "1."))["team"]["fleiss_kappa"]["reason"]


def test_a_repeated_label_counts_once_and_conflicting_labels_not_at_all():
    result = label_agreement([*from_coders("1122", "1212"), (0, 0, 1), (0, 1, 2)])
    assert (result["conflicts"], result["team"]["items"]) == (1, 3)
    assert result["team"]["observed"]["value"] == approx(2 / 3)


def test_an_order_matches_in_any_letter_case_and_names_what_it_lacks():
    ratings = ratings_of([["Low", "Writer’s"], ["High", "High"], ["Low", "Low"]])
    spelled = label_agreement(ratings, level="interval", order=["Low", "Writer’s", "High"])
    assert label_agreement(ratings, level="interval", order=["LOW", "writer's", "high"]) == spelled
    with pytest.raises(Refusal, match="lacks “High”, “Writer’s”"):
        label_agreement(ratings, order=["low", "hihg"])
    with pytest.raises(Refusal, match="twice"):
        label_agreement(ratings, order=["low", "LOW", "high", "writer's"])
    with pytest.raises(Refusal, match="needs the values in order"):
        label_agreement(ratings, level="ordinal")


def test_numbers_are_ordered_as_numbers_even_when_written_as_text():
    table = [[2, 10], [9, 9], [2, 2], [10, 9]]
    as_text, expected = [list(map(str, row)) for row in table], AnnotationTask(ratings_of(table), interval_distance)
    team = label_agreement(ratings_of(as_text), level="interval")["team"]
    assert team["krippendorff_alpha"]["value"] == approx(expected.alpha())


def test_the_interval_is_repeatable_and_near_the_asymptotic_one():
    table = [[440, 70, 90], [50, 200, 50], [10, 30, 60]]
    [pair], expected = label_agreement(from_table(table))["pairs"], cohens_kappa(np.array(table))
    assert pair["kappa"]["interval"] == approx([expected.kappa_low, expected.kappa_upp], abs=0.006)
    assert label_agreement(from_table(table))["pairs"] == [pair]


@pytest.mark.parametrize("block", [figures.BLOCK, 400])
def test_copies_of_an_item_within_its_document_do_not_narrow_the_interval(block, monkeypatch):
    monkeypatch.setattr(figures, "BLOCK", block)
    table = [[40, 7, 9], [5, 30, 5], [4, 8, 12]]
    copied = [(rater, (item, copy), value) for rater, item, value in from_table(table) for copy in range(9)]
    [pair], expected = label_agreement(copied, document_of=lambda item: item[0])["pairs"], cohens_kappa(np.array(table))
    assert pair["kappa"]["interval"] == approx([expected.kappa_low, expected.kappa_upp], abs=0.02)


def test_a_few_documents_or_perfect_agreement_give_no_interval():
    for ratings in (from_coders("1122", "1212"), from_coders("12" * 10, "12" * 10)):
        assert label_agreement(ratings)["team"]["krippendorff_alpha"]["interval"] is None
