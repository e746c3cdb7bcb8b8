"""Making and deleting snapshots, which the page, REST and the command all call."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from corpora.exporting import jsonl_chunks
from corpora.models import Corpus, ProjectScheme, Snapshot
from corpora.snapshots.packing import card_of, checksum, pack, pretty
from corpora.snapshots.progress import reported
from corpora.snapshots.pseudonyms import Disguise, credited_in
from corpora.snapshots.reading import disguise_for, one_moment, setting_of
from subjsite.accounts import audit
from subjsite.accounts.models import Action, Project
from subjsite.accounts.projects import clean_name
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted

FOLDER = "snapshots"
PSEUDONYMS_HELP = "Names are replaced everywhere but in the documents' texts. Curators can see who is who."


def snapshot_order(corpus: Corpus, *, name: str, pseudonyms: bool = False) -> Order:
    name = clean_name(name)
    if set(name) & set("/\\"):
        raise Refusal("The name is also the file's, so it cannot have a slash.", field="name")
    _check_unused(corpus.project, name)
    _check_contents(corpus, name, disguise_for(corpus) if pseudonyms else None)
    params = {"corpus": corpus.pk, "name": name, "pseudonyms": pseudonyms}
    return Order(freeze, f"Freeze {corpus.name} as {name}", params)


def export_snapshot(snapshot: Snapshot) -> File:
    file = snapshot.open()
    audit.record_export(f"Exported the snapshot “{snapshot}”.", project=snapshot.project)
    return file


def delete_snapshot(snapshot: Snapshot) -> None:
    """The name and the checksum stay, and all that tells of the contents goes."""
    with transaction.atomic():
        gone = {"deleted_at": timezone.now(), "file": "", "pseudonyms": [], "card": "", "readme": ""}
        if Snapshot.objects.kept().filter(pk=snapshot.pk).update(**gone):
            audit.record(Action.DELETION, f"Deleted the snapshot “{snapshot}”.", project=snapshot.project)
        transaction.on_commit(lambda: default_storage.delete(str(snapshot.file.name)))


def delete_files_of(instance: Project, **_: Any) -> None:
    prefix = f"{instance.pk}-"
    transaction.on_commit(lambda: _delete_unclaimed(prefix))


@job_kind("snapshot")
def freeze(run: Run) -> None:
    """Until the zip is whole, it and the records lie in files without a name, which end with the process."""
    name, job = run.params["name"], run.job
    with ExitStack() as stack:
        progress = stack.enter_context(reported(run))

        def written(chunks: Iterable[bytes]) -> IO[bytes]:
            file = stack.enter_context(TemporaryFile(dir=settings.HOME))
            for chunk in chunks:
                progress.check()
                file.write(chunk)
            file.seek(0)
            return file

        with one_moment():
            if not (corpus := Corpus.objects.filter(pk=run.params["corpus"]).select_related("project").first()):
                raise Refusal("The corpus has been deleted.")
            setting, documents = setting_of(corpus, name), corpus.documents.shown()
            records = written(progress.following(jsonl_chunks(documents, corpus.layers.shown()), documents.count()))
            disguise = disguise_for(corpus, credited_in(records)) if run.params["pseudonyms"] else None
            _check_contents(corpus, name, disguise)
        if disguise:
            progress.reach(0.4, "Replacing names")
            records.seek(0)
            setting, records = setting.disguised(disguise), written(disguise.lines(records))
        progress.reach(0.6, "Counting, and measuring agreement")
        card, readme = card_of(setting, records)
        progress.reach(0.8, "Writing the zip")
        archive = stack.enter_context(TemporaryFile(dir=settings.HOME))
        pack(archive, setting, records, card, readme)
        snapshot = Snapshot(
            project=job.project,
            name=name,
            created_by_id=job.created_by_id,
            created_at=setting.at,
            sha256=checksum(archive),
            size=archive.tell(),
            documents=card["documents"],
            annotations=card["annotations"],
            pseudonymous=setting.pseudonymous,
            pseudonyms=[{"pseudonym": p, "name": who} for who, p in disguise.key.items()] if disguise else [],
            card=pretty(card).decode(),
            readme=readme,
        )
        _publish(run, snapshot, archive, disguise.warnings() if disguise else [])


def _publish(run: Run, snapshot: Snapshot, archive: IO[bytes], warnings: list[str]) -> None:
    job = run.job
    snapshot.file = default_storage.save(f"{FOLDER}/{job.project_id}-{job.pk}-{job.attempt}.zip", File(archive))
    with run.finishing() as result:
        ProjectScheme.of(job.project_id, lock=True)  # two jobs may be after the same name
        _check_unused(job.project, snapshot.name)
        snapshot.corpus = Corpus.objects.filter(pk=run.params["corpus"]).first()
        snapshot.save()
        contents = f"{counted(snapshot.documents, 'document')} and {counted(snapshot.annotations, 'annotation')}"
        result |= {field: getattr(snapshot, field) for field in ("name", "documents", "annotations", "sha256")}
        result |= {"snapshot": snapshot.pk, "page": ["snapshot", snapshot.pk], "warnings": warnings}
        result["summary"] = f"Froze {contents} as “{snapshot.name}”."


def _check_unused(project: Project, name: str) -> None:
    for other, deleted in project.snapshots.values_list("name", "deleted_at"):
        if other.casefold() == name.casefold():
            has = "had" if deleted else "already has"
            message = f"The project {has} a snapshot called “{other}”, and a name is never used twice. Choose another."
            raise Refusal(message, field="name")


def _check_contents(corpus: Corpus, name: str, disguise: Disguise | None) -> None:
    if not corpus.documents.shown().exists():
        raise Refusal("The corpus has no documents to freeze.")
    if disguise and disguise.names.mentions(name):
        raise Refusal("This name holds a person's name, which the download would show. Choose another.", field="name")


def _delete_unclaimed(prefix: str) -> None:
    with suppress(FileNotFoundError):  # no snapshot was ever made
        stored = {f"{FOLDER}/{name}" for name in default_storage.listdir(FOLDER)[1] if name.startswith(prefix)}
        for name in stored - set(Snapshot.objects.filter(file__in=stored).values_list("file", flat=True)):
            default_storage.delete(name)
