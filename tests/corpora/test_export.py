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

from corpora.exporting import batches, jsonl_chunks
from tests.corpora.strategies import json_records

SPAN = {"type": "agent", "start": 0, "end": 4}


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


def test_a_round_trip_loses_nothing(load, api_as, curator):
    api = api_as(curator)
    names = (f"corpus-{n}" for n in count())

    @given(st.lists(json_records(), min_size=1, max_size=2, unique_by=lambda record: record["name"]))
    def round_trip(originals):
        corpus = load(originals, next(names))
        exported = parsed(api.get(f"/api/v1/corpora/{corpus.pk}/export.jsonl").getvalue())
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
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 10)
    corpus = load([{"text": "Fine."}] * 6)
    chunks = api_as(curator).get(f"/api/v1/corpora/{corpus.pk}/export.jsonl").streaming_content
    assert len(parsed(next(chunks))) == 2
    corpus.documents.update(split="test")
    assert [record["split"] for record in parsed(b"".join(chunks))] == ["test"] * 4


def test_a_failed_export_leaves_the_older_file_as_it_was(command, document, tmp_path, monkeypatch):
    def disk_fills(*_):
        yield b"half\n"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("corpora.management.commands.export_corpus.Export.chunks", disk_fills)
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
