"""One attempt at one job: claiming it, reporting on it and publishing its result."""

import logging
import os
import socket
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from subjsite.errors import Refusal
from subjsite.jobs.files import discard_unused_files, noting_files
from subjsite.jobs.heartbeat import beating
from subjsite.jobs.kinds import KINDS
from subjsite.jobs.models import Job, State
from subjsite.jobs.queueing import Order, dispatch, drop_upload, end_job, tidy_ended_jobs
from subjsite.jobs.recovery import recover
from subjsite.outages import FULL, outage_of, require_room

logger = logging.getLogger(__name__)
REPORT_EVERY = 0.25


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


class Waiting(Exception):
    """The job has handed work to children, and runs again when they finish."""


def worker_name(pid: int | None = None) -> str:
    return f"{pid or os.getpid()}@{socket.gethostname()}"


class Run:
    """What a job's function is given. Every write through it first checks that this attempt still owns the job."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.params: dict[str, Any] = job.params
        self._reported = 0.0

    @property
    def owned(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt)

    def input_file(self) -> tuple[Path, str]:
        """The uploaded file, or the path that a command gave, and the name that the user knows it by."""
        if self.job.upload:
            return Path(self.job.upload.path), self.params["uploaded"]
        path = Path(self.params["path"])
        return path, path.name

    def progress(self, fraction: float, message: str) -> None:
        """Report how far the job is. This is also where a cancelled job stops."""
        if time.monotonic() - self._reported > REPORT_EVERY:
            self._update(progress=max(fraction, self.job.progress), message=message[:200])
            self._reported = time.monotonic()

    def log(self, text: str) -> None:
        self.job.log.create(text=text)

    @contextmanager
    def staging(self) -> Iterator[None]:
        """A short transaction for rows that stay hidden until the job finishes."""
        require_room()
        with transaction.atomic():
            self._update()
            yield

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """The transaction that makes the work visible and the job done. Put the job's result in the dict.

        The job's page shows its `summary` and `warnings`, and links to its `page`: a URL's name and argument.
        """
        result: dict[str, Any] = {}
        with self.staging():
            yield result
            self._update(state=State.DONE, progress=1, message="", result=result, attempt=None, ended_at=timezone.now())
            if self.job.parent_id:
                parent = Job.objects.active().filter(pk=self.job.parent_id)
                parent.update(pending=F("pending") - 1, progress=F("progress") + self.job.share, seen_at=timezone.now())
                dispatch(parent.claimable())

    def delegate(self, step: str, orders: Callable[[], Iterable[Order]], *, until: float) -> None:
        """Have children do `orders`, while progress rises to `until`.

        No worker waits: the first call leaves the job's function, and the call in its next run returns.
        """
        if self.job.children.filter(step=step).exists() or not (wanted := list(orders())):
            return
        job = self.job
        inherited = {"parent": job, "step": step, "created_by_id": job.created_by_id, "foreground": job.foreground}
        share = max(until - self.owned.values_list("progress", flat=True).get(), 0) / len(wanted)
        with transaction.atomic():
            self._update(attempt=None, pending=len(wanted), message=step)
            dispatch(Job.objects.bulk_create(o.as_job(job.project_id, share=share, **inherited) for o in wanted))
            self.log(f"{step}…")
        raise Waiting

    def _update(self, **fields: Any) -> None:
        if not self.owned.update(seen_at=timezone.now(), **fields):
            raise Superseded


def claim(job_id: int) -> Run | None:
    """Take the job, unless another worker has it or it has ended."""
    token, now = uuid.uuid4(), timezone.now()
    Job.objects.claimable().filter(pk=job_id).update(
        state=State.RUNNING,
        attempt=token,
        worker=worker_name(),
        started_at=Coalesce("started_at", now),
        seen_at=now,
        untidy=True,
    )
    job = Job.objects.filter(pk=job_id, attempt=token).select_related("project").first()
    return Run(job) if job else None


def execute(job_id: int) -> None:
    """Run a job as far as it can go now."""
    if not (run := claim(job_id)):
        return
    job = run.job
    try:
        with beating(lambda: run.owned.update(seen_at=timezone.now())), noting_files(job):
            KINDS[job.kind].work(run)
    except Waiting:
        pass
    except Superseded:
        if not Job.objects.active().filter(pk=job.pk).exists():
            discard_unused_files(job)  # the job may have been tidied, or deleted, before they arrived
    except Exception as error:
        _persistently(partial(_give_up, run, error), once=job.foreground)
    tidy_ended_jobs()


def _give_up(run: Run, error: Exception) -> None:
    job, outage = run.job, outage_of(error)
    if isinstance(error, Refusal):
        if end_job(job, State.FAILED, str(error), attempt=job.attempt):
            drop_upload(job)  # the same file would only fail again
    elif outage and outage is not FULL and not job.foreground:
        recover(run.owned, cause="The database was away or busy", often="The database was away or busy {} times.")
    elif outage:
        end_job(job, State.FAILED, outage.message, attempt=job.attempt)
    else:
        message = f"An unexpected error stopped this job ({type(error).__name__}: {error}). The server's log has more."
        if end_job(job, State.FAILED, message, attempt=job.attempt):
            logger.error("Job %s failed", job.pk, exc_info=error)


def _persistently(write: Callable[[], None], *, once: bool) -> None:
    """Wait out an outage: a worker has nothing better to do. A command's user is waiting, and is told at `once`."""
    while True:
        try:
            return write()
        except Error as error:
            if once or not outage_of(error):
                raise
            connection.close()
            time.sleep(1)
