"""Time every command's start, and whole runs of those that need no model, on a site with one small corpus.

Each figure is the least of several runs, in a data folder of its own, with SQLite and the embedded broker.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from tests.site import MANAGE

RUNS = [
    "import_corpus lab/news records.jsonl --no-analyse",
    "export_corpus lab/news --format jsonl --output out.jsonl",
    "agreement lab/news",
    "add_member lab ada --role annotator --token",
    "sign_in_link",
    "export_lexicon lab/starter --output starter.tff",
    "export_sense_labels lab --output labels.csv",
    "doctor database broker storage disk modes",
    "--help",
]


def record(number: int) -> dict[str, object]:
    span = {"type": "direct-subjective", "start": 8, "end": 17, "attributes": {"polarity": "negative"}}
    return {
        "text": f"Critics denounced plan {number}.",
        "layers": [{"name": name, "kind": "imported", "completed": "2027-01-02T10:00:00Z"} for name in "ab"],
        "annotations": [span | {"layer": name} for name in "ab"],
    }


def timed(arguments: str) -> tuple[float, float]:
    """Seconds of CPU, and seconds on the clock."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([*MANAGE, *arguments.split()], stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=3)
    repeat = parser.parse_args().repeat
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(SUBJSITE_HOME=f"{folder}/home", DATABASE_URL="", REDIS_URL="")
        Path("records.jsonl").write_text("".join(json.dumps(record(number)) + "\n" for number in range(10)))
        timed(RUNS[0])  # makes the database
        listed = subprocess.check_output([*MANAGE, "--help"], text=True).splitlines()
        starts = [f"{line.split()[0]} --help" for line in listed if line.startswith("  ")]
        print("| Command | CPU, s | Clock, s |\n|---|---|---|")
        for arguments in RUNS + starts:
            cpu, clock = map(min, zip(*(timed(arguments) for _ in range(repeat)), strict=True))
            print(f"| `{arguments}` | {cpu:.2f} | {clock:.2f} |", flush=True)


if __name__ == "__main__":
    main()
