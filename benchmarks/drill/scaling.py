"""One worker analyses a corpus, and then two analyse the same text. This needs two idle cores."""

from collections.abc import Iterator
from datetime import datetime

from benchmarks.drill import texts
from benchmarks.drill.findings import Finding, Trial
from benchmarks.drill.setups import Site

DOCUMENTS, SENTENCES, TARGET = 1500, 20, 1.7


def drill(trial: Trial) -> Iterator[Finding]:
    seconds = []
    for workers in (1, 2):
        with trial.setup(trial.folder / str(workers), workers=workers) as site:
            while len(site.query("SELECT DISTINCT worker FROM jobs_job WHERE kind = 'analyse-batch'")) < workers:
                _analyse(site, 100 * workers)  # until each worker has loaded the parser
            job = _analyse(site, DOCUMENTS)
            seconds.append(_seconds(job, since="created_at"))
            batches = site.query(f"SELECT id FROM jobs_job WHERE parent_id = {job['id']}")
            busy = sum(_seconds(site.api.json("GET", f"jobs/{pk}/"), since="started_at") for (pk,) in batches)
    one, two = seconds
    figures = f"{DOCUMENTS * SENTENCES:,} sentences in {one:.1f} s and {two:.1f} s: {one / two:.2f} times"
    figures += f"; the two were busy {busy / two / 2:.0%} of the time"
    yield Finding(f"Two workers are at least {TARGET} times as fast as one", one / two >= TARGET, figures)


def _analyse(site: Site, documents: int) -> texts.Record:
    rows = texts.records(f"text-{documents}", documents, sentences=SENTENCES, layers=())
    corpus = texts.imported(site.api, f"corpus-{site.count('corpora_corpus')}", rows)
    return texts.done(site.api, site.api.json("POST", f"corpora/{corpus}/analyses/"))


def _seconds(job: texts.Record, *, since: str) -> float:
    return (datetime.fromisoformat(job["ended_at"]) - datetime.fromisoformat(job[since])).total_seconds()
