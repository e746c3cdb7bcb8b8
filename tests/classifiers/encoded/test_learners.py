from dataclasses import replace

import numpy as np
import orjson
import pytest

from classifiers.algorithms.encoded import learners, network, words
from classifiers.algorithms.encoded.learners import ClueUses, Polarities, Sentences
from classifiers.algorithms.learning import outcomes_of
from corpora.text import encoder
from subjsite.errors import Refusal
from tests.classifiers.contextual.examples import LEXICON, POLARITY_OF, SENSES, corpus, parse_of, text_of
from tests.classifiers.examples import O, S


@pytest.fixture(scope="module")
def texts():
    texts = corpus(7)
    for text in texts:
        marked = [POLARITY_OF[text.parse.text[start:end].strip()] for start, end in text.parse.sentences]
        text.sentence_labels = [S if own else O for own in marked]
    return texts


@pytest.mark.parametrize("kind", [Sentences, ClueUses, Polarities])
def test_with_every_stage_it_learns_and_answers_the_same_once_stored(texts, kind, monkeypatch):
    monkeypatch.setattr(learners, "MIN_FOR_CONTEXT", 50)
    monkeypatch.setattr(words, "MIN_TOKENS", 50)
    monkeypatch.setattr(network, "MIN_WORDS", 50)
    learner, restored = kind(LEXICON), kind(LEXICON)
    *training, held = map(learner.sheet, texts)
    training[0].truths[0] = None
    learner.fit(training)
    restored.restore(learned := orjson.loads(orjson.dumps(learner.learned())))
    assert learned["smoother"] and (kind is not Sentences or learned["words"])
    assert len(learned["networks"]) == 3
    before, after = ([outcome.answer for outcome in outcomes_of(own, [held])] for own in (learner, restored))
    assert [answer.label for answer in after] == held.truths
    assert [answer.confidence for answer in after] == pytest.approx([answer.confidence for answer in before], abs=1e-3)
    assert restored.annotate(parse_of()) == restored.answers([]) == []


def test_with_too_few_words_for_networks_the_heads_answer(texts, monkeypatch):
    monkeypatch.setattr(learners, "MIN_FOR_CONTEXT", 50)
    learner, restored = ClueUses(LEXICON), ClueUses(LEXICON)
    *training, held = map(learner.sheet, texts)
    learner.fit(training)
    learned = learner.learned()
    assert learned["smoother"] and learned["networks"] == []
    restored.restore(learned)
    assert [answer.label for answer in restored.answers(held.cases)] == held.truths


def test_a_model_of_the_last_layer_opens_but_asks_to_be_trained_again(texts):
    learner = Sentences(LEXICON)
    learner.fit([learner.sheet(text) for text in texts])
    learner.restore({name: own for name, own in learner.learned().items() if name not in ("layers", "networks")})
    assert learner.telling_features()
    with pytest.raises(Refusal, match="Train it again"):
        learner.annotate(texts[0].parse)


def test_no_network_learns_from_its_own_fold(monkeypatch):
    monkeypatch.setattr(network, "MIN_WORDS", 10)
    monkeypatch.setattr(network, "EPOCHS", 12)
    marked = [("good", "positive"), ("evil", "negative"), ("plan", "both")]
    sheets = [ClueUses(LEXICON).sheet(text_of(own[0], [own] * 8)) for own in marked]
    inputs = np.concatenate([network.inputs_of(sheet.text.parse, 0, [0]) for sheet in sheets])
    kinds = [network.POLAR[polarity] for _, polarity in marked]
    right = [own.probabilities(inputs).argmax(axis=1) == kinds for own in network.trained_networks(sheets, range(3), 0)]
    assert np.array(right).tolist() == [[False, True, True], [True, False, True], [True, True, False]]


def test_a_sense_is_a_feature(texts):
    learner = ClueUses(replace(LEXICON, senses=SENSES))
    learner.fit([learner.sheet(text) for text in texts])
    labels = {feature.name: feature.label for feature in learner.telling_features()}
    assert (labels["its sense is objective"], labels["its sense is subjective"]) == (O, S)


def test_without_the_encoder_the_message_names_the_papers_method(monkeypatch, tmp_path):
    monkeypatch.setenv("SUBJSITE_ENCODER", str(tmp_path))
    encoder.tokenizer.cache_clear()
    with pytest.raises(Refusal, match=r"SUBJSITE_ENCODER names .* --method paper"):
        Sentences(LEXICON).cases(parse_of("it is good"))
