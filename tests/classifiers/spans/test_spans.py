"""Targets, decoding and scores of the task spans, for any model of single tokens."""

import random

import numpy as np
import pytest

from classifiers.algorithms.learning import outcomes_of
from classifiers.algorithms.spans.decoding import Decoder, Layout, chosen_decoders
from classifiers.algorithms.spans.learner import Chances, SpanLearner
from classifiers.algorithms.spans.matching import Matching
from classifiers.algorithms.spans.scores import score_spans
from classifiers.algorithms.spans.targets import targets_of
from classifiers.algorithms.tasks import Text
from corpora.records import Draft
from corpora.subjectivity import DIRECT, EXPRESSIVE
from tests.classifiers.contextual.examples import LEXICON, parse_of


def span(parse, kind, first, last, **attributes):
    return Draft(kind, parse.starts[first], parse.ends[last - 1], attributes)


class Told(SpanLearner):
    """Its probabilities are read off the annotations that it is given."""

    fit = learned = restore = telling_features = None

    def __init__(self, drafts):
        super().__init__(LEXICON)
        self.drafts = drafts

    def chances(self, parse):
        inside, *attributes = targets_of(parse, self.drafts)
        return Chances(inside * 0.9, *(np.eye(5)[own][..., :4] for own in attributes))


def scored(parse, reference, proposed):
    learner = Told(proposed)
    return score_spans(outcomes_of(learner, [learner.sheet(Text(parse, "key", 7, expressions=reference))]), LEXICON)


def test_targets_keep_the_types_apart_and_leave_out_implicit_and_empty_spans():
    parse = parse_of("they praised the evil plan today")
    drafts = [
        span(parse, DIRECT, 0, 1, implicit="true"),
        Draft(DIRECT, 2, 2),
        Draft(DIRECT, 6, 9, {"intensity": "neutral"}),  # part of a word
        span(parse, EXPRESSIVE, 1, 5, polarity="uncertain-positive", intensity="low"),
        span(parse, EXPRESSIVE, 3, 4, polarity="Negative", intensity="extreme"),
        span(parse, "agent", 5, 6),
    ]
    inside, polarity, intensity = targets_of(parse, drafts)
    assert inside.T.tolist() == [[0, 1, 0, 0, 0, 0], [0, 1, 1, 1, 1, 0]]
    assert polarity.T.tolist() == [[-1, 3, -1, -1, -1, -1], [-1, 0, 0, 1, 0, -1]]
    assert intensity.T.tolist() == [[-1] * 6, [-1, 0, 0, 3, 0, -1]]


def test_a_span_needs_a_peak_stays_in_its_sentence_and_sheds_punctuation():
    layout = Layout.of(parse_of("a b “ c , d", "", "e f g ."))
    inside = np.array([0.35, 0.1, 0.9, 0.3, 0.3, 0.6, 0.5, 0.2, 0.35, 0.9])
    runs, confidences = Decoder(0.3, 0.5).spans(layout, inside)
    assert runs.tolist() == [[3, 6], [6, 7]]
    assert confidences == pytest.approx([0.6, 0.5])


def test_drafts_lie_on_the_words_and_carry_the_attributes_that_the_model_has():
    parse = parse_of("😀 they praised it", "an evil plan")
    drafts = [span(parse, DIRECT, 2, 3, polarity="positive", intensity="high"), span(parse, EXPRESSIVE, 5, 7)]
    assert [(d.type, parse.text[d.start : d.end], d.attributes) for d in Told(drafts).annotate(parse)] == [
        (DIRECT, "praised", {"polarity": "positive", "intensity": "high", "confidence": 0.9}),
        (EXPRESSIVE, "evil plan", {"polarity": "neutral", "confidence": 0.9}),
    ]
    assert Told([]).annotate(parse_of()) == []


def test_scores_follow_from_counting_by_hand():
    parse = parse_of("a b c d e f g evil i j k l")
    reference = [span(parse, EXPRESSIVE, *at, polarity="negative") for at in ((0, 4), (0, 4), (5, 6), (7, 8))]
    proposed = [span(parse, EXPRESSIVE, *at, polarity="negative") for at in ((0, 1), (2, 4), (9, 10))]
    proposed += [span(parse, EXPRESSIVE, 5, 6, polarity="positive"), span(parse, DIRECT, 7, 8)]
    scores, cases = scored(parse, reference, proposed)
    own = scores["classes"][EXPRESSIVE]
    assert (own["support"], own["answered"], own["missed"], own["spurious"]) == (3, 4, 1, 1)
    for figures, precision, recall in ((own, 3 / 4, 2 / 3), (own["proportional"], 3 / 4, 1.75 / 3)):
        expected = [precision, recall, 2 * precision * recall / (precision + recall)]
        assert [figures[name] for name in ("precision", "recall", "f1")] == pytest.approx(expected)
    assert own["exact"]["f1"] == pytest.approx(2 / 7)
    assert (own["polarity"]["accuracy"], own["polarity"]["baseline"], own["intensity"]) == (0.5, 1, None)
    assert (own["baseline"]["precision"], own["baseline"]["recall"]) == pytest.approx((1, 1 / 3))
    assert (scores["classes"][DIRECT]["f1"], scores["classes"][DIRECT]["recall"]) == (0, None)
    assert (scores["instances"], scores["accuracy"], scores["baseline"]) == (5, 2 / 5, 1 / 4)
    assert scores["macro_f1"] == pytest.approx(own["f1"] / 2)
    assert sorted((parse.text[c.start : c.end], c.truth, c.answer) for c in cases if c.truth != c.answer) == [
        ("evil", EXPRESSIVE, "nothing"),
        ("evil", "nothing", DIRECT),
        ("j", "nothing", EXPRESSIVE),
    ]
    assert scored(parse, [], proposed) == (None, [])


def test_marking_everything_wins_by_overlap_but_not_in_proportion():
    parse = parse_of("a b c d e f g h i j")
    scores, _ = scored(parse, [span(parse, DIRECT, 3, 4)], [span(parse, DIRECT, 0, 10)])
    own = scores["classes"][DIRECT]
    assert (own["f1"], own["proportional"]["f1"], own["exact"]["f1"]) == pytest.approx((1, 2 / 11, 0))


def test_shares_agree_with_sets_of_tokens():
    chance = random.Random(0)
    for _ in range(100):
        expressions = [sorted(chance.sample(range(20), chance.randint(1, 4))) for _ in range(chance.randint(0, 4))]
        runs = np.array(sorted(chance.sample(range(21), 2 * chance.randint(0, 4))), dtype=int).reshape(-1, 2)
        sides = [{*range(*run)} for run in runs], [{*own} for own in expressions]
        for shares, own, other in zip(Matching(expressions, 20).shares(runs), sides, reversed(sides), strict=True):
            assert shares == pytest.approx([len(tokens & set().union(*other)) / len(tokens) for tokens in own])


def test_thresholds_separate_expressions_from_noise_without_stretching_them():
    parse = parse_of(*["a b c d e"] * 40)
    text = Text(parse, expressions=[span(parse, DIRECT, first, first + 1) for first in range(1, 200, 5)])
    inside = np.tile([0.27, 0.72, 0.27, 0.01, 0.62], 40)
    direct, expressive = chosen_decoders([text], [np.column_stack([inside, inside])])
    runs, confidences = direct.spans(Layout.of(parse), inside)
    assert runs.tolist() == [[first, first + 1] for first in range(1, 200, 5)]
    assert confidences.min() > 0.6
    assert expressive == Decoder()
