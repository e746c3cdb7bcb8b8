"""Tables as CSV, as LaTeX and as plain text."""

from collections.abc import Iterable, Iterator

from subjsite.spreadsheets import as_csv
from subjsite.tables import Table

LATEX_WIDTH, LATEX_ROWS = 75, 35  # the characters and rows that fit a page; a float cannot break across pages
LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "]": "{]}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "*": "{*}"}
    | {
        "α": r"$\alpha$",
        "κ": r"$\kappa$",
        "χ": r"$\chi$",
        "²": "$^2$",
        "×": r"$\times$",
        "−": "$-$",
        "≥": r"$\ge$",
        "≤": r"$\le$",
    }
    | {"‖": r"$\|$", "“": "``", "”": "''", "’": "'"}
)


def csv_of(tables: Iterable[Table]) -> bytes:
    """A line for each number, unrounded."""
    lines: list[list[object]] = [["table", "row", "measure", "value", "low", "high", "count", "undefined"]]
    for table in tables:
        if table.missing:
            lines.append([table.title, *[None] * 6, table.missing])
        for row in table.rows:
            name = " / ".join(map(str, row[: table.names]))
            for heading, cell in list(zip(table.headings, row, strict=True))[table.names :]:
                if figure := cell.figure:
                    ends = figure["interval"] or (None, None)
                    lines.append(
                        [table.title, name, heading, figure["value"], *ends, figure["count"], figure["reason"]]
                    )
                elif cell.value != "":
                    lines.append([table.title, name, heading, cell.value, None, None, None, None])
    return as_csv(lines)


def latex_of(tables: Iterable[Table], intervals: str = "") -> bytes:
    """It needs no package, but a wide table shrinks to fit only with graphicx. `intervals` says what the ranges are."""
    return "\n".join(line for table in tables for line in _latex(table, intervals)).encode()


def text_of(table: Table) -> Iterator[str]:
    widths = _widths(rows := _texts(table))
    yield table.title
    for row in rows:
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        yield f"  {table.missing or line}".rstrip()
    yield from (f"  {note}" for note in table.all_notes())
    yield ""


def _latex(table: Table, intervals: str) -> Iterator[str]:
    def line(cells: Iterable[object]) -> str:
        return " & ".join(map(_escaped, cells)) + r" \\"

    if table.missing:
        yield from (_escaped(f"{table.title}. {table.missing}"), "")
        return
    has_intervals = any(cell.figure and cell.figure["interval"] for row in table.rows for cell in row)
    caption = " ".join([f"{table.title}.", *table.all_notes(), intervals * has_intervals]).rstrip()
    columns = "l" * table.names + "r" * (len(table.headings) - table.names)
    wide = sum(width + 2 for width in _widths(_texts(table))) > LATEX_WIDTH
    for start in range(0, len(table.rows) or 1, LATEX_ROWS):
        yield from (r"\begin{table}", r"\centering\small")
        yield from [r"\providecommand{\resizebox}[3]{#3}", r"\resizebox{\linewidth}{!}{%"] * wide
        yield from (rf"\begin{{tabular}}{{{columns}}}", r"\hline", line(table.headings), r"\hline")
        yield from (*map(line, table.rows[start : start + LATEX_ROWS]), r"\hline", r"\end{tabular}" + "}" * wide)
        yield rf"\caption{{{_escaped(f'{table.title}, continued.' if start else caption)}}}"
        yield from (r"\end{table}", "")


def _texts(table: Table) -> list[list[str]]:
    return [table.headings, *([one_line(cell) for cell in row] for row in table.rows)]


def _widths(rows: list[list[str]]) -> list[int]:
    return [max(map(len, column)) for column in zip(*rows, strict=True)]


def _escaped(text: object) -> str:
    return one_line(text).translate(LATEX)


def one_line(text: object) -> str:
    return "".join(c for c in " ".join(str(text).split()) if c.isprintable())
