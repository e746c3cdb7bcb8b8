"""Timing each step, and checking what it gave."""

import json
import math
import os
import random
import subprocess
import threading
import time
from collections.abc import Callable
from typing import Any

from benchmarks.peers.corpus import ABSENT, ATTRS, COMMON, LABELS, RARE, Data
from benchmarks.peers.server import PAGE, Peer


def load() -> float:
    return round(os.getloadavg()[0], 2)


def heavy(peer: Peer, fn: Callable[[], object]) -> Data:
    """Wall time, server CPU time and peak RSS (sampled every 50 ms) of one long step."""
    peer.settle()
    samples, done = [peer.usage()], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            samples.append(peer.usage())

    thread, start_load, t = threading.Thread(target=watch), load(), time.perf_counter()
    thread.start()
    try:
        fn()
        wall = time.perf_counter() - t
    finally:
        done.set()
        thread.join()
    samples.append(peer.usage())
    return {
        "wall_s": round(wall, 1),
        "server_cpu_s": round(samples[-1][2] - samples[0][2], 1),
        "rss_before_mb": round(samples[0][0]),
        "peak_rss_mb": round(max(s[0] for s in samples)),
        "peak_one_process_mb": round(max(s[1] for s in samples)),
        "load": [start_load, load()],
    }


def latency(fn: Callable[[Any], object], items: list[Any]) -> Data:
    times, end = [], time.monotonic() + 60
    for item in items:
        t = time.perf_counter()
        fn(item)
        times.append((time.perf_counter() - t) * 1000)
        if len(times) >= 5 and time.monotonic() > end:
            break
    times.sort()
    return {
        **{f"p{q}_ms": round(times[math.ceil(len(times) * q / 100) - 1], 1) for q in (50, 95)},
        "n": len(times),
        "load": load(),
    }


def bench(peer: Peer, docs: list[Data], out: Data) -> None:
    def note(key: str, value: Data) -> None:
        out[key] = value
        print(f"{peer.name:12} {key:14} {json.dumps(value)}", flush=True)

    t = time.perf_counter()
    peer.start()
    note("first_page", {"wall_s": round(time.perf_counter() - t, 1), "load": load()})
    peer.login()
    peer.create_project()
    body = peer.prepare(docs)
    note("import", {**heavy(peer, lambda: peer.do_import(body)), "payload_mb": round(len(body) / 2**20, 1)})
    peer.stop()  # restart, so that the import's heap is not counted against the export
    peer.start()
    for _ in range(4):
        assert peer.page(1)[0] == len(docs), "documents missing after import"
    note(
        "export", {**heavy(peer, peer.export), "file_mb": round((peer.dir / "bench-export").stat().st_size / 2**20, 1)}
    )
    want = sorted((d["text"], sorted((s["start"], s["end"], s["label"]) for s in d["spans"])) for d in docs)
    got = sorted((text, sorted(spans)) for text, spans in peer.exported())
    note("round_trip", {"identical": got == want, "docs": len(got), "spans": sum(len(s) for _, s in got)})
    last = math.ceil(len(docs) / PAGE)
    note("list_first", latency(peer.page, [1] * 20))
    note("list_last", latency(peer.page, [last] * 20))
    for key, term in (("search_rare", RARE), ("search_common", COMMON), ("search_absent", ABSENT)):
        note(
            key,
            {
                **latency(lambda q: peer.page(1, q), [term] * 20),
                "hits": peer.page(1, term)[0],
                "expected": sum(term in d["text"].lower() for d in docs),
            },
        )
    rng = random.Random(2)
    ids = [i for p in rng.sample(range(1, last + 1), min(last, 5)) for i in peer.page(p)[1]]
    ids = rng.sample(ids, min(100, len(ids)))
    note("open_doc", latency(peer.open, ids))
    span = {"start": 1, "end": 9, "label": LABELS[0], "attrs": {a: v[0] for a, v in ATTRS.items()}}
    note("save_span", latency(lambda o: peer.save(o, span), [peer.open(i) for i in ids]))
    note(
        "disk_mb",
        {
            "database": round(sum(f.stat().st_size for f in peer.dir.glob("*.sqlite3*")) / 2**20),
            "venv": int(subprocess.check_output(["du", "-sm", peer.venv]).split()[0]),
        },
    )
