"""The import job. Documents are staged in hidden batches, so a failed import shows nothing and leaves nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from django.db.models import Count, Exists, OuterRef

from corpora.analysis import analysis_order
from corpora.formats import check_format, read_corpus
from corpora.formats.report import Report
from corpora.layers import create_corpus
from corpora.models import Annotation, Completion, Corpus, Document, Layer, ProjectScheme, Source
from corpora.records import Record, text_hash
from corpora.scheme import Usage
from corpora.storing import store_records
from subjsite.accounts.projects import clean_name
from subjsite.database import delete_in_batches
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


def import_order(
    *, corpus: str, file_name: str, format: str = "", analyse: bool = True, path: Path | None = None
) -> Order:
    """`corpus` is a name, and is created if it is new. Without `path`, the job reads its upload."""
    params = {"corpus": clean_name(corpus, field="corpus"), "format": check_format(format), "analyse": analyse}
    return Order(import_corpus, f"Import {file_name} into {corpus}", params | ({"path": str(path)} if path else {}))


def discard_staged(job: Job) -> None:
    for source in job.sources.filter(published=False):
        delete_in_batches(source.documents.all(), BATCH_DOCUMENTS)
        source.delete()
        if source.made_corpus:
            Corpus.objects.filter(pk=source.corpus_id, sources=None).delete()
    # Another import that is still running may have put annotations into a layer that this one made.
    in_use = Exists(Annotation.objects.filter(layer=OuterRef("pk"))) | Exists(
        Completion.objects.filter(layer=OuterRef("pk"))
    )
    job.staged_layers.exclude(in_use).delete()


@job_kind("import-corpus", queue=Queue.SHORT, discard=discard_staged)
def import_corpus(run: Run) -> None:
    path, name = run.input_file()
    report = Report()
    import_records(run, read_corpus(path, report, name=name, format=run.params["format"]), report, name)


def import_records(run: Run, records: Iterable[Record], report: Report, file_name: str) -> None:
    """Stage and publish records in the corpus that the job's parameters name, and finish the job."""
    discard_staged(run.job)  # what an attempt whose worker died had staged
    stage = Stage(run, file_name, report)
    for batch in _batches(records):
        stage.add(batch)
        run.progress(report.progress, f"Read {counted(stage.documents, 'document')}")
    with run.finishing() as result:
        result.update(stage.publish())
        if run.params["analyse"] and result["documents"] and not run.job.foreground:
            enqueue(analysis_order(stage.corpus), project=run.job.project, user=run.job.created_by)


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
        new = self._new(batch)
        for record in new.values():
            self.usage.note(d for d in record.annotations if record.layers[d.layer].kind != Layer.Kind.MODEL)
            self.types.update(draft.type for draft in record.annotations)
            self.sentences += len(record.sentences or ())
        self.documents += len(new)
        kinds = dict.fromkeys((name, layer.kind) for record in new.values() for name, layer in record.layers.items())
        with self.run.staging():
            store_records(self.source, new, {name: self._layer(name, kind).pk for name, kind in kinds})

    def _new(self, batch: list[Record]) -> dict[tuple[str, str], Record]:
        keyed = [((text_hash(record.text), record.name), record) for record in batch]
        # By hash alone, so that the database takes that index and not the one that scans the corpus.
        twins = Document.objects.filter(text_hash__in={digest for (digest, _), _ in keyed})
        ours = {*self.earlier, self.source.pk}
        held = {
            (digest, name): source
            for digest, name, source in twins.values_list("text_hash", "name", "source")
            if source in ours
        }
        new: dict[tuple[str, str], Record] = {}
        for key, record in keyed:
            if key in new or key in held:
                repeated = key in new or held[key] == self.source.pk
                self.report.warn(
                    "Repeats of an earlier record's name and text that were skipped" if repeated else ALREADY_THERE,
                    record.name,
                )
                self.skipped += 1
            else:
                new[key] = record
        return new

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
        if added := scheme.extend(self.usage):
            ProjectScheme.store(self.corpus.project_id, scheme)
            warnings.append(f"The scheme gained: {listed(added, 12)}.")
        Layer.objects.filter(pk__in=[layer.pk for layer in self.layers.values()]).update(staged_by=None)
        Source.objects.filter(pk=self.source.pk).update(published=True)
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
        overtaken = self.source.documents.filter(Exists(twins))
        for name, sentences in overtaken.values_list("name", "sentences"):
            self.report.warn(ALREADY_THERE, name)
            self.documents -= 1
            self.skipped += 1
            self.sentences -= len(sentences or ())
        self.types -= Counter(
            dict(Annotation.objects.filter(document__in=overtaken).values_list("type").annotate(Count("pk")))
        )
        overtaken.only("pk").delete()
