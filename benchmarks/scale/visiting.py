"""Building one site, if it is not there yet, and walking it."""

import argparse
import os
from importlib import import_module
from pathlib import Path

import django

from benchmarks.scale.report import Timing


def visit(site: str, home: Path, database: str, options: argparse.Namespace) -> list[Timing]:
    """In a process of its own, since Django reads its settings once."""
    os.environ.update(SUBJSITE_HOME=str(home), DATABASE_URL=database, REDIS_URL="", OPENBLAS_NUM_THREADS="1")
    os.environ["DJANGO_SETTINGS_MODULE"] = "subjsite.settings"
    os.environ["SUBJSITE_CORES"] = "1"  # idle parsers would keep this process from ending for minutes
    if options.cpu:
        os.environ["PGOPTIONS"] = "-c max_parallel_workers_per_gather=0"  # whose time would not be counted
    django.setup()
    from benchmarks.scale.sites import build
    from benchmarks.scale.walking import Walk
    from subjsite.database import migrate_if_needed

    if not (built := home / "built").exists():
        build(site)
        built.touch()
    migrate_if_needed()
    import_module("subjsite.wsgi")  # sets the process up as the server does
    return list(Walk(cpu=options.cpu).timings(options.only, whole=options.whole))
