"""Reading and writing brat's standoff format."""

import io
import json
import re
import zipfile
from collections import Counter

import pytest
from hypothesis import given, settings

from corpora.formats import brat
from corpora.formats.report import Report
from corpora.records import Draft, LayerState, Record
from subjsite.errors import Refusal
from tests.corpora.strategies import corpora
from tests.corpora.test_import_text import folder_of, read, zip_of

TEXT = "Ann and Bo said it was, frankly, bad."
PAIR = {"d.txt": TEXT, "d.ann": "T1\tagent 0 3\tAnn\n"}


def marks(record):
    """Each annotation's layer, type, words, attributes, and the words that its links lead to."""
    words = {
        d.id: "…".join(record.text[start:end] for start, end in [(d.start, d.end), *d.fragments])
        for d in record.annotations
    }
    return [
        (d.layer, d.type, words[d.id], d.attributes, {slot: [words[id] for id in ids] for slot, ids in d.links.items()})
        for d in record.annotations
    ]


def test_every_kind_of_line_is_read(tmp_path):
    lines = [
        "E1\tSay:T3 Speaker:T1 Speaker2:T2 About:E3",
        "E2\tSay:T3 Speaker:T2",
        "E3\tJudge:T4",
        "T1\tagent 0 3\tAnn",
        "T2\tagent 8 10\tBo",
        "T3\tSay 11 15\tsaid",
        "T4\tJudge 19 22;33 36\twas bad",
        "A1\tpolarity E3 negative",
        "M1\tDoubted E2",
        "R1\tKnows Arg1:T1 Arg2:T2\t",
        "*\tSame T1 T2",
        "N1\tReference T2 People:7\tBo Lind",
        "#1\tAnnotatorNotes T1\tWho is she?",
        "#2\tAnnotatorNotes R1\tSure?",
    ]
    [record], warnings = read(folder_of(tmp_path, {"d.txt": TEXT, "d.ann": "\r\n".join(lines)}))
    assert marks(record) == [
        ("gold", "agent", "Ann", {"note": "Who is she?", "Knows-note": "Sure?"}, {"Knows": ["Bo"]}),
        ("gold", "agent", "Bo", {"Reference": "People:7", "Reference-name": "Bo Lind"}, {"Same": ["Ann"]}),
        ("gold", "Say", "said", {}, {"Speaker": ["Ann", "Bo"], "About": ["was…bad"]}),
        ("gold", "Judge", "was…bad", {"polarity": "negative"}, {}),
        ("gold", "Say", "said", {"Doubted": True}, {"Speaker": ["Bo"]}),
    ]
    assert record.layers["gold"].completed
    assert [warning.split()[0] for warning in warnings] == ["Equivalences", "Notes"]


@pytest.mark.parametrize(
    ("text", "start", "counted"),
    [
        ("😀\r\né\r\nbad", 6, None),
        ("😀\r\né\r\nbad", 4, "CRLF as one character"),
        ("😀\né\nbad", 6, "LF as two characters"),
        ("😀\né\nbad", 5, "UTF-16 units"),
        ("😀\né\nbad", 8, "UTF-8 bytes"),
        ("😀\r\né\r\nbad", 5, "CRLF as one character and UTF-16 units"),
        ("\ufeffSo bad", 4, "a byte order mark"),
    ],
)
def test_the_quoted_words_mend_offsets_that_were_counted_otherwise(tmp_path, text, start, counted):
    [record], warnings = read(folder_of(tmp_path, {"d.txt": text, "d.ann": f"T1\tx {start} {start + 3}\tbad\n"}))
    assert marks(record)[0][2] == "bad"
    assert [re.search("counted (.*): 1", warning)[1] for warning in warnings] == [counted] * bool(counted)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T2\tx 9 11\tBo", "The span 9 to 11 quotes “Bo”, but the text has “o ” there"),
        ("T2\tx 90 92\tBo", "The span 90 to 92 does not lie in the text"),
        ("T2\tx 8\tBo", "After T2, expected a type, a start, an end"),
        ("T1\tx 8 10\tBo", "An earlier line has the id T1"),
        ("R1\tx Arg1:T1 Arg2:T9", "The line names T9"),
        ("and so on", "The line starts with “and”"),
    ],
)
def test_a_bad_line_is_refused(tmp_path, line, message):
    with pytest.raises(Refusal, match=f"d.ann, line 2: {message}"):
        read(folder_of(tmp_path, PAIR | {"d.ann": PAIR["d.ann"] + line}))


def test_annotations_without_their_text_are_refused(tmp_path):
    with pytest.raises(Refusal, match=r"Its text, d\.txt, is missing"):
        read(folder_of(tmp_path, PAIR) / "d.ann")


def test_sibling_folders_with_the_same_texts_are_layers(tmp_path):
    files = {"ann/news/d.txt": "So\nbad", "ann/news/d.ann": "T1\tx 3 6\tbad", "cy/e.txt": "Hm", "cy/e.ann": ""}
    files |= {"bo/news/d.txt": "So\r\nbad\r\n", "bo/news/d.ann": "T1\ty 4 7\tbad"}
    (shared, unread), _ = read(zip_of(tmp_path / "a.zip", files, inside="study/"))
    assert (shared.name, [mark[:3] for mark in marks(shared)]) == ("news/d", [("ann", "x", "bad"), ("bo", "y", "bad")])
    assert (unread.name, unread.layers) == ("e", {})


