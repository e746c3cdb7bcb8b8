"""A backup of a running site is restored after a wipe, then on the other database, and from there back again."""

import hashlib
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.drill import texts
from benchmarks.drill.annotators import Team
from benchmarks.drill.every_job import nltk_data, run_every_job
from benchmarks.drill.findings import Finding, Trial, differences, judged
from benchmarks.drill.setups import SETUPS, Site

# What is downloaded for each row of a list.
DOWNLOADS = {
    "corpora": ["export.jsonl", "agreement.csv"],
    "lexicons": ["export.csv"],
    "models": ["report.csv", "cases/"],
    "experiments": ["tables.csv"],
    "snapshots": ["download/"],
}


def drill(trial: Trial) -> Iterator[Finding]:
    [other] = set(SETUPS.values()) - {trial.setup}
    options = {"NLTK_DATA": nltk_data(trial.folder / "nltk"), "workers": 1}
    backup = trial.folder / "backup.zip"
    with trial.setup(trial.folder / "first", **options) as site:
        run_every_job(site)
        team = Team(site, 5)
        with team.saving(pause=0.1):
            team.go_on()
            site.command("backup", busy := trial.folder / "busy.zip")
            team.go_on()
        faults, expected = team.faults(allowed={}), _downloads(site)
        site.command("backup", backup)
        size = f"{len(expected)} downloads, from a backup of {backup.stat().st_size / 1e6:.1f} MB"

        seconds = _restore(site, backup)
        faults += differences(_downloads(site), expected) + _works(site)
        yield judged("Backup, wipe and restore give the same exports", faults, f"{size}, restored in {seconds:.1f} s")

        site.stop()
        with other(trial.folder / "second", **options) as second:
            second.api.headers.update(site.api.headers)
            seconds = _restore(second, backup)
            faults = differences(_downloads(second), expected) + _works(second)
            yield judged(f"The same on the {other.__name__.lower()}'s database", faults, f"restored in {seconds:.1f} s")

        _restore(site, busy)
        yield _consistent(site, team)


def _restore(site: Site, backup: Path) -> float:
    site.stop()
    site.wipe_database()
    shutil.rmtree(site.home)
    began = time.monotonic()
    site.command("restore", backup)
    seconds = time.monotonic() - began
    site.start()
    return seconds


def _downloads(site: Site) -> dict[str, str]:
    paths = [
        f"{kind}/{row['id']}/{name}"
        for kind, names in DOWNLOADS.items()
        for row in texts.listed(site.api, f"{kind}/")
        for name in names
    ]
    answers = {path: site.api.get(path) for path in paths}
    for answer in answers.values():
        answer.raise_for_status()
    return {
        path: hashlib.sha256(a.content.replace(site.url.encode(), b"")).hexdigest()[:12] for path, a in answers.items()
    }


def _works(site: Site) -> list[str]:
    """New rows get free ids, the model opens, and the search has its index."""
    corpus = texts.imported(site.api, "afterwards", texts.records("afterwards", 5))
    [model] = texts.listed(site.api, "models/?project=lab")
    texts.done(site.api, site.api.json("POST", f"models/{model['id']}/applications/", json={"corpora": ["afterwards"]}))
    older = min(row["id"] for row in texts.listed(site.api, "corpora/"))
    found = [site.api.json("GET", f"corpora/{each}/documents/?q=the")["count"] for each in (older, corpus)]
    return [] if all(found) else ["the search finds nothing"]


def _consistent(site: Site, team: Team) -> Finding:
    """Each save writes its annotation and its line of history together, so a backup has both or neither."""
    own = "corpora_annotation a WHERE type = 'target'"
    torn = site.count(f"{own} AND revision <> (SELECT COUNT(*) FROM corpora_change WHERE annotation_id = a.id)")
    torn += site.count("corpora_change WHERE annotation_id NOT IN (SELECT id FROM corpora_annotation)")
    kept = site.count(own)
    faults = [f"{torn} saves are there in part"] * bool(torn) + ["it has no save"] * (not kept)
    return judged(
        "A backup made while annotators save is consistent", faults, f"{kept} of {len(team.acknowledged)} spans"
    )
