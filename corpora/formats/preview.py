"""The first rows of a table, and a guess at its columns, for a person to correct."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from corpora.formats import TABLE, UNNAMED, format_of, table
from corpora.formats.columns import Columns, open_table, plain, usual_column
from corpora.formats.files import of_kind, opened
from corpora.formats.labels import means_subjectivity
from corpora.formats.report import Report

ROWS = 5


@dataclass(frozen=True)
class Preview:
    file: str
    header: list[str]
    rows: list[list[str]]
    guess: Columns
    notes: list[str]


def preview(path: Path, name: str, format: str = "") -> Preview | None:
    """Of the first table in a file, folder or zip, or None if that is in another format."""
    report = Report()
    with opened(path, name) as files:
        if format_of(files, format) != TABLE:
            return None
        first = of_kind(files, table.SUFFIXES, report)[0]
        with open_table(first, report, UNNAMED) as found:
            rows = [cells for _, cells in islice(found.rows, ROWS)]
    return Preview(first.name, found.header, rows, _guess(found.header, rows), report.warnings())


def _guess(header: list[str], rows: list[list[str]]) -> Columns:
    """Bolder than an import without options, because the guess is shown before it is used."""
    cells = {name: [row[index] for row in rows if row[index]] for index, name in enumerate(header)}
    text = usual_column(header, "text") or max(header, key=lambda name: len(" ".join(cells[name]).split()))
    annotator = usual_column([name for name in header if name != text], "annotator")
    others = [name for name in header if name not in (text, annotator)]
    labels = [
        usual_column(others, "label"),
        *(name for name in others if cells[name] and all(map(means_subjectivity, cells[name]))),
        *(name for name in others if {"label", "rating"} & set(plain(name).split())),
    ]
    return Columns(text, next(filter(None, labels), ""), annotator)
