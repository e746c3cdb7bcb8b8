"""Corpus formats. Each module has `recognises(files)` and `read(files, report)`, which yields records."""

from collections.abc import Iterator
from pathlib import Path

from corpora.formats import jsonl, mpqa, text
from corpora.formats.files import opened
from corpora.formats.report import Report
from corpora.records import Record
from subjsite.errors import Refusal

FORMATS = {"mpqa": mpqa, "jsonl": jsonl, "text": text}  # in the order in which they are tried


def check_format(name: str) -> str:
    if name and name.lower() not in FORMATS:
        raise Refusal(f"There is no format “{name}”. Choose from: {', '.join(FORMATS)}.", field="format")
    return name.lower()


def read_corpus(path: Path, report: Report, *, name: str = "", format: str = "") -> Iterator[Record]:
    """Read a file, folder or zip. `name` is what messages call it, and `format` is recognised if not given."""
    name = name or path.name
    with opened(path, name) as files:
        report.format = check_format(format) or next((key for key, f in FORMATS.items() if f.recognises(files)), "")
        if not report.format:
            raise Refusal(
                f"{name}: This is not plain text (.txt), JSON lines (.jsonl) or an MPQA database. "
                "If it is one of these under another name, choose the format."
            )
        count = 0
        for record in FORMATS[report.format].read(files, report):
            count += 1
            yield record
        if not count:
            raise Refusal(f"{name}: It holds no documents. {' '.join(report.warnings())}".strip())
