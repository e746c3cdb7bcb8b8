"""Reading a table of sense labels."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from corpora.formats.columns import MAX_TITLE_ROWS, plain
from corpora.formats.files import File
from corpora.formats.grids import Row, grids
from corpora.formats.labels import same_name, same_text
from corpora.formats.report import Report, at
from lexicon.senses.names import LABELS, MAX_KEY, MAX_LEMMA, POS, Name
from subjsite.errors import Refusal

MAX_ROWS, MAX_RATER = 250_000, 100
MODEL_LABELLED = "model-labelled"
COLUMNS = {
    **{name: name for name in ("key", "label", "rater", "lemma", "pos", "gloss", "origin")},
    **{"sense key": "key", "sense": "key", "subjectivity": "label", "annotator": "rater", "word": "lemma"},
}
VALUES = {spelling: label for label, meaning in LABELS.items() for spelling in (label.lower(), meaning)}


class Line(NamedTuple):
    number: int
    name: Name  # its lemma is empty if the table gives none and the key holds none
    label: str  # empty for a sense that is still to be labelled
    rater: str
    pos: str
    gloss: str


def read_labels(file: File, report: Report) -> list[Line]:
    with grids(file, report) as sheets:
        lines = list(islice((line for _, rows in sheets for line in _lines(rows, file.name, report)), MAX_ROWS + 1))
    if len(lines) > MAX_ROWS:
        raise Refusal(f"{file.name}: It has more than the limit of {MAX_ROWS:,} rows. Split it.")
    if not lines:
        raise Refusal(f"{file.name}: It has no labels by people below its header.")
    return lines


def _lines(rows: Iterator[Row], file_name: str, report: Report) -> Iterator[Line]:
    header: list[str] = []
    for number, cells in islice(rows, MAX_TITLE_ROWS):
        if {"key", "label"} <= set(header := [COLUMNS.get(plain(cell), "") for cell in cells]):
            for twice in sorted({name for name in header if name and header.count(name) > 1}):
                with at(file_name, number):
                    raise Refusal(f"Two columns could be the {twice}. Rename or remove one.")
            break
    else:
        if header:
            raise Refusal(f"{file_name}: It needs a header with the columns key and label, and perhaps rater.")
        return
    for number, cells in rows:
        row = dict(zip(header, map(same_text, cells), strict=False))
        if cells[0].startswith("#") or [COLUMNS.get(plain(cell), "") for cell in cells] == header:
            report.warn("Comments and repeated headers that were skipped", file_name, number)
        elif same_name(row.get("origin", "")) == MODEL_LABELLED:
            report.warn("Model-labelled rows that were skipped, so as not to pass for people's", file_name, number)
        else:
            with at(file_name, number):
                if any(cells[len(header) :]):
                    raise Refusal("The row has more cells than the header.")
                yield _line(number, row)


def _line(number: int, row: dict[str, str]) -> Line:
    key, label, rater, pos = (row.get(column, "") for column in ("key", "label", "rater", "pos"))
    name = Name.of(key, row.get("lemma", ""))
    if not key or " " in key or ("%" in key and not name.pos):
        raise Refusal(f"“{key[:MAX_KEY]}” is not one sense's key, such as alarm%1:12:00:: or interest_6.")
    if label and same_name(label) not in VALUES:
        raise Refusal(f"There is no label “{label[:MAX_KEY]}”. Choose from: {', '.join(LABELS)}.")
    if len(key) > MAX_KEY or len(name.lemma) > MAX_LEMMA or len(rater) > MAX_RATER:
        raise Refusal(f"A key can have {MAX_KEY} characters, a lemma {MAX_LEMMA} and a rater {MAX_RATER}.")
    pos = name.pos or (pos.lower() if pos.lower() in POS else "")
    return Line(number, name, VALUES.get(same_name(label), ""), rater, pos, row.get("gloss", ""))