@pytest.mark.parametrize(("folders", "other"), [(("test", "train"), TEXT), (("news", "sport"), "Ann won.")])
def test_splits_and_folders_of_different_texts_are_not_layers(tmp_path, folders, other):
    files = {f"{folder}/{name}": content for folder in folders for name, content in PAIR.items()}
    records, _ = read(folder_of(tmp_path, files | {f"{folders[1]}/d.txt": other}))
    assert [(record.name, *record.layers) for record in records] == [(f"{folder}/d", "gold") for folder in folders]


class Tally(Report):
    def __init__(self):
        super().__init__()
        self.counts = Counter()

    def warn(self, message, place="", line=None, *, count=1):
        self.counts[message] += count


def covered(record, draft):
    """The characters of a span, counted from the text's end, without line breaks and a leading byte order mark."""
    marks_end = len(record.text) - len(record.text.lstrip("\ufeff"))
    offsets = {n for start, end in [(draft.start, draft.end), *draft.fragments] for n in range(start, end)}
    return {n - len(record.text) for n in offsets if n >= marks_end and record.text[n] not in "\r\n\u2028"}


def test_a_round_trip_keeps_what_brat_can_hold_and_reports_the_rest(tmp_path):
    @settings(max_examples=30)
    @given(corpora())
    def round_trip(originals):
        report, lost, reshaped = Tally(), Counter(), 0
        for number, original in enumerate(originals):
            original.name += str(number)
        (tmp_path / "out.zip").write_bytes(b"".join(brat.write(originals, report)))
        copies, warnings = read(tmp_path / "out.zip")
        assert not [warning for warning in warnings if "moved" in warning]
        for number, original in enumerate(originals):
            copy = next(copy for copy in copies if copy.name.endswith(f"z{number}"))
            lost["renamed"] += copy.name != original.name
            lost["byte order mark"] += copy.text != original.text
            assert copy.text == original.text.lstrip("\ufeff")
            for part in ("metadata", "split", "subsets", "sentences"):
                lost[f"whose {part.removesuffix('s')}"] += bool(getattr(original, part))
            for name, layer in original.layers.items():
                assert copy.layers[name].kind == layer.kind
                lost["(?i)finish"] += copy.layers[name].completed != layer.completed
            pairs = list(zip(original.annotations, copy.annotations, strict=True))
            ids = {before.id: after.id for before, after in pairs}
            for before, after in pairs:
                assert (after.layer, after.type) == (before.layer, before.type)
                assert after.links == {slot: [ids[id] for id in targets] for slot, targets in before.links.items()}
                assert covered(copy, after) == covered(original, before)
                shift = len(original.text) - len(copy.text)
                spans = [
                    (max(a - shift, 0), max(b - shift, 0)) for a, b in [(before.start, before.end), *before.fragments]
                ]
                reshaped += spans != [(after.start, after.end), *after.fragments]
                assert after.attributes.keys() == before.attributes.keys()
                for name, value in before.attributes.items():
                    if isinstance(value, str):
                        assert after.attributes[name].split() == value.split()
                        lost["Values"] += after.attributes[name] != value
                    elif value is True:
                        assert after.attributes[name] is True
                    else:
                        assert json.loads(after.attributes[name]) == value
                        lost["Numbers"] += 1
        lost["^Spans"] = reshaped
        for pattern, count in lost.items():
            assert sum(n for message, n in report.counts.items() if re.search(pattern, message)) == count, pattern
        assert report.counts.total() == lost.total()

    round_trip()


def test_the_export_declares_what_it_uses_and_reports_changed_names():
    drafts = [
        Draft("agent", 0, 3, {"sure": True, "why": "She says so"}, layer="a/b", id=1),
        Draft("speech event", 11, 15, {"polarity": "neutral"}, links={"source": [1, 9]}, layer="a/b", id=2),
    ]
    report, record = Report(), Record("d", TEXT, layers={"a/b": LayerState("model")}, annotations=drafts)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(brat.write([record], report))))
    assert archive.read("a_b/d.ann").decode().splitlines() == [
        "T1\tagent 0 3\tAnn",
        "A1\tsure T1",
        "#2\twhy T1\tShe says so",
        "T2\tspeech_event 11 15\tsaid",
        "A3\tpolarity T2 neutral",
        "R1\tsource Arg1:T2 Arg2:T1\t",
    ]
    assert archive.read("annotation.conf").decode().splitlines() == [
        *("[entities]", "agent", "speech_event"),
        *("[relations]", "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"),
        *("source\tArg1:<ENTITY>, Arg2:<ENTITY>", "[events]"),
        *("[attributes]", "polarity\tArg:<ENTITY>, Value:neutral", "sure\tArg:<ENTITY>"),
    ]
    assert report.warnings() == [
        "Uses of the name “speech event”, which was written as “speech_event”: 1 (d).",
        "Links that were left out, because their target is not in the export: 1 (d).",
    ]


def test_brats_own_samples_import_onto_their_quoted_words(real_data, command):
    folder = real_data / "formats/brat"
    lines = [line.split("\t") for path in folder.glob("*.ann") for line in path.read_text().splitlines()]
    quoted = Counter((line[1].split()[0], line[2]) for line in lines if line[0].startswith("T"))
    assert Counter(mark[1:3] for record in read(folder)[0] for mark in marks(record)) == quoted
    result = command("import_corpus", "lab/brat", folder, "--no-analyse")
    assert (result["format"], result["documents"], result["annotations"]) == ("brat", 5, quoted.total())
