"""Reading and rewriting all the annotations that a project's scheme governs, and their history."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet

from corpora.models import Annotation, Change, Decision, Layer
from corpora.schemes.parts import State, unlinked
from corpora.updates import touch_layers
from subjsite.accounts.models import Project
from subjsite.database import batched, update_rows
from subjsite.jsontext import json_text

BATCH = 2000
FIELDS = ("type", "attributes", "links")
ENDS = ("before", "after")

Rewrite = Callable[[State], State | None]


def _layers(project: Project) -> list[int]:
    """A model's layer keeps the names that its model was trained with."""
    layers = Layer.objects.filter(corpus__project=project).exclude(kind=Layer.Kind.MODEL)
    return list(layers.values_list("pk", flat=True))


def governed(project: Project) -> QuerySet[Annotation]:
    """With those of deleted documents, which must still fit the scheme when they are restored."""
    return Annotation.objects.filter(layer__in=_layers(project))


def _history(project: Project) -> QuerySet[Change]:
    return Change.objects.filter(layer__in=_layers(project))


def _batches(rows: QuerySet[Any], fields: Sequence[str], *, lock: bool = False) -> Iterator[list[dict[str, Any]]]:
    plain = rows.model._base_manager.select_for_update() if lock else rows.model._base_manager
    for ids in batched(list(rows.order_by("pk").values_list("pk", flat=True)), BATCH):
        yield list(plain.filter(pk__in=ids).order_by("pk").values("id", *fields))


def states(annotations: QuerySet[Annotation]) -> Iterator[State]:
    for batch in _batches(annotations, FIELDS):
        yield from batch


def past_states(project: Project) -> Iterator[State]:
    for batch in _batches(_history(project), ["before"]):
        yield from (row["before"] for row in batch if row["before"])


def carry(project: Project, type_name: str, rewrite: Rewrite) -> int:
    """Rewrite the annotations of a type, and their history as if it had always been so. Returns how many changed."""
    decisions = Decision.objects.filter(document__corpus__project=project)
    spans = governed(project).filter(type=type_name)
    deleted = _history(project).filter(after__isnull=True, before__type=type_name).values("annotation_id")
    of_type = Q(annotation_id__in=spans.values("pk")) | Q(annotation_id__in=deleted)
    _rewrite_decisions(decisions.filter(of_type), type_name, rewrite)
    changed, gone = _rewrite_annotations(spans, rewrite)
    # Annotations that were deleted earlier can no longer come back, so the history must not link to them either.
    gone |= _rewrite_history(project, rewrite)
    if gone:
        _rewrite_annotations(governed(project).filter(~Q(links={})), lambda state: unlinked(state, gone))
        _rewrite_history(project, lambda state: unlinked(state, gone))
        _rewrite_decisions(decisions, type_name, lambda state: unlinked(state, gone))
    return changed


def _rewrite_decisions(decisions: QuerySet[Decision], type_name: str, rewrite: Rewrite) -> None:
    """A decision holds links by slot, which are written to its span in gold once their targets are decided."""
    for batch in _batches(decisions, ["basis"]):
        rows, void = [], []
        for decision in batch:
            basis = decision["basis"]
            if not (new := rewrite({"type": type_name, "attributes": {}, "links": basis["links"]})):
                void.append(decision["id"])
            elif new["links"] != basis["links"]:
                rows.append((json_text(basis | {"links": new["links"]}), decision["id"]))
        update_rows(Decision, "basis = %s", rows)
        Decision.objects.filter(pk__in=void).delete()


def _rewrite_annotations(annotations: QuerySet[Annotation], rewrite: Rewrite) -> tuple[int, set[int]]:
    changed, gone = 0, set[int]()
    for batch in _batches(annotations, FIELDS, lock=True):
        results = {row["id"]: new for row in batch if (new := rewrite(row)) != row}
        rows = [
            (new["type"], json_text(new["attributes"]), json_text(new["links"]), pk)
            for pk, new in results.items()
            if new
        ]
        update_rows(Annotation, "type = %s, attributes = %s, links = %s, revision = revision + 1", rows)
        touch_layers(Annotation.objects.filter(pk__in=results))
        dropped = {pk for pk, new in results.items() if not new}
        Annotation.objects.filter(pk__in=dropped).delete()
        changed += len(results)
        gone |= dropped
    return changed, gone


def _rewrite_history(project: Project, rewrite: Rewrite) -> set[int]:
    """Returns the ids of the annotations that have no history left."""
    emptied, kept = set[int](), set[int]()
    for batch in _batches(_history(project), ["annotation_id", *ENDS]):
        rows, empty = [], []
        for change in batch:
            old = [change[end] for end in ENDS]
            new = [state and rewrite(state) for state in old]
            (kept if any(new) else emptied).add(change["annotation_id"])
            if not any(new):
                empty.append(change["id"])
            elif new != old:
                rows.append((*(state and json_text(state) for state in new), change["id"]))
        update_rows(Change, '"before" = %s, "after" = %s', rows)
        Change.objects.filter(pk__in=empty).delete()
    return emptied - kept
