import pytest

from corpora.text.parser import parse_texts
from corpora.text.segments import segments
from lexicon.clues import STRONG, WEAK, Clue, Matcher, Word


def clue(text, pos="anypos", *, stemmed=False, strength=STRONG, polarity=""):
    return Clue(tuple(Word(word, pos, stemmed) for word in text.split()), strength, polarity)


def drafts(text, *clues, sentences=None):
    [parse] = parse_texts([(text, segments(text, sentences))])
    return [match.as_draft(parse) for own in Matcher(clues).matches(parse) for match in own]


def found(text, *clues, **options):
    return [text[draft.start : draft.end] for draft in drafts(text, *clues, **options)]


@pytest.mark.parametrize(("pos", "starts"), [("verb", [5]), ("noun", [23]), ("adj", []), ("anypos", [5, 23])])
def test_a_clue_matches_only_in_its_part_of_speech(pos, starts):
    assert [draft.start for draft in drafts("They fear us, and that fear is real.", clue("fear", pos))] == starts


def test_only_a_stemmed_clue_matches_inflections():
    text = "She denounced it, he denounces it and we denounce it."
    assert found(text, clue("denounce", "verb", stemmed=True)) == ["denounced", "denounces", "denounce"]
    assert found(text, clue("denounce", "verb")) == ["denounce"]


def test_a_stemmed_clue_that_is_itself_inflected_matches_as_written():
    assert found("Prices are worsening.", clue("worsening", stemmed=True)) == ["worsening"]


def test_case_and_the_shape_of_an_apostrophe_do_not_matter():
    assert found("ABSURD! We can’t go.", clue("absurd"), clue("can't")) == ["ABSURD", "can’t"]


def test_a_clue_is_not_found_inside_a_longer_word():
    assert found("The badge is warm.", clue("bad"), clue("war")) == []


def test_a_phrase_needs_all_its_words_in_order_with_any_white_space_between():
    text = "They looked\r\ndown on us. They look on down the road. They look down."
    assert found(text, clue("look down on", stemmed=True)) == ["looked\r\ndown on"]


def test_each_word_of_a_phrase_has_its_own_part_of_speech():
    phrase = Clue((Word("little", "adj"), Word("hope", "noun")), WEAK)
    wrong = Clue((Word("little", "adj"), Word("hope", "verb")), WEAK)
    assert found("There is little hope.", phrase) == ["little hope"]
    assert found("There is little hope.", wrong) == []


def test_a_phrase_does_not_cross_sentences():
    assert found("so what", clue("so what"), sentences=[(0, 2), (3, 7)]) == []


def test_a_phrase_and_a_clue_inside_it_are_distinct_spans():
    assert found("It is utterly absurd.", clue("utterly absurd"), clue("absurd")) == ["utterly absurd", "absurd"]


def test_a_compound_hides_the_clues_that_it_is_made_of():
    clues = [clue("ill-tempered", "adj"), clue("ill"), clue("tempered")]
    assert found("An ill-tempered man fell ill.", *clues) == ["ill-tempered", "ill"]


def test_the_parts_of_a_compound_count_when_it_is_no_clue_itself():
    assert found("An ill-tempered man.", clue("ill")) == ["ill"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_span_counts_once_and_as_strong_if_any_entry_says_so(order):
    clues = [clue("feared", "verb", strength=WEAK), clue("fear", stemmed=True, polarity="negative")][::order]
    [draft] = drafts("They feared it.", *clues)
    assert draft.attributes == {"entry": "fear", "strength": "strong", "polarity": "negative"}


def test_an_entry_without_a_strength_is_no_clue():
    assert found("It is not so.", clue("not", strength="")) == []
