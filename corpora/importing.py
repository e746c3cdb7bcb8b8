"""The import job. Documents are staged in hidden batches, so a failed import shows nothing and leaves nothing."""

import gc
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.db.models import Exists, OuterRef, Q, Subquery

from corpora.analysis import analysis_order
from corpora.formats import check_format, read_corpus
from corpora.formats.columns import Columns
from corpora.formats.labels import NUMBER
from corpora.formats.report import Report, at
from corpora.layers import create_corpus, return_to_members
from corpora.models import Annotation, Completion, Corpus, Document, Layer, ProjectScheme, Source
from corpora.records import Draft, Record, text_hash
from corpora.scheme import Usage
from corpora.storing import store_records
from corpora.updates import touch_documents
from subjsite.accounts.projects import clean_name
from subjsite.database import batched, delete_in_batches
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job, Queue
from subjsite.jobs.queueing import Order, enqueue
from subjsite.jobs.running import Run
from subjsite.wording import counted, listed

# A batch holds the write lock, so these bound how long an annotator's save can wait.
BATCH_DOCUMENTS = 200
BATCH_ANNOTATIONS = 5000
BATCH_CHARACTERS = 2_000_000
ALREADY_THERE = "Documents that the corpus already has, with this name and text, and that were left as they are"
REPEATED = "Repeats of an earlier record's name and text that were skipped"
DELETED = "Documents that were skipped because the corpus has them among its deleted ones, which can be restored"
NOT_ADDED = "Annotations that were not added, because the corpus already has their document, without them"

Identity = tuple[str, str]  # the hash of a document's text, and its name
Mark = tuple[str, str]  # an annotation's type, and the rest of it as JSON


def import_order(
    *,
    corpus: str,
    file_name: str,
    format: str = "",
    analyse: bool = True,
    path: Path | None = None,
    text_column: str = "",
    label_column: str = "",
    annotator_column: str = "",
) -> Order:
    """`corpus` is a name, and is created if it is new. Without `path`, the job reads its upload."""
    columns = Columns(text_column, label_column, annotator_column)
    params = {
        "corpus": clean_name(corpus, field="corpus"),
        "format": check_format(format, columns),
        "columns": vars(columns),
        "analyse": analyse,
    }
    return Order(import_corpus, f"Import {file_name} into {corpus}", params | ({"path": str(path)} if path else {}))


def discard_staged(job: Job) -> None:
    for source in job.sources.filter(published=False):
        delete_in_batches(source.documents.all(), BATCH_DOCUMENTS)
        source.delete()
        if source.made_corpus:
            Corpus.objects.filter(pk=source.corpus_id, sources=None).delete()
            # If imports that ran beside this one still need the corpus, it goes with the last of them to fail.
            Source.objects.filter(corpus=source.corpus_id, published=False).update(made_corpus=True)
    # Another import that is still running may have put annotations into a layer that this one made.
    in_use = Exists(Annotation.objects.filter(layer=OuterRef("pk"))) | Exists(
        Completion.objects.filter(layer=OuterRef("pk"))
    )
    abandoned = Q(staged_by=job) | Q(staged_by__kind=job.kind, staged_by__ended_at__isnull=False)
    Layer.objects.filter(abandoned, corpus__project=job.project_id).exclude(in_use).delete()


@job_kind("import-corpus", queue=Queue.SHORT, discard=discard_staged)
def import_corpus(run: Run) -> None:
    path, name = run.input_file()
    report, columns = Report(), Columns(**run.params.get("columns", {}))
    records = read_corpus(path, report, name=name, format=run.params["format"], columns=columns)
    import_records(run, records, report, name)


