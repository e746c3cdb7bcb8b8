"""Adding, changing and deleting one annotation, each with its line of history."""

from collections.abc import Iterable, Mapping
from typing import Any
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from corpora.layers import layer_of
from corpora.models import Annotation, Change, Corpus, Document, Layer, ProjectScheme
from corpora.records import GOLD, Draft
from corpora.scheme import Scheme, Slot
from subjsite.accounts.access import require
from subjsite.accounts.models import Role, User
from subjsite.errors import Conflict, Refusal

State = dict[str, Any]


def writable_layer(author: User, place: Document | Corpus, *, gold: bool = False) -> Layer:
    """Annotators write in their own layer. Curators may write in gold too."""
    require(author, place.project_id, Role.CURATOR if gold else Role.ANNOTATOR)
    corpus = place.pk if isinstance(place, Corpus) else place.corpus_id
    return Layer.objects.get(corpus=corpus, name=GOLD) if gold else layer_of(author, corpus)


def may_write(user: User, layer: Layer, project_id: int) -> bool:
    if layer.kind == Layer.Kind.GOLD:
        return user.has_role(project_id, Role.CURATOR)
    return layer.user_id == user.pk and user.has_role(project_id, Role.ANNOTATOR)


def require_writable(user: User, layer: Layer, project_id: int) -> None:
    if not may_write(user, layer, project_id):
        raise PermissionDenied("You can change only your own layer, and as a curator also gold.")


@transaction.atomic
def add_annotation(
    *, author: User, document: Document, layer: Layer, request_key: UUID | None = None, **fields: Any
) -> Annotation:
    """A repeat of an earlier `request_key` adds nothing, and returns what the first request added."""
    scheme = take_turn(document.project_id)
    if request_key and (earlier := layer.annotations.filter(request_key=request_key).first()):
        return earlier
    annotation = Annotation(document=document, layer=layer, request_key=request_key, **fields)
    _check(annotation, scheme, linked_before={})
    annotation.save(force_insert=True)
    _record(author, annotation, before=None, after=annotation.state())
    return annotation


@transaction.atomic
def change_annotation(*, author: User, annotation: Annotation, revision: int, **changes: Any) -> Annotation:
    scheme = take_turn(annotation.project_id)
    _claim(author, annotation, revision)
    before = annotation.state()
    for name, value in changes.items():
        setattr(annotation, name, value)
    _check(annotation, scheme, linked_before=before["links"])
    _save(author, annotation, before)
    return annotation


@transaction.atomic
def delete_annotation(*, author: User, annotation: Annotation, revision: int) -> None:
    """Delete the annotation, and the links to it."""
    take_turn(annotation.project_id)
    _claim(author, annotation, revision)
    for other in _neighbours(annotation).exclude(links={}).exclude(pk=annotation.pk):
        before = other.state()
        kept = {slot: [pk for pk in ids if pk != annotation.pk] for slot, ids in other.links.items()}
        other.links = {slot: ids for slot, ids in kept.items() if ids}
        _save(author, other, before)
    _record(author, annotation, before=annotation.state(), after=None)
    annotation.delete()


def take_turn(project_id: int) -> Scheme:
    """Lock the scheme first, so that no edit slips past a rename, a deletion of its target or its own repeat."""
    return ProjectScheme.of(project_id, lock=True)


def _neighbours(annotation: Annotation) -> QuerySet[Annotation]:
    return Annotation.objects.filter(document=annotation.document_id, layer=annotation.layer_id)


def _claim(author: User, annotation: Annotation, revision: int) -> None:
    """Refuse an edit that is not the author's to make or that rests on an older revision."""
    require_writable(author, annotation.layer, annotation.project_id)
    if not (current := Annotation.objects.filter(pk=annotation.pk).first()):
        raise Http404
    if not current.revision == annotation.revision == revision:
        raise Conflict("This span changed after you opened it. Compare the two versions.", current=current.as_data())


def _check(annotation: Annotation, scheme: Scheme, *, linked_before: dict[str, list[int]]) -> None:
    """Links that it had already are not checked again: an import may have given them any target."""
    annotation.links = {slot: ids for slot, ids in annotation.links.items() if ids}
    draft = Draft(**annotation.state())
    draft.check_offsets(annotation.document.length)
    kind = scheme.check(draft)
    new = [
        (slot, pk)
        for slot in kind.links
        for pk in draft.links.get(slot.name, ())
        if pk not in linked_before.get(slot.name, ())
    ]
    if not new:
        return
    types = dict(_neighbours(annotation).filter(pk__in=[pk for _, pk in new]).values_list("pk", "type"))
    check_targets(new, types)


def check_targets(links: Iterable[tuple[Slot, Any]], types: Mapping[Any, str]) -> None:
    """`types` has the type of each annotation that can be linked to."""
    for slot, pk in links:
        if pk not in types or slot.target not in ("", types[pk]):
            wanted = slot.target or "annotation"
            raise Refusal(f"{slot.name} links to {pk}, which is no {wanted} in this document and layer.", field="links")


def _save(author: User, annotation: Annotation, before: State) -> None:
    if annotation.state() != before:
        annotation.revision += 1
        annotation.save()
        _record(author, annotation, before=before, after=annotation.state())


def _record(author: User, annotation: Annotation, *, before: State | None, after: State | None) -> None:
    Change.objects.create(
        document_id=annotation.document_id,
        layer_id=annotation.layer_id,
        annotation_id=annotation.pk,
        revision=annotation.revision,
        author=author,
        before=before,
        after=after,
    )
