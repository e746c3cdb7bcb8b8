"""Time each export format through REST, and measure the memory that it adds, in a data folder of its own.

Each export runs in a new process. Added memory is the rise of its peak resident size over what it had after exporting
one document, so it leaves out loading Python, Django and spaCy. That first export's own rise is shown beside it.
DATABASE_URL can name an empty PostgreSQL database to use instead of SQLite. It needs Linux.
"""

import argparse
import json
import multiprocessing
import os
import random
import re
import tempfile
import time
from pathlib import Path
from typing import Any

import django

SENTENCES, WORDS = 20, 12  # a document has 20 sentences, each with 4 expressions and a sense tag
TYPES = ["agent", "direct-subjective", "expressive-subjectivity", "target"]
PER_DOCUMENT = SENTENCES * (len(TYPES) + 1)
LIMIT_MB = 50


def record(number: int, rng: random.Random) -> dict[str, Any]:
    """Words follow a long-tailed distribution, so that the vocabulary grows with the corpus as a real one does."""
    text, sentences, annotations = "", [], []
    for _ in range(SENTENCES):
        words = []
        for _ in range(WORDS):
            word = "".join(chr(97 + int(digit)) for digit in str(int(rng.paretovariate(0.35)))) + "ing"
            words.append((len(text), len(text) + len(word)))
            text += word + " "
        text = text[:-1] + ". "
        sentences.append([words[0][0], len(text) - 1])
        source = len(annotations)
        for place, kind in enumerate(TYPES):
            span = {"id": len(annotations), "type": kind, "start": words[3 * place][0], "end": words[3 * place + 1][1]}
            judged = {"attributes": {"polarity": "negative", "intensity": "high"}, "links": {"nested-source": [source]}}
            annotations.append(span | (judged if "subjectiv" in kind else {}))
        tag = {"subjectivity": "objective", "key": "plan%1:09:00::"}
        annotations.append({"type": "sense", "start": words[-1][0], "end": words[-1][1], "attributes": tag})
    split = "train" if number else "dev"
    return {"name": f"wire-{number}", "text": text, "split": split, "sentences": sentences, "annotations": annotations}


def megabytes(line: str) -> float:
    return int(re.findall(rf"{line}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(corpus: int, token: str, format: str) -> None:
    django.setup()
    from django.test import Client

    client = Client(headers={"host": "localhost", "authorization": f"Token {token}"})

    def export(**query: str) -> tuple[int, float]:
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = megabytes("VmRSS")
        size = sum(map(len, client.get(f"/api/v1/corpora/{corpus}/export.{format}", query).streaming_content))
        return size, megabytes("VmHWM") - before

    client.get(f"/api/v1/corpora/{corpus}/")
    _, loading = export(split="dev")
    wall, cpu = time.perf_counter(), time.process_time()
    size, added = export()
    print(
        f"  {format:<16} {time.perf_counter() - wall:6.1f} s ({time.process_time() - cpu:5.1f} s of CPU) "
        f"{size / 2**20:6.1f} MB written, {added:5.1f} MB added, {loading:4.0f} MB on first use",
        flush=True,
    )
    assert added < LIMIT_MB


def main(home: Path) -> None:
    os.environ.update(SUBJSITE_HOME=str(home), DJANGO_SETTINGS_MODULE="subjsite.settings", OPENBLAS_NUM_THREADS="1")
    django.setup()
    from django.core.management import call_command

    from corpora.exporting.formats import FORMATS
    from corpora.models import Corpus
    from subjsite.accounts.members import add_member
    from subjsite.accounts.projects import create_project
    from subjsite.accounts.tokens import issue_token

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spans", type=int, nargs="+", default=[200_000, 2_000_000])
    parser.add_argument("--formats", choices=FORMATS, nargs="+", default=list(FORMATS))
    options = parser.parse_args()
    call_command("migrate", verbosity=0)
    token = issue_token(add_member(project=create_project(name="lab"), username="reader", role="viewer").user)
    failed = False
    for spans in options.spans:
        rng = random.Random(0)
        with (path := home / "corpus.jsonl").open("w") as file:
            file.writelines(json.dumps(record(number, rng)) + "\n" for number in range(spans // PER_DOCUMENT))
        call_command("import_corpus", f"lab/{spans}", path, "--no-analyse")
        for format in options.formats:
            arguments = (Corpus.objects.get(name=spans).pk, token, format)
            process = multiprocessing.get_context("spawn").Process(target=measure, args=arguments)
            process.start()
            process.join()
            failed |= bool(process.exitcode)
    raise SystemExit(failed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
