"""SWSD for every word, and the starter model."""

import numpy as np
import orjson
import pytest
from django.core.management import CommandError

from classifiers.algorithms.allwords import model as all_words
from classifiers.algorithms.allwords.dictionary import like_a_trial, read_senses
from classifiers.algorithms.allwords.model import AllWords, document_folds, vector_at
from classifiers.algorithms.allwords.packing import packed, unpacked
from classifiers.algorithms.allwords.starter import starter, tagged_uses
from classifiers.algorithms.sense_features import use_at
from classifiers.algorithms.swsd import Example
from classifiers.versions import load as load_model
from corpora.formats.senses import sense_tag
from corpora.records import Record, text_hash
from lexicon.senses.names import Name
from lexicon.senses.wordnet import Meaning
from tests.classifiers.examples import USES, O, S, parsed, record


def sense(model, text, word):
    parse = parsed(text)
    return model.sense_at(parse, parse.words.index(word))


def example(text, word, label):
    parse = parsed(text)
    token = parse.words.index(word)
    return Example(use_at(parse, token), label, text, vector=vector_at(parse, token))


@pytest.mark.parametrize(
    ("text", "word", "label"),
    [
        ("His alarm grew.", "alarm", S),
        ("The alarm went off.", "alarm", O),
        ("What's the catch?", "catch", S),
        ("He sold his catch.", "catch", O),
    ],
)
def test_the_starter_tells_the_papers_examples_apart(text, word, label):
    assert sense(starter().model, text, word) == label
    assert like_a_trial(text)


def test_the_build_leaves_out_sentences_like_those():
    class Dictionary:
        def meanings(self, lemma):
            examples = ("it sounds good but what’s the catch?", "he shared his catch", "a catch in the contract")
            return {Name.of("catch%1:09:00::"): Meaning("a drawback", examples)}

    [only] = read_senses(Dictionary(), [("catch", "noun")])["catch", "noun"]
    assert len(only.examples) == 1
    texts = ("His alarm grew.", "Her alarm faded.")
    records = [
        Record("", text, annotations=[sense_tag((4, 9), ["alarm%1:12:00::"], "alarm", "n", ())]) for text in texts
    ]
    assert [(use.document, use.label) for use in tagged_uses(records)] == [(text_hash(texts[1]), S)]


def test_a_word_that_is_not_listed_gets_a_sense_and_a_function_word_none():
    model = starter().model
    assert "tractor (noun)" not in model.glossary.words
    assert [sense(model, "The tractor is in the barn.", word) for word in ("tractor", "in")] == [O, None]


def test_a_few_tags_of_one_label_change_their_word_and_no_other():
    before, text = starter().model, "He sold the old tractor and the plough."
    tags = [example(f"{who} sold the tractor.", "tractor", S) for who in ("She", "They", "We")]
    after = AllWords.from_data(orjson.loads(orjson.dumps(before.taught(tags).to_data())))
    assert [sense(model, text, "tractor") for model in (before, after)] == [O, S]
    other = example(text, "plough", O)
    assert after.outcome(other)[1:] == before.outcome(other)[1:]


def test_a_correction_from_even_odds_is_scikit_learns_regression():
    from sklearn.linear_model import LogisticRegression

    rows = np.random.default_rng(0).normal(size=(60, 4)).astype(np.float32)
    truths = rows[:, 0] + rows[:, 1] ** 2 > 1
    expected = LogisticRegression(C=2, fit_intercept=False).fit(rows, truths).coef_[0]
    assert all_words._correction(np.full(4, 2), rows, truths, 0) == pytest.approx(expected, abs=0.02)


def test_one_tag_moves_a_like_use_far_more_than_an_unlike_one():
    """With one tag, a use moves in proportion to its prior covariance with the tag."""
    rows = np.zeros((2, len(all_words.OWN)), dtype=np.float32)
    rows[:, :2], rows[:, -2] = [[1, 0], [0.5, 0.75**0.5]], 1
    like, unlike = rows @ all_words._own_correction(rows[:1], np.array([True]), np.zeros(1))
    vector, intercept = all_words.OWN[[0, -2]]
    assert like > 0.5 and unlike / like == pytest.approx(intercept / (vector / 4 + intercept), abs=0.01)


def test_packing_is_within_half_a_step():
    rows = np.vstack([np.random.default_rng(0).normal(size=(5, 20)), np.zeros(20)])
    assert (np.abs(unpacked(packed(rows, 3)) - rows) <= np.abs(rows).max(axis=1, keepdims=True) / 6 + 1e-6).all()


def test_each_tag_is_scored_once_and_never_beside_its_document():
    examples = [Example(None, S, str(number % 13), key=str(number)) for number in range(40)]
    folds = list(document_folds(examples, seed=0))
    assert sorted(e.key for _, test in folds for e in test) == sorted(e.key for e in examples)
    assert not any({e.document for e in training} & {e.document for e in test} for training, test in folds)
    assert not list(document_folds(examples[:1], seed=0))


def test_the_default_learns_from_every_tag_and_scores_the_words_with_both_labels(load, train):
    load([*(record(text, label) for text, label in USES), record("A catch.", S, "catch")])
    version = train("swsd", "sense", "news")
    assert (version.method, version.parameters) == ("encoder", {"words": 2, "examples": 13})
    assert (version.scores["instances"], version.scores["accuracy"]) == (12, 1)
    assert starter().seen < load_model(version).seen


def test_texts_that_the_starter_saw_give_no_score_of_it(tagged, train, command, monkeypatch):
    seen = starter()._replace(seen=frozenset(text_hash(text) for text, _ in USES))
    monkeypatch.setattr("classifiers.all_words.starter", lambda: seen)
    with pytest.raises(CommandError, match="saw in training: 12"):
        command("evaluate", "lab/starter", "--corpus", "tagged")
    fresh = load_model(train("swsd", "sense", "tagged")).predictor
    assert (list(fresh.words), fresh.by_rank, fresh.shared.any()) == (["pain (noun)"], False, False)


def test_a_new_project_is_sense_aware_at_once(news, clues, project, curator, browse_as, train):
    pages = browse_as(curator)
    assert '<option value="starter" selected>' in pages.get("/projects/lab/train/sentence/").text
    tried = pages.post("/projects/lab/classify/", {"model": "starter", "text": "His alarm grew."})
    assert [mark.label for mark in tried.context["sentences"][0].marks if mark.text == "alarm"] == [S]
    version = train("aware", "sentence", "news", "--method", "rules", "--lexicon", "clues", "--swsd", "starter")
    assert version.parameters["swsd"] == "starter" and list(project.model_versions.all()) == [version]
    assert sense(load_model(version).predictor.resources.senses, "The alarm went off.", "alarm") == O
