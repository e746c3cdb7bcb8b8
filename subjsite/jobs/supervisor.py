"""What `start` runs: the web server, the workers and the sweep."""

import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field

from django.conf import settings
from django.db import Error, connection

from subjsite.jobs.heartbeat import beating
from subjsite.jobs.models import Queue
from subjsite.jobs.recovery import Sweeper, worker_gone
from subjsite.jobs.running import worker_name

logger = logging.getLogger(__name__)
RESTART_PAUSE = 2
WEB_THREADS = 16  # each stalled download holds one


@dataclass
class Child:
    label: str
    arguments: list[str]
    niceness: int = 0
    process: subprocess.Popen[bytes] = field(init=False)
    started: float = field(init=False)

    def __post_init__(self) -> None:
        self.spawn()

    def spawn(self) -> None:
        search_path = filter(None, [str(settings.PACKAGE.parent), os.environ.get("PYTHONPATH")])
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "subjsite.jobs.lifeline", *self.arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL if self.label == "worker" else None,  # Celery's chatter; its log is on stderr
            env=os.environ | {"PYTHONPATH": os.pathsep.join(search_path), "C_FORCE_ROOT": "1"},
        )
        self.started = time.monotonic()
        if self.niceness and hasattr(os, "setpriority"):
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, self.process.pid, self.niceness)


def web_server(host: str, port: int) -> Child:
    options = {"interface": "wsgi", "host": host, "port": port, "blocking-threads": WEB_THREADS, "log-level": "error"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    extras = ["--respawn-failed-workers", "--workers-kill-timeout=2"]
    return Child("web server", ["granian", *flags, *extras, "subjsite.wsgi:application"])


def workers(count: int) -> list[Child]:
    """`count` workers for long jobs and one for short ones, all yielding to the web server."""
    from subjsite.jobs.celery import WORKER_ARGUMENTS  # slow, and `subjsite --help` imports this module

    celery = ["celery", "-A", "subjsite.jobs.celery", *WORKER_ARGUMENTS]
    queues = [Queue.SHORT, *[Queue.LONG] * count] if count else []
    return [Child("worker", [*celery, "-Q", queue], niceness=10) for queue in queues]


def supervise(children: list[Child]) -> None:
    """Keep the children running until this process is interrupted."""
    with beating(Sweeper()):
        while True:
            time.sleep(0.2)
            for child in children:
                if child.process.poll() is not None and time.monotonic() - child.started > RESTART_PAUSE:
                    logger.warning("A %s exited with status %s. Restarting it.", child.label, child.process.returncode)
                    _release(child, killed=True)
                    child.spawn()


def shut_down(children: list[Child]) -> None:
    """Stop every child. Jobs in hand are queued again, and go on at the next start."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + 3
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(deadline - time.monotonic(), 0))
        child.process.kill()
        child.process.wait()
        _release(child, killed=False)


def _release(child: Child, *, killed: bool) -> None:
    try:
        worker_gone(worker_name(child.process.pid), killed=killed)
    except Error:
        connection.close()  # the sweep will find the job when the database is back
