"""The import job. What it brings stays hidden until the end, so a failed import shows nothing and leaves nothing."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from corpora.analysis import analysis_order
from corpora.formats import check_format, read_corpus
from corpora.formats.columns import Columns
from corpora.formats.report import Report
from corpora.formats.single_source import check_layer, into_layer
from corpora.importing.discarding import discard_staged
from corpora.importing.staging import Stage
from corpora.models import Layer
from corpora.records import GOLD, Record
from subjsite.accounts.models import Project
from subjsite.accounts.projects import clean_name
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Queue
from subjsite.jobs.queueing import Order, enqueue
from subjsite.jobs.running import Run
from subjsite.wording import counted

# A batch holds the write lock, so these bound how long an annotator's save can wait.
BATCH_DOCUMENTS = 200
BATCH_ANNOTATIONS = 5000
BATCH_CHARACTERS = 2_000_000


def import_order(
    *,
    corpus: str,
    file_name: str,
    format: str = "",
    layer: str = "",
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
        "layer": check_layer(layer),
        "analyse": analyse,
    }
    return Order(import_corpus, f"Import {file_name} into {corpus}", params | ({"path": str(path)} if path else {}))


@job_kind("import-corpus", queue=Queue.SHORT, discard=discard_staged)
def import_corpus(run: Run) -> None:
    path, name = run.input_file()
    report, columns = Report(), Columns(**run.params.get("columns", {}))
    records: Iterable[Record] = read_corpus(path, report, name=name, format=run.params["format"], columns=columns)
    if layer := run.params.get("layer"):
        records = into_layer(records, *_layer_meant(run.job.project, run.params["corpus"], layer))
    import_records(run, records, report, name)


def _layer_meant(project: Project, corpus: str, typed: str) -> tuple[str, str]:
    """The layer's name and kind. "Ann" must not become a second annotator beside "ann"."""
    members = list(project.memberships.values_list("user__username", flat=True))
    layers = Layer.objects.shown().filter(corpus__project=project, corpus__name=corpus).values_list("name", flat=True)
    alike = [name for name in (GOLD, *layers, *members) if name.casefold() == typed.casefold()]
    name = typed if typed in alike or not alike else alike[0]
    return name, Layer.Kind.ANNOTATOR if name in members else Layer.Kind.IMPORTED


def import_records(run: Run, records: Iterable[Record], report: Report, file_name: str) -> None:
    """Stage and publish records in the corpus that the job's parameters name, and finish the job."""
    discard_staged(run.job)  # what an attempt whose worker died had staged
    stage = Stage(run, file_name, report)
    with _collecting_seldom():
        read = 0
        for batch in _batches(records):
            stage.add(batch)
            read += len(batch)
            run.progress(report.progress, f"Read {counted(read, 'document')}")
    stage.matcher.report_namesakes()
    with _collecting_seldom(), run.finishing() as result:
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
