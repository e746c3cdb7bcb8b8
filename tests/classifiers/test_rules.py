import pytest

from classifiers.algorithms.explanation import explain_all
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.rules import RuleModel, evidence_of
from classifiers.algorithms.scores import UNDECIDED
from classifiers.algorithms.swsd import SenseModel, WordModel
from lexicon.clues import STRONG, WEAK, Clue, Word
from tests.classifiers.examples import O, S, parsed

CLUES = [Clue((Word("pain"),), STRONG), Clue((Word("absurd"),), STRONG), Clue((Word("perhaps"),), WEAK)]
# "pain" is subjective after "a", and otherwise objective.
SENSES = SenseModel({"pain": WordModel({"CF-1=a": 2}, -1, [], ["NOUN"])})


def verdicts(*sentences):
    """Each sentence is written as its clues: s for a strong one and w for a weak one."""
    return [e.verdict for e in evidence_of([[STRONG if c == "s" else WEAK for c in own] for own in sentences])]


def explained(text, senses=SENSES, clues=CLUES, sentences=None):
    parse = parsed(text, sentences)
    return explain_all(text, parse.sentences, RuleModel(Resources(clues, senses=senses)).annotate(parse))


@pytest.mark.parametrize(
    ("before", "own", "after", "verdict"),
    [
        ("", "ss", "", S),
        ("sss", "swwww", "sss", UNDECIDED),
        ("", "s", "", UNDECIDED),
        ("", "", "", O),
        ("s", "", "", O),
        ("s", "", "s", UNDECIDED),
        ("", "", "ss", UNDECIDED),
        ("", "ww", "s", O),
        ("w", "", "w", O),
        ("w", "w", "w", UNDECIDED),
        ("", "www", "", UNDECIDED),
    ],
)
def test_the_rules_boundaries_are_the_papers(before, own, after, verdict):
    assert verdicts(before, own, after)[1] == verdict


def test_only_the_next_sentences_are_neighbours_and_the_ends_do_not_wrap():
    assert verdicts("", "", "ss") == [O, UNDECIDED, S]


def test_a_blank_sentence_gets_no_verdict_and_does_not_part_neighbours():
    found = explained("Absurd, absurd. It passed.", sentences=[(0, 15), (15, 16), (16, 26)])
    assert [sentence.verdict for sentence in found] == [S, "", UNDECIDED]


def test_a_clue_in_an_objective_sense_does_not_count_and_the_explanation_says_so():
    [sentence] = explained("The pain is absurd.")
    assert (sentence.verdict, sentence.without_senses, sentence.dropped_nearby) == (UNDECIDED, S, 0)
    assert [(mark.text, mark.dropped) for mark in sentence.marks] == [("pain", True), ("absurd", False)]
    assert "one strong clue" in sentence.reason


@pytest.mark.parametrize(("text", "senses"), [("It is absurd and a pain.", SENSES), ("The pain is absurd.", None)])
def test_a_clue_counts_in_a_subjective_sense_or_without_swsd(text, senses):
    [sentence] = explained(text, senses)
    assert (sentence.verdict, sentence.without_senses) == (S, "")
    assert not any(mark.dropped for mark in sentence.marks)


def test_a_verdict_that_a_neighbours_dropped_clue_changed_says_so():
    _, sentence, _ = explained("The pain eased. It was Monday. That is absurd.")
    assert (sentence.verdict, sentence.without_senses, sentence.dropped_nearby) == (O, UNDECIDED, 1)
    assert sentence.marks == []


def test_a_phrase_is_not_dropped_for_the_sense_of_its_first_word():
    [sentence] = explained("The pain point is absurd.", clues=[Clue((Word("pain"), Word("point")), STRONG), CLUES[1]])
    assert sentence.verdict == S


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Absurd, absurd, absurd.", "It has 3 strong clues"),
        ("Perhaps it rained.", "1 weak clue in it and its neighbours (at most 2)"),
        ("Perhaps, perhaps, perhaps.", "there are 3 weak clues"),
        ("It rained. That is absurd, absurd.", "there are 2 strong clues in its neighbours"),
    ],
)
def test_the_reason_gives_the_counts_that_decided(text, reason):
    assert reason in explained(text)[0].reason


def test_overlapping_sentences_list_a_shared_clue_once():
    assert [len(sentence.marks) for sentence in explained("So absurd.", sentences=[(0, 10), (3, 9)])] == [1, 1]


def test_a_sentences_pieces_join_up_even_where_clues_overlap():
    text = "😀 It is utterly absurd."
    [sentence] = explained(text, clues=[*CLUES, Clue((Word("utterly"), Word("absurd")), WEAK)], sentences=[(0, 23)])
    assert [piece for piece, _ in sentence.pieces()] == ["😀 It is ", "utterly absurd", "."]
