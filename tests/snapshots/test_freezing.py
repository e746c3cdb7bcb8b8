"""Making, downloading and deleting snapshots."""

import hashlib

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from corpora.models import Snapshot
from corpora.snapshots.freezing import snapshot_order
from subjsite.accounts.projects import change_project, delete_project
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import cancel_job, enqueue, tidy_ended_jobs
from subjsite.jobs.running import execute


def test_the_bytes_outlast_the_corpus_the_scheme_and_the_members(document, api_as, curator, viewer, work):
    api = api_as(curator)
    job = api.post(f"/api/v1/corpora/{document.corpus_id}/snapshots/", {"name": "news 1.0"}).json()
    work()
    result = api.get(f"/api/v1/jobs/{job['id']}/").json()["result"]
    url = f"/api/v1/snapshots/{result['snapshot']}/"
    first = api.get(url + "download/")
    content, project = first.getvalue(), document.corpus.project
    document.corpus.delete()
    project.scheme.delete()
    curator.delete()
    described = api_as(viewer).get(url).json()
    assert api_as(viewer).get(url + "download/").getvalue() == content
    assert (described["sha256"], described["size"]) == (hashlib.sha256(content).hexdigest(), len(content))
    assert first["Content-Disposition"] == 'attachment; filename="news 1.0.zip"'


def test_a_curator_freezes_from_the_page_and_reads_the_card(load, browse_as, curator, work):
    corpus, pages = load([{"text": "Fine.", "subsets": ["<b>a|b</b> ![x](y)"]}]), browse_as(curator)
    assert f"/corpora/{corpus.pk}/snapshots/" in pages.get(corpus.get_absolute_url()).text
    pages.post(f"/corpora/{corpus.pk}/snapshots/", {"name": "v1"})
    work()
    assert "<td>&lt;b&gt;a|b&lt;/b&gt; ![x](y)</td>" in pages.get(Snapshot.objects.get().get_absolute_url()).text
    assert "already has a snapshot" in pages.post(f"/corpora/{corpus.pk}/snapshots/", {"name": "V1"}).text


@pytest.mark.parametrize("options", [[], ["--pseudonyms"]])
def test_the_download_imports_again(load, freeze, command, project, tmp_path, options):
    spans = [
        {"id": 1, "layer": "ada", "type": "agent", "start": 3, "end": 6, "fragments": [[8, 9]]},
        {"layer": "ada", "type": "direct-subjective", "start": 0, "end": 1, "links": {"nested-source": [1]}},
    ]
    load([{"name": "a", "text": "😀\r\nWe é\u2028x", "split": "dev", "annotations": spans}])
    project.guidelines.create(text="Mark it.")
    assert freeze(*options).files["guidelines.md"] == "Mark it."
    assert command("import_corpus", "lab/again", tmp_path / "out.zip", "--no-analyse")["annotations"] == 2
    again = project.corpora.get(name="again").documents.get()
    agent, speech = again.annotations.order_by("type")
    assert (again.text, again.split, again.completions.count()) == ("😀\r\nWe é\u2028x", "dev", 1)
    assert (agent.start, agent.fragments, speech.links) == (3, [[8, 9]], {"nested-source": [agent.pk]})


def test_a_deleted_snapshot_loses_its_file_and_keeps_its_name(
    document, freeze, api_as, manager, stored, django_capture_on_commit_callbacks
):
    url = f"/api/v1/snapshots/{freeze().pk}/"
    with django_capture_on_commit_callbacks(execute=True):
        assert api_as(manager).delete(url).status_code == 204
    assert (stored(), api_as(manager).get(url + "download/").status_code) == ([], 404)
    with pytest.raises(CommandError, match="never used twice"):
        freeze()


def test_deleting_the_project_removes_the_files(document, freeze, project, stored, django_capture_on_commit_callbacks):
    freeze()
    assert len(stored()) == 1
    with django_capture_on_commit_callbacks(execute=True):
        delete_project(project)
    assert stored() == []


def test_of_two_jobs_after_one_name_the_second_fails_and_leaves_nothing(document, project, work, stored):
    for _ in range(2):
        enqueue(snapshot_order(document.corpus, name="v1"), project=project, user=None)
    work()
    assert list(Job.objects.filter(kind="snapshot").order_by("pk").values_list("state", flat=True)) == [
        "done",
        "failed",
    ]
    assert [str(path) for path in stored()] == [Snapshot.objects.get().file.path]


@pytest.mark.parametrize("killed", [False, True])
def test_a_job_stopped_as_its_file_is_stored_leaves_nothing(document, project, stored, monkeypatch, killed):
    job, save = enqueue(snapshot_order(document.corpus, name="v1"), project=project, user=None), default_storage.save

    def interrupted(*arguments):
        if killed:
            save(*arguments)
            raise SystemExit
        cancel_job(job)
        tidy_ended_jobs()
        return save(*arguments)

    monkeypatch.setattr(default_storage, "save", interrupted)
    if killed:
        with pytest.raises(SystemExit):
            execute(job.pk)
        cancel_job(job)
        tidy_ended_jobs()
    else:
        execute(job.pk)
    assert (stored(), Snapshot.objects.count()) == ([], 0)


def test_an_annotator_sees_snapshots_only_while_the_project_is_not_blind(
    document, freeze, project, annotator, api_as, browse_as
):
    freeze(name="Xylophones")
    listing = f"/corpora/{document.corpus_id}/snapshots/"
    assert api_as(annotator).get("/api/v1/snapshots/").json()["count"] == 0
    assert "Xylophones" not in browse_as(annotator).get(listing).text
    change_project(project, blind=False)
    assert "Xylophones" in browse_as(annotator).get(listing).text


def test_the_command_writes_an_existing_snapshot_and_names_what_is_wrong(document, freeze, command, stored, tmp_path):
    content = freeze().content
    command("snapshot", "lab/v1", "--output", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == content
    stored()[0].unlink()
    for arguments, message in [
        (["lab/news"], "Name the new snapshot"),
        (["lab/news", "a/b"], "slash"),
        (["lab/v1", "--output", tmp_path / "again.zip"], "missing from the data folder"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("snapshot", *arguments)
