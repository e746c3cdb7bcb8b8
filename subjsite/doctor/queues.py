"""Whether jobs can reach a worker."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import Error

from subjsite.doctor.database import impatient_connection, is_unmade
from subjsite.doctor.findings import PATIENCE, Finding, State, first_line
from subjsite.jobs.models import Job, Queue, Worker, last_sign_of_life
from subjsite.wording import counted


def check_broker() -> Iterator[Finding]:
    yield _redis() if settings.REDIS_URL else _embedded(Path(settings.CELERY_BROKER_URL.removeprefix("sqlite:///")))


def _redis() -> Finding:
    from kombu import Connection

    limits = {"socket_connect_timeout": PATIENCE, "socket_timeout": PATIENCE}
    try:
        with Connection(settings.REDIS_URL, transport_options=limits) as broker:
            broker.ensure_connection(max_retries=0)
            return Finding(State.OK, "Redis answers.")
    except Exception as error:  # those of kombu, of redis and of reading the URL share no base class
        remedy = "Start Redis, or correct REDIS_URL. Jobs that are queued meanwhile will be sent again."
        return Finding(State.FAILED, f"Redis cannot be used: {first_line(error)}.", remedy)


def _embedded(file: Path) -> Finding:
    try:
        with closing(sqlite3.connect(file, timeout=PATIENCE)) as broker:
            [fault] = broker.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        fault = first_line(error)
    if fault == "ok":
        return Finding(State.OK, f"The embedded broker at {file} answers.")
    remedy = f"Stop the site, delete {file}*, and start it again. No job is lost, since the database holds them."
    return Finding(State.FAILED, f"The embedded broker cannot be used: {fault}.", remedy)


def check_workers() -> Iterator[Finding]:
    unknown = Finding(State.FAILED, "Workers report to the database, which cannot be read.", "Mend the database first.")
    if is_unmade():
        yield unknown
        return
    try:
        with impatient_connection():
            alive = Counter(Worker.objects.filter(seen_at__gte=last_sign_of_life()).values_list("queue", flat=True))
            waiting = Counter(Job.objects.claimable().filter(foreground=False).values_list("queue", flat=True))
    except Error:
        yield unknown
        return
    for queue in Queue.values:
        message = (
            f"The {queue} queue has {counted(alive[queue], 'worker')} and {counted(waiting[queue], 'waiting job')}."
        )
        if alive[queue]:
            yield Finding(State.OK, message)
        else:
            worker = f"subjsite worker --queue {queue}"
            yield Finding(State.FAILED, message, f"Run `subjsite start`, or beside a running site: {worker}")
