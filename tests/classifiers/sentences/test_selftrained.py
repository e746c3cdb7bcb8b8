from dataclasses import replace

import pytest

from classifiers.algorithms.learning import outcomes_of
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.sentences.selftrained import SelfTrained
from classifiers.algorithms.swsd import SenseModel, WordModel
from classifiers.experiments.tabling import tally_of
from subjsite.errors import Refusal
from tests.classifiers.examples import O, S, parsed
from tests.classifiers.sentences.examples import RESOURCES, corpus, fitted, parse_of


def test_labels_change_nothing():
    def learned(labels):
        fitted(learner := SelfTrained(RESOURCES), [replace(text, sentence_labels=labels(text)) for text in corpus()])
        return learner.learned()

    assert learned(lambda text: text.sentence_labels) == learned(lambda _: None) == learned(lambda _: [S, O] * 6)


@pytest.mark.parametrize("shape", [{"subjective": 0.15}, {"documents": 200, "sentences": 1}])
def test_it_learns_from_a_mostly_objective_corpus_and_from_rows_of_one_sentence(shape):
    sheets = fitted(learner := SelfTrained(RESOURCES), corpus(**shape))
    assert tally_of(outcomes_of(learner, sheets)).accuracy() > 0.8


def test_it_learns_a_word_that_the_lexicon_lacks():
    fitted(learner := SelfTrained(RESOURCES), corpus())
    words = [feature for feature in learner.telling_features() if feature.name.startswith("the word")]
    assert ("the word “rubbish”", S) in [feature[:2] for feature in words[:5]]


def test_extraction_patterns_are_features():
    (case,) = SelfTrained(RESOURCES).cases(parsed("Critics voiced doubts."))
    assert {"the pattern “voiced <dobj>”", "the pattern “<subject> voiced”"} <= set(case.features.terms["terms"])


def test_it_says_when_a_sense_changed_its_answer():
    senses = SenseModel({"fool": WordModel({}, -1, [], ["X"])})
    fitted(learner := SelfTrained(Resources(RESOURCES.clues, senses=senses)), corpus())
    answers = [learner.answers(learner.cases(parse_of(f"{word} thing1 " * 3)))[0] for word in ("fool", "outrage")]
    assert [(answer.label, answer.without_senses) for answer in answers] == [(O, S), (S, "")]


def test_a_corpus_of_one_class_is_explained():
    with pytest.raises(Refusal, match=r"Of 24 sentences, the rules call 0 subjective and 24 objective\."):
        fitted(SelfTrained(Resources([])), corpus(2))


def test_the_command_trains_on_a_corpus_without_labels(load, clues, train):
    texts = [f"{start} {n}." for n in range(10) for start in ("An absurd pain, number", "The bus left at")]
    load([{"text": text} for text in texts], corpus="plain")
    model = train("self", "sentence", "plain", "--method", "selftrained", "--lexicon", "clues")
    assert "the rules call 10 subjective and 10 objective" in " ".join(model.notes)
