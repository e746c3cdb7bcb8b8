"""Time every page and REST call on real corpora and on synthetic ones of 10,000 and 100,000 documents.

Sites are built in FOLDER and used again by later runs. They take 3 GB on each database. The sites mpqa and bbc need
SUBJSITE_TEST_DATA.
"""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.scale.report import report
from benchmarks.scale.visiting import visit

SITES = ["demo", "mpqa", "bbc", "10k", "100k"]


def create_database(server: str, name: str) -> str:
    """Returns its URL."""
    import psycopg

    with psycopg.connect(server, autocommit=True) as database:
        if not database.execute("SELECT FROM pg_database WHERE datname = %s", [name]).fetchall():
            database.execute(f"CREATE DATABASE {name}")
    return urlsplit(server)._replace(path=f"/{name}").geturl()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scale", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--sites", nargs="+", choices=SITES, default=SITES)
    parser.add_argument("--postgresql", metavar="URL", help="also there, as a superuser, in databases named scale_SITE")
    parser.add_argument("--only", default="", metavar="PATTERN", help="only the addresses that match")
    parser.add_argument(
        "--whole", action="store_true", help="time the calls that must read all the work, and no others"
    )
    parser.add_argument("--cpu", action="store_true", help="count CPU time, on a machine that is busy with other work")
    options, walks = parser.parse_args(), {}
    for server in ("", options.postgresql)[: 1 + bool(options.postgresql)]:
        for site in options.sites:
            name = site + "-postgresql" * bool(server)
            database = server and create_database(server, f"scale_{site}")
            started = time.monotonic()
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                walks[name] = process.submit(visit, site, options.folder / name, database, options).result()
            print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    print(*report(walks), sep="\n")


if __name__ == "__main__":
    main()
