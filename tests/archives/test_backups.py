import json
from pathlib import Path

import pytest
from django.apps import apps
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection

from corpora.models import Annotation, Document, Stamp
from corpora.search import matching
from subjsite.accounts.models import AuditEntry, Project
from subjsite.accounts.projects import create_project, delete_project
from subjsite.archives import files
from subjsite.archives.counters import last_id
from subjsite.jobs.models import Job
from subjsite.jobs.running import claim
from subjsite.jsontext import canonical_json
from tests.archives.world import command, exported, members_of, repack, tampered


def every_row():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
        if model not in (AuditEntry, Stamp)
    } | {"stamps": list(Stamp.objects.exclude(layer_id=Stamp.RESTORED).order_by("pk").values())}


def test_a_restore_brings_back_every_row_and_file(world, api_as, tmp_path, django_capture_on_commit_callbacks):
    api = api_as(world.memberships.get(role="manager").user)
    Annotation.objects.create(
        document=Document.objects.first(), layer=world.corpora.get().layers.first(), start=0, end=1
    )
    Annotation.objects.latest("pk").delete()
    before, export, highest = every_row(), exported(tmp_path), last_id(Annotation)
    network = Path(world.model_versions.get(name="tuned").network.path)
    backup = Path(command("backup", tmp_path)["path"])
    assert backup.stat().st_mode & 0o777 == 0o600
    assert json.loads(members_of(backup)["subjsite.json"])["tables"]["corpora_annotation"]["last_id"] == highest
    with django_capture_on_commit_callbacks(execute=True):
        delete_project(world)
    create_project(name="since")
    network.write_bytes(b"rotten")

    with pytest.raises(CommandError, match="--replace"):
        command("restore", backup)
    result = command("restore", backup, "--replace")

    assert (result["projects"], result["documents"], result["warnings"]) == (1, 3, [])
    assert every_row() == before
    assert exported(tmp_path) == export
    assert api.get("/api/v1/projects/lab/").status_code == 200
    assert [document.name for document in matching(Document.objects.all(), "critics lemma:voice")] == ["wire"]
    assert command("evaluate", "lab/rules", "--corpus", "news")["accuracy"] == 1
    assert network.read_bytes() == b"shared weights"
    assert b'"since"' in members_of(result["safety_backup"])["tables/accounts_project"]
    assert AuditEntry.objects.filter(action="site", text__startswith="Restored").count() == 1


def test_a_backup_that_cannot_be_restored_changes_nothing(document, tmp_path):
    command("backup", whole := tmp_path / "whole.zip")
    content, manifest = whole.read_bytes(), json.loads(members_of(whole)["subjsite.json"])
    (cut := tmp_path / "cut.zip").write_bytes(content[:-100])
    at = content.index(b"tables/corpora_document") + 60
    (flipped := tmp_path / "flipped.zip").write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
    newer = [*manifest["migrations"], "corpora.0999_later"]
    command("export_project", "lab", "--output", tmp_path / "project.zip")
    create_project(name="since")
    before = every_row()
    for path, message in {
        tmp_path / "absent.zip": "No such file",
        cut: "cut short",
        flipped: "damaged",
        tmp_path / "project.zip": "import_project",
        repack(tmp_path / "1.zip", members_of(whole), format=2): "newer release",
        repack(tmp_path / "2.zip", members_of(whole), migrations=newer): "newer release.*0999_later",
        repack(tmp_path / "3.zip", members_of(whole) | {"files/a": b"", "files/../b": b""}): "outside the data folder",
        tampered(whole, tmp_path / "4.zip", "corpora_document", length=None): "corpora_document cannot be stored",
        tampered(whole, tmp_path / "5.zip", "corpora_document", corpus_id=10**9): "refer to others",
    }.items():
        with pytest.raises(CommandError, match=message):
            command("restore", path, "--replace")
    assert every_row() == before
    assert not default_storage.exists("a")


def test_a_job_in_flight_is_queued_again_and_its_attempt_can_write_nothing(project, tmp_path):
    run = claim(project.jobs.create(kind="train", queue="long").pk)
    project.jobs.create(kind="train", queue="long", state="running", foreground=True)
    command("backup", tmp_path / "b.zip")
    command("restore", tmp_path / "b.zip", "--replace")
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == ["queued", "failed"]
    assert not run.owned.exists()


def test_a_file_that_goes_meanwhile_starts_the_backup_again_and_a_lost_one_is_named(project, tmp_path, monkeypatch):
    jobs = [project.jobs.create(upload=default_storage.save("uploads/x", ContentFile(b"x"))) for _ in range(3)]
    first, second, lost = sorted(jobs, key=lambda job: job.upload.name)
    default_storage.delete(lost.upload.name)

    def while_deleting(file, chunks=files.chunks_of):
        default_storage.delete(second.upload.name)
        Job.objects.filter(pk=second.pk).update(upload="")
        return chunks(file)

    monkeypatch.setattr(files, "chunks_of", while_deleting)
    [warning] = command("backup", tmp_path / "b.zip")["warnings"]
    members = members_of(tmp_path / "b.zip")
    assert warning.endswith(f": {lost.upload.name}.")
    assert [name for name in members if name.startswith("files/")] == [f"files/{first.upload.name}"]
    assert f'"{second.upload.name}"'.encode() not in members["tables/jobs_job"]


def test_a_backup_replaces_no_file_that_is_not_an_archive(project, tmp_path):
    (notes := tmp_path / "notes").write_text("Mine")
    with pytest.raises(CommandError, match="left alone"):
        command("backup", notes)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Mine"]


def test_nul_is_kept_on_sqlite_and_replaced_with_a_warning_on_postgresql(project, tmp_path):
    command("backup", tmp_path / "b.zip")
    with_nul = tampered(tmp_path / "b.zip", tmp_path / "nul.zip", "accounts_project", description="a\0b \\u0000")
    warnings = command("restore", with_nul, "--replace")["warnings"]
    expected = ("a\0b \\u0000", 0) if connection.vendor == "sqlite" else ("a\ufffdb \\u0000", 1)
    assert (Project.objects.get().description, len(warnings)) == expected


def test_json_is_spelt_alike_whichever_database_stored_it():
    sqlite = '{"zone": "Z\\u00fc", "a": [1e+20, 2e16, -0.0, 1.5e-07, 1.0]}'
    postgresql = '{"a": [100000000000000000000, 20000000000000000, 0.0, 0.00000015, 1.0], "zone": "Zü"}'
    expected = '{"a":[100000000000000000000,20000000000000000,0.0,1.5e-7,1.0],"zone":"Zü"}'
    assert canonical_json(sqlite) == canonical_json(postgresql) == expected
