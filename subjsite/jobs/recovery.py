"""The sweep, which puts right whatever a killed process or a lost message left undone.

The broker cannot: `acks_late` recovers nothing on the SQL transport, and Redis redelivers any job after an hour.
"""

from datetime import datetime, timedelta

from django.db.models import F, QuerySet
from django.utils import timezone

from subjsite.jobs.files import discard_stray_uploads
from subjsite.jobs.models import HEARTBEAT, Job, State, Worker, last_sign_of_life
from subjsite.jobs.queueing import dispatch, drop_upload, end_job, tidy_ended_jobs

MAX_RECOVERIES = 3
RESEND_AFTER = timedelta(seconds=10)
KEEP_UPLOADS = timedelta(days=1)


class Sweeper:
    """Sweeps at each call, but not right after a gap between calls.

    If the database was away or locked, or the laptop slept, living workers look dead until their next heartbeat.
    """

    def __init__(self) -> None:
        self.last: datetime | None = None
        self.resume_at = timezone.now()

    def __call__(self) -> None:
        Worker.objects.filter(seen_at__lt=last_sign_of_life()).delete()  # a write, so it waits as heartbeats do
        now = timezone.now()
        if self.last and now - self.last > 3 * HEARTBEAT:
            self.resume_at = now + 2 * HEARTBEAT
        self.last = now
        if now >= self.resume_at:
            sweep()


def sweep() -> None:
    recover(Job.objects.filter(seen_at__lt=last_sign_of_life()))
    _finish_endings()
    _resend_unclaimed()
    clear_abandoned()
    for job in Job.objects.filter(state__in=[State.FAILED, State.CANCELLED]).exclude(upload=""):
        if job.ended_at and job.ended_at < timezone.now() - KEEP_UPLOADS:
            drop_upload(job)
    discard_stray_uploads(before=timezone.now() - KEEP_UPLOADS)


def worker_gone(name: str, *, killed: bool) -> None:
    """Requeue a worker's job at once. One that was stopped on purpose does not count toward the cap."""
    Worker.objects.filter(name=name).delete()
    recover(Job.objects.filter(worker=name), count=killed)


def clear_abandoned() -> None:
    """Fail the jobs of commands that were killed, and discard what ended jobs had staged."""
    for job in Job.objects.active().filter(foreground=True, parent=None, seen_at__lt=last_sign_of_life()):
        end_job(job, State.FAILED, "The command that ran this job was stopped. Run it again.")
    tidy_ended_jobs()


def recover(
    suspects: QuerySet[Job],
    *,
    count: bool = True,
    cause: str = "The worker stopped",
    often: str = "Its worker died {} times, perhaps for lack of memory.",
) -> None:
    """Queue again those that a worker holds. `often` is the error of one to which this has happened too often."""
    held = suspects.filter(state=State.RUNNING, foreground=False, attempt__isnull=False)
    for job in held:
        if count and job.recoveries >= MAX_RECOVERIES:
            end_job(job, State.FAILED, often.format(job.recoveries + 1), attempt=job.attempt)
        elif held.filter(pk=job.pk, attempt=job.attempt).update(
            state=State.QUEUED, attempt=None, recoveries=F("recoveries") + int(count), seen_at=timezone.now()
        ):
            job.log.create(text=f"{cause} in mid-job, so the job was queued again.")
            dispatch([job])


def _finish_endings() -> None:
    """A process that died within `end_job` has left a parent that would wait for ever, or children without one."""
    badly = [State.FAILED, State.CANCELLED]
    for child in Job.objects.filter(state__in=badly, parent__in=Job.objects.active()).select_related("parent"):
        assert child.parent
        end_job(child.parent, State(child.state), child.error)
    for orphan in Job.objects.active().filter(parent__state__in=badly):
        end_job(orphan, State.CANCELLED)


def _resend_unclaimed() -> None:
    """A job that waits while a worker of its queue is idle has lost its message."""
    busy = Job.objects.filter(state=State.RUNNING, attempt__isnull=False).values("worker")
    idle_queues = Worker.objects.exclude(name__in=busy).values("queue")
    waiting = Job.objects.claimable().filter(foreground=False, queue__in=idle_queues)
    if jobs := list(waiting.filter(seen_at__lt=timezone.now() - RESEND_AFTER).order_by("pk")[:200]):
        waiting.filter(pk__in=[job.pk for job in jobs]).update(seen_at=timezone.now())
        dispatch(jobs)
