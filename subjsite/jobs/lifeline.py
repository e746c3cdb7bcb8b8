"""Ending a process when its parent dies. An orphan of a killed `start` would keep the port, or go on taking jobs.

`python -m subjsite.jobs.lifeline MODULE ARGUMENTS…` runs a module for as long as standard input stays open.
"""

import multiprocessing
import os
import runpy
import sys
import threading
from collections.abc import Callable


def end_with_parent() -> None:
    """For a process that `multiprocessing` started, as Granian does the one that answers requests."""
    if parent := multiprocessing.parent_process():
        _end_after(parent.join)


def _end_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    _end_after(lambda: os.read(0, 1))
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
