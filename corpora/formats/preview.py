"""What an import would bring, from the start of its file. Nothing is stored."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from corpora.formats import TABLE, UNNAMED, check_format, format_of, read_corpus, table
from corpora.formats.columns import Columns, open_table, plain, usual_column
from corpora.formats.files import of_kind, opened
from corpora.formats.labels import means_subjectivity
from corpora.formats.report import Report
from corpora.formats.single_source import check_layer, into_layer
from corpora.records import Record
from subjsite.errors import Refusal
from subjsite.wording import counted

SHOWN = 5  # documents, or rows of a table
READ_DOCUMENTS = 100
READ_CHARACTERS = 1_000_000
READ_ROWS = 2000
EXCERPT = 600
LEAD = 100  # characters before the first span
SPANS = 100


@dataclass(frozen=True)
class FirstRows:
    file: str
    header: list[str]
    rows: list[list[str]]
    guess: Columns


@dataclass
class Preview:
    """The counts are of the documents that were `read`, which are all of them only if it is `complete`."""

    format: str = ""
    read: int = 0
    complete: bool = False
    excerpts: list[dict[str, Any]] = field(default_factory=list)
    layers: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    error: str | None = None  # the import would stop with this
    table: FirstRows | None = None

    @property
    def summary(self) -> str:
        documents, annotations = counted(self.read, "document"), counted(self.types.total(), "annotation")
        return (
            f"Read as {self.format}, {'it has' if self.complete else 'it begins with'} {documents} and {annotations}."
        )

    def to_data(self) -> dict[str, Any]:
        columns = self.table.header if self.table else None
        return {name: value for name, value in vars(self).items() if name != "table"} | {"columns": columns}


def preview(path: Path, name: str, *, format: str = "", columns: Columns | None = UNNAMED, layer: str = "") -> Preview:
    """With None for `columns`, a table is read by a guess at them."""
    format, layer = check_format(format, columns or UNNAMED), check_layer(layer)
    found, report = Preview(), Report(sample=READ_ROWS)
    try:
        with opened(path, name) as files:
            found.format = format_of(files, format)
            if found.format == TABLE:
                first = of_kind(files, table.SUFFIXES, Report())[0]
                with open_table(first, Report(), columns or UNNAMED) as grid:
                    rows = [cells for _, cells in islice(grid.rows, SHOWN)]
                found.table = FirstRows(first.name, grid.header, rows, _guess(grid.header, rows))
        columns = columns or (found.table.guess if found.table else UNNAMED)
        with closing(read_corpus(path, report, name=name, format=found.format, columns=columns)) as records:
            _read(into_layer(records, layer, "imported") if layer else records, found)
        found.complete &= not report.cut_short
    except Refusal as refusal:
        found.error = str(refusal)
    found.warnings = report.warnings()
    return found


def _read(records: Iterable[Record], found: Preview) -> None:
    characters = 0
    for record in records:
        if found.read == READ_DOCUMENTS or characters > READ_CHARACTERS:
            return
        found.read += 1
        characters += len(record.text)
        found.layers.update(dict.fromkeys(record.layers, 0) | Counter(draft.layer for draft in record.annotations))
        found.types.update(draft.type for draft in record.annotations)
        if len(found.excerpts) < SHOWN:
            found.excerpts.append(_excerpt(record))
    found.complete = True


def _excerpt(record: Record) -> dict[str, Any]:
    """The stretch of text in which the annotations begin. Their offsets count from its start, and are cut to it."""
    first = min((draft.start for draft in record.annotations if draft.start < draft.end), default=0)
    offset = 0 if first < EXCERPT - LEAD else record.text.find(" ", first - LEAD, first) + 1 or first
    text = record.text[offset : offset + EXCERPT]
    if offset + EXCERPT < len(record.text):
        text = text[: text.rfind(" ", EXCERPT - LEAD) + 1 or EXCERPT]

    def cut(start: int, end: int) -> list[int]:
        return [start - offset, min(end - offset, len(text))]

    def inside(start: int, end: int) -> bool:
        return 0 <= start - offset < len(text) + (start == end)

    annotations = []
    for draft in sorted((d for d in record.annotations if inside(d.start, d.end)), key=lambda d: d.start)[:SPANS]:
        start, end = cut(draft.start, draft.end)
        fragments = [cut(*part) for part in draft.fragments if inside(*part)]
        words = " … ".join(text[a:b] for a, b in [(start, end), *fragments])
        place = {"start": start, "end": end, "fragments": fragments, "words": words}
        annotations.append({"layer": draft.layer, **draft.as_span(), **place})
    return {"name": record.name, "length": len(record.text), "offset": offset, "text": text, "annotations": annotations}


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
