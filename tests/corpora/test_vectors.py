import numpy as np

from corpora.text import encoder
from corpora.text.download import WEIGHTS, encoder_folder
from corpora.text.vectors import by_token, inner_vectors, sentence_vectors
from tests.classifiers.contextual.examples import parse_of


def test_each_token_of_a_long_sentence_gets_its_own_pieces():
    words = ["good", "evil", "plan"] * encoder.MAX_PIECES
    parse, tokenizer = parse_of("first", " ".join(words)), encoder.tokenizer()
    found = by_token(tokenizer, parse, 1, lambda ids: np.array(ids, dtype=np.float32)[:, None], 1)
    assert found[:, 0].tolist() == [tokenizer.token_to_id(word) for word in words]


def test_a_sentences_vectors_depend_on_nothing_else():
    alone, among = parse_of("it is good"), parse_of("we have a plan", "it is good")
    assert np.array_equal(sentence_vectors(alone, 0), sentence_vectors(among, 1))


def test_the_inner_layers_leave_the_last_as_the_published_model_gives_it():
    parse, ids = parse_of("it is good"), np.array([encoder.word_pieces("it is good")])
    published = encoder.session_of((encoder_folder() / WEIGHTS).read_bytes())
    [[states]] = published.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})
    assert inner_vectors(parse, 0).shape == (3, 768)
    assert np.array_equal(parse.vectors[0], states[1:-1].astype(np.float16))
