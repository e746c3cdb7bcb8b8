"""The steps through Subjsite's REST API."""

import json
import os
import subprocess
import time
from pathlib import Path

from benchmarks.peers.corpus import Data
from benchmarks.peers.server import PAGE, STEP_LIMIT, Exported, Peer


class Subjsite(Peer):
    """The peers parse no text, so analysis is off."""

    name, venv = "subjsite", Path.cwd() / ".venv"

    def start(self) -> None:
        self.manage = [self.venv / "bin/python", self.venv.parent / "manage.py"]
        self.env = {k: v for k, v in os.environ.items() if k not in ("DATABASE_URL", "REDIS_URL")}
        self.env["SUBJSITE_HOME"] = str(self.dir)
        self.spawn(*self.manage, "start", "--port", self.port)
        self.wait("/healthz")

    def login(self) -> None:
        add = [*self.manage, "add_member", "bench", "lead", "--role", "manager", "--token", "--json"]
        self.http.headers["Authorization"] = "Token " + json.loads(subprocess.check_output(add, env=self.env))["token"]

    def create_project(self) -> None:
        corpus_id = self.call("POST", "/api/v1/corpora/", json={"project": "bench", "name": "bench"}).json()["id"]
        self.base = f"/api/v1/corpora/{corpus_id}"

    def annotation(self, s: Data) -> Data:
        return {
            "type": s["label"],
            "start": s["start"],
            "end": s["end"],
            "attributes": s["attrs"] if self.attrs else {},
        }

    def prepare(self, docs: list[Data]) -> bytes:
        return "\n".join(
            json.dumps({"name": f"d{i}", "text": d["text"], "annotations": [self.annotation(s) for s in d["spans"]]})
            for i, d in enumerate(docs)
        ).encode()

    def do_import(self, body: bytes) -> None:
        job = self.call(
            "POST",
            self.base + "/imports/",
            files={"file": ("corpus.jsonl", body)},
            data={"format": "jsonl", "analyse": "false"},
        ).json()
        end = time.monotonic() + STEP_LIMIT
        while job["state"] in ("queued", "running") and time.monotonic() < end:
            time.sleep(0.25)
            job = self.call("GET", f"/api/v1/jobs/{job['id']}/").json()
        if job["state"] != "done":
            raise RuntimeError(str(job)[:300])

    def page(self, number: int, term: str | None = None) -> tuple[int, list[int]]:
        j = self.call("GET", self.base + "/documents/", params={"page": number, "page_size": PAGE, "q": term}).json()
        return j["count"], [d["id"] for d in j["results"]]

    def open(self, doc: int) -> Data:
        return self.call("GET", f"/api/v1/documents/{doc}/").json()

    def save(self, opened: Data, span: Data) -> None:
        self.call("POST", f"/api/v1/documents/{opened['id']}/annotations/", json=self.annotation(span))

    def export(self) -> None:
        self.download(self.base + "/export.jsonl")

    def exported(self) -> Exported:
        for row in map(json.loads, (self.dir / "bench-export").read_bytes().splitlines()):
            yield row["text"], [(a["start"], a["end"], a["type"]) for a in row["annotations"]]
