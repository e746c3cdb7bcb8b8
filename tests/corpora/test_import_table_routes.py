"""Importing a table through the command, REST and the page."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from corpora.models import Annotation, Completion, ProjectScheme
from subjsite.jobs.models import Job
from subjsite.jobs.recovery import sweep

TABLE = b"id,body,rating,who\n1,What a dreadful plan.,10,ann\n1,What a dreadful plan.,2,bo\n2,It passed.,1,ann\n"
COLUMNS = {"text_column": "body", "label_column": "rating", "annotator_column": "who"}
STORED = {("t-1", "ann", "10"), ("t-1", "bo", "2"), ("t-2", "ann", "1")}


def stored():
    rows = Annotation.objects.values_list("document__name", "layer__name", "attributes")
    return {(name, layer, attributes["rating"]) for name, layer, attributes in rows}


@pytest.fixture
def uploads(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: list(settings.MEDIA_ROOT.glob("uploads/*"))


@pytest.fixture
def preview(browse_as, curator, uploads):
    """The address of the page that follows the upload."""
    return browse_as(curator).post("/projects/lab/import/", {"uploads": SimpleUploadedFile("t.csv", TABLE)}).url


def test_the_command_imports_a_table_once(command, project, tmp_path):
    (path := tmp_path / "t.csv").write_bytes(TABLE)
    options = [f"--{name.replace('_', '-')}={column}" for name, column in COLUMNS.items()]
    results = [command("import_corpus", "lab/t", path, "--format=csv", "--no-analyse", *options) for _ in range(2)]
    assert [(result["documents"], result["annotations"]) for result in results] == [(2, 3), (0, 0)]
    assert stored() == STORED
    assert not Completion.objects.exists()
    assert ProjectScheme.of(project.pk).type("sentence").attribute("rating").values == ["1", "2", "10"]


def test_rest_takes_the_columns(api_as, curator, document, work):
    body = {"file": SimpleUploadedFile("t.csv", TABLE), "analyse": False, **COLUMNS}
    answer = api_as(curator).post(f"/api/v1/corpora/{document.corpus_id}/imports/", body, format="multipart")
    assert answer.status_code == 202
    work()
    assert stored() == STORED


def test_the_page_shows_the_first_rows_and_imports_without_a_second_upload(browse_as, curator, preview, work, uploads):
    pages = browse_as(curator)
    page = pages.get(preview)
    assert "What a dreadful plan." in page.text
    assert [field.initial for field in page.context["form"]] == ["table", "body", "rating", "", ""]
    job = pages.post(preview, COLUMNS).url
    assert pages.post(preview, COLUMNS).status_code == 404
    work()
    assert "Imported 2 documents and 3 annotations." in pages.get(job).text
    assert (stored(), uploads()) == (STORED, [])


def test_a_bad_choice_of_columns_can_be_corrected(browse_as, curator, preview):
    pages = browse_as(curator)
    assert "chosen twice" in pages.post(preview, COLUMNS | {"label_column": "body"}).text
    assert pages.post(preview, COLUMNS).status_code == 302


def test_only_its_uploader_reaches_a_waiting_file(browse_as, curator, manager, preview):
    other = browse_as(manager)
    assert (other.get(preview).status_code, other.post(preview, COLUMNS).status_code) == (404, 404)
    other.post(f"/jobs/{Job.objects.get().pk}/retry/")
    assert not Job.objects.active().exists()
    for page in ("/projects/lab/import/", "/projects/lab/jobs/", f"/jobs/{Job.objects.get().pk}/"):
        assert "t.csv" not in other.get(page).text
    assert preview in browse_as(curator).get("/projects/lab/import/").text


def test_an_abandoned_file_is_cleared_after_a_day(browse_as, curator, preview, uploads):
    sweep()
    assert uploads()
    Job.objects.update(ended_at=F("ended_at") - timedelta(hours=25))
    sweep()
    assert (uploads(), browse_as(curator).get(preview).status_code) == ([], 404)


def test_a_waiting_file_can_be_discarded(browse_as, curator, preview, uploads, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        browse_as(curator).post(preview, {"discard": ""})
    assert (uploads(), Job.objects.count()) == ([], 0)


def test_a_waiting_file_goes_with_its_project(project, preview, uploads, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        project.delete()
    assert uploads() == []
