import random

import orjson
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import SVC

from classifiers.algorithms.sense_features import Use, select_keywords, use_at
from classifiers.algorithms.swsd import Example, Outcome, SenseModel, WordModel, ambiguous_words, cross_validate
from classifiers.scoring import score_senses
from tests.classifiers.examples import USES, O, S, parsed


def use_of(word, text):
    parse = parsed(text)
    return use_at(parse, parse.words.index(word))


def use(*features, word="w", context=()):
    return Use(word, "NOUN", list(features), frozenset(context))


def noisy_examples(seed, count=200):
    """Uses in 40 documents whose label mostly follows two of their features."""
    chance, examples = random.Random(seed), []
    for number in range(count):
        features = [f"f{index}" for index in chance.sample(range(12), 4)]
        label = S if bool({"f0", "f1"} & set(features)) != (chance.random() < 0.05) else O
        context = ["the", *(["awful"] if label == S and chance.random() < 0.3 else [])]
        examples.append(Example(use(*features, context=context), label, f"d{number % 40}"))
    return examples


def test_a_use_has_the_papers_nine_kinds_of_feature():
    found = use_of("cold", "It rained. Critics gave the very cold speech and left the hall. Nobody cared.")
    assert set(found.with_keywords(["hall", "rained", "cold"])) == {
        *("CW=cold", "CP=JJ", "HNP=speech", "NB=critics", "VB=gave", "NA=speech", "VA=left", "SK=hall"),
        *("CF-3=gave", "CF-2=the", "CF-1=very", "CF+1=speech", "CF+2=and", "CF+3=left"),
        *("CF-3:pos=VBD", "CF-2:pos=DT", "CF-1:pos=RB", "CF+1:pos=NN", "CF+2:pos=CC", "CF+3:pos=VBD"),
    }


def test_features_stop_at_the_sentences_ends_and_a_verb_is_in_no_noun_phrase():
    found = use_of("hurts", "The knee swelled. It hurts. The nurse came.")
    assert (found.word, found.pos) == ("hurt", "VERB")
    assert found.features == ["CW=hurts", "CP=VBZ", "CF-1=it", "CF-1:pos=PRP", "CF+1=.", "CF+1:pos=."]


@pytest.mark.parametrize(
    ("with_s", "with_o", "others_s", "others_o", "kept"),
    [
        (5, 0, 5, 10, True),
        (4, 0, 6, 10, False),
        (8, 2, 2, 8, True),
        (7, 2, 3, 8, False),
        (0, 5, 10, 5, True),
        (19, 1, 0, 0, False),
    ],
)
def test_a_keyword_needs_five_uses_and_to_point_to_its_sense(with_s, with_o, others_s, others_o, kept):
    uses = [use(context=["k"])] * (with_s + with_o) + [use()] * (others_s + others_o)
    labels = [S] * with_s + [O] * with_o + [S] * others_s + [O] * others_o
    assert select_keywords(uses, labels) == ["k"] * kept


def test_each_sense_keeps_its_ten_commonest_keywords():
    uses = [use(context=[f"k{index}" for index in range(12) if index + 5 > number]) for number in range(16)]
    keywords = select_keywords(uses + [use(context=["other"])] * 5, [S] * 16 + [O] * 5)
    assert set(keywords) == {"other", *(f"k{index}" for index in range(2, 12))}


@pytest.mark.parametrize("seed", range(3))
def test_stored_weights_predict_as_scikit_learns_svm(seed):
    examples, unseen = noisy_examples(seed), noisy_examples(seed + 10)
    stored = orjson.dumps(SenseModel({"w": WordModel.train(examples)}).to_data())
    model, columns = SenseModel.from_data(orjson.loads(stored)).words["w"], DictVectorizer(sparse=False)

    def rows(some):
        return [dict.fromkeys(example.use.with_keywords(model.keywords), 1) for example in some]

    svm = SVC(kernel="linear", C=1).fit(columns.fit_transform(rows(examples)), [e.label for e in examples])
    assert model.keywords == ["awful"]
    assert [model.label(example.use) for example in unseen] == list(svm.predict(columns.transform(rows(unseen))))


def test_a_use_on_the_margin_goes_where_scikit_learn_puts_it():
    model = WordModel.train([Example(use("a"), O, "1"), Example(use("b"), S, "2")])
    assert model.label(use("c")) == SVC(kernel="linear").fit([[1, 0], [0, 1]], [O, S]).predict([[0, 0]])[0]


