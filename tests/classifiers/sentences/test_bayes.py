import numpy as np
import orjson
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, CategoricalNB

from classifiers.algorithms.learning import cross_validate
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.sentences.baselines import bag_of_words
from classifiers.algorithms.sentences.batch import Batch, classes_of
from classifiers.algorithms.sentences.bayes import NaiveBayes
from classifiers.algorithms.sentences.odds import Column, Odds
from classifiers.algorithms.sentences.selftrained import SelfTrained
from classifiers.experiments.tabling import tally_of
from subjsite.errors import Refusal
from tests.classifiers.examples import O, S
from tests.classifiers.sentences.examples import RESOURCES, STRONG, corpus, fitted, parse_of


def log_odds(model, rows):
    return np.diff(model.predict_log_proba(rows))[:, 0]


def test_the_odds_are_scikit_learns():
    draw = np.random.default_rng(0)
    rows, labels = draw.integers(3, size=(90, 4)), draw.random(90) < 0.3
    columns, training = [Column(str(n), "abc", codes) for n, codes in enumerate(rows.T)], np.arange(90) < 60
    margins = Odds.train(columns, labels & training, ~labels & training).margins(columns)
    assert margins == pytest.approx(log_odds(CategoricalNB().fit(rows[:60], labels[:60]), rows))


def test_a_value_that_was_met_never_or_always_has_no_weight():
    labels = np.arange(10) < 2
    odds = Odds.train([Column("same", "ab", np.zeros(10, int)), Column("two", "abc", 1 * labels)], labels, ~labels)
    assert (odds.weights["same"], odds.weights["two"]["c"]) == ({"a": 0, "b": 0}, 0)


def test_the_bag_of_words_is_scikit_learns_on_the_training_vocabulary():
    sheets = fitted(NaiveBayes(RESOURCES), texts := corpus(4))
    words = [text.parse.text[start:end] for text in texts for start, end in text.parse.sentences]
    (subjective, objective), training = classes_of(sheets), np.arange(48) < 12
    rows = CountVectorizer(analyzer=str.split).fit(words[:12]).transform(words)
    margins = bag_of_words(Batch(sheet.cases for sheet in sheets), subjective & training, objective & training)
    assert margins == pytest.approx(log_odds(BernoulliNB().fit(rows[:12], subjective[:12]), rows))


@pytest.mark.parametrize("kind", [NaiveBayes, SelfTrained])
@pytest.mark.parametrize("shuffled", [False, True])
def test_only_true_labels_score_better_than_the_baseline(kind, shuffled):
    learner = kind(RESOURCES)
    tally = tally_of(cross_validate(learner, [*map(learner.sheet, corpus(40, shuffled=shuffled))], folds=4))
    assert tally.accuracy() <= tally.majority() if shuffled else tally.accuracy() > tally.majority() + 0.2


@pytest.mark.parametrize(("kind", "options"), [(NaiveBayes, {"features": ["wbo", "discourse"]}), (SelfTrained, {})])
def test_a_restored_learner_answers_alike(kind, options):
    *training, text = corpus()
    fitted(learner := kind(RESOURCES, **options), training)
    resources, learned = orjson.loads(orjson.dumps([RESOURCES.to_data(), learner.learned()]))
    (restored := kind(Resources.from_data(resources))).restore(learned)
    assert restored.annotate(text.parse) == learner.annotate(text.parse)
    assert {draft.attributes["subjectivity"] for draft in restored.annotate(text.parse)} == {S, O}
    assert restored.telling_features() == learner.telling_features()


def test_only_the_chosen_features_are_used_and_named_as_reasons():
    fitted(learner := NaiveBayes(RESOURCES, features=["Manual"]), corpus())
    loaded, plain = learner.annotate(parse_of("absurd/JJ", "fool fool"))
    assert loaded.attributes["reason"] == "What speaks most for subjective: strong words of judgement (one)."
    assert plain.attributes["reason"] == "What speaks most for objective: strong words of judgement (none)."


def test_it_trains_without_nouns_and_says_so():
    fitted(learner := NaiveBayes(Resources(STRONG)), corpus())
    assert [answer.label for answer in learner.answers(learner.cases(parse_of("fool outrage")))] == [S]
    assert [note.partition(".")[0] for note in learner.notes()] == ["Trained without SubjNoun features"]


@pytest.mark.parametrize(
    ("features", "share", "message"),
    [(["nouns"], 0.5, "no feature set “nouns”"), (["subjnoun"], 0.5, "Run Basilisk"), ([], 1, "and 0 objective ones")],
)
def test_what_cannot_be_trained_is_explained(features, share, message):
    with pytest.raises(Refusal, match=message):
        fitted(NaiveBayes(Resources(STRONG), features=features), corpus(2, subjective=share))
