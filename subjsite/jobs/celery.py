"""The Celery app: `celery -A subjsite.jobs.celery worker --pool=solo -Q long` (or `short`)."""

import os
import warnings
from contextlib import ExitStack
from typing import Any

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from django.db import close_old_connections
from django.utils import timezone

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "subjsite.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
warnings.simplefilter("ignore", SecurityWarning)  # about running as root, which `start` would print once a worker

app = Celery("subjsite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    task_default_queue="short",
    # Together these keep a busy worker from holding a message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
)
presence = ExitStack()
WORKER_ARGUMENTS = ["--quiet", "worker", "--pool=solo", "--loglevel=warning"]
WORKER_ARGUMENTS += ["--without-gossip", "--without-mingle", "--without-heartbeat"]

# The models are imported inside the functions, because Celery loads this module before Django is set up.


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    from subjsite.jobs.running import execute

    close_old_connections()
    execute(job_id)


@signals.worker_ready.connect
def announce(**_: Any) -> None:
    from subjsite.jobs.heartbeat import beating
    from subjsite.jobs.models import Worker
    from subjsite.jobs.recovery import worker_gone
    from subjsite.jobs.running import worker_name

    def report() -> None:
        rows = [Worker(name=worker_name(), queue=q, seen_at=timezone.now()) for q in app.amqp.queues.consume_from]
        Worker.objects.bulk_create(
            rows, update_conflicts=True, unique_fields=["name", "queue"], update_fields=["seen_at"]
        )

    presence.enter_context(beating(report))  # first, as the rest fails if the database is away
    worker_gone(worker_name(), killed=True)  # in a restarted container, this worker has the name of the dead one
    report()


@signals.worker_shutdown.connect
def take_leave(**_: Any) -> None:
    from subjsite.jobs.recovery import worker_gone
    from subjsite.jobs.running import worker_name

    presence.close()
    worker_gone(worker_name(), killed=False)


def declare_queues(names: list[str]) -> None:
    """Workers that all declare their queues on a fresh broker file race, and one dies."""
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=1)
        for name in names:
            app.amqp.queues[name](connection.default_channel).declare()
