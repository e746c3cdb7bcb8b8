"""Plain text: each file is a document."""

import posixpath
from collections.abc import Iterator

from corpora.formats.files import File, of_kind
from corpora.formats.report import Report, at
from corpora.records import Record

SUFFIXES = (".txt", ".text", ".md", "")


def recognises(files: list[File]) -> bool:
    return any(file.suffix in SUFFIXES for file in files)


def read(files: list[File], report: Report) -> Iterator[Record]:
    files = of_kind(files, SUFFIXES, report)
    # A folder and a zip of that folder must give the same names.
    root = posixpath.commonpath([posixpath.dirname(file.name) for file in files])
    for done, file in enumerate(files):
        report.progress = done / len(files)
        # No offsets come with plain text, so one file gives one document whichever system saved it.
        text = file.text(report).replace("\r\n", "\n").replace("\r", "\n")
        if not text.strip():
            report.warn("Empty files that were skipped", file.name)
            continue
        name = file.name.removeprefix(root + "/")
        name = posixpath.splitext(name)[0] if file.suffix in SUFFIXES else name
        folder = posixpath.dirname(name)
        with at(file.name):
            record = Record(name, text, metadata={"folder": folder} if folder else {})
        yield record
