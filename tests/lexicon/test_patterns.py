import pytest

from corpora.text.parser import parse_texts
from corpora.text.segments import segments
from lexicon.algorithms.patterns import extractions


def extracted(text):
    [parse] = parse_texts([(text, segments(text, None))])
    return dict(extractions(parse))


@pytest.mark.parametrize(
    ("text", "noun", "patterns"),
    [
        ("The minister was blamed.", "minister", ["<subj> was blamed"]),
        ("The students protested.", "student", ["<subj> protested"]),
        ("The report raised doubts.", "report", ["<subj> raised", "<subj> raised doubts"]),
        ("The minister tried to hide.", "minister", ["<subj> tried", "<subj> tried to hide"]),
        ("The truce was meant to last.", "truce", ["<subj> was meant", "<subj> was meant to last"]),
        ("The verdict is a disgrace.", "verdict", ["<subj> be disgrace"]),
        ("The minister had doubts.", "minister", ["<subj> have doubts"]),
        ("The verdict was absurd.", "verdict", ["<subj> be absurd"]),
        ("They voiced outrage.", "outrage", ["voiced <dobj>"]),
        ("It is easy to accuse the minister.", "minister", ["to accuse <dobj>"]),
        ("They tried to hide the truth.", "truth", ["to hide <dobj>", "tried to hide <dobj>"]),
        ("He was told to hide the truth.", "truth", ["to hide <dobj>", "was told to hide <dobj>"]),
        ("The truth is a casualty.", "casualty", ["truth be <dobj>"]),
        ("It was a show of strength.", "strength", ["show of <np>"]),
        ("She agrees with the verdict.", "verdict", ["agrees with <np>"]),
        ("He was hurt by the slander.", "slander", ["was hurt by <np>"]),
        ("They refuse to resort to violence.", "violence", ["to resort to <np>"]),
        ("We saw the crowd's anger.", "crowd", ["<np>'s anger"]),
        ("This is indicative of compromise.", "compromise", ["indicative of <np>"]),
    ],
)
def test_each_template_extracts_its_noun(text, noun, patterns):
    assert set(patterns) <= set(extracted(text)[noun])


def test_active_and_passive_are_separate_patterns():
    assert extracted("The minister blamed us.")["minister"] == ["<subj> blamed"]
    assert extracted("The minister was blamed.")["minister"] == ["<subj> was blamed"]


def test_only_the_head_noun_is_extracted_and_modifiers_are_ignored():
    found = extracted("They loudly voiced their deep budget concerns.")
    assert found == {"budget": [], "concern": ["voiced <dobj>"]}


def test_each_conjunct_is_extracted():
    found = extracted("They expressed hope, grief and anger.")
    assert found == {noun: ["expressed <dobj>"] for noun in ("hope", "grief", "anger")}


def test_be_and_have_are_no_patterns_on_their_own():
    assert extracted("They had doubts.") == {"doubt": []}


def test_names_pronouns_and_numbers_are_not_extracted_but_a_sentences_first_noun_is():
    assert list(extracted("Critics blamed Paris, him and 42.")) == ["critic"]
