"""Putting a backup in the place of all that the site holds, in one transaction."""

import hashlib
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.exceptions import SuspiciousFileOperation
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.sql import emit_post_migrate_signal
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import Max

from corpora.updates import touch_restored
from subjsite.accounts import audit
from subjsite.accounts.models import Action, Project, User
from subjsite.archives.backup import backed_up, dated_name, write_backup
from subjsite.archives.container import FILES, SITE, Archive, Damaged, reading
from subjsite.archives.counters import is_counted, raise_counter
from subjsite.archives.files import files_named_by
from subjsite.archives.releases import brought_up_to_date, check_release, migrations_of
from subjsite.archives.rows import Model, all_models, empty_tables, load_table, table_of
from subjsite.archives.summaries import contents_of, in_words
from subjsite.database import migrate_if_needed
from subjsite.errors import Refusal
from subjsite.jobs.models import Job, State, Worker
from subjsite.jobs.queueing import end_job
from subjsite.safety_copies import backups_folder
from subjsite.wording import counted

LOCK_PATIENCE = 60  # seconds


def restore(path: Path, *, replace: bool = False) -> dict[str, Any]:
    with reading(path, SITE) as given:
        check_release(given)
        given.verify()
        migrate_if_needed()
        _check_empty(replace)
        try:
            with brought_up_to_date(given, migrations_of()) as archive:
                safety, warnings = _replace_site(archive, replace)
        except OSError as error:
            raise Refusal(f"The data folder cannot be written: {error.strerror}. Nothing was changed.") from None
    result = contents_of(archive.manifest)
    lines = [f"Restored {counted(result['projects'], 'project')}, with {in_words(result)}."]
    lines.append(f"The backup is of {result['created_at']}. Everyone must sign in again.")
    lines += [f"What the site held before is in {safety}."] if safety else []
    return result | {"safety_backup": safety, "warnings": warnings, "summary": "\n".join(lines)}


def _check_empty(replace: bool) -> None:
    """A site that has only been started has its owner, and nothing to lose."""
    if not replace and (Project.objects.exists() or User.objects.count() > 1):
        raise Refusal("This site already has data. Add --replace to replace all of it. A backup of it is kept.")


def _replace_site(archive: Archive, replace: bool) -> tuple[str | None, list[str]]:
    tables = [model for model in all_models() if model is not Worker]  # the workers that run now go on running
    added: list[str] = []
    try:
        with transaction.atomic():
            _lock_out_writers(tables)  # first, so that the safety backup has every save that was acknowledged
            _check_empty(replace)
            safety = _safety_backup() if User.objects.exists() or Project.objects.exists() else None
            outdated = files_named_by(model._base_manager.all() for model in tables) - set(archive.manifest.files)
            differing = _add_files(archive, added)
            warnings = _replace_rows(archive, tables)
            _release_jobs()
            touch_restored()
            emit_post_migrate_signal(0, False, connection.alias)  # content types and permissions of newer tables
            audit.record(Action.SITE, f"Restored the backup of {archive.manifest.created_at}.")
    except BaseException as error:
        for name in added:
            default_storage.delete(name)
        if isinstance(error, IntegrityError):
            raise Damaged("some rows refer to others that it does not have") from None
        raise
    try:
        _settle_files(archive, outdated, differing)
    except OSError as error:
        warnings.append(f"The rows are restored, but not every file: {error.strerror}. Mend that, and restore again.")
    return safety, warnings


def _lock_out_writers(tables: list[Model]) -> None:
    """SQLite's transaction has done so. On PostgreSQL, give way and try again, or a save could lose a deadlock."""
    if connection.vendor != "postgresql":
        return
    names = ", ".join(connection.ops.quote_name(table_of(model)) for model in tables)
    deadline = time.monotonic() + LOCK_PATIENCE
    while True:
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = '200ms'")
                cursor.execute(f"LOCK TABLE {names} IN ACCESS EXCLUSIVE MODE")
                cursor.execute("SET LOCAL lock_timeout TO DEFAULT")
            return
        except OperationalError:
            if time.monotonic() > deadline:
                raise Refusal("The database stayed busy for a minute. Stop the site, and try again.") from None
            time.sleep(0.1)


def _safety_backup() -> str:
    return write_backup(backups_folder() / dated_name("before-restore"))["path"]


def _add_files(archive: Archive, added: list[str]) -> list[str]:
    """Store the files that the site lacks, which no row names yet. Return those that it has with other contents."""
    differing = []
    for name in archive.manifest.files:
        try:
            present = default_storage.exists(name)
        except (SuspiciousFileOperation, ValueError):
            raise Damaged(f"the file {name} would lie outside the data folder") from None
        if not present:
            added.append(name)
            _store(archive, name)
            continue
        with default_storage.open(name) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != archive.manifest.sha256[FILES + name]:
                differing.append(name)
    return differing


def _store(archive: Archive, name: str) -> None:
    with archive.open(FILES + name) as file:
        default_storage.save(name, File(file))


def _settle_files(archive: Archive, outdated: set[str], differing: list[str]) -> None:
    """What cannot be undone waits until the rows are in place."""
    for name in outdated - files_named_by(model._base_manager.all() for model in all_models()):
        default_storage.delete(name)
    for name in differing:
        default_storage.delete(name)
        _store(archive, name)


def _replace_rows(archive: Archive, tables: list[Model]) -> list[str]:
    warnings = []
    with _references_checked_in_bulk(tables):
        empty_tables(tables)
        for model in backed_up(tables):
            warnings += load_table(archive, model)
            if is_counted(model):
                highest = model._base_manager.aggregate(highest=Max("pk"))["highest"] or 0
                raise_counter(model, max(highest, archive.manifest.tables[table_of(model)].last_id))
    return warnings


@contextmanager
def _references_checked_in_bulk(tables: list[Model]) -> Iterator[None]:
    """PostgreSQL would check foreign keys row by row. Made anew, each is checked with one join."""
    if connection.vendor != "postgresql":
        yield
        connection.check_constraints()
        return
    connection.check_constraints()  # a table with checks pending cannot be altered
    names = [connection.ops.quote_name(table_of(model)) for model in tables]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint "
            "WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [names],
        )
        keys = cursor.fetchall()
        for table, name, _ in keys:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        cursor.execute(f"ANALYZE {', '.join(names)}")
        for table, name, definition in keys:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")


def _release_jobs() -> None:
    """No attempt may go on, since what it staged after the backup is gone. The sweep finds the queued jobs."""
    for job in Job.objects.active().filter(foreground=True, parent=None):
        end_job(job, State.FAILED, "The site was restored from a backup made while this command ran. Run it again.")
    Job.objects.active().filter(attempt__isnull=False).update(state=State.QUEUED, attempt=None, worker="")
