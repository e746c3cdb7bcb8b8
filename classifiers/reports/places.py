"""A model's predictions, counted by document and label, so that a page of them needs no pass over the layer."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from django.db.models import Count, QuerySet

from classifiers.applying import PREDICTIONS, counted_for, places_of
from classifiers.models import Application
from corpora.labels import narrowed
from corpora.models import Annotation, Document
from corpora.tallies import Tally, tally


def predictions_of(application: Application) -> Tally:
    return tally([application.layer.corpus], _predictions, application.layer_id, application.model.task)


def _predictions(documents: QuerySet[Document], layer: int, task: str) -> Iterator[tuple[int, str, int]]:
    wanted = {label: Count("pk", filter=PREDICTIONS[label]) for label in counted_for(task)}
    rows: Any = narrowed(Annotation.objects.all(), documents.values("pk"), [layer]).values("document")
    return ((row["document"], label, row[label]) for row in rows.annotate(**wanted) for label in wanted)


class Places:
    """The predictions of one label, for a paginator. It asks only for the documents on the page."""

    def __init__(self, application: Application, label: str, documents: Iterable[int] | None = None) -> None:
        counts = predictions_of(application).documents
        chosen = sorted(counts if documents is None else documents)
        sizes = {pk: size for pk in chosen for name, size in counts.get(pk, ()) if name == label}
        self._rows, self._documents = places_of(application.layer, label), list(sizes)
        self._starts = [0, *accumulate(sizes.values())]

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, page: slice) -> list[dict[str, Any]]:
        first, last = bisect_right(self._starts, page.start) - 1, bisect_left(self._starts, page.stop)
        rows, skipped = self._rows.filter(document__in=self._documents[first:last]), self._starts[first]
        return list(rows[page.start - skipped : page.stop - skipped])
