"""A small disk fills up in the middle of an import, and is then given room again."""

import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import requests

from benchmarks.drill import texts
from benchmarks.drill.annotators import Team
from benchmarks.drill.findings import PATIENCE, Finding, Trial, judged, until
from benchmarks.drill.setups import Laptop, Server, Site

PRIVATE = "DRILL_PRIVATE_MOUNTS"
FULL, AWAY = "disk is full", "database cannot be"
DOCUMENTS = 4000


def restart_with_private_mounts() -> None:
    """Nobody else sees the drill's disks, and they go when it does."""
    if PRIVATE not in os.environ:
        rights = [] if os.geteuid() == 0 else ["--user", "--map-current-user", "--keep-caps"]
        os.execvpe("unshare", ["unshare", *rights, "--mount", *sys.orig_argv], os.environ | {PRIVATE: "1"})


@contextmanager
def small_disk(folder: Path) -> Iterator[Path]:
    folder.mkdir(parents=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m,mode=755", "tmpfs", folder], check=True)
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk: Path) -> Iterator[None]:
    filler = disk / "filler"
    with filler.open("wb", buffering=0) as file:
        size = 2**28
        while size >= 4096:
            try:
                os.posix_fallocate(file.fileno(), filler.stat().st_size, size)
            except OSError:
                size //= 2
    try:
        yield
    finally:
        filler.unlink()


def drill(trial: Trial) -> Iterator[Finding]:
    with ExitStack() as stack:
        disks = {"the data folder": (files := stack.enter_context(small_disk(trial.folder / "files")))}
        options = {"home": files / "home", "TMPDIR": str(files), "workers": 1}
        if trial.setup is Server:
            disks["PostgreSQL"] = stack.enter_context(small_disk(trial.folder / "postgresql"))
            options["database"] = disks["PostgreSQL"] / "data"
        site = stack.enter_context(trial.setup(trial.folder, **options))
        team, pages = Team(site, 3), _signed_in(site)
        for name, disk in disks.items():
            yield _fill(site, team, pages, disk, f"The disk of {name} is full", holds_files=disk is files)


def _fill(site: Site, team: Team, pages: requests.Session, disk: Path, check: str, *, holds_files: bool) -> Finding:
    api, holds_database = site.api, isinstance(site, Laptop) or not holds_files
    # PostgreSQL stops when its log has no room, and cannot start until it has.
    allowed = {507: FULL} if holds_files else {507: FULL, 503: AWAY}
    content = texts.jsonl(texts.records(disk.name, DOCUMENTS, sentences=10))
    (source := site.folder / "large.jsonl").write_bytes(content)
    corpus, told = texts.new_corpus(api, disk.name), {}
    texts.under_way(api, job := texts.start_import(api, corpus, content))
    with team.saving(pause=0.02 if holds_database else 0.2), filled(disk):
        if holds_database:
            until(lambda: team.failures, "a save to be refused")
            told["a save"] = team.failures[0]
        if holds_files:
            told["REST"] = _said(api.post(f"corpora/{corpus}/imports/", files={"file": ("a.jsonl", content)}))
            told["a page"] = _posted(pages, f"{site.url}/projects/lab/import/", files={"uploads": ("a.txt", "Text.")})
        else:
            long_text = random.Random(1).randbytes(20_000).hex()
            told["a page"] = _posted(pages, f"{site.url}/projects/lab/guidelines/edit/", data={"text": long_text})
        command = site.run("import_corpus", "lab/by-command", source, "--no-analyse")
        team_read = api.get(f"corpora/{team.corpus}/documents/").status_code
    until(site.healthy, "the site")

    faults = [f"{who} got {s} {text[:100]}" for who, (s, text) in told.items() if allowed.get(s, "\0") not in text]
    if (
        not command.returncode
        or "Traceback" in command.stderr
        or not any(w in command.stderr for w in allowed.values())
    ):
        faults.append(f"a command said: {command.stderr[-300:]}")
    if (job := texts.ended(api, job))["state"] == "failed":
        faults += [f"the job said: {job['error']}"] * (FULL not in job["error"])
        faults += ["the failed import shows"] * bool(texts.export(api, corpus))
        texts.done(api, api.json("POST", f"jobs/{job['id']}/retry/"))
    texts.done(api, api.json("POST", f"corpora/{team.corpus}/analyses/"))
    faults += team.faults(allowed) + site.leftovers()
    if (stored := site.count(f"corpora_document WHERE name LIKE '{disk.name}-%'")) != DOCUMENTS:
        faults.append(f"{stored} documents are stored, not {DOCUMENTS}")
    faults += [f"files are left: {dict(site.files())}"] * bool(site.files())
    if isinstance(site, Laptop):
        faults += [line for (line,) in site.query("PRAGMA integrity_check") if line != "ok"]
    statuses = ", ".join(f"{who} {status}" for who, (status, _) in told.items())
    return judged(check, faults, f"{statuses}, reading {team_read}; the job {job['state']}; {team.tally()}")


def _signed_in(site: Site) -> requests.Session:
    pages = requests.Session()
    pages.trust_env = False
    pages.get(site.command("sign_in_link", "boss", "--url", site.url)["link"], timeout=PATIENCE).raise_for_status()
    return pages


def _posted(pages: requests.Session, url: str, **form: object) -> tuple[int, str]:
    return _said(pages.post(url, headers={"X-CSRFToken": pages.cookies["subjsite_csrf"]}, timeout=PATIENCE, **form))


def _said(answer: requests.Response) -> tuple[int, str]:
    return answer.status_code, answer.text
