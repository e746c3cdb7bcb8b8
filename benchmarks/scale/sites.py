"""Building each site in the data folder and database that the environment names."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.db import connection

from benchmarks.scale.copying import multiply
from benchmarks.scale.seeding import DOCUMENTS, PROJECT, command, seed
from subjsite.jobs.models import Job
from subjsite.jobs.running import execute


def synthetic(documents: int) -> None:
    seed()
    multiply(documents // DOCUMENTS)


def demo() -> None:
    command("load_demo")
    while job := Job.objects.claimable().order_by("pk").first():
        execute(job.pk)


def real(name: str, path: str) -> None:
    command("import_corpus", f"{PROJECT}/{name}", str(Path(os.environ["SUBJSITE_TEST_DATA"], path)))


BUILDERS: dict[str, Callable[[], None]] = {
    "demo": demo,
    "mpqa": partial(real, "mpqa", "mpqa/mpqa-2.0.zip"),
    "bbc": partial(real, "bbc", "text/bbc-news.zip"),
    "10k": partial(synthetic, 10_000),
    "100k": partial(synthetic, 100_000),
}


def build(site: str) -> None:
    BUILDERS[site]()
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")  # as autovacuum soon would
