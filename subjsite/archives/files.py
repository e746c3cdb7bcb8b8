"""The stored files that rows name. None ever changes, but one can be deleted while an archive is written."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, TypeVar
from zipfile import is_zipfile

from django.core.files.storage import default_storage
from django.db.models import FileField, QuerySet

from corpora.snapshots.reading import one_moment
from subjsite.archives.container import FILES, Writer, chunks_of
from subjsite.archives.rows import fields_of
from subjsite.errors import Refusal
from subjsite.wording import listed

T = TypeVar("T")
ATTEMPTS = 10


class Vanished(Exception):
    """A file was deleted after the moment that is being written."""


def files_named_by(tables: Iterable[QuerySet]) -> set[str]:
    return {
        name
        for rows in tables
        for field in fields_of(rows.model)
        if isinstance(field, FileField)
        for name in rows.exclude(**{field.name: ""}).order_by().values_list(field.name, flat=True)
        if name
    }


def lost_files(tables: Iterable[QuerySet]) -> set[str]:
    return {name for name in files_named_by(tables) if not default_storage.exists(name)}


def dump_files(writer: Writer, tables: Iterable[QuerySet], lost: set[str]) -> list[str]:
    """Return any warnings. The `lost` files were gone before the moment began, so another moment would not help."""
    names = files_named_by(tables)
    for name in sorted(names - lost):
        try:
            with default_storage.open(name) as file:
                writer.add(FILES + name, chunks_of(file))
        except FileNotFoundError:
            raise Vanished from None
    missing = sorted(names & lost)
    return [f"These files are missing from the site, and so from the archive: {listed(missing, 10)}."] * bool(missing)


def at_one_moment(file: IO[bytes], tables: list[QuerySet], write: Callable[[set[str]], T]) -> T:
    """Call `write` with the lost files. If another file goes meanwhile, start again from a later moment."""
    for _ in range(ATTEMPTS):
        lost = lost_files(tables)
        try:
            with one_moment():
                return write(lost)
        except Vanished:
            file.seek(0)
            file.truncate()
    raise Refusal("Stored files kept being deleted while the archive was written. Try again.")


@contextmanager
def private_output(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read. It gets its name once it is whole and on the disk."""
    try:
        path = path.resolve()
        if path.exists() and not (path.is_file() and (not path.stat().st_size or is_zipfile(path))):
            raise Refusal(f"{path} exists and is not an archive, so it was left alone. Choose another name.")
        with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name[:50]}.", suffix=".part", delete=False) as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                Path(file.name).replace(path)
            finally:
                Path(file.name).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from None
