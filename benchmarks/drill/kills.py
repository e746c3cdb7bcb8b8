"""Killing each process from outside, while annotators save and an import is under way."""

import json
import os
import signal
import time
from collections.abc import Callable, Iterator

from benchmarks.drill import texts
from benchmarks.drill.annotators import NO_ANSWER, Team
from benchmarks.drill.findings import Finding, Trial, judged, until
from benchmarks.drill.services import children_of, listening
from benchmarks.drill.setups import Server, Site

DOCUMENTS, SENTENCES = 6000, 5
DOWN = 3  # seconds for which a server stays away
AWAY = {503: "cannot be reached"}

Fault = Callable[[Site], list[str]]


def kill_web_server(site: Site) -> list[str]:
    """First the process that answers requests, then Granian's main one, whose child must not outlive it."""
    [granian] = children_of(site.services["web"].process.pid, "granian")
    os.kill(_answering(granian), signal.SIGKILL)
    time.sleep(1)
    until(site.healthy, "Granian to replace its child")
    orphan = _answering(granian)
    os.kill(granian, signal.SIGKILL)
    until(lambda: not _alive(orphan), "Granian's orphan to end", patience=30)
    until(site.healthy, "`start` to replace Granian")
    return []


def _answering(granian: int) -> int:
    return max(children_of(granian, ""))


def _alive(pid: int) -> bool:
    try:
        with open(f"/proc/{pid}/stat") as status:  # noqa: PTH123
            return status.read().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def kill_start(site: Site) -> list[str]:
    web = site.services["web"]
    orphans = children_of(web.process.pid, "")
    web.process.kill()
    until(lambda: not listening(site.port) and not any(map(_alive, orphans)), "the orphans to end", patience=30)
    web.start()
    until(site.healthy, "the web server")
    return []


def kill_worker(site: Site) -> list[str]:
    [(name,)] = site.query("SELECT worker FROM jobs_job WHERE state = 'running'")
    [pid] = [pid for pid in site.worker_ids() if name.startswith(f"{pid}@")]
    os.kill(pid, signal.SIGKILL)
    return []


def kill_redis(site: Site) -> list[str]:
    """One job's message dies with Redis, and another job is ordered while Redis is away."""
    assert isinstance(site, Server)
    corpus = texts.new_corpus(site.api, "queued")
    texts.start_import(site.api, corpus, texts.jsonl(texts.records("before", 1)))
    site.redis.stop()
    began = time.monotonic()
    texts.start_import(site.api, corpus, texts.jsonl(texts.records("meanwhile", 1)))
    waited = time.monotonic() - began
    time.sleep(DOWN)
    site.redis.start()
    site.settle()
    arrived = len(texts.listed(site.api, f"corpora/{corpus}/documents/"))
    return [f"{arrived} of 2 queued imports arrived"] * (arrived != 2) + [f"a job took {waited:.0f} s to queue"] * (
        waited > 10
    )


def restart_postgresql(site: Site) -> list[str]:
    """An immediate shutdown, after which PostgreSQL recovers as from a crash."""
    assert isinstance(site, Server)
    site.postgresql.stop(signal.SIGQUIT)
    page = site.api.get("../../accounts/login/", cookies={"subjsite_session": "a" * 32})
    command = site.run("add_member", "lab", "late", "--role", "viewer")
    time.sleep(DOWN)
    site.postgresql.start(restarting=True)
    until(site.healthy, "the site to find PostgreSQL")
    faults = [] if page.status_code == 503 and AWAY[503] in page.text else [f"a page got {page.status_code}"]
    return faults + ([] if command.returncode and "database cannot" in command.stderr else [command.stderr[-200:]])


# Each fault, the failures that saves may meet, and whether the workers must live through it.
EVERYWHERE: dict[str, tuple[Fault, dict[int, str], bool]] = {
    "`kill -9` of the web server": (kill_web_server, {NO_ANSWER: ""}, True),
    "`kill -9` of `start`": (kill_start, {NO_ANSWER: ""}, False),
    "`kill -9` of a worker in mid-import": (kill_worker, {}, False),
}
ON_A_SERVER: dict[str, tuple[Fault, dict[int, str], bool]] = {
    "`kill -9` of Redis": (kill_redis, {}, True),
    "Restart of PostgreSQL": (restart_postgresql, AWAY, True),
}


def drill(trial: Trial) -> Iterator[Finding]:
    content = texts.jsonl(texts.records("large", DOCUMENTS, sentences=SENTENCES))
    with trial.setup(trial.folder, workers=1) as site:
        team, faults_here = Team(site, 5), EVERYWHERE | (ON_A_SERVER if isinstance(site, Server) else {})
        for name, (fault, allowed, workers_live) in faults_here.items():
            workers, corpus = site.worker_ids(), texts.new_corpus(site.api, fault.__name__)
            with team.saving(pause=0.2):
                team.go_on(5)
                texts.under_way(site.api, job := texts.start_import(site.api, corpus, content))
                began = time.monotonic()
                faults = fault(site)
                team.go_on()
                job = texts.done(site.api, job)
            seconds = time.monotonic() - began
            texts.done(site.api, site.api.json("POST", f"corpora/{team.corpus}/analyses/"))  # the other queue
            faults += team.faults(allowed) + _whole(site, corpus) + site.leftovers()
            faults += ["a worker died"] * (workers_live and site.worker_ids() != workers)
            faults += [f"files are left: {dict(site.files())}"] * bool(site.files())
            attempts = 1 + sum("queued again" in line for line in job["log"])
            yield judged(name, faults, f"{team.tally()}; import done {seconds:.0f} s later, in attempt {attempts}")


def _whole(site: Site, corpus: int) -> list[str]:
    records = map(json.loads, texts.export(site.api, corpus).splitlines())
    found = [(record["name"], len(record["annotations"])) for record in records]
    rows = site.count(f"corpora_document WHERE corpus_id = {corpus}")
    whole = found == [(f"large-{n}", 2 * SENTENCES) for n in range(DOCUMENTS)] and rows == DOCUMENTS
    return [] if whole else [f"the import shows {len(found)} documents, and stored {rows}"]
