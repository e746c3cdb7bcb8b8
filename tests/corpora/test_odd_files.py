"""Files that once crashed a reader, hung it or were misread. benchmarks/fuzz_parsers.py looks for more."""

import io
import json
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from corpora.formats import read_corpus
from corpora.formats.report import Report
from lexicon.tff import read_tff
from subjsite.errors import Refusal

LONG = "x" * 400_000  # work that grows with its square would take minutes
XMI = (
    '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" '
    'xmlns:c="http:///webanno/custom.ecore">'
    '<cas:Sofa xmi:id="1" sofaString="Bad plan."/><c:Mark xmi:id="2" sofa="1" begin="0" end="3"/></xmi:XMI>'
)
PROJECT = {"exportedproject.json": '{"annotation_documents": [], "source_documents": []}'}


def zipped(files):
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def workbook(old, new):
    book, content = Workbook(), io.BytesIO()
    book.active.append(["text"])
    book.active.append(["Bad plan."])
    book.save(content)
    with ZipFile(content) as archive:
        return zipped({name: archive.read(name).replace(old, new) for name in archive.namelist()})


def task(**annotation):
    region = {"value": {"start": 0, "end": 3, "labels": ["mark"]}, "score": annotation.pop("score", None)}
    return json.dumps([{"data": {"text": "Bad plan."}, "annotations": [{"result": [region], **annotation}]}])


def semcor(attributes):
    return f'<contextfile><context><s><wf lexsn="1:09:00::" {attributes}>plan</wf></s></context></contextfile>'


@pytest.fixture
def read(tmp_path):
    def records(name, content):
        (tmp_path / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_corpus(tmp_path / "upload", Report(), name=name))

    return records


REFUSED = {
    "an inner zip that lost its start": (
        "a.zip",
        zipped(PROJECT | {"annotation/a/ann.zip": zipped({"ann.xmi": XMI})[26:]}),
        "ann.xmi: The file cannot be read",
    ),
    "two annotators whose names differ by a space": (
        "a.zip",
        zipped(
            {
                "ann.jsonl": '{"id":1,"text":"a","label":[[0,1,"x"]]}',
                "ann .jsonl": '{"id":1,"text":"a","label":[[0,1,"y"]]}',
            }
        ),
        "has the layer “ann” of this document too",
    ),
    "a row beyond any sheet": ("a.xlsx", workbook(b'<row r="2"', b'<row r="99999999999"'), "beyond the last"),
    "a deep offset": (
        "a.jsonl",
        '{"text":"a","annotations":[{"type":"x","start":%s}]}' % ("[" * 1010 + "]" * 1010),
        "line 1: .*nested too deeply",
    ),
    "a deep score": ("a.json", task(score=json.loads("[" * 300 + "]" * 300)), "line 1: The attribute score must be"),
    "a lemma that no attribute can hold": ("a.xml", semcor(f'lemma="{LONG}"'), "a.xml.*The attribute key must be"),
    "an encoding that makes half a character": (
        "a.txt",
        b'<?xml version="1.0" encoding="unicode_escape"?>\x81\\ud800',
        "The encoding is unknown",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_the_cause(read, case):
    name, content, message = REFUSED[case]
    with pytest.raises(Refusal, match=message):
        read(name, content)


def test_a_particle_far_beyond_its_sentence_joins_no_word(read):
    [record] = read("a.xml", semcor(f'lemma="plan" dc="{"9" * 5000}"'))
    assert [(tag.start, tag.end, tag.fragments) for tag in record.annotations] == [(0, 4, ())]


def test_spaces_around_an_annotators_name_are_dropped(read):
    [record] = read("a.zip", zipped(PROJECT | {"annotation/a/ann .xmi": XMI}))
    assert {name: layer.completed for name, layer in record.layers.items()} == {"ann": None}


def test_an_annotator_with_a_blank_name_keeps_their_work(read):
    [record] = read("a.json", task(completed_by=" "))
    assert [(span.layer, span.start, span.end) for span in record.annotations] == [("gold", 0, 3)]


def test_gate_sets_that_differ_in_letter_case_stay_apart(read):
    sets = "".join(
        f'<AnnotationSet Name="{name}"><Annotation Type="{name}" StartNode="0" EndNode="0"/></AnnotationSet>'
        for name in ("gold", "Gold")
    )
    [record] = read("a.xml", f'<GateDocument><TextWithNodes><Node id="0"/>a</TextWithNodes>{sets}</GateDocument>')
    assert [(span.layer, span.type) for span in record.annotations] == [("gold", "gold"), ("Gold", "Gold")]


def test_a_numbered_column_does_not_replace_its_namesake(read):
    [record] = read("a.csv", "text,a (4),a,a\nBad plan.,x,y,z\n")
    assert list(record.metadata.values()) == ["x", "y", "z"]


def test_long_words_are_read_in_linear_time(read):
    line = f'1\t0,3\tstring\tGATE_agent\t{LONG} id="w"\n'
    [record] = read("a.zip", zipped({"docs/a": "Bad plan.", "man_anns/a/gateman.mpqa.lre.2.0": line}))
    assert record.annotations[0].attributes == {"id": "w"}
    [clue] = read_tff([(1, f"word1=bad note={LONG} =\n")], "a.tff", Report())
    assert clue.text == "bad"
    with pytest.raises(Refusal, match="XML cannot be read"):
        read("a.xml", "<corpus>" + "<?xml" * 200_000)
