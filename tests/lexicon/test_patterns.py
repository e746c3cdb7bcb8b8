import pytest

from corpora.text.parser import parse_texts
from corpora.text.segments import segments
from lexicon.algorithms.patterns import patterns_of, readings


def parsed(text):
    [parse] = parse_texts([(text, segments(text, None))])
    return parse


def extracted(text, pos="noun"):
    reading = readings(parsed(text))[pos]
    pairs = list(zip(reading.extracted, reading.patterns, strict=True))
    return {word: [pattern for own, pattern in pairs if own == word] for word in reading.uses}


TEMPLATES = {
    "1 passive subject": ("The minister was blamed.", "minister", "<subject> was blamed"),
    "2 active subject": ("The students protested.", "student", "<subject> protested"),
    "3 subject with an object": ("The report raised doubts.", "report", "<subject> raised doubts"),
    "4 subject with an infinitive": ("The minister tried to hide.", "minister", "<subject> tried to hide"),
    "5 passive with an infinitive": ("The truce was meant to last.", "truce", "<subject> was meant to last"),
    "6 subject of be and a noun": ("The verdict was a disgrace.", "verdict", "<subject> is disgrace"),
    "6 subject of have and a noun": ("The minister had doubts.", "minister", "<subject> has doubts"),
    "7 subject of be and an adjective": ("The verdicts were absurd.", "verdict", "<subject> is absurd"),
    "8 object": ("They voiced outrage.", "outrage", "voiced <dobj>"),
    "9 object of an infinitive": ("It is easy to accuse the minister.", "minister", "to accuse <dobj>"),
    "10 object of two verbs": ("They tried to hide the truth.", "truth", "tried to hide <dobj>"),
    "11 object of a passive and a verb": ("He was told to hide the truth.", "truth", "was told to hide <dobj>"),
    "12 predicate of a noun": ("The truth is a casualty.", "casualty", "truth is <dobj>"),
    "13 noun and preposition": ("It was a show of strength.", "strength", "show of <np>"),
    "14 active and preposition": ("She agrees with the verdict.", "verdict", "agrees with <np>"),
    "15 passive and preposition": ("He was hurt by the slander.", "slander", "was hurt by <np>"),
    "16 infinitive and preposition": ("They refuse to resort to violence.", "violence", "to resort to <np>"),
    "17 possessive": ("We saw the crowd's anger.", "crowd", "<np>'s anger"),
    "adjective and preposition": ("This is indicative of compromise.", "compromise", "indicative of <np>"),
}


@pytest.mark.parametrize(("text", "noun", "pattern"), TEMPLATES.values(), ids=TEMPLATES)
def test_each_template_extracts_its_noun(text, noun, pattern):
    assert pattern in extracted(text)[noun]


def test_a_noun_gets_every_template_that_fits():
    assert extracted("The minister tried to hide the truth.") == {
        "minister": ["<subject> tried", "<subject> tried to hide"],
        "truth": ["to hide <dobj>", "tried to hide <dobj>"],
    }


def test_be_as_an_infinitive_and_a_passive_infinitive_read_as_english():
    assert "<subject> tried to be" in extracted("The minister tried to be fair.")["minister"]
    assert "<subject> wants to be loved" in extracted("The minister wants to be loved.")["minister"]


def test_a_pattern_also_fires_on_a_pronoun():
    assert list(patterns_of(parsed("They protested."), 0)) == ["<subject> protested"]


def test_adjectives_and_verbs_have_contexts():
    assert "<adj> verdict" in extracted("It was an absurd verdict.", "adj")["absurd"]
    assert "<verb> verdict" in extracted("Critics denounced the verdict.", "verb")["denounce"]


def test_active_and_passive_are_separate_patterns():
    assert extracted("The minister blamed us.")["minister"] == ["<subject> blamed"]
    assert extracted("The minister was blamed.")["minister"] == ["<subject> was blamed"]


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
