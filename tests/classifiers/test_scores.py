import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

from classifiers.algorithms.scores import LABELS, UNDECIDED, Tally, interval

cases = st.lists(
    st.tuples(st.integers(0, 5), st.sampled_from(LABELS), st.sampled_from([*LABELS, UNDECIDED])), min_size=1
)


def tally_of(rows):
    tally = Tally()
    for row in rows:
        tally.add(*row)
    return tally


def wilson(hits, size):
    return pytest.approx(tuple(binomtest(hits, size).proportion_ci(method="wilson")), abs=1e-9)


@given(cases)
def test_scores_are_scikit_learns(rows):
    _, truths, answers = zip(*rows, strict=True)
    scores, present = tally_of(rows).scores(), [label for label in LABELS if label in truths + answers]
    assert scores["accuracy"] == pytest.approx(accuracy_score(truths, answers))
    assert scores["macro_f1"] == pytest.approx(f1_score(truths, answers, labels=present, average="macro"))
    table = precision_recall_fscore_support(truths, answers, labels=LABELS, zero_division=float("nan"))
    for label, *expected in zip(LABELS, *table, strict=True):
        own = [scores["classes"][label][name] for name in ("precision", "recall", "f1", "support")]
        assert [float("nan") if value is None else value for value in own] == pytest.approx(expected, nan_ok=True)
    assert tally_of(rows).majority() == max(map(truths.count, LABELS)) / len(rows)


@given(cases)
def test_each_interval_holds_its_score(rows):
    scores = tally_of(rows).scores()
    figures = [(own, name) for own in scores["classes"].values() for name in ("precision", "recall")]
    for own, name in [(scores, "accuracy"), *figures]:
        if own[name] is None:
            assert own[f"{name}_interval"] is None
        else:
            low, high = own[f"{name}_interval"]
            assert 0 <= low <= own[name] <= high <= 1


@given(st.integers(0, 300), st.integers(1, 300))
def test_the_interval_of_one_document_is_wilsons(hits, misses):
    assert interval([(hits, hits + misses)]) == wilson(hits, hits + misses)


def test_documents_that_are_alike_do_not_narrow_the_interval():
    assert interval([(8, 10)] * 9 + [(7, 10)]) == wilson(79, 100)


def test_cases_that_only_repeat_their_document_count_as_one():
    """The variance between ten documents has nine degrees of freedom, so they are worth nine cases."""
    assert interval([(20, 20)] * 8 + [(0, 20)] * 2) == pytest.approx(interval([(0.8 * 9, 9)]))


def test_no_cases_have_no_interval():
    assert interval([]) is None
