"""The zip that a backup and a project's archive both are: tables, stored files, and a manifest with their checksums."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import orjson

from subjsite.errors import Refusal

FORMAT = 1
SITE, PROJECT = "site backup", "project archive"
MANIFEST, TABLES, FILES = "subjsite.json", "tables/", "files/"
CHUNK = 2**19
MAX_MANIFEST = 2**25
OPENED_WITH = {SITE: "`subjsite restore`", PROJECT: "“Import a project” or `subjsite import_project`"}
UNREADABLE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


class Damaged(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The archive is damaged or incomplete: {cause}. Nothing was changed.")


@dataclass
class Table:
    columns: list[str]
    rows: int = 0
    last_id: int = 0  # the highest that was ever given out, since history refers to deleted rows


@dataclass
class Manifest:
    kind: str
    created_at: str
    database: str
    migrations: list[str]
    tables: dict[str, Table] = field(default_factory=dict)
    sha256: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @property
    def files(self) -> list[str]:
        return [member.removeprefix(FILES) for member in self.sha256 if member.startswith(FILES)]

    def rows_of(self, table: str) -> int:
        return self.tables[table].rows if table in self.tables else 0


def chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, CHUNK), b"")


class Writer:
    def __init__(self, zipped: ZipFile, manifest: Manifest) -> None:
        self._zipped, self.manifest = zipped, manifest

    def add(self, member: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self._zipped.open(member, "w", force_zip64=True) as file:
            for chunk in chunks:
                digest.update(chunk)
                file.write(chunk)
        self.manifest.sha256[member] = digest.hexdigest()


@contextmanager
def writing(file: IO[bytes], manifest: Manifest) -> Iterator[Writer]:
    """The manifest comes last, so an archive that was cut short has none."""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        yield Writer(zipped, manifest)
        zipped.writestr(MANIFEST, orjson.dumps(asdict(manifest), option=orjson.OPT_INDENT_2))


class Archive:
    """Members are only ever read as streams. None is unpacked under a name that the archive gives."""

    def __init__(self, zipped: ZipFile, kind: str) -> None:
        self._zipped = zipped
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in zipped.infolist()):
            raise Damaged("it was packed again with another kind of compression")
        if MANIFEST not in zipped.namelist() or zipped.getinfo(MANIFEST).file_size > MAX_MANIFEST:
            raise Refusal(f"This zip is not a Subjsite {kind}.")
        self.manifest = _manifest_from(b"".join(self.chunks(MANIFEST)), kind)

    @property
    def size(self) -> int:
        return _unpacked_size(self._zipped)

    def open(self, member: str) -> IO[bytes]:
        return self._zipped.open(member)

    def chunks(self, member: str) -> Iterator[bytes]:
        try:
            with self.open(member) as file:
                yield from chunks_of(file)
        except KeyError:
            raise Damaged(f"{member} is missing") from None
        except UNREADABLE:
            raise Damaged(f"{member} cannot be read") from None

    def verify(self) -> None:
        for member in {*self.manifest.sha256, *(TABLES + table for table in self.manifest.tables)}:
            digest = hashlib.sha256()
            for chunk in self.chunks(member):
                digest.update(chunk)
            if digest.hexdigest() != self.manifest.sha256.get(member):
                raise Damaged(f"{member} does not match its checksum")


class _Bounded:
    """zipfile reads its list of members in one piece, and a list of millions would fill the memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > MAX_MANIFEST:
            raise Refusal("This zip has too many files to be an archive of Subjsite's.")
        return self._file.read(size)


def size_inside(file: IO[bytes]) -> int:
    """Of the members of a stored file, when unpacked. It is 0 for a file that is no zip."""
    try:
        with ZipFile(cast(IO[bytes], _Bounded(file))) as zipped:
            if any(member.compress_type != ZIP_STORED for member in zipped.infolist()):
                raise Damaged("a model's file was packed again")  # zipfile would inflate it before cutting it off
            return _unpacked_size(zipped)
    except UNREADABLE:
        return 0


def _unpacked_size(zipped: ZipFile) -> int:
    """zipfile reads no further than the size that a member states."""
    return sum(member.file_size for member in zipped.infolist())


@contextmanager
def reading(source: Path | IO[bytes], kind: str) -> Iterator[Archive]:
    with ExitStack() as stack:
        try:
            file = stack.enter_context(source.open("rb")) if isinstance(source, Path) else source
        except OSError as error:
            raise Refusal(f"{source} cannot be read: {error.strerror}.") from None
        try:
            zipped = stack.enter_context(ZipFile(cast(IO[bytes], _Bounded(file))))
        except UNREADABLE:
            raise Refusal(f"This file is not a Subjsite {kind}, or it was cut short. Nothing was changed.") from None
        yield Archive(zipped, kind)


def newer_release(detail: str) -> Refusal:
    return Refusal(f"A newer release of Subjsite made this archive ({detail}). Upgrade Subjsite, and try again.")


def _manifest_from(text: bytes, kind: str) -> Manifest:
    try:
        data = orjson.loads(text)
        if _typed(data["format"], int) > FORMAT:
            raise newer_release(f"it has format {data['format']}, and this release reads up to {FORMAT}")
        if data["kind"] != kind:
            raise Refusal(f"This is a {data['kind']}, not a {kind}. Open it with {OPENED_WITH[data['kind']]}.")
        tables = {
            name: Table([_typed(c, str) for c in t["columns"]], _typed(t["rows"], int), _typed(t["last_id"], int))
            for name, t in data["tables"].items()
        }
        return Manifest(
            kind,
            _typed(data["created_at"], str),
            _typed(data["database"], str),
            [_typed(name, str) for name in data["migrations"]],
            tables,
            _typed(data["sha256"], dict),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Damaged("its manifest cannot be read") from None


def _typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value
