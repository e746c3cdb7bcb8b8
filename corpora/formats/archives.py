"""Writing a zip as a stream, for the formats that have several files to a document."""

import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from corpora.formats.files import is_litter
from corpora.formats.report import Report

MAX_PART = 200  # bytes; file systems allow 255, and a number and a suffix may follow
REFUSED = re.compile(r'[<>:"\\|?*\x00-\x1f\x7f]|[. ]\Z')
DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|\Z)", re.IGNORECASE)


class _Pipe(io.BytesIO):
    """zipfile goes back to patch headers wherever it can seek, and those bytes have been sent by then."""

    def seek(self, *_: int) -> int:
        raise OSError

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        data = self.getvalue()
        super().seek(0)
        self.truncate()
        return data


def zipped(members: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """A zip of (path, content) pairs. It holds no dates, so the same members give the same bytes."""
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for path, content in members:
            archive.writestr(ZipInfo(path), content, ZIP_DEFLATED)
            yield pipe.drain()
    yield pipe.drain()


class Paths:
    """Gives each document a path of its own that any system can unpack. Use one for each zip."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._files: Counter[str] = Counter()  # how often each was asked for
        self._folders: set[str] = set()

    def of(self, name: str) -> str:
        """A relative path without a suffix."""
        *folders, last = [_safe(part) for part in name.split("/") if part] or ["_"]
        parent = ""
        for folder in folders:
            while _key(parent + folder) in self._files:
                folder += "_"
            self._folders.add(_key(parent + folder))
            parent += folder + "/"
        path = wanted = parent + last
        while _key(path) in self._files or _key(path) in self._folders:
            self._files[_key(wanted)] += 1
            path = f"{wanted}-{self._files[_key(wanted)]}"
        self._files[_key(path)] += 1
        if path != name:
            self._report.warn("Documents that were renamed to give a valid file name", f"“{name}” as “{path}”")
        return path


def _safe(part: str) -> str:
    part = REFUSED.sub("_", part.encode()[:MAX_PART].decode(errors="ignore"))
    return f"_{part}" if is_litter(part) or DEVICE.match(part) else part


def _key(path: str) -> str:
    """Windows and macOS ignore letter case, and macOS also how an accent is encoded."""
    return unicodedata.normalize("NFD", path).upper().casefold()
