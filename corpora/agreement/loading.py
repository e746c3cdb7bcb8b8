"""Reading a corpus's work from the database, as it stands and as it stood, and noticing when it changes."""

import hashlib
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import BigIntegerField, Count, Exists, F, Max, OuterRef, Q, QuerySet, Subquery, Sum, TextField
from django.db.models.functions import Cast, Coalesce, Greatest, Least

from corpora import subjectivity
from corpora.agreement.suggested import suggestions_in
from corpora.agreement.work import Rater, Text, Work
from corpora.labels import in_layers
from corpora.models import Annotation, Change, Completion, Corpus, Document, Layer, ProjectScheme, Showing
from corpora.records import LABEL_TYPES
from corpora.selection import Selection
from corpora.signals import training_texts_wanted
from subjsite.accounts.projects import named
from subjsite.database import MAX_ID
from subjsite.jsontext import dump_json, json_text

PEOPLE = (Layer.Kind.ANNOTATOR, Layer.Kind.IMPORTED)
LABELS_FINISHED = Coalesce("labels_at", "at")


def model_layers(corpus: Corpus) -> QuerySet[Layer]:
    return corpus.layers.shown().filter(kind=Layer.Kind.MODEL).order_by("name")


class Scope:
    """The documents and layers that count: the people's, gold, and the model's layer called `against`."""

    def __init__(self, corpus: Corpus, *, against: str = "", subsets: Sequence[str] = (), split: str = "") -> None:
        if subsets or split:
            Selection.named(corpus.project, [corpus.name], subsets, split)  # refuses what selects nothing
        self.corpus, self.documents = corpus, Selection([corpus.pk], list(subsets), split).documents()
        layers = sorted(corpus.layers.shown(), key=lambda layer: _naturally(layer.name))
        self.people = [layer for layer in layers if layer.kind in PEOPLE]
        self.layers = self.people + [layer for layer in layers if layer.kind == Layer.Kind.GOLD]
        if against and against not in (layer.name for layer in self.layers[len(self.people) :]):
            self.layers.append(named(model_layers(corpus), against, field="against"))

    def shared(self, *, people_only: bool) -> "Scope":
        """Narrowed to the documents in which two layers have work, as no other has a case."""
        layers = [layer.pk for layer in (self.people if people_only else self.layers)]
        tables = (Annotation.objects.all(), Completion.any_work.all())
        own = [in_layers(rows.filter(document=OuterRef("pk")), layers).values("layer") for rows in tables]

        def first(order: str, default: int) -> list[Coalesce]:
            return [Coalesce(Subquery(r.order_by(order)[:1]), default, output_field=BigIntegerField()) for r in own]

        ends = {"lowest": Least(*first("layer_id", MAX_ID)), "highest": Greatest(*first("-layer_id", 0))}
        scope = copy(self)
        scope.documents = self.documents.alias(**ends).filter(Q(lowest__lt=F("highest"))) if layers else self.documents
        return scope

    def work(self) -> Work:
        completions = self._rows(Completion.any_work)
        touched = [Exists(r.filter(document=OuterRef("pk"))) for r in (self._rows(Annotation.objects), completions)]
        texts = self.documents.filter(touched[0] | touched[1]).values_list(*Text._fields)
        as_json = [Cast(name, TextField()) for name in ("attributes", "fragments")]
        finished = completions.values_list("document", "layer", "at", "expressions", LABELS_FINISHED)
        rows = _fetched(self._annotations().values_list("pk", "document", "layer", "type", "start", "end", *as_json))
        if trained_on := self._trained_on():
            rows = (row for row in rows if row[1:3] not in trained_on)
        return Work.of(
            ProjectScheme.of(self.corpus.project_id),
            [Text(*row) for row in texts],
            [Rater(layer.pk, layer.name, layer.kind == Layer.Kind.MODEL) for layer in self.layers],
            len(self.people),
            rows,
            [(d, layer, at.timestamp(), full, labels_at.timestamp()) for d, layer, at, full, labels_at in finished],
        )

    def as_finished(self, work: Work) -> Work:
        """Undo what people changed in a document after they finished it."""
        finished = Completion.any_work.filter(document=OuterRef("document"), layer=OuterRef("layer"))
        of_label = Q(before__type__in=LABEL_TYPES) | Q(after__type__in=LABEL_TYPES)
        too_late = Q(at__gt=Subquery(finished.values("at")))
        too_late |= of_label & Q(at__gt=Subquery(finished.values("labels_at")))
        later = Change.objects.filter(too_late, layer__in=self.people).order_by("-pk")
        earliest = {row[0]: row for row in later.values_list("annotation_id", "document", "layer", "before")}
        rows = [
            (
                *place,
                state["type"],
                state["start"],
                state["end"],
                *(json_text(state[n]) for n in ("attributes", "fragments")),
            )
            for *place, state in earliest.values()
            if state
        ]
        return work.with_rows(earliest, rows) if earliest else work

    def guidelines(self) -> list[float]:
        return sorted(at.timestamp() for at in self.corpus.project.guidelines.values_list("created_at", flat=True))

    def suggestions(self) -> dict[str, Any] | None:
        """What someone saw in a document where they have no work bears on no figure, and is left out."""
        place = {"document": OuterRef("document"), "layer": OuterRef("layer")}
        worked = Exists(Annotation.objects.filter(**place)) | Exists(Completion.objects.filter(**place))
        shown = Showing.objects.filter(worked, layer__in=self.people, document__in=self.documents.values("pk"))
        accepted: QuerySet[Any, Any] = self._annotations().filter(layer__in=self.people, suggested_by__isnull=False)
        return suggestions_in(
            shown.values_list("document", "layer__name", "model"),
            accepted.values_list("document", "layer__name", "suggested_by"),
        )

    def fingerprint(self, *options: object) -> str:
        """It changes with anything that a figure rests on: ids are never reused, and every edit raises a revision."""
        rows = {"count": Count("pk"), "ids": Sum("pk")}
        documents: QuerySet[Document, Any] = self.documents.values_list("pk", Cast("sentences", TextField()))
        parts = [
            _code(),
            options,
            [self.corpus.pk, self.corpus.created_at],
            [(layer.pk, layer.name, layer.kind) for layer in self.layers],
            ProjectScheme.of(self.corpus.project_id).to_data(),
            self.guidelines(),
            list(_fetched(documents)),
            self._annotations().aggregate(**rows, revisions=Sum("revision")),
            self._rows(Change.objects).aggregate(**rows),
            self._rows(Showing.objects).aggregate(**rows),
            self._rows(Completion.any_work).aggregate(**rows, last=Max("at"), full=Count("pk", Q(expressions=True))),
        ]
        return hashlib.sha256(dump_json(parts)).hexdigest()[:32]

    def _trained_on(self) -> set[tuple[int, int]]:
        """(document, layer) where a model learned from the text, so that agreeing with people there proves nothing."""
        return {
            (document, layer.pk)
            for layer in self.layers
            if layer.kind == Layer.Kind.MODEL
            for _, seen in training_texts_wanted.send(Layer, layer=layer)
            for document, digest in self.documents.values_list("pk", "text_hash")
            if seen and digest in seen
        }

    def _annotations(self) -> QuerySet[Annotation]:
        """Going by document reads the rows in about the order they were written, which is three times as fast."""
        return self._rows(Annotation.objects).filter(document__in=self.documents.values("pk"))

    def _rows(self, manager: Any) -> QuerySet:
        return manager.filter(layer__in=[layer.pk for layer in self.layers])


def _fetched(rows: QuerySet[Any, Any]) -> Iterator[tuple[Any, ...]]:
    """Straight from the cursor, which is faster for many rows of plain values."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.query.sql_with_params())
        while batch := cursor.fetchmany(500):
            yield from batch


def _naturally(name: str) -> tuple[str, int, str]:
    """So that annotator 10 follows annotator 9."""
    stem = name.rstrip("0123456789")
    return stem.casefold(), len(name) - len(stem), name


@cache
def _code() -> str:
    """An upgrade that corrects a measure must not go on showing the figures from before it."""
    files = [*sorted(Path(__file__).parent.rglob("*.py")), Path(subjectivity.__file__)]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
