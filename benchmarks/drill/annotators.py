"""Annotators who save as the editor does: a request that fails is sent again until the site acknowledges it."""

import json
import random
import statistics
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import requests

from benchmarks.drill import texts
from benchmarks.drill.findings import PATIENCE, differences, until
from benchmarks.drill.setups import Site
from tests.site import Api

NO_ANSWER = 0


class Team:
    """They share 20 documents. Three saves in four add a span, and the fourth moves the end of the last."""

    def __init__(self, site: Site, size: int) -> None:
        self.site, self.members = site, site.annotators([f"annotator-{n}" for n in range(size)])
        self.corpus = texts.imported(site.api, "desk", texts.records("desk", 20, sentences=20, layers=()))
        self.documents = [row["id"] for row in texts.listed(site.api, f"corpora/{self.corpus}/documents/")]
        self.acknowledged: dict[int, tuple[str, int, int]] = {}
        self.seconds: list[float] = []
        self.failures: list[tuple[int, str]] = []
        self._stop = threading.Event()

    @contextmanager
    def saving(self, pause: float) -> Iterator[None]:
        """Each waits `pause` seconds on average between saves. Afterwards, every save has been acknowledged."""
        self._stop.clear()
        self.seconds, self.failures = [], []
        with ThreadPoolExecutor(len(self.members)) as pool:
            working = [pool.submit(self._work, name, api, pause) for name, api in self.members.items()]
            try:
                yield
            finally:
                self._stop.set()
        for each in working:
            each.result()

    def go_on(self, saves: int = 20) -> None:
        target = len(self.seconds) + saves
        until(lambda: len(self.seconds) >= target, "saves to succeed")

    def _work(self, name: str, api: Api, pause: float) -> None:
        rng, last = random.Random(f"{name} {len(self.acknowledged)}"), None
        while not self._stop.wait(rng.uniform(0, 2 * pause)):
            if last and rng.random() < 0.25:
                start, end = last["start"], last["end"] + 1
                last = self._save(api, "PATCH", f"annotations/{last['id']}/", end=end, revision=last["revision"])
            else:
                end = (start := rng.randrange(800)) + rng.randint(1, 20)
                span = {"type": "target", "start": start, "end": end, "request_key": str(uuid.uuid4())}
                last = self._save(api, "POST", f"documents/{rng.choice(self.documents)}/annotations/", **span)
            self.acknowledged[last["id"]] = (name, start, end)

    def _save(self, api: Api, method: str, path: str, **body: Any) -> dict[str, Any]:
        began, repeated = time.monotonic(), False
        while time.monotonic() - began < PATIENCE:
            try:
                answer = api.request(method, path, json=body)
            except requests.RequestException as error:
                self.failures.append((NO_ANSWER, type(error).__name__))
            else:
                if answer.ok or (repeated and answer.status_code == 409):  # an edit whose first answer was lost
                    self.seconds.append(time.monotonic() - began)
                    return answer.json().get("current") or answer.json()
                self.failures.append((answer.status_code, answer.text))
            repeated = True
            time.sleep(0.5)
        raise TimeoutError(f"A save kept failing: {self.failures[-1]}")

    def faults(self, allowed: dict[int, str]) -> list[str]:
        """Saves that are lost or doubled, and failures without an `allowed` status and the words that go with it."""
        records = map(json.loads, texts.export(self.site.api, self.corpus).splitlines())
        stored = {a["id"]: (a["layer"], a["start"], a["end"]) for record in records for a in record["annotations"]}
        wrong = Counter((s, text[:100]) for s, text in self.failures if s not in allowed or allowed[s] not in text)
        told = [f"{count} answers {status} {text}" for (status, text), count in wrong.items()]
        return told + [f"annotation {each}" for each in differences(stored, self.acknowledged)]

    def tally(self) -> str:
        statuses = Counter(status for status, _ in self.failures)
        failed = [f"{count} × {status or 'no answer'}" for status, count in sorted(statuses.items())]
        return ", ".join([f"{len(self.seconds):,} saves", *failed])

    def latency(self) -> str:
        median, p95 = (statistics.quantiles(self.seconds, n=20, method="inclusive")[at] for at in (9, 18))
        return f"median {median * 1000:,.0f} ms, p95 {p95 * 1000:,.0f} ms, max {max(self.seconds) * 1000:,.0f} ms"
