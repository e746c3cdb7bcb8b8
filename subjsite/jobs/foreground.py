"""Running a job in a command's own process, with a progress bar and no need for a worker."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.utils import timezone

from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.heartbeat import beating
from subjsite.jobs.models import Job, State
from subjsite.jobs.queueing import Order, end_job, tidy_ended_jobs
from subjsite.jobs.recovery import clear_abandoned
from subjsite.jobs.running import execute
from subjsite.jobs.subprocesses import execute_in_parallel

# Below this, starting more processes, each with its own parser, costs more than it saves.
PARALLEL_FROM = 4


def run_now(order: Order, *, project: Project) -> dict[str, Any]:
    """Run the job to its end and return its result."""
    clear_abandoned()
    job = order.as_job(project.pk, foreground=True)
    job.save()
    try:
        with beating(lambda: Job.objects.filter(pk=job.pk).update(seen_at=timezone.now())), _progress_bar(job):
            _drive(job)
    except KeyboardInterrupt:
        end_job(job, State.CANCELLED)
        tidy_ended_jobs()
    job.refresh_from_db()
    if job.state != State.DONE:
        raise Refusal(job.error or "The job was cancelled.")
    return dict(job.result or {})


def _drive(job: Job) -> None:
    execute(job.pk)
    while children := list(job.children.claimable().order_by("pk")):
        # Only batches are sure to have no children of their own.
        batches = [child.pk for child in children if child.kind.endswith("-batch")]
        if len(batches) >= PARALLEL_FROM and settings.CORES > 1:
            execute_in_parallel(batches, processes=min(settings.CORES, len(batches) // 2))
        for child in children:
            _drive(child)
        execute(job.pk)


@contextmanager
def _progress_bar(job: Job) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    with tqdm(total=1, leave=False, bar_format="{percentage:3.0f}% |{bar:30}| {elapsed} {desc}") as bar:

        def draw() -> None:
            progress, message = Job.objects.values_list("progress", "message").get(pk=job.pk)
            bar.n = min(progress, 1)
            bar.set_description_str(message)

        with beating(draw, every=0.2):
            yield
