"""CPU time and peak memory of commands and jobs, on one core, at two sizes ten times apart.

Each step runs in a new process. Its time leaves out starting Django, and includes its PostgreSQL process.
DATABASE_URL can name a PostgreSQL server on this machine, on which each size gets a new database. It needs Linux.
"""

import argparse
import os
import re
import resource
import signal
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django

from benchmarks.scale.__main__ import create_database

SIZES = {"WITHOUT_PARSES": (10_000, 100_000), "WITH_PARSES": (250, 2500)}
LIMIT = 600  # seconds for one step


def prepare(group: str, documents: int) -> list[str]:
    from benchmarks.scale import steps

    steps.prepare(documents)
    return list(getattr(steps, group))


def measure(group: str, name: str) -> str:
    from django.db import connection

    from benchmarks.scale import steps
    from benchmarks.scale.walking import cpu_time

    signal.alarm(LIMIT)
    connection.ensure_connection()
    started = cpu_time()
    getattr(steps, group)[name]()
    seconds, peak = cpu_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            if connection.vendor == "sqlite"
            else "SELECT pg_database_size(current_database())"
        )
        return f"{seconds:.2f} | {peak} | {cursor.fetchone()[0] / 2**20:.1f}"


def apart(*call: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn"), initializer=django.setup) as process:
        return process.submit(*call).result()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale.jobs", description=__doc__)
    parser.add_argument("--groups", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--sizes", nargs="+", type=int, metavar="DOCUMENTS")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the import, and the steps that match")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the data folders in this one")
    options, server = parser.parse_args(), os.environ.get("DATABASE_URL", "")
    os.environ.update(DJANGO_SETTINGS_MODULE="subjsite.settings", SUBJSITE_CORES="1", OPENBLAS_NUM_THREADS="1")
    os.environ["PGOPTIONS"] = "-c max_parallel_workers_per_gather=0"  # whose time would not be counted
    print("| Step | Documents | CPU seconds | Peak MB | Database MB |\n|---|--:|--:|--:|--:|")
    for group in options.groups:
        for documents in options.sizes or SIZES[group]:
            with TemporaryDirectory() as folder:
                site = f"{group.lower()}_{documents}"
                os.environ["SUBJSITE_HOME"] = str(Path(options.keep or folder, site))
                os.environ["DATABASE_URL"] = server and create_database(server, site)
                for name in apart(prepare, group, documents):
                    if name == "import" or re.search(options.only, name):
                        print(f"| {name} | {documents:,} | {apart(measure, group, name)} |", flush=True)


if __name__ == "__main__":
    main()
