"""Saying that one's work on a document is done."""

from django.db import transaction
from django.utils import timezone

from corpora.adjudication.loading import sheet_of
from corpora.models import Completion, Document, Layer
from corpora.updates import touch_layers
from subjsite.errors import Refusal
from subjsite.wording import counted


@transaction.atomic
def finish_document(*, document: Document, layer: Layer, expressions: bool = True) -> Completion:
    """Finishing again keeps the first time. With `expressions`, what the layer left unmarked is not an expression."""
    if layer.kind == Layer.Kind.GOLD:
        _require_adjudicated(document, layer, expressions)
    now = {"at": timezone.now(), "expressions": expressions}
    completion, made = Completion.any_work.get_or_create(document=document, layer=layer, defaults=now)
    if extended := expressions and not completion.expressions:
        completion.labels_at, completion.at, completion.expressions = completion.at, timezone.now(), True
        completion.save()
    if made or extended:
        touch_layers(Completion.any_work.filter(pk=completion.pk))
    return completion


def _require_adjudicated(document: Document, gold: Layer, expressions: bool) -> None:
    if (Completion.objects if expressions else Completion.any_work).filter(document=document, layer=gold).exists():
        return
    if cases := [case for case in sheet_of(document).board.outstanding() if expressions or case.is_label]:
        raise Refusal(f"The annotators' work has {counted(len(cases), 'case')} to settle. Adjudicate first.")


@transaction.atomic
def reopen_document(*, document: Document, layer: Layer) -> None:
    completions = Completion.any_work.filter(document=document, layer=layer)
    touch_layers(completions)
    completions.delete()
