"""CSV that is safe to open in a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence

FORMULA_SIGNS = tuple("=+-@＝＋－＠")
CHUNK = 2**16


def csv_chunks(rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """With a byte order mark, without which Excel does not read UTF-8."""
    yield codecs.BOM_UTF8
    writer = csv.writer(output := io.StringIO())
    for row in rows:
        writer.writerow(map(_inert, row))
        if output.tell() > CHUNK:
            yield output.getvalue().encode()
            writer = csv.writer(output := io.StringIO())
    yield output.getvalue().encode()


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    return b"".join(csv_chunks(rows))


def looks_like_formula(cell: str) -> bool:
    """Apostrophes in front do not count, so that the one that is added can be told from the text's own."""
    cell = cell.lstrip("'")
    return cell.startswith(("\t", "\r")) or cell.lstrip().startswith(FORMULA_SIGNS)


def as_typed(cell: str) -> str:
    """A cell that was read, without the apostrophe that writing it put in front."""
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell) else cell


def _inert(cell: object) -> object:
    """An apostrophe makes a spreadsheet show a cell that it would otherwise run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell and looks_like_formula(cell) else cell
