"""The steps through doccano's REST API."""

import json
import time
import zipfile

import requests

from benchmarks.peers.corpus import LABELS, Data
from benchmarks.peers.server import PAGE, ROOT, STEP_LIMIT, Exported, Peer


class Doccano(Peer):
    name, venv = "doccano", ROOT / "doccano"

    def start(self) -> None:
        cli, backend = self.venv / "bin/doccano", next(self.venv.glob("lib/*/site-packages/backend"))
        self.env.update(
            DOCCANO_HOME=str(self.dir),
            STANDALONE="True",
            DEBUG="False",
            SECRET_KEY=self.password,
            DJANGO_SETTINGS_MODULE="config.settings.production",
            MEDIA_ROOT=str(self.dir / "media"),
            DATABASE_URL=f"sqlite:///{self.dir}/db.sqlite3",
        )
        if not (self.dir / "db.sqlite3").exists():
            self.run(cli, "init")
            self.run(cli, "createuser", "--username", "lead", "--password", self.password)
        # `doccano webserver` hard-codes 0.0.0.0, so run the same gunicorn app on loopback.
        self.spawn(
            self.venv / "bin/gunicorn",
            "--chdir",
            backend,
            "--bind",
            f"127.0.0.1:{self.port}",
            "--workers",
            2,
            "--preload",
            "config.wsgi",
        )
        log = self.dir / "server.log"
        before = log.read_text().count(" ready.")
        self.spawn(cli, "task", "--concurrency", 1)
        self.wait("/")
        end = time.monotonic() + 60
        while log.read_text().count(" ready.") == before and time.monotonic() < end:
            time.sleep(0.2)

    def login(self) -> None:
        key = self.call("POST", "/v1/auth/login/", json={"username": "lead", "password": self.password}).json()["key"]
        self.cookies = [{"name": name, "value": value, "url": self.url} for name, value in self.http.cookies.items()]
        self.http.cookies.clear()
        self.http.headers["Authorization"] = "Token " + key

    def create_project(self) -> None:
        self.pid = self.call(
            "POST",
            "/v1/projects",
            json={
                "name": "bench",
                "description": "bench",
                "project_type": "SequenceLabeling",
                "resourcetype": "SequenceLabelingProject",
                "allow_overlapping": True,
            },
        ).json()["id"]
        self.base = f"/v1/projects/{self.pid}"
        self.labels = {
            x: self.call("POST", self.base + "/span-types", json={"text": x, "suffix_key": str(i + 1)}).json()["id"]
            for i, x in enumerate(LABELS)
        }

    def prepare(self, docs: list[Data]) -> bytes:  # doccano spans cannot carry attributes
        return "\n".join(
            json.dumps({"text": d["text"], "label": [[s["start"], s["end"], s["label"]] for s in d["spans"]]})
            for d in docs
        ).encode()

    def finish(self, response: requests.Response) -> str:
        task, end = response.json()["task_id"], time.monotonic() + STEP_LIMIT
        while time.monotonic() < end:
            r = self.http.get(f"{self.url}/v1/tasks/status/{task}", timeout=60)
            if r.ok and r.json()["ready"]:
                self.last_task = r.json()
                if self.last_task["error"]:
                    raise RuntimeError(str(self.last_task)[:300])
                return task
            time.sleep(0.25)
        raise TimeoutError(f"over {STEP_LIMIT} s")

    def do_import(self, body: bytes) -> None:
        upload = self.call("POST", "/v1/fp/process/", files={"filepond": ("corpus.jsonl", body)}).text
        self.finish(
            self.call(
                "POST",
                self.base + "/upload",
                json={
                    "uploadIds": [upload],
                    "format": "JSONL",
                    "task": "SequenceLabeling",
                    "column_data": "text",
                    "column_label": "label",
                    "encoding": "utf_8",
                },
            )
        )

    def page(self, number: int, term: str | None = None) -> tuple[int, list[int]]:
        j = self.call(
            "GET", self.base + "/examples", params={"limit": PAGE, "offset": (number - 1) * PAGE, "q": term}
        ).json()
        return j["count"], [e["id"] for e in j["results"]]

    def open(self, doc: int) -> Data:
        return {
            **self.call("GET", f"{self.base}/examples/{doc}").json(),
            "spans": self.call("GET", f"{self.base}/examples/{doc}/spans").json(),
        }

    def save(self, opened: Data, span: Data) -> None:
        self.call(
            "POST",
            f"{self.base}/examples/{opened['id']}/spans",
            json={"start_offset": span["start"], "end_offset": span["end"], "label": self.labels[span["label"]]},
        )

    def export(self) -> None:
        task = self.finish(
            self.call("POST", self.base + "/download", json={"format": "JSONL", "exportApproved": False})
        )
        self.download(self.base + "/download", taskId=task)

    def exported(self) -> Exported:
        with zipfile.ZipFile(self.dir / "bench-export") as z:
            for row in map(json.loads, z.read("lead.jsonl").splitlines()):
                yield row["text"], [tuple(s) for s in row["label"]]
