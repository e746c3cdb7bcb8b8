"""The two set-ups: `subjsite start` with SQLite, and the processes of docker-compose.yml."""

import json
import os
import shlex
import signal
import sqlite3
import subprocess
import sys
from abc import ABC, abstractmethod
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any, Self

import psycopg
import requests
import yaml

from benchmarks.drill.findings import PATIENCE, until
from benchmarks.drill.services import HOST, PostgreSQL, Redis, Service, children_of
from tests.site import MANAGE, Api, free_port

ROOT = Path(MANAGE[1]).parent
NEW_MEMBERS = """
from subjsite.accounts.members import add_member
from subjsite.accounts.models import Project
from subjsite.accounts.tokens import issue_token
for name in {names!r}:
    print(issue_token(add_member(project=Project.objects.get(slug="lab"), username=name, role="annotator").user))
"""
HIDDEN = {
    "unpublished imports": "corpora_source WHERE NOT published",
    "staged layers": "corpora_layer WHERE staged_by_id IS NOT NULL",
    "uploads of finished jobs": "jobs_job WHERE upload <> '' AND state = 'done'",
}


class Site(ABC):
    """A new site with the project `lab`, whose manager's client is `api`."""

    def __init__(self, folder: Path, *, home: Path | None = None, workers: int = 2, **variables: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.home, self.workers = folder, home or folder / "home", workers
        self.port = free_port()
        self.url = f"http://{HOST}:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        own = {"SUBJSITE_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "subjsite.settings", "PYTHONPATH": str(ROOT)}
        self.environment = inherited | own | variables
        self.services: dict[str, Service] = {}
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        try:
            self.prepare()
            self.api = Api(self.url, self.command("add_member", "lab", "boss", "--role", "manager", "--token")["token"])
            self._stack.callback(self.stop)
            self.start()
        except BaseException:
            self._stack.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @abstractmethod
    def prepare(self) -> None:
        """Start what the site needs."""

    @abstractmethod
    def launch(self) -> None:
        """Start the site's own processes."""

    @abstractmethod
    def wipe_database(self) -> None: ...

    @abstractmethod
    def query(self, sql: str) -> list[tuple[Any, ...]]:
        """Look into the database, past the site."""

    @abstractmethod
    def tables(self) -> list[str]: ...

    @abstractmethod
    def worker_ids(self) -> list[int]: ...

    def start(self) -> None:
        self.launch()
        until(self.healthy, "the web server")
        until(lambda: self.count("jobs_worker") > self.workers, "the workers")

    def stop(self) -> None:
        while self.services:
            self.services.popitem()[1].stop(signal.SIGTERM)

    def serve(self, name: str, arguments: list[Any], *, restarting: bool = False, **variables: str) -> None:
        self.services[name] = Service(arguments, self.folder / f"{name}.log", env=self.environment | variables)
        self.services[name].start(restarting=restarting)

    def healthy(self) -> bool:
        with suppress(requests.ConnectionError), requests.Session() as session:
            session.trust_env = False
            return session.get(f"{self.url}/healthz", timeout=PATIENCE).ok
        return False

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        words = [*MANAGE, *map(str, arguments)]
        return subprocess.run(words, env=self.environment, capture_output=True, text=True, timeout=PATIENCE)

    def printed(self, *arguments: object) -> str:
        if (done := self.run(*arguments)).returncode:
            raise RuntimeError(f"`{arguments[0]}` failed: {done.stderr[-500:]}")
        return done.stdout

    def command(self, *arguments: object) -> dict[str, Any]:
        return json.loads(self.printed(*arguments, "--json"))

    def python(self, code: str) -> list[str]:
        return self.printed("shell", "--no-imports", "-v0", "-c", code).split()

    def annotators(self, names: list[str]) -> dict[str, Api]:
        tokens = self.python(NEW_MEMBERS.format(names=names))
        return {name: Api(self.url, token) for name, token in zip(names, tokens, strict=True)}

    def count(self, rows: str) -> int:
        return self.query(f"SELECT COUNT(*) FROM {rows}")[0][0]

    def settle(self) -> None:
        """Wait until every job has ended and been tidied."""
        until(lambda: not self.count("jobs_job WHERE ended_at IS NULL OR untidy"), "the jobs to end")

    def files(self) -> Counter[str]:
        """How many each folder of stored files has."""
        stored = [*(self.home / "files").rglob("*"), *(self.home / "storing").glob("*")]
        return Counter(str(path.parent.relative_to(self.home)) for path in stored if path.is_file())

    def leftovers(self) -> list[str]:
        self.settle()
        return [f"{count} {what} are left" for what, rows in HIDDEN.items() if (count := self.count(rows))]


class Laptop(Site):
    def prepare(self) -> None:
        """SQLite and the embedded broker lie in the data folder."""

    def launch(self) -> None:
        self.serve("web", [*MANAGE, "start", "--port", self.port, "--workers", self.workers])

    def wipe_database(self) -> None:
        (self.home / "subjsite.sqlite3").unlink(missing_ok=True)

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        with closing(sqlite3.connect(self.home / "subjsite.sqlite3", timeout=PATIENCE)) as database:
            return database.execute(sql).fetchall()

    def tables(self) -> list[str]:
        """Without those inside the search index, whose rows depend on when it was merged."""
        return [name for _, name, kind, *_ in self.query("PRAGMA main.table_list") if kind in ("table", "virtual")]

    def worker_ids(self) -> list[int]:
        return children_of(self.services["web"].process.pid, "-Q ")


class Server(Site):
    """Runs each service's command from docker-compose.yml, with this machine's address in place of every address."""

    def __init__(self, folder: Path, *, database: Path | None = None, **options: Any) -> None:
        super().__init__(folder, **options)
        self.database = database or folder / "database"

    def prepare(self) -> None:
        self.postgresql, self.redis = PostgreSQL(self.database, self.folder / "postgresql.log"), Redis(self.folder)
        self.postgresql.start(restarting=True)
        self._stack.callback(self.postgresql.stop, signal.SIGQUIT)
        self.redis.start()
        self._stack.callback(self.redis.stop)
        until(self.postgresql.answers, "PostgreSQL")
        threads = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # as in the Dockerfile
        self.environment |= threads | {"DATABASE_URL": self.postgresql.url, "REDIS_URL": self.redis.url}

    def launch(self) -> None:
        self.serve("web", [*composed("web"), "--host", HOST, "--port", self.port, "--url", self.url])
        until(self.healthy, "the web server")
        for number, service in enumerate(["import-worker", *["worker"] * self.workers]):
            self.serve(name := f"{service}-{number}", composed(service), restarting=True, DRILL_CONTAINER=name)

    def wipe_database(self) -> None:
        with psycopg.connect(self.postgresql.url) as database:
            database.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    def query(self, sql: str) -> list[tuple[Any, ...]]:
        with psycopg.connect(self.postgresql.url) as database:
            return database.execute(sql).fetchall()

    def tables(self) -> list[str]:
        return [name for (name,) in self.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")]

    def worker_ids(self) -> list[int]:
        return [service.process.pid for name, service in self.services.items() if name != "web"]


def composed(service: str) -> list[str]:
    program, *arguments = shlex.split(
        yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"][service]["command"]
    )
    return [*(MANAGE if program == "subjsite" else [sys.executable, "-m", program]), *arguments]


SETUPS: dict[str, type[Site]] = {"laptop": Laptop, "server": Server}
