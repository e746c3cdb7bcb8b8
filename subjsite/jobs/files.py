"""Stored files, which no transaction rolls back. A job notes those that it stores, so that unused ones can go."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.db.models import FileField

from subjsite.jobs.models import Job
from subjsite.outages import require_room

_storing_for: ContextVar[Job | None] = ContextVar("storing_for", default=None)


class Storage(FileSystemStorage):
    def _save(self, name: str, content: File) -> str:
        require_room()
        if job := _storing_for.get():
            _notes_of(job).parent.mkdir(exist_ok=True)
            with _notes_of(job).open("a", encoding="utf-8") as notes:
                print(name, file=notes)
        try:
            return super()._save(name, content)  # type: ignore[misc]
        except OSError:
            self.delete(name)  # the part that fitted
            raise


@contextmanager
def noting_files(job: Job) -> Iterator[None]:
    token = _storing_for.set(job)
    try:
        yield
    finally:
        _storing_for.reset(token)


def discard_unused_files(job: Job) -> None:
    """Remove what an ended job's attempts stored and no `FileField` names."""
    with suppress(FileNotFoundError):
        _delete_unused(set(_notes_of(job).read_text(encoding="utf-8").splitlines()))
        _notes_of(job).unlink()


def discard_stray_uploads(before: datetime) -> None:
    """A web server that is killed between storing an upload and storing its job leaves one."""
    with suppress(FileNotFoundError):
        names = (f"uploads/{name}" for name in default_storage.listdir("uploads")[1])
        _delete_unused({name for name in names if default_storage.get_modified_time(name) < before})


def _notes_of(job: Job) -> Path:
    """The time keeps apart the jobs of two databases that have used the same data folder."""
    return settings.HOME / "storing" / f"{job.pk}-{job.created_at.timestamp()}"


def _delete_unused(names: set[str]) -> None:
    for model in apps.get_models():
        for field in model._meta.fields:
            if names and isinstance(field, FileField):
                names -= set(model._base_manager.exclude(**{field.name: ""}).values_list(field.name, flat=True))
    for name in filter(default_storage.exists, filter(None, names)):
        default_storage.delete(name)
