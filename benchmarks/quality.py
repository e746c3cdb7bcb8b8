"""Print the figures of docs/methods.md and docs/lexicons.md, from the research data in SUBJSITE_TEST_DATA."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from corpora.formats.report import Report
from subjsite.demo.addresses import addresses
from tests.site import MANAGE

LEXICON = "lexicons/subjclueslen1-HLTEMNLP05.tff"


def manage(*arguments: object) -> Any:
    command = [*MANAGE, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def figure(value: float, ends: Any) -> str:
    return f"{value:.3f} ({ends[0]:.3f}–{ends[1]:.3f})"


def show(title: str, scores: dict[str, Any]) -> None:
    print(f"{title}: {scores['instances']} cases in {scores['documents']} documents, {scores['undecided']} undecided")
    accuracy = figure(scores["accuracy"], scores["accuracy_interval"])
    print(f"  accuracy {accuracy}, baseline {scores['baseline']:.3f}, macro-F1 {scores['macro_f1']:.3f}")
    for label, own in scores["classes"].items():
        precision, recall = (figure(own[name], own[f"{name}_interval"]) for name in ("precision", "recall"))
        print(f"  {label}: {own['support']} cases, {own['answered']} answered, precision {precision}, recall {recall}")


def import_mpqa(data: Path, scratch: Path) -> None:
    """With the subset `reported`: MPQA-420 without the documents that are set aside for choosing settings."""
    with ZipFile(data / "mpqa/mpqa-2.0.zip") as archive:
        archive.extractall(scratch)
    [original] = scratch.glob("*/doclist.mpqaOriginalSubset")
    reported = set(original.read_text().split()) - set((data / "mpqa/tuning-documents.txt").read_text().split())
    original.with_suffix(".reported").write_text("\n".join(sorted(reported)))
    manage("import_corpus", "bench/mpqa", original.parent, "--no-analyse")


def rules(data: Path) -> None:
    manage("import_lexicon", "bench/mpqa", data / LEXICON)
    for lexicon in ("mpqa", "starter"):
        options = ["--corpus", "mpqa", "--subset", "reported", "--lexicon", lexicon]
        rules = manage("train", "bench/rules", "--task", "sentence", "--method", "rules", *options)
        show(f"Rules, {lexicon} lexicon", rules["scores"])


def coverage() -> None:
    report = manage("lexicon_report", "bench/mpqa", "--corpus", "mpqa", "--subset", "reported")
    print("Coverage and false hits, mpqa lexicon:")
    for name in ("coverage", "false_hits", "most_frequent"):
        print(f"  {name}: {json.dumps(report[name])}")


def swsd(scratch: Path) -> None:
    records = (
        {"name": record.name, "text": record.text, "annotations": [tag.as_span() for tag in record.annotations]}
        for record in addresses(Report())
    )
    (path := scratch / "addresses.jsonl").write_text("\n".join(map(json.dumps, records)))
    manage("import_corpus", "bench/addresses", path, "--no-analyse")
    result = manage("train", "bench/swsd", "--task", "sense", "--method", "paper", "--corpus", "addresses")
    show(f"SWSD, {len(result['scores']['words'])} words of the demo (model-labelled)", result["scores"])
    print(*result["warnings"], sep="\n")


@contextmanager
def own_home(ready: str | None = None) -> Iterator[tuple[Path, Path]]:
    """Give the commands a temporary data folder, empty or a copy of `ready`. Yields the research data and scratch."""
    if not (folder := os.environ.get("SUBJSITE_TEST_DATA")):
        sys.exit("Set SUBJSITE_TEST_DATA to the folder with the research data.")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ["SUBJSITE_HOME"] = str(scratch / "home")
        for name in ("DATABASE_URL", "REDIS_URL"):  # or the commands would write to a live site
            os.environ.pop(name, None)
        if ready:
            shutil.copytree(ready, scratch / "home")
        yield Path(folder), scratch


def main() -> None:
    with own_home() as (data, scratch):
        import_mpqa(data, scratch)
        rules(data)
        swsd(scratch)


if __name__ == "__main__":
    main()
