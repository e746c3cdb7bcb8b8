"""Agreement in a corpus that is too large to measure while a page waits: a job measures it, and the page shows that."""

from dataclasses import asdict
from typing import Any, NamedTuple

from django.db import transaction

from corpora.agreement.measuring import Options, measure, stored_report
from corpora.models import Annotation, Corpus, Layer
from subjsite.accounts.models import User
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job, State
from subjsite.jobs.queueing import Order, enqueue
from subjsite.jobs.running import Run

MAX_AT_ONCE = 250_000  # annotations, which take about three seconds
JOBS_READ = 100


class Measurement(NamedTuple):
    job: Job | None  # the latest, however it went
    report: dict[str, Any] | None  # the latest that is still kept, which later work is not in


def is_large(corpus: Corpus) -> bool:
    layers = corpus.layers.exclude(kind=Layer.Kind.MODEL).values("pk")
    return Annotation.objects.filter(layer__in=layers)[MAX_AT_ONCE:].exists()


def measurement_of(corpus: Corpus, options: Options) -> Measurement:
    params, recent = _params(corpus, options), corpus.project.jobs.filter(kind=measure_agreement.name).order_by("-pk")
    jobs = [job for job in recent[:JOBS_READ] if job.params == params]
    key = next((job.result["key"] for job in jobs if job.result and job.state == State.DONE), None)
    return Measurement(next(iter(jobs), None), stored_report(corpus, key) if key else None)


@transaction.atomic
def start_measuring(*, user: User, corpus: Corpus, options: Options) -> Job:
    """Asking again while it is under way starts no second job."""
    options.scope(corpus)  # refuses an unknown subset or model now
    Corpus.objects.select_for_update(no_key=True).get(pk=corpus.pk)
    if (job := measurement_of(corpus, options).job) and job.active:
        return job
    order = Order(measure_agreement, f"Measure agreement in {corpus}", _params(corpus, options))
    return enqueue(order, project=corpus.project, user=user)


def _params(corpus: Corpus, options: Options) -> dict[str, Any]:
    return {"corpus": corpus.pk, "options": asdict(options) | {"subsets": list(options.subsets)}}


@job_kind("agreement")
def measure_agreement(run: Run) -> None:
    corpus = Corpus.objects.get(pk=run.params["corpus"])
    report = measure(corpus, Options(**run.params["options"]), or_first=True, progress=run.progress)
    with run.finishing() as result:
        result.update(key=report["key"], summary="Agreement is measured.", page=["corpus-agreement", corpus.pk])
