"""A tool's processes, on 127.0.0.1 with a fresh SQLite database."""

import contextlib
import os
import secrets
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import requests

from tests.site import free_port

ROOT = Path(os.environ.get("PEERS_ROOT", Path(tempfile.gettempdir(), "peers")))
PAGE, STEP_LIMIT = 50, 240
Exported = Iterator[tuple[str, list[tuple[int, int, str]]]]  # each text with its spans


class Client(requests.Session):
    def request(self, *args: Any, **kw: Any) -> requests.Response:
        self.close()  # a new connection per call for every peer (gunicorn's sync workers have no keep-alive)
        return super().request(*args, **kw)


class Peer:
    def __init__(self, attrs: bool = False) -> None:
        self.attrs, self.procs, self.password = attrs, [], secrets.token_hex(12)
        self.dir = Path(tempfile.mkdtemp(prefix=f"run-{self.name}-", dir=ROOT))
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = Client()
        self.http.trust_env = False
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(self.dir), "LANG": "C.UTF-8"}

    def spawn(self, *cmd: object) -> subprocess.Popen[bytes]:
        with (self.dir / "server.log").open("ab") as log:
            p = subprocess.Popen(
                [str(c) for c in cmd],
                env=self.env,
                cwd=self.dir,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.procs.append(p)
        return p

    def run(self, *cmd: object) -> None:
        p = self.spawn(*cmd)
        rc = p.wait()
        self.procs.remove(p)
        if rc:
            raise RuntimeError(f"{cmd[:2]} exited {rc}; see {self.dir}/server.log")

    def wait(self, path: str) -> None:
        end = time.monotonic() + STEP_LIMIT
        while time.monotonic() < end and all(p.poll() is None for p in self.procs):
            with contextlib.suppress(requests.RequestException):
                if self.http.get(self.url + path, timeout=60).ok:
                    return
            time.sleep(0.2)
        raise RuntimeError(f"server did not start; see {self.dir}/server.log")

    def stop(self) -> None:
        """Signal only the process groups that spawn() created."""
        for sig in (signal.SIGTERM, signal.SIGKILL):
            for p in self.procs:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(p.pid, sig)
            for p in self.procs:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    p.wait(8)
        self.procs = []

    def usage(self) -> tuple[float, float, float]:
        """(sum of RSS in MB, largest RSS in MB, CPU seconds) over the server's processes."""
        groups, rss, cpu = {p.pid for p in self.procs}, [0], 0
        for pid in (path.name for path in Path("/proc").glob("[0-9]*")):
            with contextlib.suppress(OSError):
                if os.getpgid(int(pid)) in groups:
                    f = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
                    rss.append(int(f[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20)
                    cpu += (int(f[11]) + int(f[12])) / os.sysconf("SC_CLK_TCK")
        return sum(rss), max(rss), cpu

    def settle(self) -> None:
        """Wait until the processes are idle. Workers that are still loading would count toward a step's memory."""
        end, before = time.monotonic() + STEP_LIMIT, -1.0
        while (spent := self.usage()[2]) - before > 0.1 and time.monotonic() < end:
            before = spent
            time.sleep(0.5)

    def call(self, method: str, path: str, **kw: Any) -> requests.Response:
        r = self.http.request(method, self.url + path, timeout=STEP_LIMIT, **kw)
        if not r.ok:
            raise RuntimeError(f"{method} {path}: {r.status_code} {r.text[:300]}")
        return r

    def download(self, path: str, **params: Any) -> None:
        with self.call("GET", path, params=params, stream=True) as r, (self.dir / "bench-export").open("wb") as f:
            for chunk in r.iter_content(1 << 20):
                f.write(chunk)
