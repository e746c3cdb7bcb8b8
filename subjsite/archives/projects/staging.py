"""Copying an archive's rows and files into a hidden project, in short transactions, and clearing them again."""

import uuid
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import IntegrityError, models, transaction

from corpora.models import Document
from corpora.updates import touch_documents
from subjsite.accounts.models import Membership, Project, User
from subjsite.archives.container import FILES, Archive, Damaged
from subjsite.archives.counters import is_counted
from subjsite.archives.projects.checking import check_rows
from subjsite.archives.projects.contents import carried_models, leads_outside, rows_in
from subjsite.archives.projects.ids import IdMap
from subjsite.archives.projects.people import add_stand_in, names_in, stand_ins_of
from subjsite.archives.projects.renumbering import MAX_CASES, Change, Renumbering
from subjsite.archives.rows import Field, Model, Row, TableReader, column_of, nul_warnings, stored_as, table_of
from subjsite.database import ids_in_batches
from subjsite.jobs.running import Run
from subjsite.wording import counted

# A file's name is never the archive's. A project's deletion finds its snapshots by their prefix.
FILE_NAMES = {
    "classifiers.ModelVersion.file": "models/{key}.json",
    "classifiers.ModelVersion.cases": "models/{key}.cases",
    "classifiers.ModelVersion.network": "models/{key}.zip",
    "classifiers.Evaluation.cases": "models/{key}.cases",
    "corpora.Snapshot.file": "snapshots/{project}-{key}.zip",
    "lexicon.BootstrapRun.ranking": "rankings/{key}.npz",
}
SHARED_FILE = "classifiers.ModelVersion.network"
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, zlib.error)


def work_models() -> list[Model]:
    """Roles wait for the end, since they would tell members of the hidden project."""
    return [model for model in carried_models() if model is not Membership]


class Stager:
    def __init__(self, run: Run, archive: Archive) -> None:
        self.run, self.archive, self.project = run, archive, run.job.project
        numbered: list[Model] = [User, Project, *filter(is_counted, work_models())]
        self.ids = {model: IdMap(model, column_of(archive, table_of(model), "id")) for model in numbered}
        self.renumbering = Renumbering(self.ids)
        self.stand_ins: list[str] = []
        self._files: dict[str, tuple[str, str]] = {}  # by the archive's name: the column, and the name here
        self._lost = 0

    def stage(self, accounts: Mapping[str, int]) -> list[str]:
        """Return any warnings."""
        self.ids[Project].new.append(self.project.pk)
        for name in names_in(self.archive):
            self.ids[User].new.append(accounts.get(name) or self._stand_in(name))
        for ids in self.ids.values():
            ids.reserve()
        readers = [TableReader(self.archive, model) for model in work_models()]
        done, total = 0, sum(reader.table.rows for reader in readers)
        for reader in readers:
            for rows in reader.batches():
                self._insert(reader, self.renumbered(reader, rows))
                done += len(rows)
                self.run.progress(0.1 + 0.85 * done / total, f"Storing {reader.model._meta.verbose_name_plural}")
        for batch in ids_in_batches(rows_in(self.project, Document), 2000):
            with self.run.staging():
                touch_documents(Document.objects.filter(pk__in=batch))
        lost = f"The archive lacks {counted(self._lost, 'file')}, which the other site had lost."
        return nul_warnings(readers) + [lost] * bool(self._lost)

    def renumbered(self, reader: TableReader, rows: list[Row]) -> list[Row]:
        check_rows(reader, rows)
        for place, field in enumerate(reader.fields):
            if change := self._change_for(field):
                try:
                    for row in rows:
                        if row[place] is not None:
                            row[place] = change(row[place])
                except MALFORMED:
                    raise Damaged(f"the column “{field.column}” of {reader.name} cannot be read") from None
        return rows

    def _change_for(self, field: Field) -> Change | None:
        if leads_outside(field):
            return lambda _: None
        if (ids := self.ids.get(stored_as(field).model)) and isinstance(stored_as(field), models.AutoField):
            return ids.present
        if isinstance(field, models.FileField):
            return partial(self._file, str(field))
        return self.renumbering.columns.get(str(field))

    def _insert(self, reader: TableReader, rows: list[Row]) -> None:
        try:
            with self.run.staging():
                reader.insert(rows)
        except IntegrityError:
            raise Damaged(f"rows of {reader.name} refer to others that it does not have") from None

    def _stand_in(self, name: str) -> int:
        with self.run.staging():
            user = add_stand_in(self.project, name)
        self.stand_ins.append(user.username)
        return user.pk

    def _file(self, column: str, name: str) -> str:
        if not name:
            return ""
        if name in self._files:
            if {column, self._files[name][0]} != {SHARED_FILE}:
                raise Damaged("two rows claim the same file")
            return self._files[name][1]
        stored = FILE_NAMES[column].format(project=self.project.pk, key=uuid.uuid4().hex)
        self._files[name] = column, stored
        if FILES + name not in self.archive.manifest.sha256:
            self._lost += 1
            return stored
        with self.archive.open(FILES + name) as file:
            content: Any = File(file)
            if stored.endswith(".cases"):
                content = ContentFile(self.renumbering.cases(file.read(MAX_CASES)))
            return default_storage.save(stored, content)


def clear_staged(project: Project, may_go_on: Callable[[], bool]) -> None:
    """`may_go_on` is asked after each batch is chosen, so that no batch holds rows of a later attempt."""
    staged = [rows_in(project, model, finished=False) for model in reversed(work_models())]
    for rows in (*staged, stand_ins_of(project)):
        for batch in ids_in_batches(rows, 200 if rows.model is Document else 2000):
            with transaction.atomic():
                if not may_go_on():
                    return
                rows.model._base_manager.filter(pk__in=batch).delete()
