"""A full disk, a lost database and a killed process. `benchmarks/drill` does the same to a whole site."""

import os
import sqlite3
import subprocess
import sys
from datetime import timedelta

import psycopg
import pytest
from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.db.utils import DatabaseErrorWrapper
from django.utils import timezone

from subjsite import outages
from subjsite.jobs import recovery
from subjsite.jobs.heartbeat import beating
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import Order, enqueue
from subjsite.jobs.running import claim, execute
from tests.jobs.test_lifecycle import fall_silent, make_corpora, make_corpus, now_of
from tests.site import wait_until

needs_full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")  # noqa: PTH110


def errors_of(driver):
    """Wraps the driver's errors as Django does."""
    return DatabaseErrorWrapper(type("Connection", (), {"Database": driver}))


def fill_sqlite():
    with errors_of(sqlite3):
        sqlite3.connect(":memory:").executescript("PRAGMA max_page_count=1; CREATE TABLE t (x)")


def lose_postgresql():
    with errors_of(psycopg):
        psycopg.connect(host=os.devnull)  # no socket can lie there


class Killed(BaseException):
    pass


@job_kind("test-store")
def store(run):
    """Its first attempt meets the fault that its parameters name."""
    name = default_storage.save(f"{run.params['folder']}/result", ContentFile(b"weights"))
    if not run.job.recoveries:
        {"full": fill_sqlite, "away": lose_postgresql, "killed": die}[run.params["fault"]]()
    with run.finishing():
        Job.objects.create(project=run.job.project, state="failed", upload=name)


def die():
    raise Killed


@pytest.fixture
def storing(project, tmp_path):
    def queue(fault):
        return enqueue(Order(store, "Store", {"folder": tmp_path.name, "fault": fault}), project=project, user=None)

    return queue


@pytest.fixture
def no_room(monkeypatch):
    monkeypatch.setattr(outages, "RESERVE", 2**62)


@pytest.mark.parametrize(
    ("fault", "status", "words"), [(fill_sqlite, 507, "disk is full"), (lose_postgresql, 503, "cannot be reached")]
)
def test_pages_and_rest_name_the_fault(browse_as, api_as, viewer, fault, status, words):
    page, api = browse_as(viewer), api_as(viewer)
    page.raise_request_exception = api.raise_request_exception = False
    with connection.execute_wrapper(lambda *_: fault()):
        shown, told, health = page.get("/"), api.get("/api/v1/jobs/"), page.get("/healthz")
    assert [answer.status_code for answer in (shown, told, health)] == [status] * 3
    assert words in shown.text
    assert words in told.json()["detail"]
    assert told["Retry-After"] == "5"


def test_a_bug_is_still_a_server_error(api_as, viewer):
    api = api_as(viewer)
    api.raise_request_exception = False
    with connection.execute_wrapper(lambda run, _, *rest: run("SELECT nonsense", None, *rest[1:])):
        assert api.get("/healthz").status_code == 500


def test_an_import_leaves_the_last_of_the_disk_to_annotators(load, api_as, manager, command, jsonl, request):
    corpus, api = load([{"text": "Critics denounced the plan."}]), api_as(manager)
    api.raise_request_exception = False
    request.getfixturevalue("no_room")
    file = jsonl([{"text": "It passed."}])
    assert api.post(f"/api/v1/corpora/{corpus.pk}/imports/", {"file": file.open()}, "multipart").status_code == 507
    with pytest.raises(CommandError, match="disk is full"):
        command("import_corpus", "lab/news", file)
    span = {"type": "agent", "start": 0, "end": 7}
    assert api.post(f"/api/v1/documents/{corpus.documents.get().pk}/annotations/", span).status_code == 201


@needs_full_device
def test_a_file_that_does_not_fit_leaves_no_part():
    class Overflowing(File):
        def chunks(self):
            yield b"the part that fits"
            os.write(self.file.fileno(), b"the rest")

    with open("/dev/full", "wb") as full, pytest.raises(OSError, match="No space"):  # noqa: PTH123
        default_storage.save("overflowing/file", Overflowing(full))
    assert default_storage.listdir("overflowing") == ([], [])


def test_a_full_disk_fails_the_job_clearly_and_its_file_goes(storing, work):
    job = storing("full")
    work()
    assert (now_of(job).state, now_of(job).error[:25]) == ("failed", "The server's disk is full")
    assert default_storage.listdir(job.params["folder"])[1] == []


def test_a_job_that_loses_the_database_runs_again(storing, work):
    job = storing("away")
    work()
    assert now_of(job).state == "done"
    assert "database was away" in job.log.get().text


def test_only_the_file_of_the_attempt_that_finished_stays(storing, work):
    job = storing("killed")
    with pytest.raises(Killed):
        execute(job.pk)
    fall_silent(job)
    recovery.sweep()
    work()
    [kept] = default_storage.listdir(job.params["folder"])[1]
    assert Job.objects.get(state="failed").upload.name.endswith(f"/{kept}")


def test_the_sweep_removes_uploads_that_a_killed_process_left(project):
    def upload():
        return enqueue(Order(make_corpus, "A job"), project=project, user=None, upload=ContentFile(b"text", "a.txt"))

    done, waiting = upload(), upload()
    Job.objects.filter(pk=done.pk).update(state="done", ended_at=timezone.now(), untidy=True)
    stray, arriving = (default_storage.save("uploads/part", ContentFile(b"te")) for _ in range(2))
    for name in (stray, waiting.upload.name):
        os.utime(default_storage.path(name), (0, 0))
    recovery.sweep()
    names = (done.upload.name, stray, waiting.upload.name, arriving)
    assert [default_storage.exists(name) for name in names] == [False, False, True, True]


def test_a_parent_ends_although_the_worker_died_before_telling_it_of_a_failure(project):
    job = enqueue(Order(make_corpora, "A job", {"names": ["a", "b"]}), project=project, user=None)
    execute(job.pk)
    job.children.filter(params__name="a").update(state="failed", error="Refused.", ended_at=timezone.now())
    recovery.sweep()
    assert (now_of(job).state, now_of(job).error) == ("failed", "Refused.")
    assert not Job.objects.active().exists()


def test_nobody_is_taken_for_dead_right_after_the_sweep_itself_was_held_up(project):
    job = enqueue(Order(make_corpus, "A job", {"name": "news"}), project=project, user=None)
    claim(job.pk)
    fall_silent(job)
    sweeper = recovery.Sweeper()
    sweeper.last = timezone.now() - timedelta(minutes=1)
    sweeper()
    assert now_of(job).state == "running"
    sweeper.resume_at -= timedelta(seconds=6)
    sweeper()
    assert now_of(job).state == "queued"


def test_beats_go_on_after_any_error():
    beats = []
    with beating(lambda: beats.append(1) or 1 / 0, every=0.01):
        wait_until(lambda: len(beats) > 1)


def test_a_child_of_start_ends_when_its_lifeline_closes():
    server = [sys.executable, "-m", "subjsite.jobs.lifeline", "timeit", "import time; time.sleep(60)"]
    with subprocess.Popen(server, stdin=subprocess.PIPE) as child:
        child.stdin.close()
        assert child.wait(30) == 1
