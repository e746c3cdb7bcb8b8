"""CSV, TSV and XLSX tables: a column of texts, and optionally one of labels and one of annotators."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import PurePosixPath
from typing import Any

from corpora.formats import text
from corpora.formats.blinding import revealing_columns
from corpora.formats.columns import Columns, choose, has_tabbed_header, open_table, usual_column
from corpora.formats.entries import Entries, Entry
from corpora.formats.files import File, of_kind
from corpora.formats.labels import MISSING, one_spelling, read_labels
from corpora.formats.report import Report, at
from corpora.formats.values import split_in
from corpora.records import GOLD, MAX_LABEL, SENTENCE, Draft, LayerState, Record
from corpora.scheme import check_value
from subjsite.errors import Refusal
from subjsite.spreadsheets import as_typed

SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls")
MAX_ROWS = 10_000_000
MAX_CELLS = 200_000_000
MAX_NAMES = 500_000  # different labels and annotators, which are all that is held in memory
TOO_LARGE = f"One import can have at most {MAX_ROWS:,} rows and {MAX_CELLS:,} cells. Split it."
PAPERWORK = re.compile(r"(readme|licen[cs]e)\b", re.IGNORECASE)


def recognises(files: list[File]) -> bool:
    """A stray metadata.csv does not make a folder of texts a table, nor a README a folder of tables texts."""
    if all(file.suffix == ".txt" and has_tabbed_header(file) for file in files):  # Excel's "Unicode Text"
        return True
    others = [file for file in files if not PAPERWORK.match(PurePosixPath(file.name).name)]
    return any(file.suffix in SUFFIXES for file in files) and not text.recognises(others)


def read(files: list[File], report: Report, columns: Columns) -> Iterator[Record]:
    """All rows are read first, because the last one can change what the labels mean and which columns are kept."""
    with closing(Entries()) as entries:
        label_column = _gather(entries, of_kind(files, SUFFIXES, report), columns, report)
        yield from _records(entries, label_column, report)


def _records(entries: Entries, label_column: str, report: Report) -> Iterator[Record]:
    attribute, values = read_labels(label_column, entries.labels, report)
    layers = one_spelling(entries.annotators, "Annotators", report)
    hidden = set()
    if layers:
        cells = ([entry.rest for entry in item] for item in entries.items())
        hidden = revealing_columns(cells, label_column, values, report)
    numbers: Counter[str] = Counter()
    done = 0
    for item in entries.items():
        done += len(item)
        report.progress = done / entries.count
        first = item[0]
        numbers[stem := PurePosixPath(first.file).stem] += 1
        metadata = {key: value for key, value in first.rest.items() if key not in hidden}
        with at(first.file, first.line):
            record = Record(f"{stem}-{numbers[stem]}", first.text, metadata, split_in(metadata))
        for layer, value in _labels(item, values, layers, report).items():
            record.sentences = [(0, len(record.text))]
            record.layers[layer] = LayerState(GOLD if layer == GOLD else "imported")
            record.annotations.append(Draft(SENTENCE, 0, len(record.text), {attribute: value}, layer=layer))
        yield record


def _gather(entries: Entries, files: list[File], columns: Columns, report: Report) -> str:
    """Add the rows of all the files, and return the name of their label column."""
    label_column, rows, size = "", 0, 0
    for file in files:
        with open_table(file, report, columns) as table:
            with at(file.name):
                chosen = choose(table.header, columns)
            _tell_choice(table.header, columns, chosen, report)
            label_column = label_column or chosen.label
            for line, cells in report.sampled(table.rows):
                rows, size = rows + 1, size + len(cells)
                if rows > MAX_ROWS or size > MAX_CELLS:
                    raise Refusal(f"{file.name}: {TOO_LARGE}")
                if entry := _entry(file.name, line, dict(zip(table.header, cells, strict=True)), chosen, report):
                    entries.add(entry)
                if len(entries.labels) + len(entries.annotators) > MAX_NAMES:
                    raise Refusal(f"{file.name}: The limit is {MAX_NAMES:,} different labels. Is the column right?")
    return label_column


def _tell_choice(header: list[str], asked: Columns, chosen: Columns, report: Report) -> None:
    for role in ("label", "annotator"):
        name = getattr(chosen, role)
        if name and not getattr(asked, role):
            report.note(f"The column “{name}” was taken as the {role} column.")
        elif not name and (usual := usual_column(header, role)) and usual not in vars(chosen).values():
            report.note(f"The column “{usual}” was read as metadata, because it was not chosen as the {role} column.")
    if chosen.label and not chosen.annotator and "layer" in header:  # as in the export of sentences
        report.note("Every label became gold. To keep layers apart, choose “layer” as the annotator column.")


def _entry(file: str, line: int, cells: dict[str, str], columns: Columns, report: Report) -> Entry | None:
    if all(name == cell for name, cell in cells.items()):
        report.warn("Repeats of the header that were skipped", file, line)
        return None
    for name, cell in cells.items():
        if (typed := as_typed(cell)) != cell:
            report.warn("Cells that lost the apostrophe that kept a spreadsheet from running them", file, line)
            cells[name] = typed.strip()
    words, label, annotator = (cells.pop(name, "") for name in (columns.text, columns.label, columns.annotator))
    if not words:
        report.warn("Rows without a text that were skipped", file, line)
        return None
    if label.casefold() in MISSING:
        report.warn(f"Rows whose label “{label}” was read as no label", file, line)
        label = ""
    with at(file, line):
        check_value(columns.label, label)
        if columns.annotator and label and not annotator:
            raise Refusal(f"The row has a label, but nobody in the column “{columns.annotator}”. Fill it in.")
        if len(annotator) > MAX_LABEL:
            raise Refusal(f"The annotator's name is longer than {MAX_LABEL} characters. Is it the right column?")
    return Entry(file, line, words, label, annotator, {name: cell for name, cell in cells.items() if cell})


def _labels(item: list[Entry], values: Mapping[str, Any], layers: dict[str, str], report: Report) -> dict[str, Any]:
    """Each layer's label for one item."""
    labels: dict[str, Any] = {}
    for entry in item:
        if not entry.label:
            continue
        layer = GOLD if entry.annotator.casefold() in ("", GOLD) else layers[entry.annotator]
        if layer in labels:
            how = "the same label" if labels[layer] == values[entry.label] else "another label"
            message = f"Rows in which an annotator gives a text {how} a second time, where only the first was kept"
            report.warn(message, entry.file, entry.line)
        labels.setdefault(layer, values[entry.label])
    return labels
