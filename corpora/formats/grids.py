"""The cells of a CSV, TSV or XLSX file, as rows of texts."""

import csv
import io
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime, time
from functools import partial
from itertools import chain, islice, takewhile
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from corpora.formats.files import MAX_FILE, ZIP_SIGNATURE, File
from corpora.formats.report import Report, place
from subjsite.errors import Refusal

SEPARATORS = "\t,;|"
SAMPLE_ROWS = 50
SAMPLE_LENGTH = 1_000_000
MAX_WORKBOOK = 200_000_000  # bytes, unpacked
SHEET_ROWS = 2**20
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"  # also that of a workbook with a password

Row = tuple[int, list[str]]  # the line on which it starts, and its cells
Grid = tuple[str, Iterator[Row]]  # a sheet's name, and its rows that are not empty

csv.field_size_limit(MAX_FILE)


@contextmanager
def grids(file: File, report: Report) -> Iterator[list[Grid]]:
    """A workbook's visible sheets, or the one grid of a text file."""
    with file.open() as stream:
        signature = stream.read(4)
        if signature == ZIP_SIGNATURE:
            with closing(_workbook(stream, file.name)) as workbook:
                visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
                yield [(sheet.title, _sheet_rows(sheet, file.name)) for sheet in visible]
            return
    if signature == OLD_EXCEL_SIGNATURE:
        raise Refusal(f"{file.name}: This workbook is in Excel's old format or has a password. Save it as .xlsx.")
    yield [("", _delimited(partial(decoded_lines, file, file.encoding(report)), file.name))]


def decoded_lines(file: File, encoding: str) -> Iterator[str]:
    """Each ends in LF, whatever the file has."""
    with file.open() as stream:
        text = io.TextIOWrapper(stream, encoding)
        try:
            for number, line in enumerate(iter(partial(text.readline, MAX_FILE), ""), start=1):
                if "\0" in line or len(line) == MAX_FILE:
                    problem = f"It is binary, or longer than the limit of {MAX_FILE:,} characters."
                    raise Refusal(f"{place(file.name, number)}: {problem}")
                yield line.removeprefix("\ufeff").removesuffix("\x1a")
        except UnicodeError:
            raise Refusal(f"{file.name}: It begins in {encoding}, but does not stay so. Save it in UTF-8.") from None


def _delimited(lines: Callable[[], Iterator[str]], name: str) -> Iterator[Row]:
    """`lines` starts at the top of the file each time, so that no file is held whole."""
    sample = io.StringIO()
    sample.writelines(takewhile(lambda _: sample.tell() < SAMPLE_LENGTH, lines()))
    top = sample.getvalue()
    hint = re.match(r'"?sep=(.)"?\1*\n', top, re.IGNORECASE)  # Excel's way to name the separator
    separator = hint[1] if hint else max(SEPARATORS, key=lambda separator: _fit(top, separator))

    def below_hint() -> Iterator[str]:
        return chain(["\n"], islice(lines(), 1, None)) if hint else lines()

    return _rows(below_hint(), name, separator, quoted=separator != "\t" or _tabs_are_quoted(below_hint))


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many of the first rows have as many cells as a row that could be the header, and how many cells that is.

    csv.Sniffer is misled by titles, and by the commas and quotation marks of prose.
    """
    rows = csv.reader(io.StringIO(text), delimiter=separator)
    sample = list(islice((cells for cells in rows if "".join(cells).strip()), SAMPLE_ROWS))
    widths = Counter(map(len, sample))
    # Prose can have a comma in every line, but a header's names are short and do not end as sentences do.
    headers = {len(cells) for cells in sample[:10] if len(cells) > 1 and all(map(_could_be_name, cells))}
    fitting = [width for width in headers if widths[width] > 1 or width == len(sample[0])]
    return max(((widths[width], width) for width in fitting), default=(0, 0))


def _could_be_name(cell: str) -> bool:
    is_sentence = (cell.startswith(" ") or len(cell.split()) > 2) and cell.rstrip().endswith((".", "!"))
    return len(cell) <= 200 and "\t" not in cell and not is_sentence


def _tabs_are_quoted(lines: Callable[[], Iterator[str]]) -> bool:
    """Spreadsheets quote the cells of a TSV file. Scripts seldom do, and then a quotation mark is part of the text."""
    try:
        rows = sum(1 for _ in _rows(lines(), "", "\t", quoted=True))
    except Refusal:
        return False
    tabs = Counter(line.count("\t") for line in lines() if line.strip())
    return not (rows < tabs.total() and min(tabs) == max(tabs) > 0)


def _rows(lines: Iterator[str], name: str, separator: str, *, quoted: bool) -> Iterator[Row]:
    reader = csv.reader(
        lines,
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"{place(name, line)}: A cell opens with a quotation mark, but does not end with one. "
            'Inside such a cell, write each " twice. The file may also be truncated.'
        ) from None


def _workbook(stream: IO[bytes], name: str) -> Any:
    from openpyxl import load_workbook

    with _damage_refused(name), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
        with ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK:
                raise Refusal(f"{name}: Unpacked, it is over the limit of {MAX_WORKBOOK:,} bytes. Split it.")
        return load_workbook(stream, read_only=True, data_only=True, keep_links=False)


def _sheet_rows(sheet: Any, name: str) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs write wrong ones, which would cut rows off
    with _damage_refused(name):
        for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            if number > SHEET_ROWS:  # openpyxl fills the gap before a row with empty ones, however wide it is
                raise Refusal(f"{name}: A row lies beyond the last that a sheet can have, number {SHEET_ROWS:,}.")
            if values and any(cells := [_as_text(value) for value in values]):
                yield number, cells


@contextmanager
def _damage_refused(name: str) -> Iterator[None]:
    try:
        yield
    # openpyxl lets through whatever its XML parser and its own lookups raise.
    except (BadZipFile, zlib.error, OSError, EOFError, SyntaxError, LookupError, ValueError, TypeError):
        raise Refusal(f"{name}: This is not an .xlsx workbook, or it is damaged. Save it again as .xlsx.") from None


def _as_text(value: object) -> str:
    """A cell as it would be in a CSV file."""
    if isinstance(value, str):
        # Excel writes a carriage return as _x000D_.
        return re.sub(r"_x000D_\n?|\r\n?", "\n", value).strip()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return "" if value is None else str(value)
