"""A lexicon as a table with a row for each entry, or as a plain list of words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from corpora.formats.grids import Row
from corpora.formats.report import Report, at, place
from lexicon.clues import ANY_POS, WEAK, Clue
from lexicon.formats import spelling
from lexicon.listings import MAX_ORIGIN, Listing
from subjsite.errors import Refusal
from subjsite.spreadsheets import as_typed, csv_chunks

# Each column, and the other names that it goes by.
COLUMNS = {
    "word": ("words", "entry", "text", "term", "lemma", "clue", "phrase", "token"),
    "pos": ("partofspeech", "pos1", "wordclass"),
    "stemmed": ("stemmed1",),
    "strength": ("type", "reliability"),
    "polarity": ("priorpolarity", "sentiment"),
    "sets": ("set",),
    "origin": (),
}
NAMES = {name: column for column, others in COLUMNS.items() for name in (column, *others)} | {"word1": "word"}
HEADER_WITHIN = 20  # rows, which leaves room for a title and notes


class Defaults(NamedTuple):
    """For a word list, and for a table that lacks the column."""

    strength: str = WEAK
    polarity: str = ""


def columns_in(cells: Sequence[str]) -> list[str]:
    return [NAMES.get(re.sub(r"[\W_]", "", cell.lower()), "") for cell in cells]


def is_header(cells: Sequence[str]) -> bool:
    return "word" in columns_in(cells) and sum(map(bool, cells)) > 1


def read_rows(rows: Iterator[Row], name: str, report: Report, defaults: Defaults, into: spelling.Collected) -> None:
    top = list(islice(rows, HEADER_WITHIN))
    if (header := _header_among([cells for _, cells in top])) is None:
        read_words(chain(top, rows), name, report, defaults, into)
        return
    for line, _ in top[:header]:
        report.warn("Rows above the header that were skipped", name, line)
    with at(name, top[header][0]):
        columns = _columns(titles := top[header][1], report)
    _note_defaults(defaults, columns, report)
    for line, cells in chain(top[header + 1 :], rows):
        warn = partial(report.warn, place=name, line=line)
        if cells == titles:
            warn("Repeated headers that were skipped")
            continue
        with at(name, line):
            if any(cells[len(columns) :]):
                raise Refusal("The row has more cells than the header. Put a cell that holds the separator in quotes.")
            row = {column: as_typed(cell) for column, cell in zip(columns, cells, strict=False)}
            if len(cells) < len(columns):
                warn("Rows with fewer cells than the header, whose last cells were taken as empty")
            into.add(_listing(dict.fromkeys(columns, "") | row, name, defaults, warn), warn)


def _header_among(top: list[list[str]]) -> int | None:
    """One column's header is told from the word that it spells by having only titles above it."""
    for index, cells in enumerate(top):
        if is_header(cells):
            return index
    for index, cells in enumerate(top):
        if len((text := "".join(cells)).split()) == 1:
            return index if columns_in([text]) == ["word"] else None
    return None


def _columns(titles: list[str], report: Report) -> list[str]:
    columns = columns_in(titles)
    for column in COLUMNS:
        same = [index for index, other in enumerate(columns) if other == column]
        if len(same) > 1 and len(exact := [index for index in same if titles[index].lower() == column]) == 1:
            columns = ["" if index in same and index not in exact else other for index, other in enumerate(columns)]
        elif len(same) > 1:
            raise Refusal(f"Both “{titles[same[0]]}” and “{titles[same[1]]}” could be the {column}. Rename one.")
    for title, column in zip(titles, columns, strict=True):
        if title and not column:
            report.note(f"The column “{title[:40]}” was not read. The known ones are: {', '.join(COLUMNS)}.")
    return columns


def read_words(rows: Iterable[Row], name: str, report: Report, defaults: Defaults, into: spelling.Collected) -> None:
    _note_defaults(defaults, [], report)
    for line, cells in rows:
        if (text := "\t".join(filter(None, cells))).startswith(("#", ";")):
            continue
        if re.search(r"[\t,;|=]", text):
            raise Refusal(
                f"{place(name, line)}: A word list has one word or phrase on each line, but this has several cells. "
                "A table needs a header, such as: word,strength,polarity"
            )
        warn = partial(report.warn, place=name, line=line)
        if len(text.split()) > 1:
            warn("Lines of several words that were read as phrases")
        with at(name, line):
            into.add(_listing({"word": text}, name, defaults, warn), warn)


def _note_defaults(defaults: Defaults, columns: list[str], report: Report) -> None:
    if "strength" not in columns and defaults.strength:
        report.note(f"The file gives no strengths, so its words are {defaults.strength} clues.")


def _listing(row: dict[str, str], file_name: str, defaults: Defaults, warn: spelling.Warn) -> Listing:
    if not row["word"]:
        raise Refusal("The row has no word.")
    words = spelling.words_of(row["word"], pos := row.get("pos", ""), row.get("stemmed") or "y")
    if len(words) > 1 and spelling.POS_SPELLINGS.get(pos.lower(), ANY_POS) != ANY_POS:
        warn("Phrases with one part of speech for all their words, which now match any")
    strength = spelling.optional(row.get("strength", defaults.strength), spelling.STRENGTH_SPELLINGS, "strength")
    polarity = spelling.optional(row.get("polarity", defaults.polarity), spelling.POLARITY_SPELLINGS, "polarity")
    origin = (row.get("origin") or file_name)[:MAX_ORIGIN]
    return Listing(Clue(words, strength, polarity), origin, spelling.sets_of(row.get("sets", ""), origin))


def write_csv(listings: Iterable[Listing]) -> Iterator[bytes]:
    def row(listing: Listing) -> list[str]:
        clue = listing.clue
        words = [clue.text, spelling.pos_text(clue), spelling.stemmed_text(clue)]
        return [*words, clue.strength, clue.polarity, spelling.sets_text(listing), listing.origin]

    return csv_chunks(chain([list(COLUMNS)], map(row, listings)))


def write_words(listings: Iterable[Listing]) -> Iterator[bytes]:
    return (f"{text}\n".encode() for text in dict.fromkeys(listing.clue.text for listing in listings))
