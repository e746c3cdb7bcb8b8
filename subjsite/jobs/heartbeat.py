"""Signs of life, sent from a thread so that a long computation does not look like a death."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

from subjsite.jobs.models import HEARTBEAT

logger = logging.getLogger(__name__)


@contextmanager
def beating(beat: Callable[[], object], every: float = HEARTBEAT.total_seconds()) -> Iterator[None]:
    """Call `beat` at intervals for as long as the block runs."""
    stop = threading.Event()

    def keep_beating() -> None:
        while not stop.wait(every):
            try:
                beat()
            except Exception:  # were the thread to end, so would the sweep, or a worker's every sign of life
                logger.exception("A heartbeat or sweep failed")
                connection.close()
        connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        yield
    finally:
        stop.set()
