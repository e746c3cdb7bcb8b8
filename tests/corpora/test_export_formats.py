"""The writers, read back with the libraries that users read them with."""

import csv
import io
import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings

from corpora.formats import conll, csv_tables, docbin, tokens
from corpora.formats.report import Report
from corpora.records import Draft, LayerState, Record
from tests.conftest import TEXT
from tests.corpora import strategies

FINISHED = {"gold": LayerState("gold", datetime(2027, 1, 2, tzinfo=UTC))}
DIRECT = "direct-subjective"


@pytest.fixture(autouse=True, scope="module")
def one_tokeniser():
    """Making one takes longer than a small export."""
    import spacy

    nlp = spacy.blank("en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spacy, "blank", lambda _: nlp)
        patch.setattr(tokens, "parting_at_dashes", lambda nlp: nlp)
        yield


def record(*drafts, text=TEXT, sentences=((0, 27), (28, 48))):
    return Record("wire 17", text, sentences=sentences, layers=FINISHED, annotations=list(drafts))


def written(write, *records, **options):
    report = Report()
    return b"".join(write(records, report, **options)), [warning.split(" (")[0] for warning in report.warnings()]


def tagged(content):
    """Each sentence as its tokens, with the tag after any that is not O."""
    blocks = [block.splitlines() for block in content.decode().split("\n\n") if block and "-DOCSTART-" not in block]
    return [" ".join(f"{line.split()[0]}/{line.split()[-1]}".removesuffix("/O") for line in block) for block in blocks]


def docs(content):
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    return list(DocBin().from_bytes(content).get_docs(Vocab()))


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_spacy_reads_the_conll_file():
    from spacy.training.converters import conll_ner_to_docs

    content, warnings = written(conll.write, record(Draft("agent", 0, 7), Draft(DIRECT, 8, 21)), record())
    first, second = conll_ner_to_docs(content.decode(), n_sents=0, no_print=True)
    assert [(span.text, span.label_) for span in first.ents] == [("Critics", "agent"), ("denounced the", DIRECT)]
    assert (len(list(first.sents)), second.ents, warnings) == (2, (), [])
    assert content.decode().splitlines()[2] == "Critics wire_17 0:7 B-agent"


@pytest.mark.parametrize(
    ("drafts", "first", "warning"),
    [
        ([Draft("x", 10, 17)], "Critics de nounced/B-x the plan .", "Cuts made inside a word"),
        ([Draft("x", 7, 18)], "Critics denounced/B-x the plan .", "Spans written without the white space"),
        ([Draft("x", 10, 10)], "Critics denounced the plan .", "Left out, spans that hold no word"),
        ([Draft("x", 0, 7, fragments=[(22, 26)])], "Critics/B-x denounced the plan/B-x .", "Discontinuous"),
        ([Draft("x", 0, 26), Draft(DIRECT, 8, 17)], f"Critics denounced/B-{DIRECT} the plan .", "Left out, x spans"),
        ([Draft("x", 22, 30)], "Critics denounced the plan/B-x ./I-x It/I-x passed on Monday .", "Sentences joined"),
    ],
)
def test_conll_counts_each_span_that_it_cannot_hold_as_it_is(drafts, first, warning):
    content, [said] = written(conll.write, record(*drafts))
    assert tagged(content)[0] == first
    assert said.startswith(warning) and said.endswith(": 1")


def test_an_unanalysed_text_is_split_by_its_punctuation():
    content, [said] = written(conll.write, record(text="Title\n\nDr. Lee left. “Why?” He knew.", sentences=None))
    assert tagged(content) == ["Title", "Dr. Lee left .", "“ Why ? ”", "He knew ."]
    assert "not analysed" in said


def test_a_docbin_keeps_sentences_labels_and_overlapping_spans():
    source = Draft("agent", 0, 7, id=1)
    event = Draft(DIRECT, 0, 17, {"polarity": "negative"}, links={"nested-source": [1]}, id=2)
    label = Draft("sentence", 0, 27, {"subjectivity": "subjective"})
    alone = Record("row", "Fine. ", annotations=[Draft("sentence", 0, 5, {"subjectivity": "objective"})])
    first, empty, row = docs(written(docbin.write, record(source, event, label), record(), alone)[0])
    assert [sentence.text for sentence in first.sents] == [TEXT[:27], TEXT[28:]]
    assert [(span.text, span.label_) for span in first.spans["sc"]] == [("Critics", "agent"), (TEXT[:17], DIRECT)]
    details = {"id": 2, "attributes": {"polarity": "negative"}, "links": {"nested-source": [1]}}
    assert first.spans["sc"].attrs["annotations"][1] == details
    assert [(span.text, span.label_) for span in first.spans["sentences"]] == [(TEXT[:27], "subjective")]
    assert (first.user_data["name"], first.cats, len(empty.spans["sc"])) == ("wire 17", {}, 0)
    assert (row.cats, "sc" in row.spans) == ({"subjective": 0, "objective": 1}, False)


def test_an_empty_docbin_loads():
    assert docs(written(docbin.write)[0]) == []


@settings(max_examples=40)
@given(strategies.records(types=("agent", "ironía")))
def test_no_token_format_moves_a_span(original):
    text, expected = original.text, []
    for draft in original.annotations:
        for start, end in [(draft.start, draft.end), *draft.fragments]:
            if words := re.search(r"\S(.*\S)?", text[start:end], re.DOTALL):
                expected.append((start + words.start(), start + words.end(), draft.type))
    [doc] = docs(written(docbin.write, original)[0])
    assert doc.text == text
    assert [(span.start_char, span.end_char, span.label_) for span in doc.spans.get("sc", [])] == expected

    spans, lines = [], [line.split(" ") for line in written(conll.write, original)[0].decode().split("\n")[1:] if line]
    for word, _, offsets, tag in lines:
        start, end = map(int, offsets.split(":"))
        assert text[start:end] == word
        if tag != "O":
            spans.append((start if tag[0] == "B" else spans.pop()[0], end, tag[2:]))
    assert "".join(line[0] for line in lines) == "".join(text.split())
    assert set(spans) <= set(expected) and bool(spans) == bool(expected)


@pytest.mark.parametrize("text", ["=1+1", " -2", "@x", "\tx", "'=own", "''+", "'Tis", 'a "b",\r\n👩‍🔬 e\u0301'])
def test_no_cell_is_a_formula_and_the_documented_rule_gives_the_text_back(text):
    original = record(Draft("x", 0, len(text), {"score": -1.5}), text=text, sentences=None)
    [row] = rows(written(csv_tables.write_expressions, original, attributes=["score"])[0])
    assert not row["text"].lstrip(" ").startswith(tuple("=+-@\t\r"))
    assert re.sub(r"^'(?='*(?:[\t\r]|\s*[-=+@＝＋－＠]))", "", row["text"]) == text
    assert (row["start"], row["score"]) == ("0", "-1.5")


def test_an_expression_row_holds_every_attribute_part_and_link():
    draft = Draft(DIRECT, 8, 17, {"id": "ds1", "odd": True}, [(22, 26)], {"about": [4]}, id=7)
    [row] = rows(written(csv_tables.write_expressions, record(draft), attributes=["id"])[0])
    assert (row["id"], row["attribute_id"], row["other_attributes"]) == ("7", "ds1", '{"odd": true}')
    assert (row["text"], row["fragments"], row["links"]) == ("denounced plan", "[[22, 26]]", '{"about": [4]}')
    assert (row["sentence"], row["sentence_start"]) == (TEXT[:27], "0")
