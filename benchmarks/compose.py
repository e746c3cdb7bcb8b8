"""Run docker-compose.yml without Docker: its own commands, variables and health checks, on this machine's programs.

Only host names, ports and the data folder are replaced. It needs `docker-compose` (version 2 or later), `subjsite`,
`python` and Redis on PATH, and Debian's PostgreSQL. It ends with an error at the first thing that does not hold.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tests.site import Api, wait_until

ROOT = Path(__file__).parent.parent
PASSWORD = "with @ and / in it"
SCALE = {"database": 1, "redis": 1, "web": 1, "worker": 2, "import-worker": 1}


class Stack(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        with ExitStack() as probes:
            free = [probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(3)]
        self.url = f"http://127.0.0.1:{free[2]}"
        self.local = {"@database:": "@127.0.0.1:", "//redis:": "//127.0.0.1:", "0.0.0.0": "127.0.0.1"}
        self.ports = dict(zip(["5432", "6379", "8000"], map(str, free), strict=True))
        self.services = configuration(POSTGRES_PASSWORD=PASSWORD)["services"]
        self.postgres = max(Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))

    def here(self, text: str) -> str:
        for name, local in self.local.items():
            text = text.replace(name, local)
        return next((text.replace(port, free) for port, free in self.ports.items() if port in text), text)

    def options(self, service: str) -> dict[str, Any]:
        given = {name: self.here(value) for name, value in self.services[service].get("environment", {}).items()}
        usual = {"PATH": f"{os.environ['PATH']}:{self.postgres}", "SUBJSITE_HOME": str(self.folder / "data")}
        return {"env": os.environ | usual | given, "cwd": self.folder}

    def healthy(self, service: str) -> bool:
        check = map(self.here, self.services[service]["healthcheck"]["test"][1:])
        return subprocess.run(list(check), capture_output=True, **self.options(service)).returncode == 0

    def start(self, service: str) -> subprocess.Popen[bytes]:
        if service == "database":
            return self.start_database()
        return self.spawn([self.here(word) for word in self.services[service]["command"]], **self.options(service))

    def start_database(self) -> subprocess.Popen[bytes]:
        """What the image's entry point does: a user and a database of one name, with a password."""
        given = self.services["database"]["environment"]
        name, port = given["POSTGRES_USER"], self.ports["5432"]
        (data := self.folder / "postgres").mkdir()
        (data / "password").write_text(given["POSTGRES_PASSWORD"])
        options: dict[str, Any] = {"cwd": data}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.folder.chmod(0o711)
            shutil.chown(data, options.setdefault("user", "postgres"))
        initdb = f"-D db -U {name} --pwfile password --auth scram-sha-256 --locale C.UTF-8 --no-sync".split()
        quiet = {"stdout": subprocess.DEVNULL, "check": True, **options}
        subprocess.run([self.postgres / "initdb", *initdb], **quiet)
        single = [self.postgres / "postgres", "--single", "-D", "db", "postgres"]
        subprocess.run(single, input=f"CREATE DATABASE {name}".encode(), **quiet)
        return self.spawn([self.postgres / "postgres", "-D", "db", "-h", "127.0.0.1", "-p", port, "-k", ""], **options)

    def spawn(self, command: list[Any], **options: Any) -> subprocess.Popen[bytes]:
        if command[0] == "redis-server":
            command += ["--bind", "127.0.0.1"]  # in Docker, the network keeps others out
        process = self.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL, **options))
        self.callback(process.terminate)
        return process

    def command(self, *arguments: str) -> dict[str, Any]:
        """As `docker compose exec web subjsite …`."""
        return json.loads(subprocess.check_output(["subjsite", *arguments, "--json"], **self.options("web")))


def configuration(**variables: str) -> dict[str, Any]:
    read = ["docker-compose", "--env-file", os.devnull, "config", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], **variables}
    return json.loads(subprocess.check_output(read, cwd=ROOT, env=environment, stderr=subprocess.PIPE))


def holds(claim: str, condition: object) -> None:
    if not condition:
        raise SystemExit(f"FAILED: {claim}")
    print(f"ok: {claim}", flush=True)


def work(stack: Stack) -> None:
    api = Api(stack.url, stack.command("add_member", "lab", "ana", "--role", "manager", "--token")["token"])
    texts = [f"Critics angrily denounced plan {n}. It passed on Monday." for n in range(300)]
    corpus = api.load("lab", [{"text": text} for text in texts], analyse=True)
    job = api.finished(
        api.json(
            "POST",
            "models/",
            json={"project": "lab", "name": "m", "task": "sentence", "method": "rules", "corpora": ["news"]},
        )
    )
    holds("a worker trains a model on an analysed import", job["state"] == "done")
    scored = stack.command("classify", "lab/m", "--corpus", "news")
    holds("another process reads that model's file", scored)
    exported = [json.loads(line)["text"] for line in api.get(f"corpora/{corpus}/export.jsonl").iter_lines()]
    holds("the export has every text", sorted(exported) == sorted(texts))


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    try:
        refused = not configuration()
    except subprocess.CalledProcessError as error:
        refused = b"POSTGRES_PASSWORD" in error.stderr
    holds("there is no default password", refused)
    with tempfile.TemporaryDirectory() as folder, Stack(Path(folder)) as stack:
        holds("every service is run here", stack.services.keys() == SCALE.keys())
        running = {}
        for service, count in SCALE.items():
            holds(f"{service} is unhealthy before it starts", not stack.healthy(service))
            running[service] = [stack.start(service) for _ in range(count)]
            holds(f"{service} becomes healthy", wait_until(lambda name=service: stack.healthy(name)))
        work(stack)
        for service in reversed(SCALE):
            for process in running[service]:
                process.terminate()
            holds(f"{service} stops on SIGTERM", all(process.wait(60) == 0 for process in running[service]))
            holds(f"{service} is then unhealthy", not stack.healthy(service))


if __name__ == "__main__":
    main()
