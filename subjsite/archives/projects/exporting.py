"""Writing a project to one archive, for a command's file or for a manager's download."""

import hashlib
import uuid
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from corpora.snapshots.progress import reported
from subjsite.accounts import audit
from subjsite.accounts.models import Project, User
from subjsite.archives.container import PROJECT, writing
from subjsite.archives.files import at_one_moment, dump_files, private_output
from subjsite.archives.models import ProjectExport
from subjsite.archives.projects.contents import carried_models, leads_outside, people_in, project_migrations, rows_in
from subjsite.archives.releases import new_manifest
from subjsite.archives.rows import dump_table, fields_of
from subjsite.archives.summaries import contents_of, in_words
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import Order, enqueue
from subjsite.jobs.running import Run


def write_project(project: Project, file: IO[bytes], reach: Callable[[float, str], None]) -> dict[str, Any]:
    tables = [rows_in(project, model) for model in (Project, *carried_models())]
    migrations = project_migrations()

    def write(lost: set[str]) -> dict[str, Any]:
        with writing(file, new_manifest(PROJECT, migrations)) as writer:
            warnings = dump_files(writer, tables, lost)
            dump_table(writer, people_in(tables), _all_but_the_name())
            for done, rows in enumerate(tables):
                reach(done / len(tables), f"Writing {rows.model._meta.verbose_name_plural}")
                dump_table(writer, rows, {f.attname: None for f in fields_of(rows.model) if leads_outside(f)})
        return contents_of(writer.manifest) | {"warnings": warnings}

    return at_one_moment(file, tables, write)


def _all_but_the_name() -> dict[str, Any]:
    """Defaults, not gaps, so that a later release can load the table and migrate it."""
    defaults = {f.attname: f.get_default() for f in fields_of(User) if f.name not in ("id", "username")}
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in defaults.items()}


def export_to_path(project: Project, path: Path) -> dict[str, Any]:
    with private_output(path) as file:
        result = write_project(project, file, lambda fraction, message: None)
    _record(project)
    summary = f"Wrote “{project}”, with {in_words(result)}, to {path}."
    return result | {"path": str(path), "bytes": path.stat().st_size, "summary": summary}


def start_export(project: Project, user: User) -> Job:
    running = project.jobs.active().filter(kind=export.name).first()
    return running or enqueue(Order(export, f"Export the project {project}"), project=project, user=user)


@job_kind("export-project")
def export(run: Run) -> None:
    project = run.job.project
    with TemporaryFile(dir=settings.HOME) as file:
        with reported(run) as progress:
            contents = write_project(project, file, progress.reach)
        file.seek(0)
        stored = {"sha256": hashlib.file_digest(file, "sha256").hexdigest(), "size": file.tell()}
        name = default_storage.save(f"exports/{uuid.uuid4().hex}.zip", File(file))
    with run.finishing() as result:
        ProjectExport.objects.filter(project=project).delete()
        ProjectExport.objects.create(project=project, file=name, **stored)
        result |= contents | stored | {"page": ["export-project", project.slug]}
        result["summary"] = f"The archive has {in_words(contents)}. A manager can download it."


def open_export(project: Project) -> File:
    try:
        file = ProjectExport.objects.get(project=project).file.open("rb")
    except (ProjectExport.DoesNotExist, FileNotFoundError):
        raise Refusal("The project has no archive yet. Export it first.") from None
    _record(project)
    return file


def _record(project: Project) -> None:
    audit.record_export("Exported the whole project as an archive.", project=project)


def delete_file(instance: ProjectExport, **_: Any) -> None:
    name = str(instance.file.name)
    transaction.on_commit(lambda: default_storage.delete(name))
