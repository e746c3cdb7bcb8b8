"""Exporting records, and importing them again."""

import json
import os
from itertools import count

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from corpora import exporting
from corpora.exporting import jsonl_chunks

SPAN = {"type": "agent", "start": 0, "end": 4}
KINDS = {"ann": "annotator", "bo": "imported", "gold": "gold", "svm": "model"}
PIECES = [
    "fear",
    " ",
    "  ",
    "\r\n",
    "\n",
    "\r",
    "\t",
    "👩‍🔬",
    "e\u0301",
    "é",
    "\u2028",
    "\ufeff",
    '"',
    "\\u0000",
    "שלום",
]

words = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
values = words | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e6, 1e6) | st.just(1e20)


@st.composite
def records(draw):
    text = draw(words) + "x" + draw(words)
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    layers = draw(st.lists(st.sampled_from(list(KINDS)), unique=True).map(sorted))
    annotations = []
    for layer in layers:
        offsets = draw(st.lists(spans, min_size=1, max_size=3))
        offsets += offsets[: draw(st.integers(0, 1))]  # a stacked span
        ids = range(len(annotations), len(annotations) + len(offsets))
        targets = st.lists(st.sampled_from(ids), min_size=1, max_size=3)
        annotations += [
            {
                "id": id,
                "layer": layer,
                "type": draw(st.sampled_from(["agent", "sense", "ironía"])),
                "start": start,
                "end": end,
                "attributes": draw(st.dictionaries(st.sampled_from(["polarity", "note"]), values)),
                "fragments": draw(st.lists(spans, max_size=2)),
                "links": draw(st.dictionaries(st.sampled_from(["nested-source", "about"]), targets)),
            }
            for id, (start, end) in zip(ids, offsets, strict=True)
        ]
    times = st.sampled_from([None, "2027-01-02T10:00:00Z", "2026-06-30T23:59:59.123456Z"])
    return {
        "name": f"a{draw(words)}z",
        "text": text,
        "metadata": draw(st.dictionaries(words, st.none() | values | st.lists(values, max_size=2), max_size=2)),
        "split": draw(st.sampled_from([None, "train", "dev", "test"])),
        "subsets": draw(st.lists(st.sampled_from(["wires", "été"]), unique=True)),
        "sentences": sorted(draw(st.lists(spans, max_size=3, unique_by=tuple))),
        "layers": [{"name": name, "kind": KINDS[name], "completed": draw(times)} for name in layers],
        "annotations": annotations,
    }


def renumbered(record):
    """The record with each id replaced by its annotation's place in the text."""
    annotations = sorted(record["annotations"], key=lambda annotation: annotation["start"])
    place = {annotation["id"]: n for n, annotation in enumerate(annotations)}
    return record | {
        "annotations": [
            a | {"id": n, "revision": 1, "links": {slot: [place[id] for id in ids] for slot, ids in a["links"].items()}}
            for n, a in enumerate(annotations)
        ]
    }


def parsed(export):
    return [json.loads(line) for line in export.splitlines()]


def test_a_round_trip_loses_nothing(load):
    names = (f"corpus-{n}" for n in count())

    @given(st.lists(records(), min_size=1, max_size=2, unique_by=lambda record: record["name"]))
    def round_trip(originals):
        corpus = load(originals, next(names))
        exported = parsed(b"".join(jsonl_chunks(corpus.documents.all(), corpus.layers.all())))
        assert list(map(renumbered, exported)) == list(map(renumbered, originals))

    round_trip()


def test_the_command_and_rest_give_the_same_file_and_it_imports(command, api_as, curator, load, tmp_path):
    corpus = load([{"text": "Café\r\n", "annotations": [SPAN]}, {"text": "Two."}])
    output = tmp_path / "out.jsonl"
    assert command("export_corpus", "lab/news", "--format", "jsonl", "--output", output)["documents"] == 2
    assert api_as(curator).get(f"/api/v1/corpora/{corpus.pk}/export.jsonl").getvalue() == output.read_bytes()
    copy = command("import_corpus", "lab/copy", output, "--no-analyse")
    assert (copy["documents"], copy["annotations"], copy["warnings"]) == (2, 1, [])


def test_an_export_can_be_narrowed_to_a_layer_and_a_split(command, load, tmp_path):
    load([{"text": "Fine.", "split": "dev", "annotations": [SPAN, SPAN | {"layer": "ann"}]}, {"text": "Two."}])
    command("export_corpus", "lab/news", "--output", tmp_path / "out", "--layer", "ann", "--split", "dev")
    [record] = parsed((tmp_path / "out").read_bytes())
    assert [span["layer"] for span in record["annotations"]] == [layer["name"] for layer in record["layers"]] == ["ann"]


def test_more_documents_take_no_more_queries(load):
    def queries(size):
        corpus = load([{"text": "Fine.", "annotations": [SPAN]}] * size, f"of-{size}")
        with CaptureQueriesContext(connection) as captured:
            assert len(parsed(b"".join(jsonl_chunks(corpus.documents.all(), corpus.layers.all())))) == size
        return len(captured)

    assert queries(100) == queries(2)


def test_the_first_records_are_sent_before_the_rest_are_read(api_as, curator, load, monkeypatch):
    monkeypatch.setattr(exporting, "BATCH_CHARACTERS", 10)
    corpus = load([{"text": "Fine."}] * 6)
    chunks = api_as(curator).get(f"/api/v1/corpora/{corpus.pk}/export.jsonl").streaming_content
    assert len(parsed(next(chunks))) == 2
    corpus.documents.update(split="test")
    assert [record["split"] for record in parsed(b"".join(chunks))] == ["test"] * 4


def test_a_failed_export_leaves_the_older_file_as_it_was(command, document, tmp_path, monkeypatch):
    def disk_fills(*_):
        yield b"half\n"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("corpora.management.commands.export_corpus.jsonl_chunks", disk_fills)
    (folder := tmp_path / "exports").mkdir()
    (folder / "out.jsonl").write_text("older\n")
    with pytest.raises(CommandError, match=r"out\.jsonl cannot be written: No space left"):
        command("export_corpus", "lab/news", "--output", folder / "out.jsonl")
    assert {path.name: path.read_text() for path in folder.iterdir()} == {"out.jsonl": "older\n"}


def test_an_export_over_a_link_to_a_private_file_keeps_both(command, document, tmp_path):
    (target := tmp_path / "private").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(target)
    command("export_corpus", "lab/news", "--output", link)
    assert link.is_symlink()
    assert (target.stat().st_mode & 0o777, parsed(target.read_bytes())[0]["name"]) == (0o600, "wire-17")


def test_an_export_can_go_into_a_pipe(command, document, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        command("export_corpus", "lab/news", "--output", pipe)
        assert parsed(reader.read())[0]["name"] == "wire-17"
