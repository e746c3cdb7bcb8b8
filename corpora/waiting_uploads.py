"""An upload that waits while its uploader looks at its preview.

It is kept as an unlisted, cancelled job, so the sweep clears it after a day, as it does any cancelled job's file.
"""

import uuid
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from corpora.importing import import_order
from subjsite.accounts.models import Project, User
from subjsite.errors import Refusal
from subjsite.jobs.models import Job, State
from subjsite.jobs.queueing import dispatch

KIND = "waiting-upload"


def keep_upload(file: File, *, project: Project, user: User, **choices: Any) -> Job:
    """`choices` are those of `import_order`."""
    choices["file_name"] = str(file.name)
    import_order(**choices)  # refuses a bad name before anything is stored
    # Nobody can retry a foreground job, which would import the file behind its uploader's back.
    ended = {"state": State.CANCELLED, "ended_at": timezone.now(), "foreground": True}
    waiting = Job(project=project, created_by=user, kind=KIND, params=choices, **ended)
    waiting.upload.save(f"uploads/{uuid.uuid4().hex}", file)
    return waiting


def waiting_uploads(user: User) -> QuerySet[Job]:
    return Job.objects.filter(kind=KIND, created_by=user).exclude(upload="").select_related("project")


@transaction.atomic
def import_upload(waiting: Job, **choices: Any) -> Job:
    """Hand the file to an import job."""
    job = import_order(**waiting.params | choices).as_job(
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
