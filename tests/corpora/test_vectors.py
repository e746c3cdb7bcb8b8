import numpy as np

from corpora.text import encoder
from corpora.text.vectors import by_token, sentence_vectors
from tests.classifiers.contextual.examples import parse_of


def test_each_token_of_a_long_sentence_gets_its_own_pieces():
    words = ["good", "evil", "plan"] * encoder.MAX_PIECES
    parse, tokenizer = parse_of("first", " ".join(words)), encoder.tokenizer()
    found = by_token(tokenizer, parse, 1, lambda ids: np.array(ids, dtype=np.float32)[:, None], 1)
    assert found[:, 0].tolist() == [tokenizer.token_to_id(word) for word in words]


def test_a_sentences_vectors_depend_on_nothing_else():
    alone, among = parse_of("it is good"), parse_of("we have a plan", "it is good")
    assert np.array_equal(sentence_vectors(alone, 0), sentence_vectors(among, 1))
