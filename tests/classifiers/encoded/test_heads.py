import numpy as np
import orjson
import pytest

from classifiers.algorithms.encoded.context import around
from classifiers.algorithms.encoded.heads import Head, Rows, softmax
from classifiers.algorithms.scores import calibration_error
from classifiers.algorithms.tasks import Case


def drawn(count, labels, seed):
    """Labels drawn with known probabilities, which "a hint" raises for the first."""
    draw = np.random.default_rng(seed)
    vectors, hinted = draw.normal(size=(count, 6)), draw.random(count) < 0.3
    scores = 1.5 * vectors[:, : len(labels)]
    scores[:, 0] += 2 * hinted
    truths = [labels[code] for code in (scores + draw.gumbel(size=scores.shape)).argmax(axis=1)]
    return Rows({"its vector": vectors}, [["a hint"] * int(own) for own in hinted]), truths, softmax(scores)


@pytest.mark.parametrize("labels", ["ab", "abc"])
def test_a_stored_head_recovers_the_probabilities_that_made_its_labels(labels):
    rows, truths, _ = drawn(3000, labels, 0)
    head, _ = Head.train(rows, truths, [case // 10 for case in range(3000)])
    head = Head.from_data(orjson.loads(orjson.dumps(head.to_data())))
    rows, _, chances = drawn(500, labels, 1)
    assert np.abs(head.probabilities(rows) - chances).mean() < 0.03
    assert [feature[:2] for feature in head.telling_features()] == [("a hint", "a")]
    hinted = Rows({"its vector": np.array([[0.1, 0, 0, 0, 0, 0]])}, [["a hint", "never seen"]])
    assert head.reasons(hinted, head.answers(hinted)) == ["For a: a hint; its vector."]


@pytest.mark.parametrize("labels", ["ab", "abc"])
def test_the_logistic_head_recovers_them_too(labels):
    rows, truths, chances = drawn(3000, labels, 0)
    rows = rows._replace(dense={**rows.dense, "hint": np.array([[len(own)] for own in rows.named])})
    assert np.abs(Head.logistic(rows.dense, truths).probabilities(rows) - chances).mean() < 0.03


def test_what_only_identifies_a_document_gives_no_confidence():
    documents = [case // 10 for case in range(600)]
    rows = Rows({}, [[f"in {document}"] for document in documents])
    head, held_out = Head.train(rows, ["ab"[document % 2] for document in documents], documents)
    assert held_out == pytest.approx(0.5, abs=0.01) and head.probabilities(rows).max() < 0.7


def test_the_context_of_a_case_leaves_it_out():
    found = around([Case(0, 0, 1), Case(0, 2, 3), Case(1, 9, 10)], np.array([[1.0], [10.0], [100.0]]))
    assert found[0] == pytest.approx([0, 10 / 2, (8 + 64) / 2.44, 3.6 / 1.36, 10 / 2, 110 / 3])
    assert not around([Case(0, 0, 1)], np.ones((1, 2))).any()


def test_calibration_error_is_the_mean_gap_within_bins():
    answers = [(0.6, True), (0.6, True), (0.95, True), (1.0, False)]
    assert calibration_error(answers) == pytest.approx((0.8 + 0.95) / 4)
