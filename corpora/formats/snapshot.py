"""A snapshot's download: JSON lines, beside JSON files that are not records."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from corpora.formats import jsonl
from corpora.formats.files import File, of_kind
from corpora.formats.report import Report
from corpora.records import Record

RECORDS, SCHEME, GUIDELINES, CARD, README = "records.jsonl", "scheme.json", "guidelines.md", "card.json", "README.md"


def recognises(files: list[File]) -> bool:
    return {RECORDS, SCHEME, CARD} <= set(map(_name, files))


def read(files: list[File], report: Report) -> Iterator[Record]:
    report.note("A snapshot's records are imported. Its scheme and guidelines do not replace the project's.")
    others = [file for file in files if _name(file) not in (SCHEME, GUIDELINES, CARD, README)]
    return jsonl.read(of_kind(others, (".jsonl",), report), report)


def _name(file: File) -> str:
    return PurePosixPath(file.name).name
