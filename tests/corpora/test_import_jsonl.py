"""Importing the record, and what it does to layers and the scheme."""

import json
from datetime import UTC, datetime

import pytest

from corpora.models import Annotation, Completion, Document, ProjectScheme
from tests.corpora.test_import_text import folder_of, read, zip_of

TEXT = "Critics denounced the plan."
SPAN = {"type": "direct-subjective", "start": 8, "end": 17, "attributes": {"polarity": "negative"}}


def test_only_the_text_is_required(load):
    document = load([{"text": TEXT}]).documents.get()
    assert (document.name, document.text, document.sentences, document.split) == ("records-1", TEXT, None, "")


def test_every_part_of_a_record_is_stored(load):
    source = {"id": "w", "type": "agent", "start": 0, "end": 7}
    record = {
        "name": "wire-17",
        "text": TEXT,
        "metadata": {"topic": "budget"},
        "split": "dev",
        "subsets": ["wires"],
        "sentences": [[0, 27]],
        "layers": [{"name": "gold", "kind": "gold", "completed": "2027-01-02T11:00:00+01:00"}],
        "annotations": [SPAN | {"fragments": [[22, 26]], "links": {"nested-source": ["w"]}}, source],
    }
    document = load([record]).documents.get()
    assert (document.metadata, document.split, document.subsets) == ({"topic": "budget"}, "dev", ["wires"])
    assert document.sentences == [[0, 27]]
    span, agent = document.annotations.order_by("-start")
    assert span.state() == SPAN | {"fragments": [[22, 26]], "links": {"nested-source": [agent.pk]}}
    assert span.layer.kind == "gold"
    assert Completion.objects.get().at == datetime(2027, 1, 2, 10, tzinfo=UTC)


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_a_folder_or_zip_of_files_is_one_import(command, project, tmp_path, pack):
    files = {"a.jsonl": json.dumps({"text": TEXT, "annotations": [SPAN]}), "b/c.ndjson": '{"text": "Two."}\n'}
    result = command("import_corpus", "lab/news", pack(tmp_path / "all", files), "--no-analyse")
    assert (result["format"], result["documents"], result["annotations"]) == ("jsonl", 2, 1)


def test_expressions_complete_a_document_but_labels_do_not(load):
    label = {"type": "sentence", "start": 0, "end": 27, "attributes": {"subjectivity": "SUBJ"}}
    unfinished = [{"name": "gold", "completed": None}]
    load(
        [
            {"name": "spans", "text": TEXT, "annotations": [SPAN]},
            {"name": "labels", "text": TEXT, "annotations": [label]},
            {"name": "unfinished", "text": TEXT, "annotations": [SPAN], "layers": unfinished},
        ]
    )
    assert [completion.document.name for completion in Completion.objects.all()] == ["spans"]
    assert Annotation.objects.get(type="sentence").attributes == {"subjectivity": "subjective"}


def test_the_scheme_gains_new_types_and_values_and_says_so(command, project, jsonl):
    spans = [SPAN | {"attributes": {"polarity": "mixed"}}, SPAN | {"type": "irony", "attributes": {"sure": True}}]
    result = command("import_corpus", "lab/news", jsonl([{"text": TEXT, "annotations": spans}]), "--no-analyse")
    assert result["warnings"] == [
        "The scheme gained: direct-subjective.polarity = mixed, type irony, attribute irony.sure."
    ]
    scheme = ProjectScheme.of(project.pk)
    assert "mixed" in scheme.type("direct-subjective").attribute("polarity").values
    assert scheme.type("irony").attribute("sure").kind == "flag"


def test_predictions_do_not_extend_the_scheme(load, project):
    clue = SPAN | {"type": "clue", "layer": "svm"}
    load([{"text": TEXT, "layers": [{"name": "svm", "kind": "model"}], "annotations": [clue]}])
    assert ProjectScheme.of(project.pk).type("clue") is None
    assert not Completion.objects.exists()


def test_importing_a_file_twice_adds_nothing(command, project, jsonl):
    span = SPAN | {"attributes": {"polarity": "negative", "x": 0.5}, "fragments": [[0, 7]], "layer": "ann"}
    path = jsonl([{"name": "wire", "text": TEXT, "annotations": [span, span]}])
    command("import_corpus", "lab/news", path, "--no-analyse")
    again = command("import_corpus", "lab/news", path, "--no-analyse")
    assert (again["documents"], again["annotations"], again["skipped"]) == (0, 0, 1)
    assert again["warnings"] == ["Documents that the corpus already has, and that were left as they are: 1 (wire)."]
    assert (Document.objects.count(), Annotation.objects.count()) == (1, 2)


def test_importing_a_deleted_document_points_to_restoring_it(command, load, jsonl):
    load([{"text": TEXT}]).documents.update(deleted_at=datetime.now(UTC))
    [warning] = command("import_corpus", "lab/news", jsonl([{"text": TEXT}]), "--no-analyse")["warnings"]
    assert "deleted ones, which can be restored: 1" in warning


def test_the_same_name_with_another_text_is_another_document(load):
    assert load([{"name": "a", "text": "One."}, {"name": "a", "text": "Two."}]).documents.count() == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    lines = '{"text": "Café\u2028£5"}\r\n\r\n{"text": "a\\r\\nb"}\r\n'
    records, warnings = read(folder_of(tmp_path, {"a.jsonl": lines.encode(encoding)}))
    assert ([record.text for record in records], warnings) == (["Café\u2028£5", "a\r\nb"], [])


def test_what_pandas_and_people_write_is_understood(jsonl):
    span = {"Type": "agent", "start": 0.0, "end": "7", "note": "plural", "attributes": {"id": None}}
    layers = [{"name": "gold", "kind": " Gold "}]
    path = jsonl(
        [{"Text": TEXT, "name": 17, "split": "Validation", "year": 2027, "annotations": [span], "layers": layers}]
    )
    [record], warnings = read(path)
    assert (record.name, record.split, record.metadata) == ("17", "dev", {"year": 2027})
    assert record.annotations[0].as_span() == {"type": "agent", "start": 0, "end": 7, "attributes": {"note": "plural"}}
    assert warnings == [
        "Records whose key “year” was kept as metadata: 1 (records.jsonl, line 1).",
        "Annotations whose key “note” was kept as an attribute: 1 (records.jsonl, line 1).",
    ]


def test_rows_without_text_are_skipped_and_listed(jsonl):
    records, warnings = read(jsonl([{"text": ""}, {"text": TEXT}, {"text": None}]))
    assert [record.name for record in records] == ["records-2"]
    assert warnings == ["Records with an empty text that were skipped: 2 (records.jsonl, lines 1, 3)."]
