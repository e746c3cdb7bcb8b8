"""Fuzz the readers of corpora, lexicons, sense labels, searches and Markdown, with atheris.

    python -m benchmarks.fuzz_parsers FOLDER [--seconds 600] [--only brat,mpqa]

FOLDER keeps the inputs, so that a later run goes on from them, and gets a file for each finding: any exception but a
refusal, a slow input, or accepted data that cannot be stored. Findings that no longer fail are removed at the start.
"""

import argparse
import hashlib
import logging
import os
import random
import signal
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import atheris
import django

from benchmarks.parser_inputs import MAX_SAMPLE, parts, samples, upload, varied, written

SLOW = 3  # seconds of CPU, with the instrumentation
PER_TARGET = 60  # samples
TYPED = {
    "query": 'lemma:be "not very" crit* don\'t “a b” NEAR OR -x',
    "markup": "# A\n\n*b* [c](http://d 'e') ![f](g) <i>h</i> <mailto:j> `k`\n\n"
    "| l |\n|--:|\n| m |\n\n> 2. n\n\n```o\np\n```",
}


class Slow(BaseException):
    """No reader can catch it by mistake."""


class Fuzzer:
    def __init__(self, folder: Path, scratch: Path) -> None:
        with atheris.instrument_imports(include=["corpora", "lexicon", "subjsite"]):
            django.setup()
            from benchmarks import parser_checks
        self.checks, self.file = parser_checks, scratch / "upload"
        self.inputs, self.findings = folder / "inputs", folder / "findings"
        self.runs, self.accepted, self.end = Counter[str](), Counter[str](), float("inf")
        self.passed, self.parents = set[int](), list[bytes]()
        self.findings.mkdir(parents=True, exist_ok=True)
        signal.signal(signal.SIGVTALRM, self._interrupt)

    def _interrupt(self, *_: Any) -> None:
        raise Slow

    def read(self, data: bytes) -> bool:
        """Whether it was accepted."""
        target, files = parts(data)
        if target not in self.checks.TARGETS or not files:
            return False
        name, content = upload(files)
        self.file.write_bytes(content)
        self.runs[target] += 1
        signal.setitimer(signal.ITIMER_VIRTUAL, SLOW)
        try:
            self.checks.TARGETS[target](self.file, name)
        except self.checks.Refusal:
            return False
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        self.accepted[target] += 1
        self.passed.add(hash(data))
        return True

    def check(self, data: bytes) -> None:
        """A finding does not end the run. The shortest input is kept for each place and kind of failure."""
        try:
            self.read(data)
        except (Exception, Slow) as error:
            ours = [f for f in traceback.extract_tb(error.__traceback__)[2:] if "site-packages" not in f.filename]
            place = [
                f for f in ours if Path(f.filename).is_relative_to(Path(__file__).parents[1]) and f.name != "_interrupt"
            ][-1]
            kept = self.findings / f"{parts(data)[0]}-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not kept.exists():
                print(f"{kept}: {ascii(str(error))[:200]}", flush=True)
            if not kept.exists() or len(data) < kept.stat().st_size:
                kept.write_bytes(data)
        if time.process_time() > self.end:
            self.finish()

    def finish(self) -> None:
        for target, runs in sorted(self.runs.items()):
            print(f"{target:14}{runs:9,} inputs{self.accepted[target]:9,} accepted")
        print(f"{self.runs.total():,} inputs. Findings: {(found := len(list(self.findings.iterdir())))}", flush=True)
        self.file.unlink()
        self.file.parent.rmdir()
        os._exit(bool(found))  # libFuzzer takes any other way out for a crash

    def seed(self) -> None:
        found = [written(target, [("typed", text.encode())]) for target, text in TYPED.items()]
        for path, files in samples():
            with suppress(self.checks.Refusal):
                next(self.checks.read_corpus(path, report := self.checks.Report()))
            found += [written(target, files) for target in (report.format, "any") if target]
            if len(files) > 1:
                found.append(written("zip", [upload(files)]))
            for target in ("lexicon", "sense-labels"):
                if "lexicon" in target or b"key" in files[0][1]:
                    found += filter(self.read, [written(target, files)])
        taken = Counter[str]()
        for data in random.Random(0).sample(sorted(set(found)), len(set(found))):
            taken[target := parts(data)[0]] += 1
            if taken[target] <= PER_TARGET:
                (self.inputs / target).mkdir(parents=True, exist_ok=True)
                (self.inputs / target / hashlib.sha1(data).hexdigest()).write_bytes(data)

    def run(self, seconds: int, targets: list[str]) -> None:
        if not self.inputs.exists():
            self.seed()
        for earlier in list(self.findings.iterdir()):
            data = earlier.read_bytes()
            earlier.unlink()
            self.check(data)
        for path in list(filter(Path.is_file, self.inputs.rglob("*"))):  # libFuzzer writes all to its first folder
            if (folder := self.inputs / parts(path.read_bytes())[0]).name in self.checks.TARGETS:
                path.rename(folder / path.name)
        folders = [self.inputs / target for target in targets] if targets else []
        self.runs.clear()
        self.accepted.clear()
        self.end = time.process_time() + seconds
        options = [f"-max_len={2 * MAX_SAMPLE}", "-verbosity=0", "-entropic_scale_per_exec_time=1", "-reload=0"]
        options += ["-report_slow_units=3600", f"-artifact_prefix={self.findings}/"]  # ours is by CPU, not the clock
        logging.disable(logging.WARNING)
        atheris.Setup(
            [sys.argv[0], *options, *map(str, folders or [self.inputs])], self.check, custom_mutator=self.mutated
        )
        atheris.Fuzz()

    def mutated(self, data: bytes, limit: int, seed: int) -> bytes:
        """Most of what libFuzzer keeps is refused early, so three changes in four start from an accepted input."""
        if hash(data) in self.passed:
            self.parents += [data] * (data not in self.parents)
        elif self.parents and seed % 4:
            data = self.parents[seed // 4 % len(self.parents)]
        result = varied(data, seed, lambda content: atheris.Mutate(content, len(content) + 20))
        return result if len(result) <= limit else data


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seconds", type=int, default=600, help="of CPU")
    parser.add_argument("--only", default="", help="targets, with commas between them")
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch:
        home = str(asked.folder / "home")
        os.environ |= {"DJANGO_SETTINGS_MODULE": "subjsite.settings", "SUBJSITE_HOME": home, "DATABASE_URL": ""}
        Fuzzer(asked.folder, Path(scratch)).run(asked.seconds, [target for target in asked.only.split(",") if target])
