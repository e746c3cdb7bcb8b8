"""Processes of the drill's own, which it can kill, and which come back as a container does."""

import os
import shutil
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psycopg

from benchmarks.drill.findings import until
from tests.site import free_port

HOST = "127.0.0.1"


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def children_of(pid: int, marker: str) -> list[int]:
    listing = subprocess.run(["pgrep", "-P", str(pid), "-f", "--", marker], capture_output=True, text=True)
    return [int(child) for child in listing.stdout.split()]


class Service:
    def __init__(self, arguments: Sequence[object], log: Path, **options: Any) -> None:
        self.arguments, self.log, self.options = [str(each) for each in arguments], log, options
        self._wanted, self._lock = False, threading.Lock()

    def start(self, *, restarting: bool = False) -> None:
        """With `restarting`, as Docker's `restart: unless-stopped`."""
        with self.log.open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.process = subprocess.Popen(self.arguments, **streams, start_new_session=True, **self.options)
        self._wanted = restarting
        if restarting:
            threading.Thread(target=self._restart_after, args=[self.process], daemon=True).start()

    def _restart_after(self, process: subprocess.Popen[bytes]) -> None:
        process.wait()
        time.sleep(0.1)
        with self._lock:
            if self._wanted and self.process is process:
                self.start(restarting=True)

    def stop(self, how: signal.Signals = signal.SIGKILL) -> None:
        with self._lock:
            self._wanted = False
        self.process.send_signal(how)
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(60)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)


class Redis(Service):
    """It keeps nothing on disk, so a kill loses every message."""

    def __init__(self, folder: Path) -> None:
        self.port = free_port()
        self.url = f"redis://{HOST}:{self.port}/0"
        options = ["--bind", HOST, "--port", self.port, "--save", "", "--dir", folder]
        super().__init__(["redis-server", *options], folder / "redis.log")

    def start(self, *, restarting: bool = False) -> None:
        super().start(restarting=restarting)
        until(lambda: listening(self.port), "Redis")


class PostgreSQL(Service):
    """With its default settings, so with fsync."""

    def __init__(self, data: Path, log: Path) -> None:
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
        programs = debian[-1] if debian else Path(shutil.which("initdb") or "initdb").parent
        options: dict[str, Any] = {"cwd": data}
        data.mkdir()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            options["user"] = "postgres"
            shutil.chown(data, "postgres")
        setting_up = ["-D", ".", "-U", "subjsite", "--auth", "trust", "--locale", "C.UTF-8", "--no-sync"]
        subprocess.run([programs / "initdb", *setting_up], check=True, stdout=subprocess.DEVNULL, **options)
        port = free_port()
        self.url = f"postgres://subjsite@{HOST}:{port}/postgres"
        super().__init__([programs / "postgres", "-D", ".", "-p", port, "-h", HOST, "-k", ""], log, **options)

    def answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False
