"""Audit entries that the database cannot take at once wait in files, one each, until it can."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.forms import model_to_dict

from subjsite.accounts.models import AuditEntry, Project

PATIENCE_MS = 100

log = logging.getLogger(__name__)


def store_soon(entry: AuditEntry) -> None:
    """In the database, else in a file, else in the log. Exporting is how work is rescued from a full disk."""
    if _store([entry]):
        store_backlog()
        return
    line = json.dumps(model_to_dict(entry, exclude=["id"]), default=str)
    part = _folder() / f"{entry.key}.part"
    try:
        _folder().mkdir(mode=0o700, exist_ok=True)
        part.write_text(line)
        part.replace(part.with_suffix(".json"))
    except OSError as error:
        log.error("This audit entry cannot be stored (%s): %s", error.strerror, line)
        with suppress(OSError):
            part.unlink()


def store_backlog() -> int:
    """Returns how many entries still wait."""
    waiting = {path: entry for path in _folder().glob("*.json") if (entry := _read(path))}
    if waiting and not _store(list(waiting.values())):
        return len(waiting)
    for path in waiting:
        path.unlink(missing_ok=True)
    return 0


def _folder() -> Path:
    return settings.HOME / "audit-backlog"


def _read(path: Path) -> AuditEntry | None:
    try:
        values = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):  # another process has stored it, or a power cut emptied it
        return None
    project = Project.objects.filter(pk=values.pop("project"), slug=values["project_slug"]).order_by("pk")
    # Only the id, since `backup` also runs before the database is migrated.
    return AuditEntry(project_id=project.values_list("pk", flat=True).first(), **values)


def _store(entries: list[AuditEntry]) -> bool:
    try:
        with _impatient_transaction():
            AuditEntry.objects.bulk_create(entries, ignore_conflicts=True)
    except DatabaseError:
        return False
    return True


@contextmanager
def _impatient_transaction() -> Iterator[None]:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute(f"SET LOCAL lock_timeout = {PATIENCE_MS}")  # deleting the project locks its row
                yield
            return
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
        try:
            with transaction.atomic():
                yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
