"""CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

FORMULA_SIGNS = tuple("=+-@＝＋－＠")


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, without which Excel does not read UTF-8."""
    output = io.StringIO()
    csv.writer(output).writerows(map(_inert, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")


def _inert(cell: object) -> object:
    """An apostrophe makes a spreadsheet show a cell that it would otherwise run as a formula."""
    if isinstance(cell, str) and (cell.startswith(("\t", "\r")) or cell.lstrip().startswith(FORMULA_SIGNS)):
        return f"'{cell}"
    return cell
