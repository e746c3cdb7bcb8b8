"""A file, a folder or a zip, as one list of files. Nothing is ever unpacked to disk."""

import io
import os
import posixpath
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZIP_BZIP2, ZIP_LZMA, BadZipFile, ZipFile, ZipInfo

from corpora.formats.report import Report, at
from corpora.records import MAX_TEXT
from subjsite.errors import Refusal

MAX_FILES = 1_000_000
MAX_UNPACKED = 8 * 2**30
ZIP_SIGNATURE = b"PK\x03\x04"
UTF8_NAME = 0x800  # the flag of a zip's member
MAX_FILE = 4 * MAX_TEXT  # for a file that is read whole
BLOCK = 2**20
SURROGATE = re.compile(r"[\ud800-\udfff]")
CONTROL_CHARACTERS = re.compile(r"[\x01-\x08\x0e-\x19\x1b-\x1f]")


@dataclass(frozen=True)
class File:
    name: str  # with forward slashes, relative to the folder or zip
    size: int
    opener: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        # zipfile raises RuntimeError for a password, and for a compression method that it lacks.
        except (OSError, EOFError, BadZipFile, zlib.error, RuntimeError, UnicodeError) as error:
            raise Refusal(f"{self.name}: The file cannot be read ({error}).") from None

    def text(self, report: Report) -> str:
        """The whole file, decoded by its byte order mark, else as UTF-8, else as Windows-1252."""
        if self.size > MAX_FILE:
            raise Refusal(f"{self.name}: The file is larger than the limit of {MAX_FILE:,} bytes. Split it.")
        with self.open() as stream:
            return self._decoded(stream.read(), report)[0]

    def encoding(self, report: Report) -> str:
        """Of a file too large to hold: that of its first block with a byte beyond ASCII."""
        block = bytearray()
        with self.open() as stream:
            while block.isascii() and (following := stream.read(BLOCK)):
                block = bytearray(following)
            while not block[-2:].isascii() and (rest := stream.read(4)):  # so as not to end inside a character
                block += rest
        return self._decoded(bytes(block), report)[1]

    def _decoded(self, content: bytes, report: Report) -> tuple[str, str]:
        from bs4.dammit import UnicodeDammit

        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text = decoded.unicode_markup or ""
        if "\0" in text or len(CONTROL_CHARACTERS.findall(text, 0, 2000)) > max(2, min(len(text), 2000) // 20):
            raise Refusal(f"{self.name}: This is a binary file, not text. Save it as plain text in UTF-8.")
        foreign = not (decoded.original_encoding or "utf-8").startswith(("utf-8", "utf-16", "utf-32"))
        # A file can declare one of Python's own codecs, some of which make halves of characters.
        if (text and decoded.contains_replacement_characters) or (foreign and SURROGATE.search(text)):
            raise Refusal(f"{self.name}: The encoding is unknown, or the file is damaged. Save it in UTF-8.")
        if text and not (decoded.original_encoding or "utf").startswith("utf"):
            report.warn(f"Files that are not UTF-8, and were read as {decoded.original_encoding}", self.name)
        return text, decoded.original_encoding or "utf-8"

    def lines(self, report: Report) -> Iterator[tuple[int, str]]:
        """The numbered lines that are not blank. Each ends in a newline, unless the file breaks off in it."""
        numbered = enumerate(io.StringIO(self.text(report), newline=None), start=1)
        return ((number, line) for number, line in numbered if not line.isspace())


def _open_bytes(path: Path) -> IO[bytes]:
    return path.open("rb")


def single_file(path: Path, name: str) -> File:
    with at(name):
        if not path.is_file():
            raise Refusal("This is a folder, not a file." if path.is_dir() else "There is no such file or folder.")
        if not (size := path.stat().st_size):
            raise Refusal("The file is empty.")
    return File(name, size, partial(_open_bytes, path))


@contextmanager
def opened(path: Path, name: str) -> Iterator[list[File]]:
    if path.is_dir():
        yield _checked(name, list(_walk(path)))
        return
    file = single_file(path, name)
    with file.open() as stream:
        zipped = file.suffix == ".zip" or (stream.read(4) == ZIP_SIGNATURE and file.suffix != ".xlsx")
    if not zipped:
        yield [file]
        return
    with open_zip(path, name, "Make or download it again.") as archive:
        is_workbook = "xl/workbook.xml" in archive.namelist()
        yield [file] if is_workbook else _checked(name, list(_members(archive, name)))


def _walk(folder: Path) -> Iterator[File]:
    def refuse(error: OSError) -> None:
        raise Refusal(f"{error.filename}: The folder cannot be read ({error.strerror}).")

    for parent, _, names in os.walk(folder, onerror=refuse):
        for path in filter(Path.is_file, (Path(parent, name) for name in names)):
            name = os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace")
            yield File(name, path.stat().st_size, partial(_open_bytes, path))


def _members(archive: ZipFile, name: str) -> Iterator[File]:
    for info in archive.infolist():
        path = PurePosixPath(_member_name(info).replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:/", str(path)):
            raise Refusal(f"{name}: The path “{info.filename}” escapes from the zip, so the zip was refused.")
        if not info.filename.endswith(("/", "\\")):
            yield File(str(path), info.file_size, partial(open_member, archive, info))


def open_member(archive: ZipFile, info: ZipInfo) -> IO[bytes]:
    """zipfile cuts a member off at the size that its header claims, but only after unpacking a whole step."""
    if info.compress_type in (ZIP_BZIP2, ZIP_LZMA):
        raise RuntimeError("zip it again with the usual compression, Deflate")  # their steps have no bound
    if not 0 <= info.header_offset < archive.start_dir:
        raise BadZipFile("its place lies outside the zip")
    stream: Any = archive.open(info)
    stream.MAX_N = min(stream.MAX_N, info.file_size + 1)
    return stream


def _member_name(info: ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so, and zipfile then reads them as code page 437."""
    if not info.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _checked(name: str, files: list[File]) -> list[File]:
    if len(files) > MAX_FILES or sum(file.size for file in files) > MAX_UNPACKED:
        raise Refusal(f"{name}: It is over the limit of {MAX_FILES:,} files or {MAX_UNPACKED >> 30} GB. Split it.")
    kept = [file for file in files if not any(map(is_litter, file.name.split("/")))]
    if not kept:
        raise Refusal(f"{name}: It holds no files.")
    if all(file.suffix == ".zip" for file in kept):
        raise Refusal(f"{name}: It holds only zips. Import them one at a time.")
    return sorted(kept, key=lambda file: file.name)


def is_litter(part: str) -> bool:
    """What operating systems leave in folders."""
    return part.startswith(".") or part.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def of_kind(files: list[File], suffixes: tuple[str, ...], report: Report) -> list[File]:
    """The files with one of these suffixes. If none has one, the user chose the format, and all are meant."""
    wanted = [file for file in files if file.suffix in suffixes]
    report_others(files, report, read=wanted or files)
    return wanted or files


def report_others(files: Iterable[File], report: Report, *, read: Iterable[File] = ()) -> None:
    names = {file.name for file in read}
    for file in files:
        if file.name not in names:
            report.warn("Files of another kind that were skipped", file.name)


def names_of(files: list[File]) -> dict[File, str]:
    """Each path without its suffix, below the deepest folder that holds them all, so a folder and its zip agree."""
    root = posixpath.commonpath([posixpath.dirname(file.name) for file in files])
    return {file: posixpath.splitext(file.name.removeprefix(root + "/"))[0] for file in files}


def open_zip(source: Path | IO[bytes], name: str, advice: str) -> ZipFile:
    try:
        return ZipFile(source)
    except (BadZipFile, OSError, ValueError, NotImplementedError):
        raise Refusal(f"{name}: The zip is truncated or damaged. {advice}") from None
