"""A copy of the SQLite database from before a migration, which the earlier release can open again."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from subjsite.errors import Refusal

KEPT = 3


def backups_folder() -> Path:
    folder = settings.HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def copy_database(database: sqlite3.Connection, *, migrations: int) -> Path:
    """One is kept for each number of `migrations`, so that a migration that fails at every start displaces no other."""
    folder = backups_folder()
    part = folder / "before-migrating.part"
    try:
        part.unlink(missing_ok=True)
        part.touch(mode=0o600)
        with closing(sqlite3.connect(part)) as copy:
            database.backup(copy)
        with part.open("rb+") as file:
            os.fsync(file.fileno())
    except (sqlite3.Error, OSError) as error:
        part.unlink(missing_ok=True)
        raise Refusal(f"The database was not migrated, as it cannot be copied to {folder} first: {error}.") from None
    path = part.replace(folder / f"before-migrating-{timezone.now():%Y%m%d-%H%M%S}-{migrations}.sqlite3")
    others = sorted(set(folder.glob("before-migrating-*.sqlite3")) - {path}, reverse=True)
    kept = [other for other in others if not other.stem.endswith(f"-{migrations}")][: KEPT - 1]
    for other in set(others) - set(kept):
        other.unlink()
    return path
