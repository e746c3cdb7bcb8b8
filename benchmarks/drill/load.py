"""Thirty annotators save while imports and trainings follow one another without a break."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks.drill import texts
from benchmarks.drill.annotators import Team
from benchmarks.drill.findings import Finding, Trial, judged
from benchmarks.drill.setups import Server
from tests.site import Api

ANNOTATORS, DOCUMENTS, SENTENCES = 30, 10_000, 10


def _with_only(kind: str) -> Iterator[texts.Record]:
    for record in texts.records("large", DOCUMENTS, sentences=SENTENCES):
        yield record | {"annotations": [each for each in record["annotations"] if each["type"] == kind]}


def drill(trial: Trial) -> Iterator[Finding]:
    # The second file adds spans to the gold of the first one's documents, which an import does in one transaction.
    first, second = (texts.jsonl(_with_only(kind)) for kind in ("sentence", "agent"))
    with trial.setup(trial.folder) as site, ThreadPoolExecutor(2) as pool:
        team = Team(site, ANNOTATORS)
        texts.imported(site.api, "labelled", texts.records("labelled", 400))
        end, connections = time.monotonic() + trial.seconds, 0

        def keep_importing(api: Api) -> int:
            count = 0
            while time.monotonic() < end:
                if count % 2 == 0:
                    corpus = texts.new_corpus(api, f"large-{count}")
                job = texts.done(api, texts.start_import(api, corpus, second if count % 2 else first))
                if job["result"]["annotations"] != DOCUMENTS * SENTENCES:
                    raise RuntimeError(job["result"]["summary"])
                count += 1
            return count

        def keep_training(api: Api) -> int:
            count, order = 0, {"project": "lab", "name": "model", "task": "sentence", "corpora": ["labelled"]}
            while time.monotonic() < end:
                texts.done(api, api.json("POST", "models/", json=order))
                count += 1
            return count

        with team.saving(pause=1):
            imports, trainings = pool.submit(keep_importing, site.api), pool.submit(keep_training, site.api)
            while time.monotonic() < end:
                time.sleep(1)
                if isinstance(site, Server):
                    connections = max(connections, site.count("pg_stat_activity WHERE backend_type = 'client backend'"))
        figures = [
            f"{team.tally()} in {trial.seconds} s",
            team.latency(),
            f"{imports.result()} imports of {DOCUMENTS:,} documents and {trainings.result()} trainings",
            *([f"at most {connections} connections"] if connections else []),
        ]
        check = f"{ANNOTATORS} annotators get no error, and every save is there"
        yield judged(check, team.faults(allowed={}) + site.leftovers(), "; ".join(figures))
