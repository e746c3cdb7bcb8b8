"""Jobs that go through the broker to the workers of `start`."""

import json
import os
import signal
import subprocess

from tests.site import MANAGE, wait_until

SPANS = [{"type": "target", "start": n, "end": n + 4} for n in range(20)]
DOCUMENTS = 6000


def start_large_import(api, project):
    """Returns the corpus's id and the job, once the job has staged some documents."""
    corpus = api.json("POST", "corpora/", json={"project": project, "name": "large"})["id"]
    lines = (
        json.dumps({"text": f"Critics denounced plan number {n}.", "annotations": SPANS}) for n in range(DOCUMENTS)
    )
    file = ("large.jsonl", "\n".join(lines))
    job = api.json("POST", f"corpora/{corpus}/imports/", files={"file": file}, data={"analyse": False})
    wait_until(lambda: api.json("GET", f"jobs/{job['id']}/")["progress"] > 0)
    return corpus, job


def children_of(site, marker):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
    rows = (line.split(None, 2) for line in listing.splitlines())
    return [int(pid) for pid, parent, command in rows if int(parent) == site.process.pid and marker in command]


def test_killing_a_worker_in_mid_job_loses_nothing_and_the_job_finishes(site):
    api = site.member("killing", "kim")
    [worker] = children_of(site, "-Q short")
    corpus, job = start_large_import(api, "killing")
    os.kill(worker, signal.SIGKILL)
    assert api.json("GET", f"corpora/{corpus}/documents/")["count"] == 0

    job = api.finished(job)
    assert job["state"] == "done"
    assert any("queued again" in line for line in job["log"])
    records = [json.loads(line) for line in api.get(f"corpora/{corpus}/export.jsonl").iter_lines(1 << 20)]
    assert [record["name"] for record in records] == [f"large-{n + 1}" for n in range(DOCUMENTS)]
    assert {len(record["annotations"]) for record in records} == {len(SPANS)}


def test_annotation_goes_on_during_an_import_and_cancelling_it_shows_nothing(site):
    api = site.member("busy", "bea")
    small = api.load("busy", [{"text": "Critics denounced the plan."}])
    [document] = api.json("GET", f"corpora/{small}/documents/")["results"]
    corpus, job = start_large_import(api, "busy")

    api.json("POST", f"documents/{document['id']}/annotations/", json={"type": "agent", "start": 0, "end": 7})
    assert api.json("POST", f"jobs/{job['id']}/cancel/")["state"] == "cancelled"
    assert api.json("GET", f"corpora/{corpus}/documents/")["count"] == 0
    assert len(api.json("GET", f"documents/{document['id']}/")["annotations"]) == 1


def test_a_busy_port_gets_one_clear_message(site):
    second = subprocess.run(
        [*MANAGE, "start", "--port", str(site.port)], env=site.environment, capture_output=True, text=True
    )
    assert second.returncode == 1
    assert second.stderr.count("\n") == 1
    assert f"port {site.port}" in second.stderr
