"""Seeing how a file reads before anything is stored."""

import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from corpora.formats.preview import preview
from corpora.models import Annotation, Document
from subjsite.accounts.models import Project
from subjsite.jobs.models import Job

RECORD = {"text": "😀 Critics <b>denounced</b> it.", "annotations": [{"type": "irony", "start": 13, "end": 22}]}
LINE = json.dumps(RECORD).encode() + b"\n"


def test_a_dry_run_shows_the_words_and_stores_nothing(db, jsonl):
    printed = io.StringIO()
    call_command("import_corpus", "fresh/news", jsonl([RECORD]), "--dry-run", "--layer=ann", stdout=printed)
    assert "Read as jsonl, it has 1 document and 1 annotation." in printed.getvalue()
    assert "ann, irony: “denounced”" in printed.getvalue()
    with pytest.raises(CommandError, match="line 1: The record has no"):
        call_command("import_corpus", "fresh/news", jsonl([{}]), "--dry-run")
    assert not Project.objects.exists()


def test_rest_previews_without_a_job(api_as, curator, document):
    jobs, body = Job.objects.count(), {"file": SimpleUploadedFile("a.jsonl", LINE)}
    found = api_as(curator).post(f"/api/v1/corpora/{document.corpus_id}/imports/preview/", body, "multipart").json()
    assert (found["format"], found["complete"], found["layers"], found["error"]) == ("jsonl", True, {"gold": 1}, None)
    assert found["excerpts"][0]["annotations"][0]["words"] == "denounced"
    assert (Job.objects.count(), Document.objects.count()) == (jobs, 1)


def test_the_page_lets_the_format_be_corrected_and_the_annotator_be_named(browse_as, curator, work):
    pages = browse_as(curator)
    address = pages.post("/projects/lab/import/", {"uploads": SimpleUploadedFile("a.dat", LINE)}).url
    assert "none of the formats" in pages.post(address).text
    assert "Import into" not in pages.get(address).text
    choices = {"format": "jsonl", "layer": "ann"}
    page = pages.post(address, choices | {"update": ""}).text
    assert "1 document and 1 annotation" in page
    assert "<b>" not in page
    assert not Job.objects.active().exists()
    pages.post(address, choices)
    work()
    assert Annotation.objects.get().layer.name == "ann"


def test_a_file_that_turns_out_to_be_a_table_shows_its_columns_first(browse_as, curator):
    pages = browse_as(curator)
    address = pages.post("/projects/lab/import/", {"uploads": SimpleUploadedFile("a.txt", b"id,body\n1,So sad.\n")}).url
    assert pages.post(address, {"format": "table"}).context["form"]["text_column"].value() == "body"


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", LINE * 3000 + b"{broken"), ("a.csv", b"text,n\n" + b"Fine.,1\n" * 3000 + b"a,b,c")],
    ids=["jsonl", "csv"],
)
def test_only_the_start_of_a_long_file_is_read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    found = preview(tmp_path / name, name)
    assert (found.error, found.read, found.complete, len(found.excerpts)) == (None, 100, False, 5)


def test_an_excerpt_goes_to_where_the_annotations_begin(jsonl):
    text = "Nothing here. " * 500 + "Dreadful." + " More." * 500
    spans = [{"type": "x", "start": 7000, "end": 7008}, {"type": "x", "start": 7003, "end": len(text)}]
    [excerpt] = preview(jsonl([{"text": text, "annotations": spans}]), "a.jsonl").excerpts
    short, long = excerpt["annotations"]
    assert (short["words"], excerpt["offset"] + short["start"], long["end"]) == ("Dreadful", 7000, len(excerpt["text"]))
