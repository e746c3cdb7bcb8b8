from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.analysis import analysis_order, parses_of
from corpora.models import Analysis
from corpora.text.parse import Parse
from corpora.text.parser import parse_texts
from corpora.text.segments import MAX_PIECE, pieces, segments
from subjsite.jobs.foreground import run_now

BITS = [
    "Critics",
    "can’t",
    "cafe\u0301",
    "İ",
    "😀",
    "👩‍🔬",
    "well-being",
    ".",
    " ",
    "  ",
    "\t",
    "\r\n",
    "\n\n",
    "\u00a0",
]
texts = st.lists(st.sampled_from(BITS), max_size=25).map("".join)


def parsed(text, sentences=None):
    return parse_texts([(text, segments(text, sentences))])[0]


def tokens(parse):
    return [parse.text[start:end] for start, end in zip(parse.starts, parse.ends, strict=True)]


def sentence_texts(parse):
    return [parse.text[start:end] for start, end in parse.sentences]


def analysed(corpus):
    run_now(analysis_order(corpus), project=corpus.project)
    return corpus.documents.get()


def test_offsets_count_code_points_after_emoji_and_crlf():
    parse = parsed("😀 Critics\r\ndenounced  it.")
    assert list(zip(parse.starts, parse.ends, strict=True)) == [(0, 1), (2, 9), (11, 20), (22, 24), (24, 25)]
    assert parse.lemmas[2] == "denounce"


def test_a_dash_parts_words_even_beside_a_bracket():
    assert {"absurd", "and"} <= set(parsed("It is absurd—[applause]—and we know it.").words)


@given(texts)
def test_the_tokens_are_the_text_without_its_white_space(text):
    parse = parsed(text)
    assert "".join(tokens(parse)) == "".join(text.split())
    for (start, end), own in zip(parse.sentences, parse.sentence_tokens(), strict=True):
        assert (parse.starts[own[0]], parse.ends[own[-1]]) == (start, end)
        assert all(parse.heads[token] in own for token in own)


@given(texts)
def test_a_parse_is_the_same_after_storing(text):
    parse = parsed(text)
    assert Parse.from_bytes(text, memoryview(parse.to_bytes())) == parse


@given(texts, st.lists(st.integers(0, 60), max_size=8))
def test_any_given_boundaries_are_followed(text, offsets):
    spans = sorted(tuple(sorted(min(offset, len(text)) for offset in pair)) for pair in pairwise(offsets))
    parse = parsed(text, spans)
    assert parse.sentences == spans
    for (start, end), own in zip(spans, parse.sentence_tokens(), strict=True):
        assert "".join(tokens(parse)[own.start : own.stop]) == "".join(text[start:end].split())


def test_imported_boundaries_are_kept_and_text_outside_them_is_not_parsed(load):
    document = analysed(load([{"text": "HEADER It failed. We wept. So be it", "sentences": [[7, 26], [27, 35]]}]))
    [(_, parse)] = parses_of([document.pk])
    assert document.sentences == [[7, 26], [27, 35]]
    assert sentence_texts(parse) == ["It failed. We wept.", "So be it"]
    assert parse.deps.count("ROOT") == 2 and "header" not in parse.words


def test_blank_and_overlapping_sentences_each_keep_their_own_tokens():
    parse = parsed("We wept  loudly", [(0, 7), (3, 15), (7, 9), (15, 15)])
    assert [parse.words[own.start : own.stop] for own in parse.sentence_tokens()] == [
        ["we", "wept"],
        ["wept", "loudly"],
        [],
        [],
    ]
    assert parse.tokens_around(3) == range(2, 4)


def test_found_sentences_are_stored_and_a_heading_is_one_of_its_own(load):
    text = "Budget news\r\n\r\nCritics denounced the plan. It passed on Monday.\r\n"
    document = analysed(load([{"text": text}]))
    assert [text[start:end] for start, end in document.sentences] == [
        "Budget news",
        "Critics denounced the plan.",
        "It passed on Monday.",
    ]


def test_a_span_labelled_as_a_sentence_stays_one(load):
    label = {"type": "sentence", "start": 0, "end": 20, "attributes": {"subjectivity": "subjective"}}
    document = analysed(load([{"text": "It failed. We wept. It passed on Monday.", "annotations": [label]}]))
    assert document.sentences == [[0, 19], [20, 40]]


def test_a_document_is_analysed_once_and_on_demand(document):
    assert not Analysis.objects.exists()
    [(_, fresh)] = parses_of([document.pk])
    assert run_now(analysis_order(document.corpus), project=document.corpus.project)["documents"] == 1
    assert parses_of([document.pk])[0][1] == fresh
    assert Analysis.objects.get().tokens == 10


def test_a_very_long_paragraph_is_cut_between_sentences():
    sentence = "Representatives misunderstood the extraordinarily complicated recommendations."
    parse = parsed(" ".join([sentence] * 300))
    assert len(parse.text) > MAX_PIECE
    assert sentence_texts(parse) == [sentence] * 300


def test_a_very_long_imported_sentence_stays_one():
    text = "internationalisation " * 1000
    parse = parsed(text, [(0, len(text))])
    assert (parse.sentences, parse.breaks) == ([(0, len(text))], [0, 1000])


@pytest.mark.parametrize("unit", ["word ", "word\t", "x", "!", "😀"])
def test_no_piece_is_too_long_for_the_parser_and_none_is_lost(unit):
    text = unit * 50_000
    cut = [text[start:end] for start, end in pieces(text, 0, len(text))]
    assert "".join("".join(cut).split()) == "".join(text.split())
    assert max(map(len, cut)) <= (MAX_PIECE if unit[-1].isspace() else 300)


@pytest.mark.parametrize(
    ("span", "word"), [((4, 10), "absurd"), ((5, 7), "absurd"), ((0, 15), "plan"), ((3, 4), None), ((5, 5), None)]
)
def test_a_span_stands_for_its_head_word(span, word):
    parse = parsed("The absurd plan failed.")
    token = parse.token_at(*span)
    assert (None if token is None else parse.words[token]) == word