def test_every_example_is_scored_once_and_the_same_seed_repeats_it():
    examples = noisy_examples(0)
    outcomes = list(cross_validate(examples, seed=1))
    assert sorted(id(outcome.example) for outcome in outcomes) == sorted(map(id, examples))
    assert outcomes == list(cross_validate(examples, seed=1))
    assert score_senses(outcomes)["accuracy"] > 0.85


def test_folds_never_split_a_document():
    """A document's name gives its label away, so any leak would score 1."""
    examples = [Example(use(f"d{number}"), (S, O)[number % 2], f"d{number}") for number in range(20)] * 10
    assert score_senses(cross_validate(examples, seed=0))["accuracy"] <= 0.5


def test_keywords_are_learned_inside_the_fold():
    examples = [Example(use("x", context=[f"k{number}"]), (S, O)[number % 2], f"d{number}") for number in range(20)]
    assert score_senses(cross_validate(examples * 10, seed=0))["accuracy"] <= 0.5


def test_shuffled_labels_score_no_better_than_the_baseline():
    outcomes = []
    for seed in range(5):
        examples = noisy_examples(seed)
        labels = random.Random(seed).sample([example.label for example in examples], len(examples))
        outcomes += cross_validate([e._replace(label=new) for e, new in zip(examples, labels, strict=True)], seed=0)
    scores = score_senses(outcomes)
    assert scores["accuracy_interval"][0] < scores["baseline"]


def test_the_baseline_is_each_words_majority_among_the_scored_cases():
    truths = {"even": [S, S, O, O], "skewed": [O, O, O, O, O, S]}
    scores = score_senses(Outcome(Example(use(word=w), truth, "d"), S) for w, own in truths.items() for truth in own)
    assert (scores["baseline"], scores["accuracy"]) == (7 / 10, 3 / 10)
    assert scores["words"] == [
        {"word": "even", "instances": 4, "subjective": 2, "accuracy": 2 / 4, "baseline": 2 / 4},
        {"word": "skewed", "instances": 6, "subjective": 1, "accuracy": 1 / 6, "baseline": 5 / 6},
    ]


def test_a_word_with_one_label_is_left_out():
    examples = [Example(use(word=word), label, "d") for word, label in [("a", S), ("a", O), ("b", S), ("b", S)]]
    assert list(ambiguous_words(examples)) == ["a"]


@pytest.fixture(scope="module")
def pain():
    return SenseModel({"pain": WordModel.train([Example(use_of("pain", text), label, text) for text, label in USES])})


def test_only_the_trained_words_and_parts_of_speech_get_a_sense(pain):
    text = "That dentist is such a pain! It will pain me. The pains in her foot eased."
    tags = [(text[d.start : d.end], d.attributes["subjectivity"]) for d in pain.annotate(parsed(text))]
    assert tags == [("pain", S), ("pains", O)]


def test_a_word_in_two_overlapping_sentences_is_tagged_once(pain):
    assert len(pain.annotate(parsed("That dentist is such a pain!", [(0, 27), (0, 28)]))) == 1


def test_each_part_of_speech_has_its_own_model_and_inflections_share_it():
    adjective, adverb = (WordModel({}, margin, [], [pos]) for margin, pos in ((1, "ADJ"), (-1, "ADV")))
    model = SenseModel({"hard (adj)": adjective, "hard (adverb)": adverb})
    text = "It was the hardest task, and a harder one came. They worked hard."
    tags = [(text[d.start : d.end], d.attributes["subjectivity"]) for d in model.annotate(parsed(text))]
    assert tags == [("hardest", S), ("harder", S), ("hard", O)]


def test_a_lemma_is_split_only_if_all_its_tags_give_a_part_of_speech():
    examples = [Example(use(), label, "d", pos=pos) for pos in ("noun", "verb") for label in (S, O)]
    assert list(ambiguous_words(examples)) == ["w (noun)", "w (verb)"]
    assert list(ambiguous_words([*examples, Example(use(), S, "d")])) == ["w"]


def test_a_slip_of_the_tagger_does_not_stretch_a_model_over_another_part_of_speech():
    examples = [Example(use()._replace(pos=found), S, "d", pos="adj") for found in ("ADJ", "ADV")]
    assert WordModel.train(examples).pos == ["ADJ"]


def test_a_model_of_the_noun_is_not_scored_on_tags_of_the_verb():
    model = SenseModel({"fight": WordModel({}, 1, [], ["NOUN"])})
    assert [model.covers("fight", pos) for pos in ("noun", "", "verb")] == [True, True, False]
