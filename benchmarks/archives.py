"""CPU time and peak memory of backup, restore, export_project and import_project.

    python -m benchmarks.archives [ANNOTATIONS]

The backup is of an SQLite site. With DATABASE_URL, the other three run on that database, which must be empty.
"""

import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.site import MANAGE

SPANS = 200  # in each document
TEXT = "Critics denounced the plan, which passed on Monday. " * 40


def run(environment: dict[str, str], *arguments: object) -> str:
    started = time.monotonic()
    process = subprocess.Popen([*MANAGE, *map(str, arguments)], env=environment, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed.")
    cpu, wall = used.ru_utime + used.ru_stime, time.monotonic() - started
    return f"| `{arguments[0]}` | {cpu:.1f} s CPU | {wall:.1f} s wall | {used.ru_maxrss >> 10} MB |"


def fill(home: Path, environment: dict[str, str], annotations: int) -> None:
    """Each document is imported with one span, which SQL then repeats along the text."""
    attributes = {"polarity": "negative", "intensity": "high"}
    span = {"type": "direct-subjective", "start": 0, "end": 9, "attributes": attributes}
    records = ({"name": str(n), "text": TEXT, "annotations": [span]} for n in range(annotations // SPANS))
    (source := home.with_suffix(".jsonl")).write_text("\n".join(map(json.dumps, records)))
    run(environment, "import_corpus", "lab/news", source, "--no-analyse")
    kept = "document_id, layer_id, type, attributes, fragments, links"
    with closing(sqlite3.connect(home / "subjsite.sqlite3")) as database, database:
        database.execute(
            f"WITH RECURSIVE steps(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM steps WHERE n < {SPANS - 1}) "
            f'INSERT INTO corpora_annotation ({kept}, start, "end") '
            f"SELECT {kept}, 10 * n, 10 * n + 9 FROM corpora_annotation CROSS JOIN steps"
        )


def main(annotations: int = 2_000_000) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        first = os.environ | {"SUBJSITE_HOME": str(folder / "first"), "DATABASE_URL": ""}
        second = os.environ | {"SUBJSITE_HOME": str(folder / "second")}
        fill(folder / "first", first, annotations)
        print(run(first, "backup", folder / "backup.zip"), flush=True)
        run(second, "migrate")
        print(run(second, "restore", folder / "backup.zip"), flush=True)
        print(run(second, "export_project", "lab", "--output", folder / "lab.zip"), flush=True)
        print(run(second, "import_project", folder / "lab.zip", "--name", "copy"), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
