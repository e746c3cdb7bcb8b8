"""A document's history, and going back in it. A revert is new changes, so it can be reverted too."""

from django.db import transaction
from django.db.models import QuerySet

from corpora.editing.annotating import State, add_annotation, change_annotation, delete_annotation, require_writable
from corpora.editing.finishing import reopen_document
from corpora.models import Annotation, Change, Document, Layer
from corpora.records import LABEL_TYPES
from subjsite.accounts.models import User


def history_of(document: Document, user: User) -> QuerySet[Change]:
    """The changes that the user may see, newest first."""
    return document.changes.visible_to(user).select_related("layer", "author").order_by("-pk")


@transaction.atomic
def revert(*, author: User, change: Change, and_later: bool = False) -> None:
    """Put the annotation back as it was before the change; with `and_later`, all of the layer's in the document."""
    document, layer = change.document, change.layer
    require_writable(author, layer, document.project_id)
    undone = document.changes.filter(layer=layer, pk__gte=change.pk).order_by("-pk") if and_later else [change]
    wanted: dict[int, State | None] = {each.annotation_id: each.before for each in undone}
    annotations = Annotation.objects.filter(document=document, layer=layer)

    def edit(pk: int, **changes: object) -> None:
        annotation = annotations.get(pk=pk)
        annotation.document, annotation.layer = document, layer
        change_annotation(author=author, annotation=annotation, revision=annotation.revision, **changes)

    # Spans first, links last: a link's target may itself have to come back, or to get its old type again.
    present = annotations.in_bulk(wanted)
    for pk, state in wanted.items():
        if state and pk not in present:
            # Under its old id, which the history knows it by, and with a revision that no open tab can hold.
            fields: State = state | {"links": {}, "pk": pk, "revision": _unused_revision(document, pk)}
            add_annotation(author=author, document=document, layer=layer, **fields)
        elif state and state["type"] != present[pk].type:
            edit(pk, **state | {"links": {}})
        elif not state and (annotation := annotations.filter(pk=pk).first()):
            delete_annotation(author=author, annotation=annotation, revision=annotation.revision)
    ids = set(annotations.values_list("pk", flat=True))
    for pk, state in wanted.items():
        if state:
            links = {slot: [target for target in targets if target in ids] for slot, targets in state["links"].items()}
            edit(pk, **state | {"links": links})
    if layer.kind == Layer.Kind.GOLD:
        _undecide(document, layer, [pk for pk, annotation in present.items() if _takes_back(annotation, wanted[pk])])


def _takes_back(annotation: Annotation, state: State | None) -> bool:
    """Adjudication adds a span to gold, or attributes to a label that gold had."""
    return not state or (annotation.type in LABEL_TYPES and bool(annotation.attributes.keys() - state["attributes"]))


def _undecide(document: Document, gold: Layer, ids: list[int]) -> None:
    """Left finished, gold would say that the spans are not expressions, and no merge would restore them."""
    decisions = document.decisions.filter(annotation_id__in=ids)
    if not (labels := list(decisions.values_list("labels", flat=True))):
        return
    decisions.delete()
    # Expressions that were finished without two annotators came from no merge, and none would finish them again.
    finished = document.completions.all()
    if not (all(labels) and finished.filter(layer=gold).exists() and finished.exclude(layer=gold).count() < 2):
        reopen_document(document=document, layer=gold)


def _unused_revision(document: Document, annotation_id: int) -> int:
    return document.changes.filter(annotation_id=annotation_id).latest("pk").revision + 1


def differences(change: Change) -> list[str]:
    """What an edit changed, in words."""
    before, after = change.before, change.after
    if not before or not after:
        return [f"{name}: {value}" for name, value in (before or after or {})["attributes"].items()]
    found = [f"type: {before['type']} → {after['type']}"] if before["type"] != after["type"] else []
    if any(before[part] != after[part] for part in ("start", "end", "fragments")):
        found.append("moved")
    for name in dict.fromkeys([*before["attributes"], *after["attributes"]]):
        old, new = (state["attributes"].get(name, "none") for state in (before, after))
        found += [f"{name}: {old} → {new}"] if old != new else []
    slots = dict.fromkeys([*before["links"], *after["links"]])
    return found + [f"{slot} changed" for slot in slots if before["links"].get(slot) != after["links"].get(slot)]
