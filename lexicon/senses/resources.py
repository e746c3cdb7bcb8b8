"""Finding WordNet and SemCor, and the job that adds them."""

import os
from functools import lru_cache
from pathlib import Path

import platformdirs

from corpora.formats import read_corpus
from corpora.formats.report import Report
from corpora.importing import import_records
from corpora.importing.discarding import discard_staged
from lexicon.senses.wordnet import WordNet
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run

WORDNET, SEMCOR = "wordnet", "semcor"
RESOURCES = {WORDNET: "WordNet", SEMCOR: "SemCor"}

_load = lru_cache(maxsize=1)(WordNet)


def _cache_folder() -> Path:
    return platformdirs.user_cache_path("subjsite") / "nltk_data"


def path_of(resource: str) -> Path | None:
    """Its zip or folder, under NLTK_DATA or else in the user's cache."""
    roots = [*filter(None, os.environ.get("NLTK_DATA", "").split(os.pathsep)), str(_cache_folder())]
    places = (Path(root, "corpora", name).expanduser() for root in roots for name in (f"{resource}.zip", resource))
    return next(filter(Path.exists, places), None)


def wordnet() -> WordNet | None:
    """None also for a damaged copy, so that pages still open. Adding WordNet then says what is wrong with it."""
    try:
        return _load(path) if (path := path_of(WORDNET)) else None
    except Refusal:
        return None


def resource_order(resource: str) -> Order:
    if resource not in RESOURCES:
        raise Refusal(f"There is no resource “{resource}”. Choose from: {', '.join(RESOURCES)}.", field="resource")
    if resource == SEMCOR:  # parsing all of it takes minutes, so that is left to the jobs that need it
        return Order(add_semcor, "Add SemCor as the corpus semcor", {"corpus": SEMCOR, "analyse": False})
    return Order(add_wordnet, "Add WordNet")


@job_kind("add-wordnet")
def add_wordnet(run: Run) -> None:
    _load(path := path_of(WORDNET) or _download(run, WORDNET))
    with run.finishing() as result:
        result.update(summary="WordNet is ready, for every project.", page=["senses", run.job.project.slug])
        run.log(f"It is in {path}.")


@job_kind("add-semcor", discard=discard_staged)
def add_semcor(run: Run) -> None:
    path, report = path_of(SEMCOR) or _download(run, SEMCOR), Report()
    import_records(run, read_corpus(path, report, name=path.name, format=SEMCOR), report, path.name)


def _download(run: Run, resource: str) -> Path:
    from nltk.downloader import Downloader, ErrorMessage

    downloader = Downloader(os.environ.get("SUBJSITE_NLTK_INDEX"), str(_cache_folder()))
    for message in downloader.incr_download(resource, extract=False):
        if isinstance(message, ErrorMessage):
            raise Refusal(
                f"{RESOURCES[resource]} could not be fetched: {message.message}. "
                f"Connect to the network, or set NLTK_DATA to a folder that holds corpora/{resource}.zip."
            )
        run.progress(0, f"Fetching {RESOURCES[resource]}")
    return _cache_folder() / "corpora" / f"{resource}.zip"
