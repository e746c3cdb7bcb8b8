"""Bad input, limits, cancelling and races. What does not finish leaves nothing behind."""

import json
import random
import struct
import tracemalloc
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from corpora import importing
from corpora.editing.annotating import add_annotation
from corpora.formats import read_corpus
from corpora.formats.files import opened
from corpora.importing import import_order
from corpora.models import Annotation, Completion, Corpus, Document, Facet, Layer, ProjectScheme, Source
from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import cancel_job, enqueue, retry_job
from subjsite.jobs.running import execute
from tests.corpora.test_import_text import folder_of, read, zip_of

SPAN = {"type": "irony", "start": 0, "end": 4, "layer": "ann"}
RECORDS = [{"name": name, "text": "Fine.", "subsets": ["s"], "annotations": [SPAN]} for name in "abc"]
GOOD = "".join(json.dumps(record) + "\n" for record in RECORDS).encode()


def line(**fields):
    return GOOD + json.dumps({"text": "Short."} | fields).encode() + b"\n"


def span(**fields):
    return line(annotations=[SPAN, SPAN | fields])


def everything(project):
    tables = (Corpus, Source, Document, Facet, Layer, Annotation, Completion)
    return [table.objects.count() for table in tables], ProjectScheme.of(project.pk)


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    """So that some documents are already staged when an import goes wrong."""
    monkeypatch.setattr(importing, "BATCH_DOCUMENTS", 1)


@pytest.fixture
def queue(project):
    def upload(content):
        order = import_order(corpus="news", file_name="f.jsonl", analyse=False)
        return enqueue(order, project=project, user=None, upload=SimpleUploadedFile("f.jsonl", content))

    return upload


@pytest.fixture
def midway(monkeypatch):
    """Do something while the next import has staged its first record only."""

    def arrange(action):
        def interrupted(*args, **options):
            monkeypatch.setattr(importing, "read_corpus", read_corpus)
            records = read_corpus(*args, **options)
            yield next(records)
            action()
            yield from records

        monkeypatch.setattr(importing, "read_corpus", interrupted)

    return arrange


BAD_FILES = [
    ("f.txt", b"", "f.txt: The file is empty"),
    ("f.txt", b" \n", "f.txt: It holds no documents"),
    ("f.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "f.txt: This is a binary file"),
    ("f.txt", random.Random(1).randbytes(4000), "f.txt: This is a binary file"),
    ("f.pdf", b"%PDF-1.7", "f.pdf: This is in none of the formats.*jsonl"),
    ("f.zip", b"PK\x03\x04broken", "f.zip: The zip is truncated"),
    ("f.jsonl", b"", "f.jsonl: The file is empty"),
    ("f.jsonl", random.Random(1).randbytes(4000), "f.jsonl, line 1: .*(binary|not UTF-8)"),
    ("f.jsonl", GOOD + b'{"text": "Bro', "f.jsonl, line 4: This is not valid JSON.*truncated"),
    ("f.jsonl", GOOD + b"{'text': 1}\n", "f.jsonl, line 4: This is not valid JSON.* column 2"),
    ("f.jsonl", GOOD + b'{"text": "\xa35"}\n', "f.jsonl, line 4: The line is not UTF-8"),
    ("f.json", b'[\n{"text": "a"}\n]', "f.json, line 1: Each line must be one whole JSON object"),
    ("f.jsonl", b'{"body": "a"}', "line 1: The record has no “text”. Its keys are: body"),
    ("f.jsonl", line(text="a\0"), "line 4: .*NUL"),
    ("f.jsonl", line(text="\ud83d"), "line 4: This is not valid JSON"),
    ("f.jsonl", line(text=5), "line 4: “text” must be text"),
    ("f.jsonl", line(text="", annotations=[SPAN]), "line 4: The text is empty"),
    ("f.jsonl", line(score=float("nan")), "line 4: .*NaN.*null"),
    ("f.jsonl", line(split="later"), "line 4: split is “later”"),
    ("f.jsonl", line(sentences=[[0, 9]]), r"line 4: sentence \[0, 9\]: end 9 lies outside"),
    ("f.jsonl", line(layers=[{"name": "a", "completed": "soon"}]), "line 4: completed is “soon”"),
    ("f.jsonl", span(end=7), "f.jsonl, line 4: annotation 2: end 7 lies outside the text, which has 6"),
    ("f.jsonl", span(start=-1), "line 4: annotation 2: start -1 lies outside"),
    ("f.jsonl", span(start=5), "line 4: annotation 2: end 4 comes before start 5"),
    ("f.jsonl", span(start=0.5), "line 4: annotation 2: start must be a whole number"),
    ("f.jsonl", span(fragments=[[5, 9]]), "line 4: annotation 2: end 9 lies outside"),
    ("f.jsonl", span(links={"to": [9]}), "line 4: annotation 2: to links to “9”"),
    ("f.jsonl", span(type="sentence", subjectivity="maybe"), "line 4: annotation 2: subjectivity is “maybe”"),
    ("f.jsonl", line(name="n" * 401), "line 4: The name is longer than 400"),
    ("f.jsonl", span(type="t" * 101), "line 4: annotation 2: type must be a name of 1 to 100"),
    ("f.jsonl", span(note="n" * 10_001), "line 4: annotation 2: .*at most 10,000"),
    ("f.jsonl", line(metadata={"a": json.loads("[" * 21 + "]" * 21)}), "line 4: .*more than 20 levels"),
    ("f.jsonl", span(attributes={f"a{n}": 1 for n in range(101)}), "f.jsonl: .*more than 100 attributes"),
    ("f.jsonl", line(annotations=[SPAN | {"type": f"t{n}"} for n in range(200)]), "f.jsonl: .*more than 200 types"),
]


def test_bad_input_is_refused_with_its_file_line_and_cause_and_leaves_nothing(command, project, document, tmp_path):
    before = everything(project)
    for name, content, message in BAD_FILES:
        with pytest.raises(CommandError, match=message):
            command("import_corpus", "lab/news", folder_of(tmp_path, {name: content}) / name, "--no-analyse")
        assert everything(project) == before, message


@pytest.mark.parametrize("name", ["../evil.txt", "/evil.txt", "a/../../evil.txt", "..\\evil.txt", "C:\\evil.txt"])
def test_a_zip_whose_paths_escape_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match=r"f\.zip: The path “.*evil\.txt” escapes"):
        read(zip_of(tmp_path / "f.zip", {"fine.txt": "Fine.", name: "Evil."}))


