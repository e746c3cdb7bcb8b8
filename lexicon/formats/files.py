"""Telling a lexicon file's format from what it holds, and the formats that can be written."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from corpora.formats.files import MAX_FILE, File
from corpora.formats.grids import SEPARATORS, grids
from corpora.formats.report import Report
from lexicon.clues import Clue
from lexicon.formats.spelling import Collected
from lexicon.formats.tables import HEADER_WITHIN, Defaults, is_header, read_rows, read_words, write_csv, write_words
from lexicon.listings import Listing
from lexicon.tff import read_tff, write_tff
from subjsite.errors import Refusal

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls")
TFF_LINE = re.compile(r"\bword1 *=", re.IGNORECASE)


class Format(NamedTuple):
    write: Callable[[Iterable[Listing]], Iterator[bytes]]
    content_type: str


FORMATS = {
    "tff": Format(write_tff, "text/plain; charset=utf-8"),
    "csv": Format(write_csv, "text/csv; charset=utf-8"),
    "txt": Format(write_words, "text/plain; charset=utf-8"),
}


def read_lexicon(file: File, report: Report, **chosen: str) -> dict[Clue, Listing]:
    """`chosen` is the `strength` and `polarity` of the words for which the file has no such column."""
    if file.size > MAX_FILE:
        raise Refusal(f"{file.name}: The file is larger than the limit of {MAX_FILE:,} bytes. Split it.")
    defaults, collected = Defaults(**chosen), Collected()
    lines = [] if file.suffix.startswith(".xls") else list(file.lines(Report()))
    top = [line for _, line in lines if not line.lstrip().startswith("#")][:HEADER_WITHIN]
    has_header = any(is_header(re.split(f"[{SEPARATORS}]", line.strip())) for line in top if not TFF_LINE.search(line))
    if not has_header and (file.suffix == ".tff" or any(map(TFF_LINE.search, top))):
        if chosen:
            report.note("A .tff file has its own strengths and polarities, so the chosen ones were not used.")
        return read_tff(file.lines(report), file.name, report)
    if has_header or file.suffix in TABLE_SUFFIXES:
        with grids(file, report) as sheets:
            for _, rows in sheets:
                read_rows(rows, file.name, report, defaults, collected)
    else:
        read_words(
            ((number, [line.strip()]) for number, line in file.lines(report)), file.name, report, defaults, collected
        )
    return collected.all(file.name)
