"""What one person is offered in one document, and their rejections. Accepting is adding an annotation."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django.db import transaction

from classifiers.algorithms.tasks import SPAN_TYPES
from classifiers.models import Rejection
from classifiers.suggesting.sources import source_of, withheld_from
from classifiers.texts import topic_of
from classifiers.versions import load
from corpora.analysis import parses_of
from corpora.layers import layer_of
from corpora.models import Annotation, Document, ProjectScheme, Showing
from corpora.records import Draft, check_span
from corpora.scheme import AnnotationType
from corpora.updates import touch_layers
from subjsite.accounts.models import User

UNEXPLAINED = "There are none for this document."  # the reason would tell that somebody has labelled it


class Offer(NamedTuple):
    model: str | None = None
    withheld: str = ""
    suggestions: Sequence[dict[str, Any]] = ()


def show_suggestions(*, user: User, document: Document) -> Offer:
    """Records that the user saw them, if there are any."""
    if not (source := source_of(document.corpus)):
        return Offer()
    model = str(source.model)
    if reason := withheld_from(user, document, source):
        return Offer(model, UNEXPLAINED if user.blind_in(document.corpus.project) else reason)
    [(_, parse)], scheme = parses_of([document.pk]), ProjectScheme.of(document.project_id)
    layer = layer_of(user, document.corpus_id)
    marked = [own for own in document.annotations.filter(layer=layer) if own.type in SPAN_TYPES]
    rejected = set(Rejection.objects.filter(document=document, user=user).values_list("type", "start", "end"))
    suggestions = [
        _fitted(draft, kind)
        for draft in load(source.model).predictor.annotate(parse, topic_of(document))
        if (kind := scheme.type(draft.type))
        and (draft.type, draft.start, draft.end) not in rejected
        and not _is_marked(draft, marked)
    ]
    if suggestions and not (showing := document.showings.filter(layer=layer, model=model)).exists():
        with transaction.atomic():
            Showing.objects.get_or_create(document=document, layer=layer, model=model)
            touch_layers(showing)
    return Offer(model, suggestions=suggestions)


def _is_marked(draft: Draft, marked: Iterable[Annotation]) -> bool:
    """By a span of its type that overlaps it, or one of the other type on the same words."""
    return any(
        start < draft.end and draft.start < end if own.type == draft.type else (start, end) == (draft.start, draft.end)
        for own in marked
        for start, end in [(own.start, own.end), *own.fragments]
    )


def _fitted(draft: Draft, kind: AnnotationType) -> dict[str, Any]:
    """Only with the values that the scheme has. A scheme's own `confidence` would be the annotator's."""
    values = dict(draft.attributes)
    confidence = values.pop("confidence", None)
    kept = {name: value for name, value in values.items() if (own := kind.attribute(name)) and own.accepts(value)}
    return draft.as_span() | {"attributes": kept, "confidence": confidence}


def reject(*, user: User, document: Document, type: str, start: int, end: int) -> None:
    check_span(start, end, document.length)
    Rejection.objects.get_or_create(document=document, user=user, type=type, start=start, end=end)


def take_back(*, user: User, document: Document, **span: Any) -> None:
    """Forget the user's rejections in the document, or only those with this `type`, `start` and `end`."""
    Rejection.objects.filter(document=document, user=user, **span).delete()
