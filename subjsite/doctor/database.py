"""Whether the database answers, is whole, and has the tables that this version expects."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import Error, connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from subjsite.doctor.findings import PATIENCE, Finding, State, first_line
from subjsite.passwords import without_passwords
from subjsite.wording import counted

RESTORE = "Stop the site, keep a copy of the data folder, and run `subjsite restore` on the latest backup."
MIGRATE = "`subjsite start` does that, and so does any command that uses the database."


def sqlite_file() -> Path | None:
    on_disk = connection.vendor == "sqlite" and not connection.is_in_memory_db()  # type: ignore[attr-defined]
    return Path(connection.settings_dict["NAME"]) if on_disk else None


def is_unmade() -> bool:
    """Connecting would write the file's header."""
    return (file := sqlite_file()) is not None and not (file.is_file() and file.stat().st_size)


@contextmanager
def impatient_connection() -> Iterator[BaseDatabaseWrapper]:
    """The usual connection, which gives up on a server that is silent or a table that is locked."""
    usual, is_sqlite = connection.settings_dict["OPTIONS"], connection.vendor == "sqlite"
    connection.close()
    connection.settings_dict["OPTIONS"] = usual | {"timeout" if is_sqlite else "connect_timeout": PATIENCE}
    try:
        if not is_sqlite:
            with connection.cursor() as cursor:
                cursor.execute(f"SET statement_timeout = '{PATIENCE}s'")
        yield connection
    finally:
        connection.close()
        connection.settings_dict["OPTIONS"] = usual


def check_database() -> Iterator[Finding]:
    if is_unmade():
        remedy = f"Check SUBJSITE_HOME, or create it: {MIGRATE}"
        yield Finding(State.FAILED, f"There is no database at {sqlite_file()}.", remedy)
        return
    try:
        with impatient_connection() as database:
            executor = MigrationExecutor(database)
            yield Finding(State.OK, f"{_described()} answers.")
            yield _migrations(executor)
            if sqlite_file():
                yield _integrity(database)
    except Error as error:
        yield Finding(State.FAILED, f"{_described()} cannot be used: {first_line(error)}.", _remedy(error))


def _described() -> str:
    if file := sqlite_file():
        return f"SQLite at {file}"
    place = ":".join(str(part) for key in ("HOST", "PORT") if (part := connection.settings_dict[key]))
    return f"{connection.display_name} at {without_passwords(place) or 'its local socket'}"


def _remedy(error: Error) -> str:
    if not sqlite_file():
        return "Start the server, or correct the host, port, user, password and name in DATABASE_URL."
    code = getattr(error.__cause__, "sqlite_errorname", "")
    if code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return RESTORE
    if code.startswith("SQLITE_BUSY"):
        return "Close the program that holds it, and try again."
    return "Run this as the owner of the file and its folder, and see that the disk has room."


def _migrations(executor: MigrationExecutor) -> Finding:
    loader = executor.loader
    known = {*loader.disk_migrations, *(key for each in loader.disk_migrations.values() for key in each.replaces)}
    if unknown := sorted(key for key in set(loader.applied_migrations) - known if key[0] in loader.migrated_apps):
        message = f"A newer Subjsite has migrated it: this one does not know {'.'.join(unknown[-1])}."
        return Finding(State.FAILED, message, "Install the newer version.")
    if pending := executor.migration_plan(loader.graph.leaf_nodes()):
        return Finding(State.FAILED, f"It lacks {counted(len(pending), 'migration')}.", f"Migrate it: {MIGRATE}")
    return Finding(State.OK, "No migration is pending.")


def _integrity(database: BaseDatabaseWrapper) -> Finding:
    """SQLite's own check of every page, for as long as patience lasts."""
    deadline = time.monotonic() + PATIENCE
    database.connection.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    try:
        with database.cursor() as cursor:
            [verdict] = cursor.execute("PRAGMA quick_check(1)").fetchone()
    except Error as error:
        if getattr(error.__cause__, "sqlite_errorname", "") != "SQLITE_INTERRUPT":
            raise
        remedy = f"To check all of it, run: sqlite3 {sqlite_file()} 'PRAGMA quick_check'"
        return Finding(State.WARNING, f"Its pages could not all be checked in {PATIENCE} seconds.", remedy)
    if verdict != "ok":
        return Finding(State.FAILED, f"It is damaged: {' '.join(verdict.split())}", RESTORE)
    return Finding(State.OK, "Its pages are whole.")
