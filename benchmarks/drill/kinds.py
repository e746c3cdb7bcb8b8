"""A worker is killed in each kind of job. The site must end up as one on which none was."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.drill import texts
from benchmarks.drill.every_job import nltk_data, run_every_job
from benchmarks.drill.findings import Finding, Trial, differences, judged
from benchmarks.drill.setups import Site
from tests.site import Api

AFTER_COMMIT = ["import-corpus", "analyse-batch", "train"]  # with an upload, with a parent, and with files
VARYING = ("jobs_logline", "jobs_worker")


def drill(trial: Trial) -> Iterator[Finding]:
    variables = {"DJANGO_SETTINGS_MODULE": "benchmarks.drill.settings", "NLTK_DATA": nltk_data(trial.folder / "nltk")}
    with trial.setup(trial.folder / "undisturbed", **variables) as site:
        kinds = site.python("from subjsite.jobs.kinds import KINDS; print(*KINDS)")
        expected = _outcome(site)
    with trial.setup(trial.folder / "disturbed", **variables) as site:
        (traps := site.home / "traps").mkdir()
        for name in [f"{kind}.before" for kind in kinds] + [f"{kind}.after" for kind in AFTER_COMMIT]:
            (traps / name).touch()
        found = _outcome(site)
        again = Counter(kind for (kind,) in site.query("SELECT kind FROM jobs_job WHERE recoveries > 0"))
        missed = [f"no worker died in {trap.name}" for trap in sorted(traps.iterdir())]
        missed += [f"no {kind} job ran again" for kind in kinds if not again[kind]]
        figures = f"{len(kinds)} kinds killed before their commit, and {len(AFTER_COMMIT)} also after it"
        yield judged("A worker dies in each kind of job", missed, figures)
        faults = [fault for what in expected for fault in differences(found[what], expected[what])]
        faults += [f"{count} × {job}" for job, count in found["jobs"].items() if job[1] != "done"]
        figures = "{} jobs, the rows of {} tables, {} files and {} exports".format(
            found["jobs"].total(), len(found["rows"]), found["files"].total(), len(found["exports"])
        )
        yield judged("Each job ends once, as in an undisturbed run", faults + site.leftovers(), figures)


def _outcome(site: Site) -> dict[str, Any]:
    site.command("load_demo")
    run_every_job(site)
    api = Api(site.url, site.command("add_member", "demo", "boss", "--role", "manager", "--token")["token"])
    results = site.query("SELECT kind, state, error, CAST(result AS TEXT) FROM jobs_job")
    return {
        "jobs": Counter((*job, json.loads(result or "{}").get("summary")) for *job, result in results),
        "rows": {table: site.count(table) for table in site.tables() if table not in VARYING},
        "files": site.files(),
        "exports": {(c["project"], c["name"]): _digest(api, c["id"]) for c in texts.listed(api, "corpora/")},
    }


def _digest(api: Api, corpus: int) -> str:
    """Of the export without its ids and times, which a second attempt changes."""
    digest = hashlib.sha256()
    for record in map(json.loads, texts.export(api, corpus).splitlines()):
        annotations = sorted(
            json.dumps(each | {"id": None, "links": sorted(each.get("links", ()))}, sort_keys=True)
            for each in record["annotations"]
        )
        layers = sorted((layer["name"], bool(layer.get("completed"))) for layer in record["layers"])
        digest.update(repr([record["name"], record["text"], record.get("sentences"), layers, annotations]).encode())
    return digest.hexdigest()[:12]
