"""A full disk, and a database that is away or busy: faults that pass, and that users are told of in plain words."""

import errno
import logging
import os
import shutil
import sqlite3
from typing import NamedTuple

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError

# Jobs and uploads leave this much, so that annotators can still save, and a job can record why it failed.
RESERVE = 32 * 2**20


class Outage(NamedTuple):
    status: int
    title: str
    message: str


FULL = Outage(507, "The disk is full", "The server's disk is full, so this was not stored. Make room, then try again.")
AWAY = Outage(503, "The database is away", "The database cannot be reached. Try again in a moment.")
BUSY = Outage(503, "The database is busy", "The database is busy with a long write. Try again in a moment.")


def outage_of(error: BaseException | None) -> Outage | None:
    """None for any other error, which is a bug or a refusal."""
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if not isinstance(error, Error) or not (cause := error.__cause__):
        return None
    if isinstance(cause, sqlite3.Error):
        return _of_sqlite(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, OperationalError | InterfaceError):
        return _of_postgresql(getattr(cause, "sqlstate", None))
    return None


def _of_sqlite(code: int) -> Outage | None:
    # Without room for its shared-memory file, SQLite reports only that it cannot open or write.
    if code == sqlite3.SQLITE_FULL or (code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) and _short_of_room()):
        return FULL
    return BUSY if code == sqlite3.SQLITE_BUSY else None


def _of_postgresql(state: str | None) -> Outage | None:
    """No state means no connection. 08 is a broken one, 57P a server that stops or starts, and 53300 a crowded one."""
    if state == "53100":
        return FULL
    return AWAY if state is None or state.startswith(("08", "57P", "53300")) else None


def _short_of_room() -> bool:
    return shutil.disk_usage(settings.HOME).free < RESERVE


def require_room() -> None:
    if _short_of_room():
        raise OSError(errno.ENOSPC, f"{os.strerror(errno.ENOSPC)} (under {RESERVE // 2**20} MB)", str(settings.HOME))


class OneLine(logging.Filter):
    """Logs an outage without its traceback. Every retry would write another, perhaps to the disk that is full."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and outage_of(error := record.exc_info[1]):
            record.msg, record.args = f"{record.getMessage()}: {' '.join(str(error).split())}", ()
            record.exc_info = record.exc_text = None
        return True
