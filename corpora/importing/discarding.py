"""Removing what an import had staged, however it ended."""

from typing import Any

from django.db.models import Exists, OuterRef, Q

from corpora.models import Annotation, Completion, Corpus, Layer, Source
from subjsite.database import delete_in_batches
from subjsite.jobs.models import Job


def discard_staged(job: Job) -> None:
    for source in job.sources.filter(published=False):
        delete_in_batches(source.documents.all(), 200)
        source.delete()
        if source.made_corpus:
            Corpus.objects.filter(pk=source.corpus_id, sources=None).delete()
            # If imports that ran beside this one still need the corpus, it goes with the last of them to fail.
            Source.objects.filter(corpus=source.corpus_id, published=False).update(made_corpus=True)
    for layer in job.staged_layers.all():
        for rows in (layer.annotations, layer.completions):
            delete_in_batches(rows.filter(document__source__published=True), 5000)
    # Another import that is still running may have put annotations into a layer that this one made.
    abandoned = Q(staged_by=job) | Q(staged_by__kind=job.kind, staged_by__ended_at__isnull=False)
    Layer.objects.filter(abandoned, corpus__project=job.project_id).exclude(in_use()).delete()


def in_use(**where: Any) -> Q:
    """A condition on layers."""
    annotated, finished = (Exists(m.objects.filter(layer=OuterRef("pk"), **where)) for m in (Annotation, Completion))
    return Q(annotated) | Q(finished)
