"""A real server with real workers, started as a user would start it."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import requests

MANAGE = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
PATIENCE = 120


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "Gave up waiting."
        time.sleep(0.05)
    return value


class Api(requests.Session):
    def __init__(self, url, token):
        super().__init__()
        self.base, self.trust_env = f"{url}/api/v1/", False
        self.headers["Authorization"] = f"Token {token}"

    def request(self, method, url, **options):
        return super().request(method, self.base + url, timeout=PATIENCE, **options)

    def json(self, method, path, **options):
        answer = self.request(method, path, **options)
        assert answer.ok, answer.text
        return answer.json()

    def finished(self, job):
        wait_until(lambda: self.json("GET", f"jobs/{job['id']}/")["state"] not in ("queued", "running"))
        return self.json("GET", f"jobs/{job['id']}/")

    def load(self, project, records, *, corpus="news", analyse=False):
        """Import records into a new corpus, and return its id."""
        created = self.json("POST", "corpora/", json={"project": project, "name": corpus})
        file = ("records.jsonl", "\n".join(map(json.dumps, records)))
        job = self.json("POST", f"corpora/{created['id']}/imports/", files={"file": file}, data={"analyse": analyse})
        assert (job := self.finished(job))["state"] == "done", job
        return created["id"]


class Site:
    def __init__(self, environment):
        self.environment = environment
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, *options):
        arguments = [*MANAGE, "start", "--port", str(self.port), "--json", *options]
        self.process = subprocess.Popen(arguments, env=self.environment, stdout=subprocess.PIPE, start_new_session=True)
        self.owner_link = json.loads(self.process.stdout.readline())["link"]

    def stop(self):
        self.process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(15)
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.stdout.close()

    def command(self, *arguments):
        return json.loads(subprocess.check_output([*MANAGE, *map(str, arguments), "--json"], env=self.environment))

    def member(self, project, user, role="manager"):
        """Add a member, to a project that is made if it is new, and return their API client."""
        return Api(self.url, self.command("add_member", project, user, "--role", role, "--token")["token"])

    def link(self, user):
        return self.command("sign_in_link", user, "--url", self.url)["link"]


@contextmanager
def running_site(home, *options):
    with _database() as variables:
        site = Site(
            os.environ | variables | {"SUBJSITE_HOME": str(home), "DJANGO_SETTINGS_MODULE": "subjsite.settings"}
        )
        site.start(*options)
        try:
            yield site
        finally:
            site.stop()


@contextmanager
def _database():
    """On PostgreSQL, a database for this site alone. SQLite's lies in its data folder."""
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    name = f"test_site_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
