"""Finding a table's header, and which of its columns hold the text, the label and the annotator."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from corpora.formats.files import File
from corpora.formats.grids import Row, decoded_lines, grids
from corpora.formats.report import Report, place
from subjsite.errors import Refusal
from subjsite.wording import listed

MAX_COLUMNS = 500
MAX_TITLE_ROWS = 20
SHORT_NAME = re.compile(r"([^\W\d]\S*( \S+){0,2})?")
TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|average|mean|summe|gesamt|(gesamt)?ergebnis|totaal|totale|total général)\s?:?",
    re.IGNORECASE,
)
FIGURE = re.compile(r"[\d\W]*")
# The usual names of each column, as `plain` spells them. The earlier one wins.
USUAL = {
    "text": ("text", "sentence", "sentence text", "texts", "sentences"),
    "label": ("label", "subjectivity", "labels"),
    "annotator": ("annotator", "annotator id", "annotator name", "rater", "rater id", "coder", "coder id", "worker id"),
}
COLUMN_HELP = {
    "text": "A table's column of texts. If it is left out, columns with the usual names are recognised.",
    "label": "A table's column of labels. A row with a label is one sentence.",
    "annotator": "A table's column that says who gave the label. Rows with the same text are then one item.",
}


@dataclass(frozen=True)
class Columns:
    """Names of columns. Once the text's is given, no other is guessed."""

    text: str = ""
    label: str = ""
    annotator: str = ""


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: Iterator[Row]  # each as wide as the header


def plain(name: str) -> str:
    """A name without the differences of letter case and punctuation: `WorkerId` and `worker_id` are `worker id`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()))


def usual_column(header: Sequence[str], role: str) -> str:
    return next((name for usual in USUAL[role] for name in header if plain(name) == usual), "")


def _named(header: Sequence[str], wanted: str) -> list[str]:
    if wanted in header:
        return [wanted]
    return [name for name in header if plain(name).replace(" ", "") == plain(wanted).replace(" ", "") != ""]


def _has_text(header: Sequence[str], asked: Columns) -> bool:
    return bool(_named(header, asked.text) if asked.text else usual_column(header, "text"))


def choose(header: list[str], asked: Columns) -> Columns:
    """The columns as the header spells them."""
    chosen: dict[str, str] = {}
    for role, wanted in vars(asked).items():
        if wanted:
            if len(found := _named(header, wanted)) != 1:
                problem = "Several columns are named" if found else "There is no column"
                raise Refusal(f"{problem} “{wanted}”. The columns are: {_listed(header)}.", field=f"{role}_column")
            if found[0] in chosen.values():
                raise Refusal(f"The column “{found[0]}” was chosen twice. Choose another.", field=f"{role}_column")
            chosen[role] = found[0]
    if not asked.text:
        free = [name for name in header if name not in chosen.values()]
        chosen = {role: usual_column(free, role) for role in USUAL} | chosen
        if not chosen["text"]:
            raise Refusal(
                f"Name the column that holds the text (--text-column). The columns are: {_listed(header)}.",
                field="text_column",
            )
    return Columns(**chosen)


def has_tabbed_header(file: File) -> bool:
    """Whether a row at the top is made of names between tabs, one of them that of a column of texts."""
    top = islice(decoded_lines(file, file.encoding(Report())), MAX_TITLE_ROWS + 1)
    rows = ([cell.strip(' "\n') for cell in line.split("\t")] for line in top if "\t" in line.strip())
    return any(usual_column(cells, "text") and all(map(SHORT_NAME.fullmatch, cells)) for cells in rows)


def _listed(header: list[str]) -> str:
    return listed((f"“{name[:60]}”" for name in header), 40)


@contextmanager
def open_table(file: File, report: Report, asked: Columns) -> Iterator[Table]:
    """Of a workbook, the first sheet that has the text column, or else the first that is not empty."""
    with grids(file, report) as sheets:
        tops = [(sheet, top, rows) for sheet, rows in sheets if (top := list(islice(rows, MAX_TITLE_ROWS + 1)))]
        if not tops:
            raise Refusal(f"{file.name}: The table is empty.")
        sheet, top, rows = max(tops, key=lambda found: _has_text(found[1][_header_index(found[1], asked)][1], asked))
        for other, *_ in tops:
            if other != sheet:
                report.warn(f"Sheets that were skipped, because only “{sheet}” was read", other)
        index = _header_index(top, asked)
        for line, _ in top[:index]:
            report.warn("Rows above the header that were skipped", file.name, line)
        cells = top[index][1]
        if (width := _width(top[index:]) if sheet else len(cells)) > MAX_COLUMNS:
            raise Refusal(f"{file.name}: The table has more than {MAX_COLUMNS} columns, which is the limit.")
        header = _names(_padded(cells, width))
        below = _without_totals(chain(top[index + 1 :], rows), file.name, report)
        yield Table(header, _fitted(below, len(header), file.name, report, ragged=bool(sheet)))


def _header_index(top: list[Row], asked: Columns) -> int:
    """A title and notes have fewer cells than the header below them, or else the header is known by its names."""
    widths = [sum(map(bool, cells)) for _, cells in top]
    widening = [index for index, width in enumerate(widths) if width > max(widths[:index], default=0)]
    named = [
        index
        for index, (_, cells) in enumerate(top)
        if _has_text(cells, asked) and (index in widening or all(map(SHORT_NAME.fullmatch, cells)))
    ]
    wide = [index for index in widening if widths[index] > max(widths) / 2]
    return next(chain((index for index in named if widths[index] > 1), named, wide))


def _width(rows: list[Row]) -> int:
    """A sheet's rows also run on through cells that are only formatted."""
    return max(number for _, cells in rows for number, cell in enumerate(cells, start=1) if cell)


def _names(cells: list[str]) -> list[str]:
    names: list[str] = []
    for number, cell in enumerate(cells, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names.append(name)
    return names


def _without_totals(rows: Iterator[Row], name: str, report: Report) -> Iterator[Row]:
    """Spreadsheets close a table with rows that have a word such as Total, and nothing else but figures."""
    held: list[Row] = []
    for row in rows:
        held.append(row)
        first, *others = filter(None, row[1])
        if not (TOTAL.fullmatch(first) and all(map(FIGURE.fullmatch, others))) or len(held) > MAX_TITLE_ROWS:
            yield from held
            held.clear()
    for line, _ in held:
        report.warn("Rows of totals at the end that were skipped", name, line)


def _fitted(rows: Iterator[Row], width: int, name: str, report: Report, *, ragged: bool) -> Iterator[Row]:
    for line, cells in rows:
        if any(cells[width:]):
            if not ragged:
                raise Refusal(
                    f"{place(name, line)}: The row has {len(cells)} cells, but the header has {width}. "
                    "Put a text that holds the separator in quotation marks."
                )
            report.warn("Rows with cells to the right of the last named column, which were left out", name, line)
        elif len(cells) < width and not ragged:
            report.warn("Rows with fewer cells than the header, whose last cells were taken as empty", name, line)
        yield line, _padded(cells, width)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))