def test_a_damaged_member_of_a_zip_is_named(tmp_path):
    path = zip_of(tmp_path / "f.zip", {"a.txt": "Fine words."})
    path.write_bytes(path.read_bytes().replace(b"Fine", b"Foul"))
    with pytest.raises(Refusal, match=r"a\.txt: The file cannot be read"):
        read(path)


def test_a_zip_that_understates_its_size_is_refused_without_being_unpacked(tmp_path):
    size = 20_000_000
    with zipfile.ZipFile(path := tmp_path / "f.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", b"a" * size)
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", size), struct.pack("<I", 10)))
    with opened(path, "f.zip") as [file]:
        tracemalloc.start()
        with pytest.raises(Refusal, match=r"a\.txt: The file cannot be read"), file.open() as stream:
            stream.read()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < size / 10


@pytest.mark.parametrize(("files", "message"), [({}, "no files"), ({"a.zip": "", "b.zip": ""}, "only zips")])
def test_a_zip_without_documents_says_what_it_holds(tmp_path, files, message):
    with pytest.raises(Refusal, match=f"f.zip: It holds {message}"):
        read(zip_of(tmp_path / "f.zip", files))


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ("records.MAX_TEXT", "a.txt"),
        ("formats.files.MAX_FILE", "a.txt"),
        ("formats.files.MAX_FILES", "a.txt"),
        ("formats.files.MAX_UNPACKED", "a.txt"),
        ("formats.jsonl.MAX_LINE", "a.jsonl"),
    ],
)
def test_input_over_a_limit_is_refused(monkeypatch, tmp_path, limit, name):
    monkeypatch.setattr(f"corpora.{limit}", 1)
    with pytest.raises(Refusal, match=r"^(a\.|f\.zip).*limit of"):
        read(zip_of(tmp_path / "f.zip", {name: GOOD, f"b{name}": GOOD}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["f.jsonl"], "line 4"), (["absent"], "absent: There is no such file"), (["f.jsonl", "--format=x"], "no format")],
)
def test_a_failed_command_leaves_no_new_project(command, tmp_path, arguments, message):
    folder_of(tmp_path, {"f.jsonl": span(end=99)})
    with pytest.raises(CommandError, match=message):
        command("import_corpus", "fresh/news", tmp_path / arguments[0], *arguments[1:])
    assert not Project.objects.exists()


@pytest.mark.parametrize("address", ["/projects/lab/import/", "/api/v1/corpora/1/imports/"])
def test_an_upload_over_the_limit_is_refused_by_its_stated_length(client, settings, address):
    answer = client.generic("POST", address, CONTENT_LENGTH=str(settings.MAX_UPLOAD_BYTES + 1))
    assert (answer.status_code, "2 GB at most" in answer.text) == (413, True)


def test_a_failed_upload_leaves_no_corpus_and_no_file(api_as, curator, project, queue, work):
    before, job = everything(project), queue(span(end=99))
    work()
    answer = api_as(curator).get(f"/api/v1/jobs/{job.pk}/").json()
    assert answer["state"] == "failed"
    assert answer["error"].startswith("f.jsonl, line 4: annotation 2: end 99")
    assert everything(project) == before
    assert not default_storage.exists(job.upload.name)


