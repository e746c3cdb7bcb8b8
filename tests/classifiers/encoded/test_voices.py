import numpy as np
import pytest

from classifiers.algorithms.encoded.voices import quoted, reported, voices
from tests.classifiers.contextual.examples import LEXICON, parse_of

SAYING = "evil/JJ/amod/1 men/NNS/nsubj/2 {}/VBP/ROOT/2 it/PRP/nsubj/4 is/VBZ/ccomp/2 good/JJ/acomp/4"


@pytest.mark.parametrize(("verb", "tokens"), [("say", {3, 4, 5}), ("ensure", set())])
def test_only_a_verb_of_saying_reports_its_clause(verb, tokens):
    assert reported(parse_of(SAYING.format(verb)), range(6)) == tokens


@pytest.mark.parametrize(
    ("sentence", "tokens"),
    [("a “/``/punct/0 b ”/''/punct/0 c", [1, 2, 3]), ("a “/``/punct/0 b", [1, 2]), ("a ”/''/punct/0 b", [0, 1])],
)
def test_a_quotation_without_one_of_its_marks_reaches_that_end_of_the_sentence(sentence, tokens):
    parse = parse_of(sentence)
    assert list(quoted(parse, range(len(parse)))) == tokens


def test_the_authors_clues_are_counted_apart():
    parse = parse_of(SAYING.format("say"))
    found = voices(parse, range(6), LEXICON.matcher.matches(parse)[0])
    assert found[:6].tolist() == [0, 0.5, 0.5, 0, 1, 0]
    assert np.expm1(found[6:]) == pytest.approx([1, 0, 1])
