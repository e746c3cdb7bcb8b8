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
            seconds.append(_analyse(site, DOCUMENTS))
    one, two = seconds
    figures = f"{DOCUMENTS * SENTENCES:,} sentences in {one:.1f} s and {two:.1f} s: {one / two:.2f} times"
    yield Finding(f"Two workers are at least {TARGET} times as fast as one", one / two >= TARGET, figures)


def _analyse(site: Site, documents: int) -> float:
    """The seconds from the order to the job's end."""
    rows = texts.records(f"text-{documents}", documents, sentences=SENTENCES, layers=())
    corpus = texts.imported(site.api, f"corpus-{site.count('corpora_corpus')}", rows)
    job = texts.done(site.api, site.api.json("POST", f"corpora/{corpus}/analyses/"))
    return (datetime.fromisoformat(job["ended_at"]) - datetime.fromisoformat(job["created_at"])).total_seconds()
