"""Makes a worker send itself SIGKILL at the worst moments of a job. From outside, short jobs would be missed.

A file `traps/KIND.before` in the data folder kills one worker that has written all of such a job's result and not
committed it. `KIND.after` kills one that has committed, and has neither tidied up nor told the broker.
"""

import os
import signal
from contextlib import suppress
from functools import partial
from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.db import transaction

DEMO_FROM = 2023


def spring(name: str) -> None:
    with suppress(FileNotFoundError):
        (settings.HOME / "traps" / name).unlink()
        os.kill(os.getpid(), signal.SIGKILL)


class Traps(AppConfig):
    name = "benchmarks.drill"

    def ready(self) -> None:
        from subjsite.demo import addresses
        from subjsite.jobs import running

        update = running.Run._update

        def trapped(run: running.Run, **fields: Any) -> None:
            update(run, **fields)
            if fields.get("state") == "done":
                spring(f"{run.job.kind}.before")
                transaction.on_commit(partial(spring, f"{run.job.kind}.after"))

        running.Run._update = trapped
        addresses.FIRST_YEAR = DEMO_FROM  # the whole demo would take most of the drill's time
        if container := os.environ.get("DRILL_CONTAINER"):  # which keeps its process id and host name in a restart
            running.worker_name = lambda: f"1@{container}"
