"""Writing a zip as a stream, for the formats that have several files to a document."""

import pickle
import re
import sqlite3
import unicodedata
import weakref
from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from corpora.formats.files import is_litter
from corpora.formats.report import Report

CHUNK = 2**18
MAX_PART = 200  # bytes; file systems allow 255, and a number and a suffix may follow
REFUSED = re.compile(r'[<>:"\\|?*\x00-\x1f\x7f]|[. ]\Z')
DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|\Z)", re.IGNORECASE)


class _Pipe:
    """What zipfile has written and is not sent yet. It has no `seek`, or zipfile would go back to patch headers."""

    def __init__(self, waiting: IO[bytes]) -> None:
        self._waiting, self.write, self.flush = waiting, waiting.write, waiting.flush

    def drain(self) -> Iterator[bytes]:
        self._waiting.seek(0)
        yield from iter(partial(self._waiting.read, CHUNK), b"")
        self._waiting.seek(0)
        self._waiting.truncate()


class _Directory:
    """zipfile's list of members, which it writes at the end, on disk. In memory it grows with the corpus."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._count = file, 0

    def append(self, member: ZipInfo) -> None:
        pickle.dump(member, self._file)
        self._count += 1

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[ZipInfo]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))


def zipped(members: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip of (path, content) pairs. It holds no dates, so the same members give the same bytes."""
    with SpooledTemporaryFile(CHUNK) as waiting, SpooledTemporaryFile(CHUNK) as directory:
        pipe = _Pipe(waiting)
        with ZipFile(pipe, "w") as archive:  # type: ignore[call-overload]
            archive.filelist = _Directory(directory)
            for path, content in members:
                archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
                archive.NameToInfo.clear()
                yield from pipe.drain()
        yield from pipe.drain()


class Paths:
    """Gives each document a path of its own that any system can unpack. Use one for each zip."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._taken = sqlite3.connect("", check_same_thread=False)  # a temporary file, so that memory stays flat
        self._taken.execute("PRAGMA cache_size = -256")
        self._taken.execute("CREATE TABLE taken (path PRIMARY KEY, asked) WITHOUT ROWID")
        weakref.finalize(self, self._taken.close)

    def of(self, name: str) -> str:
        """A relative path without a suffix."""
        *folders, last = [_safe(part) for part in name.split("/") if part] or ["_"]
        parent = ""
        for folder in folders:
            while self._asked(parent + folder):
                folder += "_"
            self._take(parent + folder, 0)
            parent += folder + "/"
        path = wanted = parent + last
        asked = self._asked(wanted) or 0
        while self._asked(path) is not None:
            asked += 1
            path = f"{wanted}-{asked}"
        if self._asked(wanted):
            self._take(wanted, asked)
        self._take(path, 1)
        if path != name:
            self._report.warn("Documents that were renamed to give a valid file name", f"“{name}” as “{path}”")
        return path

    def _asked(self, path: str) -> int | None:
        """How many documents wanted this path: 0 if it is a folder, and None if it is free."""
        row = self._taken.execute("SELECT asked FROM taken WHERE path = ?", [_key(path)]).fetchone()
        return row[0] if row else None

    def _take(self, path: str, asked: int) -> None:
        self._taken.execute("REPLACE INTO taken VALUES (?, ?)", [_key(path), asked])


def _safe(part: str) -> str:
    part = REFUSED.sub("_", part.encode()[:MAX_PART].decode(errors="ignore"))
    return f"_{part}" if is_litter(part) or DEVICE.match(part) else part


def _key(path: str) -> str:
    """Windows and macOS ignore letter case, and macOS also how an accent is encoded."""
    return unicodedata.normalize("NFD", path).upper().casefold()
