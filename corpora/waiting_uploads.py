"""An upload that waits while its uploader chooses a table's columns.

It is kept as an unlisted, cancelled job, so the sweep clears it after a day, as it does any cancelled job's file.
"""

import uuid
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpora.formats.preview import Preview, preview
from corpora.importing import import_order
from subjsite.accounts.models import Project, User
from subjsite.errors import Refusal
from subjsite.jobs.models import Job, State
from subjsite.jobs.queueing import dispatch

KIND = "waiting-upload"


def keep_upload(file: File, *, project: Project, user: User, corpus: str, format: str, analyse: bool) -> Job:
    choices: dict[str, Any] = {"corpus": corpus, "file_name": str(file.name), "format": format, "analyse": analyse}
    import_order(**choices)  # refuses a bad name before anything is stored
    # Nobody can retry a foreground job, which would import the file behind its uploader's back.
    ended = {"state": State.CANCELLED, "ended_at": timezone.now(), "foreground": True}
    waiting = Job(project=project, created_by=user, kind=KIND, params=choices, **ended)
    waiting.upload.save(f"uploads/{uuid.uuid4().hex}", file)
    return waiting


def waiting_uploads(user: User) -> QuerySet[Job]:
    return Job.objects.filter(kind=KIND, created_by=user).exclude(upload="").select_related("project")


def preview_of(waiting: Job) -> Preview | None:
    return preview(Path(waiting.upload.path), waiting.params["file_name"], waiting.params["format"])


@transaction.atomic
def import_upload(waiting: Job, **columns: Any) -> Job:
    """Hand the file to an import job."""
    job = import_order(**waiting.params, **columns).as_job(
        waiting.project_id, created_by=waiting.created_by, upload=waiting.upload.name
    )
    if not Job.objects.filter(pk=waiting.pk).exclude(upload="").update(upload=""):
        raise Refusal("This file has been imported or discarded meanwhile. See the project's jobs.")
    Job.objects.filter(pk=waiting.pk).delete()
    job.params["uploaded"] = waiting.params["file_name"]
    job.save()
    dispatch([job])
    return job


def discard_upload(waiting: Job) -> None:
    Job.objects.filter(pk=waiting.pk).delete()
