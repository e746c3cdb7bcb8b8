"""Saying that one's work on a document is done."""

from django.utils import timezone

from corpora.models import Completion, Document, Layer


def finish_document(*, document: Document, layer: Layer, expressions: bool = True) -> Completion:
    """Finishing again keeps the first time. With `expressions`, what the layer left unmarked is not an expression."""
    now = {"at": timezone.now(), "expressions": expressions}
    completion, _ = Completion.any_work.get_or_create(document=document, layer=layer, defaults=now)
    if expressions and not completion.expressions:
        completion.labels_at, completion.at, completion.expressions = completion.at, timezone.now(), True
        completion.save()
    return completion


def reopen_document(*, document: Document, layer: Layer) -> None:
    Completion.any_work.filter(document=document, layer=layer).delete()
