"""Corpus formats. Each module has `recognises(files)` and `read(files, report)`, which yields records."""

from collections.abc import Generator
from pathlib import Path

from corpora.formats import (
    brat,
    doccano,
    gate,
    jsonl,
    label_studio,
    mpqa,
    semcor,
    senseval,
    snapshot,
    table,
    text,
    uima,
)
from corpora.formats.columns import Columns
from corpora.formats.files import File, opened
from corpora.formats.report import Report
from corpora.records import Record
from subjsite.errors import Refusal

TABLE = "table"
FORMATS = {
    "mpqa": mpqa,
    "uima": uima,
    "gate": gate,
    "snapshot": snapshot,
    "brat": brat,
    "label-studio": label_studio,
    "doccano": doccano,
    "jsonl": jsonl,
    "semcor": semcor,
    "senseval": senseval,
    TABLE: table,
    "text": text,
}  # in the order in which they are tried
ALIASES = dict.fromkeys(("csv", "tsv", "xlsx"), TABLE)
UNNAMED = Columns()


def check_format(name: str, columns: Columns = UNNAMED) -> str:
    """The format's own name. Naming a column says that the file is a table."""
    format = ALIASES.get(name.lower(), name.lower())
    if format and format not in FORMATS:
        raise Refusal(f"There is no format “{name}”. Choose from: {', '.join(FORMATS)}.", field="format")
    if columns == UNNAMED:
        return format
    if format not in ("", TABLE):
        raise Refusal(f"Only a table has columns, but the format is {format}.", field="format")
    return TABLE


def format_of(files: list[File], chosen: str = "") -> str:
    return chosen or next((key for key, module in FORMATS.items() if module.recognises(files)), "")


def read_corpus(
    path: Path, report: Report, *, name: str = "", format: str = "", columns: Columns = UNNAMED
) -> Generator[Record, None, None]:
    """Read a file, folder or zip. `name` is what messages call it, and `format` is recognised if not given."""
    name = name or path.name
    with opened(path, name) as files:
        report.format = format_of(files, check_format(format, columns))
        if not report.format:
            raise Refusal(
                f"{name}: This is in none of the formats that can be read: {', '.join(FORMATS)}. "
                "If it is one of them under another name, choose the format."
            )
        options = {"columns": columns} if report.format == TABLE else {}
        count = 0
        for record in FORMATS[report.format].read(files, report, **options):
            count += 1
            yield record
        if not count:
            raise Refusal(f"{name}: It holds no documents. {' '.join(report.warnings())}".strip())
