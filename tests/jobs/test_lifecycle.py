from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from corpora.models import Corpus
from subjsite.errors import Refusal
from subjsite.jobs import recovery
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job, Worker
from subjsite.jobs.queueing import Order, cancel_job, enqueue
from subjsite.jobs.running import Superseded, claim, execute


@job_kind("test-make-corpus")
def make_corpus(run):
    if run.params["name"] == "refused":
        raise Refusal("That name is refused.")
    with run.finishing() as result:
        run.job.project.corpora.create(name=run.params["name"])
        result["letters"] = 12 // len(run.params["name"])


@job_kind("test-make-corpora")
def make_corpora(run):
    run.delegate("Making", lambda: [Order(make_corpus, params={"name": n}) for n in run.params["names"]], until=0.8)
    with run.finishing() as result:
        result["made"] = run.job.project.corpora.count()


@pytest.fixture
def queue(project):
    return lambda kind, **params: enqueue(Order(kind, "A job", params), project=project, user=None)


def now_of(job):
    return Job.objects.get(pk=job.pk)


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(seen_at=timezone.now() - timedelta(minutes=1))


def test_a_message_that_arrives_twice_runs_the_job_once(queue):
    job = queue(make_corpus, name="news")
    execute(job.pk)
    execute(job.pk)
    assert (now_of(job).state, now_of(job).progress, now_of(job).result) == ("done", 1, {"letters": 3})
    assert Corpus.objects.count() == 1


def test_only_one_worker_can_claim_a_job(queue):
    job = queue(make_corpus, name="news")
    assert claim(job.pk)
    assert claim(job.pk) is None


def test_an_error_while_publishing_leaves_no_half_result(queue):
    job = queue(make_corpus, name="")
    execute(job.pk)
    assert now_of(job).state == "failed"
    assert "ZeroDivisionError" in now_of(job).error
    assert not Corpus.objects.exists()


def test_a_parent_holds_no_worker_and_its_progress_follows_its_children(queue, work):
    job = queue(make_corpora, names=["a", "b", "c", "d"])
    execute(job.pk)
    execute(job.children.first().pk)
    assert (now_of(job).state, now_of(job).attempt, now_of(job).progress) == ("running", None, pytest.approx(0.2))
    assert claim(job.pk) is None
    work()
    assert now_of(job).result == {"made": 4}


def test_a_failed_child_fails_its_parent_with_its_message_and_stops_its_siblings(queue, work):
    job = queue(make_corpora, names=["refused", "b"])
    work()
    assert (now_of(job).state, now_of(job).error) == ("failed", "That name is refused.")
    assert [child.state for child in job.children.order_by("pk")] == ["failed", "cancelled"]


def test_a_cancelled_job_cannot_publish(queue):
    job = queue(make_corpus, name="news")
    run = claim(job.pk)
    cancel_job(job)
    with pytest.raises(Superseded):
        make_corpus.work(run)
    assert now_of(job).state == "cancelled"
    assert not Corpus.objects.exists()


def test_a_silent_workers_job_goes_to_another_and_the_first_can_no_longer_publish(queue, work):
    job = queue(make_corpus, name="news")
    stalled = claim(job.pk)
    recovery.sweep()
    assert now_of(job).state == "running"
    fall_silent(job)
    recovery.sweep()
    assert now_of(job).state == "queued"
    with pytest.raises(Superseded):
        make_corpus.work(stalled)
    work()
    assert (now_of(job).state, Corpus.objects.count()) == ("done", 1)


def test_a_job_that_keeps_killing_its_worker_fails_in_the_end(queue):
    job = queue(make_corpus, name="news")
    for _ in range(4):
        assert claim(job.pk)
        fall_silent(job)
        recovery.sweep()
    assert (now_of(job).state, now_of(job).error[:24]) == ("failed", "Its worker died 4 times,")


def test_a_lost_message_is_sent_again_only_when_a_worker_is_idle(queue, django_capture_on_commit_callbacks):
    fall_silent(queue(make_corpus, name="news"))
    with django_capture_on_commit_callbacks() as sent:
        recovery.sweep()
    assert sent == []
    Worker.objects.create(name="idle", queue="long", seen_at=timezone.now())
    with django_capture_on_commit_callbacks() as sent:
        recovery.sweep()
    assert len(sent) == 1


def test_the_job_of_a_killed_command_fails_instead_of_going_to_a_worker(project):
    job = Order(make_corpus, "A job", {"name": "news"}).as_job(project.pk, foreground=True)
    job.save()
    claim(job.pk)
    fall_silent(job)
    recovery.sweep()
    assert now_of(job).state == "failed"


def test_a_curator_cancels_and_retries_over_rest(queue, api_as, curator, work):
    api, job = api_as(curator), queue(make_corpus, name="news")
    assert api.post(f"/api/v1/jobs/{job.pk}/retry/").status_code == 400
    assert api.post(f"/api/v1/jobs/{job.pk}/cancel/").json()["state"] == "cancelled"
    again = api.post(f"/api/v1/jobs/{job.pk}/retry/").json()
    work()
    assert api.get(f"/api/v1/jobs/{again['id']}/").json()["result"] == {"letters": 3}


def test_the_page_and_rest_say_when_no_worker_runs(queue, browse_as, api_as, viewer):
    job = queue(make_corpus, name="news")

    def warned():
        page = browse_as(viewer).get(job.get_absolute_url()).text
        return "No worker is running" in page, api_as(viewer).get(f"/api/v1/jobs/{job.pk}/").json()["no_worker"]

    assert warned() == (True, True)
    Worker.objects.bulk_create(Worker(name="one", queue=name, seen_at=timezone.now()) for name in ("short", "long"))
    assert warned() == (False, False)
    Worker.objects.update(seen_at=timezone.now() - timedelta(minutes=1))
    assert warned() == (True, True)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It counts SQLite's instructions.")
def test_running_a_job_does_not_read_the_jobs_that_ended_before_it(queue, project):
    ended = (Order(make_corpus).as_job(project.pk, state="done", ended_at=timezone.now()) for _ in range(1000))
    Job.objects.bulk_create(ended)
    job, instructions = queue(make_corpus, name="news"), []
    connection.connection.set_progress_handler(lambda: instructions.append(1), 1)
    try:
        execute(job.pk)
    finally:
        connection.connection.set_progress_handler(None, 0)
    assert now_of(job).state == "done"
    assert len(instructions) < 3000  # reading a row takes at least three