def import_records(run: Run, records: Iterable[Record], report: Report, file_name: str) -> None:
    """Stage and publish records in the corpus that the job's parameters name, and finish the job."""
    discard_staged(run.job)  # what an attempt whose worker died had staged
    stage = Stage(run, file_name, report)
    with _collecting_seldom():
        for batch in _batches(records):
            stage.add(batch)
            run.progress(report.progress, f"Read {counted(stage.documents, 'document')}")
    with run.finishing() as result:
        result.update(stage.publish())
        if run.params["analyse"] and result["documents"] and not run.job.foreground:
            enqueue(analysis_order(stage.corpus), project=run.job.project, user=run.job.created_by)


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Records hold no cycles, but Python's search for them took an eighth of an import's time."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def _batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, load = [], 0.0
    for record in records:
        batch.append(record)
        load += max(
            1 / BATCH_DOCUMENTS, len(record.annotations) / BATCH_ANNOTATIONS, len(record.text) / BATCH_CHARACTERS
        )
        if load >= 1:
            yield batch
            batch, load = [], 0
    if batch:
        yield batch


class Stage:
    """The hidden part of one import."""

    def __init__(self, run: Run, file_name: str, report: Report) -> None:
        self.run, self.report = run, report
        self.usage = Usage()
        self.layers: dict[str, Layer] = {}
        self.documents = self.sentences = self.skipped = 0
        self.types: Counter[str] = Counter()
        project, name = run.job.project, run.params["corpus"]
        with run.staging():
            ProjectScheme.of(project.pk, lock=True)  # two imports may be about to create the same corpus
            existing = project.corpora.filter(name=name).first()
            self.corpus = existing or create_corpus(project=project, name=name)
            self.source = self.corpus.sources.create(job=run.job, file_name=file_name[:400], made_corpus=not existing)
            self.earlier = list(self.corpus.sources.filter(published=True).values_list("pk", flat=True))

    def add(self, batch: list[Record]) -> None:
        keyed = [((text_hash(record.text), record.name), record) for record in batch]
        held = self._held([key for key, _ in keyed])
        new: dict[Identity, Record] = {}
        skipped = []
        for key, record in keyed:
            if key in new or key in held:
                skipped.append((key, record))
            else:
                new[key] = record
        self._store(new)
        if skipped:
            held = self._held([key for key, _ in skipped])  # now with this batch's own
            marks = _stored_marks(held[key][0] for key, record in skipped if record.annotations)
            for key, record in skipped:
                document, reason = held[key]
                lost = Counter(map(_mark, record.annotations)) - marks[document]
                self._skip(record.name, reason, lost.total())

    def _held(self, keys: list[Identity]) -> dict[Identity, tuple[int, str]]:
        """The documents that the corpus has or this import has staged: each one's id, and why to skip its twin."""
        # By hash alone, so that the database takes that index and not the one that scans the corpus.
        twins = Document.objects.filter(text_hash__in={digest for digest, _ in keys})
        reasons = dict.fromkeys(self.earlier, ALREADY_THERE) | {self.source.pk: REPEATED}
        rows = twins.values_list("text_hash", "name", "pk", "source", "deleted_at")
        return {
            (digest, name): (pk, DELETED if deleted else reasons[source])
            for digest, name, pk, source, deleted in rows
            if source in reasons
        }

    def _store(self, new: dict[Identity, Record]) -> None:
        for record in new.values():
            predicted = {name for name, layer in record.layers.items() if layer.kind == Layer.Kind.MODEL}
            with at(self.source.file_name):
                self.usage.note([draft for draft in record.annotations if draft.layer not in predicted])
            self.types.update([draft.type for draft in record.annotations])
            self.sentences += len(record.sentences or ())
        self.documents += len(new)
        kinds = dict.fromkeys((name, layer.kind) for record in new.values() for name, layer in record.layers.items())
        with self.run.staging():
            store_records(self.source, new, {name: self._layer(name, kind).pk for name, kind in kinds})

    def _skip(self, name: str, reason: str, annotations_lost: int) -> None:
        self.skipped += 1
        self.report.warn(reason, name)
        if annotations_lost:
            self.report.warn(NOT_ADDED, name, count=annotations_lost)

    def _layer(self, name: str, kind: str) -> Layer:
        defaults = {"kind": kind, "staged_by": self.run.job}
        layer = self.layers[name] = self.corpus.layers.get_or_create(name=name, defaults=defaults)[0]
        if (layer.kind == Layer.Kind.MODEL) != (kind == Layer.Kind.MODEL):
            raise Refusal(f"{self.source}: The layer “{name}” is of the kind {kind} here, but {layer.kind} before.")
        return layer

    def publish(self) -> dict[str, Any]:
        scheme = ProjectScheme.of(self.corpus.project_id, lock=True)  # the lock also makes imports publish in turn
        self._drop_overtaken()
        warnings = self.report.warnings()
        _order_scales(self.usage)
        if added := scheme.extend(self.usage):
            ProjectScheme.store(self.corpus.project_id, scheme)
            warnings.append(f"The scheme gained: {listed(added, 12)}.")
        Layer.objects.filter(pk__in=[layer.pk for layer in self.layers.values()]).update(staged_by=None)
        return_to_members(self.corpus, self.layers.values())
        Source.objects.filter(pk=self.source.pk).update(published=True)
        touch_documents(self.source.documents.all())
        summary = f"Imported {counted(self.documents, 'document')} and {counted(self.types.total(), 'annotation')}."
        return {
            "corpus": self.corpus.pk,
            "format": self.report.format,
            "documents": self.documents,
            "sentences": self.sentences,
            "annotations": self.types.total(),
            "types": dict(self.types.most_common()),
            "skipped": self.skipped,
            "warnings": warnings,
            "summary": summary,
            "page": ["corpus", self.corpus.pk],
        }

    def _drop_overtaken(self) -> None:
        """An import that ran beside this one, and finished first, may have brought the same documents."""
        if not (rivals := list(self.corpus.sources.filter(published=True).exclude(pk__in=self.earlier))):
            return
        twins = Document.objects.filter(source__in=rivals, text_hash=OuterRef("text_hash"), name=OuterRef("name"))
        overtaken = self.source.documents.filter(Exists(twins)).order_by("pk")
        found = list(overtaken.values_list("pk", Subquery(twins.values("pk")[:1]), "name", "sentences"))
        for rows in batched(found, BATCH_DOCUMENTS):
            marks = _stored_marks(pk for row in rows for pk in row[:2])
            for pk, twin, name, sentences in rows:
                self._skip(name, ALREADY_THERE, (marks[pk] - marks[twin]).total())
                self.documents -= 1
                self.sentences -= len(sentences or ())
                self.types -= Counter(mark[0] for mark in marks[pk].elements())
            Document.objects.filter(pk__in=[row[0] for row in rows]).only("pk").delete()


def _order_scales(usage: Usage) -> None:
    """The scheme lists new values as they were met, which for ratings would be 3, 1, 5."""
    for attributes in usage.values.values():
        for name, values in attributes.items():
            if all(isinstance(value, str) and NUMBER.fullmatch(value) for value in values):
                attributes[name] = dict.fromkeys(sorted(values, key=float))


def _mark(draft: Draft) -> Mark:
    """What makes two annotations the same. Ids differ from file to file, and so links do."""
    rest = [draft.layer, draft.start, draft.end, draft.fragments, draft.attributes]
    return draft.type, json.dumps(rest, sort_keys=True)


def _stored_marks(documents: Iterable[int]) -> defaultdict[int, Counter[Mark]]:
    marks = defaultdict[int, Counter[Mark]](Counter)
    columns = ["document", "layer__name", "type", "start", "end", "attributes", "fragments"]
    rows = Annotation.objects.filter(document__in=set(documents)).values_list(*columns)
    for document, layer, kind, start, end, attributes, fragments in rows:
        marks[document][_mark(Draft(kind, start, end, attributes, fragments, layer=layer))] += 1
    return marks
