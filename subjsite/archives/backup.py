"""The whole site, as it stood at one moment, in one file."""

from pathlib import Path
from typing import Any

from django.utils import timezone

from subjsite.accounts import audit
from subjsite.accounts.audit_backlog import store_backlog
from subjsite.accounts.models import Action
from subjsite.archives.container import SITE, Manifest, writing
from subjsite.archives.counters import last_id
from subjsite.archives.files import at_one_moment, dump_files, private_output
from subjsite.archives.releases import applied_migrations, models_after, new_manifest
from subjsite.archives.rows import Model, dump_table
from subjsite.archives.summaries import contents_of, in_words
from subjsite.database import migrate_if_needed
from subjsite.wording import counted

# A session would let the holder of a backup in, and the others soon pass. Every other table is backed up.
LEFT_OUT = {"sessions.Session", "jobs.Worker", "archives.ProjectExport"}


def backed_up(tables: list[Model]) -> list[Model]:
    return [model for model in tables if model._meta.label not in LEFT_OUT]


def dated_name(prefix: str) -> str:
    return f"{prefix}-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"


def back_up_site(path: Path) -> dict[str, Any]:
    """A folder gets a dated file. The database need not be up to date."""
    if not applied_migrations():
        migrate_if_needed()
    waiting = store_backlog()
    result = write_backup(path / dated_name("subjsite") if path.is_dir() else path)
    if waiting:
        result["warnings"].append(f"The backup lacks the audit entries that wait in audit-backlog/ ({waiting:,}).")
    audit.record_export(result["summary"], action=Action.SITE)
    return result


def write_backup(path: Path) -> dict[str, Any]:
    migrations = applied_migrations()
    tables = [model._base_manager.all() for model in backed_up(models_after(migrations))]

    def write(lost: set[str]) -> tuple[Manifest, list[str]]:
        with writing(file, new_manifest(SITE, migrations)) as writer:
            warnings = dump_files(writer, tables, lost)  # first, which leaves them the least time to be deleted
            for rows in tables:
                dump_table(writer, rows, last_id=last_id(rows.model))
        return writer.manifest, warnings

    with private_output(path) as file:
        manifest, warnings = at_one_moment(file, tables, write)
    result = contents_of(manifest)
    summary = f"Backed up {counted(result['projects'], 'project')}, with {in_words(result)}, to {path}."
    return result | {"path": str(path), "bytes": path.stat().st_size, "warnings": warnings, "summary": summary}
