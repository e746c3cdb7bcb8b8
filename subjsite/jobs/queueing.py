"""Starting, stopping and retrying jobs."""

import logging
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from subjsite.accounts.models import Project, User
from subjsite.errors import Refusal
from subjsite.jobs.files import discard_unused_files
from subjsite.jobs.kinds import KINDS, Kind
from subjsite.jobs.models import Job, State

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """A job that has been checked and described, and can be queued, run by a command, or made another's child."""

    kind: Kind
    title: str = ""
    params: dict[str, Any] = field(default_factory=dict)

    def as_job(self, project_id: int, **fields: Any) -> Job:
        kind, title = self.kind, self.title[:400]
        return Job(project_id=project_id, kind=kind.name, queue=kind.queue, title=title, params=self.params, **fields)


def enqueue(order: Order, *, project: Project, user: User | None, upload: File | None = None) -> Job:
    job = order.as_job(project.pk, created_by=user)
    if upload is not None:
        job.upload = default_storage.save(f"uploads/{uuid.uuid4().hex}", upload)
        job.params = {**job.params, "uploaded": upload.name}
    job.save()
    dispatch([job])
    return job


def dispatch(jobs: Iterable[Job]) -> None:
    """Tell the workers, once the transaction commits. The sweep sends again what the broker does not take."""
    messages = [(job.pk, job.queue) for job in jobs if not job.foreground]

    def send() -> None:
        from subjsite.jobs.celery import run_job  # a third of a second that most commands need not spend

        try:
            for pk, queue in messages:
                run_job.apply_async([pk], queue=queue, retry=False)
        except Exception as error:
            logger.warning("The broker did not take a job, which will be sent again: %s", error)

    if messages:
        transaction.on_commit(send)


def end_job(job: Job, state: State, error: str = "", *, attempt: uuid.UUID | None = None) -> bool:
    """End a job without a result, and with it its parents and children. Given `attempt`, only if that still holds.

    Each update commits alone: a child that finishes locks itself and then its parent, so holding both could deadlock.
    """
    ending = {"state": state, "attempt": None, "ended_at": timezone.now(), "message": ""}
    target = Job.objects.active().filter(pk=job.pk, **({"attempt": attempt} if attempt else {}))
    if not target.update(**ending, error=error):
        return False
    children = Job.objects.filter(parent=job)
    while children.exists():
        children.active().update(**ending | {"state": State.CANCELLED})
        children = Job.objects.filter(parent__in=children)
    if job.parent:
        end_job(job.parent, state, error)
    return True


def cancel_job(job: Job) -> None:
    if not end_job(job, State.CANCELLED):
        raise Refusal("This job has already ended.")


@transaction.atomic
def retry_job(job: Job, *, user: User) -> Job:
    """Queue the same work as a new job, so that nothing of the old one can mix with it."""
    job = Job.objects.select_for_update().get(pk=job.pk)
    if not job.can_retry:
        raise Refusal("Only a failed or cancelled job that still has its input can be retried. Start it afresh.")
    again = Order(KINDS[job.kind], job.title, job.params).as_job(
        job.project_id, created_by=user, upload=job.upload.name
    )
    again.save()
    Job.objects.filter(pk=job.pk).update(upload="")
    dispatch([again])
    return again


def drop_upload(job: Job) -> None:
    if job.upload.name and Job.objects.filter(pk=job.pk, upload=job.upload.name).update(upload=""):
        default_storage.delete(job.upload.name)


def delete_upload(instance: Job, **_: Any) -> None:
    """Once a job's row is gone, as with its project, the sweep could not find its file."""
    if name := instance.upload.name:
        transaction.on_commit(lambda: default_storage.delete(name))


def tidy_ended_jobs() -> None:
    """Discard what ended jobs had staged. Any process may: an ended job has no attempt that could write."""
    # This follows every batch. For `untidy=True`, SQLite would read all jobs and not use the index.
    for job in Job.objects.filter(untidy__in=[True], ended_at__isnull=False):
        if discard := KINDS[job.kind].discard:
            discard(job)
        discard_unused_files(job)
        if job.state == State.DONE:
            drop_upload(job)
        Job.objects.filter(pk=job.pk).update(untidy=False)