def test_a_cancelled_import_leaves_only_the_upload_that_a_retry_needs(curator, project, queue, midway, work):
    before, job = everything(project), queue(GOOD)

    def cancel():
        assert (Document.objects.count(), Document.objects.shown().count()) == (1, 0)
        cancel_job(job)

    midway(cancel)
    work()
    assert Job.objects.get().state == "cancelled"
    assert everything(project) == before
    retry_job(job, user=curator)
    work()
    assert Document.objects.shown().count() == 3
    assert not default_storage.exists(job.upload.name)


def test_ctrl_c_leaves_no_new_project(command, midway, jsonl):
    def interrupt():
        raise KeyboardInterrupt

    midway(interrupt)
    with pytest.raises(CommandError, match="cancelled"):
        command("import_corpus", "fresh/news", jsonl(RECORDS))
    assert not Project.objects.exists()


def race(queue, midway, slow, fast):
    jobs = queue(slow), queue(fast)
    midway(lambda: execute(jobs[1].pk))
    execute(jobs[0].pk)
    return [Job.objects.get(pk=job.pk).result for job in jobs]


def test_two_imports_racing_on_one_file_store_it_once(queue, midway):
    slow, fast = race(queue, midway, GOOD, GOOD)
    assert (fast["documents"], fast["annotations"]) == (3, 3)
    assert (slow["documents"], slow["annotations"], slow["skipped"], len(slow["warnings"])) == (0, 0, 3, 1)
    assert (Document.objects.count(), Document.objects.shown().count(), Annotation.objects.count()) == (3, 3, 3)
    assert sorted(Layer.objects.shown().values_list("name", flat=True)) == ["ann", "gold"]


def test_the_loser_of_a_race_adds_the_annotations_that_only_it_had(queue, midway):
    slow, _ = race(queue, midway, GOOD, b'{"name": "a", "text": "Fine."}')
    assert (slow["documents"], slow["updated"], slow["annotations"]) == (2, 1, 3)
    assert (Document.objects.count(), Annotation.objects.count(), Completion.objects.count()) == (3, 3, 3)


@pytest.mark.parametrize("layer", ["ann", "gold"])
@pytest.mark.parametrize("ending", ["cancelled", "failed"])
def test_additions_to_known_documents_show_nothing_and_leave_nothing(project, load, queue, midway, work, layer, ending):
    load([{"name": name, "text": "Fine."} for name in "abc"])
    before = everything(project)
    job = queue(span(end=99).replace(b'"ann"', f'"{layer}"'.encode()))

    def look():
        assert not Annotation.objects.filter(layer__in=Layer.objects.shown()).exists()
        assert Annotation.objects.count() == (layer == "ann")
        if ending == "cancelled":
            cancel_job(job)

    midway(look)
    work()
    job.refresh_from_db()
    assert (job.state, "line 4" in job.error) == (ending, ending == "failed")
    assert everything(project) == before


def test_an_import_does_not_show_the_additions_of_one_beside_it(load, queue, midway):
    load([{"name": name, "text": "Fine."} for name in "abc"])
    slow, fast = race(queue, midway, GOOD, json.dumps({"text": "Other.", "annotations": [SPAN]}).encode())
    assert (slow["updated"], fast) == (3, None)
    assert "Another import is filling the new layer “ann”" in Job.objects.get(state="failed").error


def test_an_edit_made_during_an_import_is_not_mixed_with_it(curator, load, queue, midway, work):
    corpus = load([{"name": name, "text": "Fine."} for name in "abc"])
    place = {"document": corpus.documents.get(name="a"), "layer": corpus.layers.get()}
    job = queue(GOOD.replace(b'"ann"', b'"gold"'))
    midway(lambda: add_annotation(author=curator, **place, type="agent", start=0, end=2))
    work()
    job.refresh_from_db()
    assert job.result["updated"] == 2
    assert [annotation.type for annotation in place["document"].annotations.all()] == ["agent"]


def test_a_failure_does_not_take_the_corpus_or_layer_from_an_import_beside_it(queue, midway):
    race(queue, midway, span(end=99), GOOD)
    assert Annotation.objects.filter(layer__staged_by=None, document__source__published=True).count() == 3
    assert Document.objects.count() == 3


@pytest.mark.parametrize("corpus_exists", [False, True])
def test_two_imports_that_both_fail_leave_nothing(project, load, queue, midway, corpus_exists):
    if corpus_exists:
        load([{"text": "Older."}])
    before, first, second = everything(project), queue(GOOD), queue(span(end=99))

    def cancel_first():
        cancel_job(first)
        importing.discard_staged(first)

    def start_second():
        midway(cancel_first)
        execute(second.pk)

    midway(start_second)
    execute(first.pk)
    assert everything(project) == before
