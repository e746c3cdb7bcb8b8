"""Timing the calls on one site, through Django's whole request cycle but without a server."""

import json
import re
import time
from collections.abc import Iterator
from math import ceil
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import Count
from django.test import Client

from benchmarks.scale.calls import WHOLE, Call, ids_in, reads, writes
from benchmarks.scale.report import Timing
from benchmarks.scale.seeding import command
from corpora.models import Corpus
from subjsite.accounts.members import add_member
from subjsite.rest.paging import SIZE


def cpu_time() -> float:
    """Of this process, and of its PostgreSQL process, which must run on this Linux machine."""
    if connection.vendor == "sqlite":
        return time.process_time()
    nanoseconds = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat").read_text().split()[0]
    return time.process_time() + int(nanoseconds) / 1e9


class Walk:
    def __init__(self, *, cpu: bool) -> None:
        corpus = Corpus.objects.annotate(size=Count("documents")).latest("size")
        self.clock, self.ids, self.clients = cpu_time if cpu else time.perf_counter, ids_in(corpus), dict[str, Client]()
        for role in ("manager", "annotator"):
            self.clients[role] = Client(headers={"host": "localhost"})
            self.clients[role].force_login(add_member(project=corpus.project, username=role, role=role).user)
        if not corpus.project.lexicons.filter(name="copy").exists():
            command("copy_starter", f"{corpus.project.slug}/copy")
        self.save = next(writes(self.ids))

    def timings(self, only: str, *, whole: bool) -> Iterator[Timing]:
        for call in (*reads(self.ids), *writes(self.ids)):
            if re.search(only, call.name) and whole == bool(WHOLE.search(call.name)):
                timing, content = self.timed(call, once=whole)
                yield timing
                if call.also_last and not whole and (page := _last_page(content)):
                    mark = "&" if "?" in call.path else "?"
                    last = call._replace(name=f"{call.name}{mark}page=last", path=f"{call.path}{mark}page={page}")
                    yield self.timed(last)[0]

    def timed(self, call: Call, *, once: bool = False) -> tuple[Timing, bytes]:
        if once:
            self.edit()
        first, status, content = self.send(call)
        self.edit()
        return Timing(call.user, call.name, status, first, first if once else self.send(call)[0]), content

    def edit(self) -> None:
        """Save a span and delete it, as a colleague might, so that nothing kept for the corpus is still current."""
        span = json.loads(self.send(self.save)[2])
        self.send(self.save._replace(method="delete", path=f"/api/v1/annotations/{span['id']}/?revision=1", body=None))

    def send(self, call: Call) -> tuple[float, int, bytes]:
        """A download is timed to its first bytes."""
        body = {} if call.body is None else {"data": call.body, "content_type": "application/json"}
        started = self.clock()
        answer: Any = getattr(self.clients[call.user], call.method)(call.path, **body)
        content = next(answer.streaming_content, b"") if answer.streaming else answer.content
        return self.clock() - started, answer.status_code, content


def _last_page(content: bytes) -> int | None:
    if count := re.match(rb'\{"count":(\d+),"next":"', content):
        return ceil(int(count[1]) / SIZE)
    return 10**9 if b"page=2" in content else None  # a page past the end shows the last
