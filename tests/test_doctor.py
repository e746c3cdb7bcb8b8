"""`subjsite doctor`, on real folders and on ports that are closed or silent."""

import json
import os
import socket
import sqlite3
import subprocess
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.utils import timezone

from subjsite.doctor import examine
from subjsite.jobs.models import Job, Worker
from subjsite.passwords import without_passwords
from tests.site import MANAGE


def doctor(home, *arguments, **variables):
    own = {"SUBJSITE_HOME": str(home), "DJANGO_SETTINGS_MODULE": "subjsite.settings"}
    environment = os.environ | {"DATABASE_URL": "", "REDIS_URL": ""} | own | variables
    return subprocess.run([*MANAGE, "doctor", *arguments], env=environment, capture_output=True, text=True, timeout=60)


def failures(findings, part):
    return [f"{it['message']} {it['remedy']}" for it in findings if (it["part"], it["state"]) == (part, "failed")]


def servers_at(port):
    return {
        "DATABASE_URL": f"postgres://lab:Tr0ub4dor@127.0.0.1:{port}/lab",
        "REDIS_URL": f"redis://:Tr0ub4dor@127.0.0.1:{port}/0",
    }


def test_servers_that_are_down_and_absent_models_are_named_with_their_remedies(tmp_path):
    absent = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "SUBJSITE_PARSER": "", "SUBJSITE_ENCODER": "", "NLTK_DATA": ""}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        port = closed.getsockname()[1]
        ran = doctor(tmp_path / "home", "--json", **servers_at(port), **absent)
    report = json.loads(ran.stdout)
    assert (ran.returncode, report["ok"], ran.stderr) == (1, False, "")
    assert "Tr0ub4dor" not in ran.stdout
    [database], [broker], [workers], [parser, encoder] = (
        failures(report["findings"], part) for part in ("database", "broker", "workers", "models")
    )
    assert f"127.0.0.1:{port}" in database and "DATABASE_URL" in database
    assert f"127.0.0.1:{port}" in broker and "REDIS_URL" in broker
    assert "database first" in workers
    assert "en_core_web_sm" in parser and "SUBJSITE_PARSER" in parser
    assert "MiniLM" in encoder and "fetch_parser" in encoder
    assert [it["state"] for it in report["findings"] if "WordNet" in it["message"]] == ["absent"]
    assert not failures(report["findings"], "storage")
    assert not (tmp_path / "cache").exists()


@pytest.mark.long
def test_servers_that_never_answer_are_given_up_on(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        ran = doctor(tmp_path, "database", "broker", "--json", **servers_at(silent.getsockname()[1]))
    assert [it["state"] for it in json.loads(ran.stdout)["findings"]] == ["failed", "failed"]


def test_an_old_and_damaged_data_folder_is_reported_and_left_as_it_was(tmp_path):
    zipfile.ZipFile(Path(__file__).parent / "stored" / "2027-01-02.zip").extractall(tmp_path)
    [file] = tmp_path.rglob("subjsite.sqlite3")
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        [page] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'corpora_document'").fetchone()
        [size] = database.execute("PRAGMA page_size").fetchone()
    with file.open("r+b") as pages:
        pages.seek((page - 1) * size)
        pages.write(b"\xff" * size)
    (file.parent / "broker.sqlite3").write_text("not a database " * 100)
    before = file.read_bytes()

    ran = doctor(file.parent, "database", "broker")

    assert ran.returncode == 1
    assert "FAILED   database  It lacks" in ran.stdout
    assert "subjsite restore" in ran.stdout
    assert "FAILED   broker" in ran.stdout
    assert "workers" not in ran.stdout
    assert file.read_bytes() == before


def test_workers_are_counted_by_queue_and_silent_ones_are_not(project, transactional_db):
    now = timezone.now()
    Worker.objects.create(name="1@here", queue="short", seen_at=now)
    Worker.objects.create(name="2@here", queue="long", seen_at=now - timedelta(minutes=1))
    Job.objects.create(project=project, kind="train", queue="long")
    short, long = examine(["workers"])
    assert (short["state"], short["message"]) == ("ok", "The short queue has 1 worker and 0 waiting jobs.")
    assert (long["state"], long["message"]) == ("failed", "The long queue has 0 workers and 1 waiting job.")
    assert "subjsite worker --queue long" in long["remedy"]


def test_a_folder_that_cannot_hold_files_and_a_readable_key_fail(settings, tmp_path):
    settings.HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "files"
    (tmp_path / "files").touch(mode=0o600)
    (tmp_path / "secret-key").touch()
    (tmp_path / "secret-key").chmod(0o644)
    findings = examine(["storage", "modes"])
    assert "cannot be stored" in failures(findings, "storage")[0]
    assert f"chmod go-rwx {tmp_path}/secret-key" in failures(findings, "modes")[0]


def test_chosen_parts_that_are_well_pass_and_leave_no_file(command, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    report = command("doctor", "storage", "broker")
    assert report["ok"]
    assert [it["part"] for it in report["findings"]] == ["broker", "storage"]
    assert not list(tmp_path.iterdir())
    with pytest.raises(CommandError, match="no part “dsik”"):
        command("doctor", "dsik")


@pytest.mark.parametrize(
    ("url", "message", "shown"),
    [
        ("postgres://lab:s3cret@db/lab", "bad s3cret for lab", "bad *** for lab"),
        ("postgres://lab:a%2Fb9@db/lab", "sent a/b9", "sent ***"),
        ("postgres://lab:hun/Ter2@db/lab", "port 'hun', name 'ter2@db/lab'", "port '***', name '***@db/lab'"),
        ("postgres://db/lab?password=s3cret&user=lab", "s3cret for lab", "*** for lab"),
        ("postgres://lab@db:5432/lab", "db:5432 is down for lab", "db:5432 is down for lab"),
    ],
)
def test_passwords_are_hidden_however_the_url_holds_them(monkeypatch, url, message, shown):
    monkeypatch.setenv("DATABASE_URL", url)
    assert without_passwords(message) == shown
