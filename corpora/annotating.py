"""Adding, changing and deleting one annotation, each with its line of history."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import Http404

from corpora.layers import layer_of
from corpora.models import Annotation, Change, Document, Layer, ProjectScheme
from corpora.records import GOLD, Draft
from subjsite.accounts.access import require
from subjsite.accounts.models import Role, User
from subjsite.errors import Conflict, Refusal


def writable_layer(author: User, document: Document, *, gold: bool = False) -> Layer:
    """Annotators write in their own layer. Curators may write in gold too."""
    require(author, document.project_id, Role.CURATOR if gold else Role.ANNOTATOR)
    if gold:
        return Layer.objects.get(corpus=document.corpus_id, name=GOLD)
    return layer_of(author, document.corpus_id)


@transaction.atomic
def add_annotation(*, author: User, document: Document, layer: Layer, **state: Any) -> Annotation:
    annotation = Annotation(document=document, layer=layer, **state)
    _check(annotation)
    annotation.save()
    _record(author, annotation, before=None, after=annotation.state())
    return annotation


@transaction.atomic
def change_annotation(*, author: User, annotation: Annotation, revision: int, **changes: Any) -> Annotation:
    _claim(author, annotation, revision)
    before = annotation.state()
    for name, value in changes.items():
        setattr(annotation, name, value)
    _check(annotation)
    _save(author, annotation, before)
    return annotation


@transaction.atomic
def delete_annotation(*, author: User, annotation: Annotation, revision: int) -> None:
    """Delete the annotation, and the links to it."""
    _claim(author, annotation, revision)
    neighbours = Annotation.objects.filter(document=annotation.document_id, layer=annotation.layer_id)
    for other in neighbours.exclude(links={}).exclude(pk=annotation.pk).select_for_update():
        if any(annotation.pk in ids for ids in other.links.values()):
            before = other.state()
            kept = {slot: [pk for pk in ids if pk != annotation.pk] for slot, ids in other.links.items()}
            other.links = {slot: ids for slot, ids in kept.items() if ids}
            _save(author, other, before)
    _record(author, annotation, before=annotation.state(), after=None)
    annotation.delete()


def _claim(author: User, annotation: Annotation, revision: int) -> None:
    """Lock the row, and refuse an edit that is not the author's to make or that rests on an older revision."""
    is_gold = annotation.layer.kind == Layer.Kind.GOLD
    require(author, annotation.project_id, Role.CURATOR if is_gold else Role.ANNOTATOR)
    if not is_gold and annotation.layer.user_id != author.pk:
        raise PermissionDenied("This annotation is in someone else's layer, which only they can change.")
    try:
        current = Annotation.objects.select_for_update().get(pk=annotation.pk)
    except Annotation.DoesNotExist:
        raise Http404 from None
    if not current.revision == annotation.revision == revision:
        raise Conflict("This span changed after you opened it. Compare the two versions.", current=current.as_data())


def _check(annotation: Annotation) -> None:
    annotation.links = {slot: ids for slot, ids in annotation.links.items() if ids}
    draft = Draft(**annotation.state())
    draft.check_offsets(annotation.document.length)
    kind = ProjectScheme.of(annotation.project_id).check(draft)
    if not draft.links:
        return
    neighbours = Annotation.objects.filter(document=annotation.document_id, layer=annotation.layer_id)
    types = dict(neighbours.filter(pk__in={pk for ids in draft.links.values() for pk in ids}).values_list("pk", "type"))
    for slot in kind.links:
        for pk in draft.links.get(slot.name, ()):
            if pk not in types or slot.target not in ("", types[pk]):
                wanted = slot.target or "annotation"
                raise Refusal(
                    f"{slot.name} links to {pk}, which is no {wanted} in this document and layer.", field="links"
                )


def _save(author: User, annotation: Annotation, before: dict[str, Any]) -> None:
    if annotation.state() != before:
        annotation.revision += 1
        annotation.save()
        _record(author, annotation, before=before, after=annotation.state())


def _record(
    author: User, annotation: Annotation, *, before: dict[str, Any] | None, after: dict[str, Any] | None
) -> None:
    Change.objects.create(
        document_id=annotation.document_id,
        layer_id=annotation.layer_id,
        annotation_id=annotation.pk,
        author=author,
        before=before,
        after=after,
    )
