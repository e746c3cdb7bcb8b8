"""A table's rows, kept in a temporary file until the last is read, so that memory does not grow with the table."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import orjson

from corpora.formats.labels import same_text
from corpora.records import text_hash


class Entry(NamedTuple):
    """A row that has a text."""

    file: str
    line: int
    text: str
    label: str
    annotator: str
    rest: dict[str, str]  # the other cells that are not empty


class Entries:
    def __init__(self) -> None:
        self.count = 0
        self.labels: Counter[str] = Counter()
        self.annotators: Counter[str] = Counter()
        self._database = sqlite3.connect("")  # without a name, SQLite uses a file that goes when it is closed
        self._database.execute("CREATE TABLE entries (entry)")
        self._database.create_function("item_of", 1, lambda entry: text_hash(same_text(_unpacked(entry).text)))

    def close(self) -> None:
        self._database.close()

    def add(self, entry: Entry) -> None:
        self.count += 1
        if entry.label:
            self.labels[entry.label] += 1
        if entry.annotator:
            self.annotators[entry.annotator] += 1
        self._database.execute("INSERT INTO entries VALUES (?)", [orjson.dumps(tuple(entry))])

    def items(self) -> Iterator[list[Entry]]:
        """With annotators, the rows of each text, in the order of their first. Without, each row on its own."""
        item = "min(rowid) OVER (PARTITION BY item_of(entry))" if self.annotators else "rowid"
        execute = self._database.execute
        # Only the numbers are sorted, not the texts.
        execute(f"CREATE TABLE IF NOT EXISTS items AS SELECT {item} AS item, rowid AS row FROM entries ORDER BY 1, 2")
        rows = execute("SELECT item, entry FROM items JOIN entries ON entries.rowid = row ORDER BY items.rowid")
        for _, same in groupby(rows, itemgetter(0)):
            yield [_unpacked(entry) for _, entry in same]


def _unpacked(entry: bytes) -> Entry:
    return Entry(*orjson.loads(entry))
