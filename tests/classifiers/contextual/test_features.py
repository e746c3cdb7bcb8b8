"""Wilson's features, on sentences whose parses are written out."""

import pytest

from classifiers.algorithms.contextual.features import Reader
from classifiers.algorithms.resources import Resources
from tests.classifiers.contextual.examples import CLUES, LEXICON, parse_of


def uses(*sentences, topic="", resources=LEXICON):
    parse = parse_of(*sentences)
    cases = Reader(resources).cases(parse, topic)
    return {"".join(parse.words[case.first : case.last]): case.features for case in cases}


def test_every_neutral_polar_feature_of_one_use():
    sentence = "their/PRP$/poss/2 deep/JJ/amod/2 pain/NN/nsubj/4 may/MD/aux/4 last/VB/ROOT/4 2/CD/dobj/4"
    assert set(uses("good evil", "", sentence, "plan", topic="kyoto")["pain"].polar) == {
        *("the word “pain”", "its tag is NN", "negative in the lexicon", "a strong clue"),
        *(f"“{word}” is at or beside it" for word in ("deep", "pain", "may")),
        *("after an adjective", "after an intensifier", "modified by a weak clue", "in a subject"),
        *("1 or more strong clues in the previous sentence", "2 or more strong clues in the previous sentence"),
        *("1 or more strong clues in the sentence", "1 or more weak clues in the sentence"),
        *("1 or more weak clues in the next sentence", "1 or more adjectives in the sentence"),
        *("a number in the sentence", "a pronoun in the sentence", "a modal in the sentence", "the topic is “kyoto”"),
    }


@pytest.mark.parametrize(
    ("feature", "word", "having", "lacking"),
    [
        ("after an adverb", "good", "so/RB/advmod/1 good/JJ/ROOT/1", "not/RB/neg/1 good/JJ/ROOT/1"),
        ("1 or more adverbs in the sentence", "good", "so/RB/advmod/1 good", "not/RB/neg/1 good"),
        ("a modal in the sentence", "good", "may/MD/aux/1 good", "will/MD/aux/1 good"),
        ("an intensifier", "deep", "deep/JJ/amod/1 sea", "deep/JJ/ROOT/0 in/IN/prep/0"),
        ("after an intensifier", "good", "very/RB/advmod/1 good/JJ/ROOT/1", "very/RB/advmod/1 good"),
        ("modifies a strong clue", "deep", "deep/JJ/amod/1 pain", "deep/JJ/nsubj/1 pain"),
        ("in a copular clause", "good", "is/VBZ/ROOT/0 good/JJ/acomp/0", "good/NN/nsubj/1 is/VBZ/ROOT/1"),
        ("in a passive clause", "praised", "was/VBD/auxpass/1 praised/VBN/ROOT/1", "was/VBD/aux/1 praised"),
        ("negated", "good", "not a b c good", "not a b c d good"),
        ("negated", "good", "good not/RB/neg/0", "good not"),
        ("negated", "good", "not very good", "not only good"),
        (
            "its subject is negated",
            "good",
            "no/DT/det/1 law/NN/nsubj/2 is good/JJ/acomp/2",
            "no/DT/det/1 law/NN/nsubj/2 says it/PRP/nsubj/4 is/VBZ/ccomp/2 good/JJ/acomp/4",
        ),
        ("modifies a positive word", "evil", "praised evil/NN/dobj/0", "saw evil/NN/dobj/0"),
        ("modifies a neutral word", "evil", "saw evil/NN/dobj/0", "evil/NN/nsubj/1 won"),
        ("modified by a negative word", "plan", "evil/JJ/amod/1 plan", "evil/JJ/nsubj/1 plan"),
        ("conjoined with a negative word", "good", "good and evil/NN/conj/0", "good and evil"),
        ("conjoined with a positive word", "evil", "good and evil/NN/conj/0", "law and evil/NN/conj/0"),
        ("after a general shifter", "good", "little good", "good little"),
        ("after a negative shifter", "good", "lack of any good", "lack any good"),
        ("after a positive shifter", "pain", "abate the pain", "abate a b c d pain"),
    ],
)
def test_a_feature_is_on_only_where_the_paper_has_it(feature, word, having, lacking):
    found = [feature in (use := uses(sentence)[word]).polar + use.polarity for sentence in (having, lacking)]
    assert found == [True, False]


def test_no_window_reaches_into_another_sentence():
    use = uses("evil not", "good")["good"]
    assert (use.polarity, use.accompanied) == (("the word “good”", "positive in the lexicon"), False)


@pytest.mark.parametrize(
    ("sentence", "accompanied"),
    [
        ("pain a b c good", True),
        ("good a b c pain", True),
        ("pain a b c d good", False),
        ("good a b c d pain", False),
        ("pain out of line", True),
    ],
)
def test_another_clue_counts_within_four_tokens(sentence, accompanied):
    assert uses(sentence)["pain"].accompanied is accompanied


def test_a_compound_is_a_case_and_a_phrase_is_none():
    found = uses("ill+/JJ/amod/2 -+/HYPH/punct/2 will a b c d out of line")
    assert list(found) == ["ill-will"]
    assert "its tag is NN" in found["ill-will"].polar
    assert not any(name.startswith("modifie") for name in found["ill-will"].polar + found["ill-will"].polarity)


def test_a_lexicon_without_word_classes_works_and_says_so():
    bare = Resources(CLUES)
    assert "negated" not in uses("not good", resources=bare)["good"].polarity
    assert "intensifiers, negators" in Reader(bare).notes()[0]
    assert Reader(LEXICON).notes() == []
