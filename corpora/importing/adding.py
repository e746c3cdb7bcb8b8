"""Reading what layers have on stored documents, and writing what `corpora.additions` allows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from corpora.additions import Held, Plan, plan_addition
from corpora.labels import narrowed
from corpora.models import Annotation, Change, Completion, Document
from corpora.records import LABEL_TYPES, Draft, Record
from corpora.storing import store_annotations, store_completions, store_showings
from subjsite.database import insert_rows, update_rows
from subjsite.jsontext import json_text

Place = tuple[int, int]  # a document's id and a layer's
DRAFT_COLUMNS = ("type", "start", "end", "attributes", "fragments", "links", "suggested_by")


@dataclass(eq=False, slots=True)
class Arrival:
    """A record whose document is there already."""

    name: str
    if_idle: str  # what the report says if it adds nothing
    gained: bool = False


@dataclass(slots=True)
class Offer:
    """One layer's part in an arrival."""

    arrival: Arrival
    document: int
    layer: str
    drafts: list[Draft]
    completed: datetime | None
    suggestions: Sequence[str] = ()


@dataclass(slots=True)
class Addition:
    offer: Offer
    place: Place
    held: Held
    plan: Plan


def offers_of(arrival: Arrival, document: int, record: Record) -> list[Offer]:
    drafts = defaultdict(list)
    for draft in record.annotations:
        if not isinstance(draft.id, int | str):
            draft.id = None  # any JSON value may stand there, but no link can lead to it
        drafts[draft.layer].append(draft)
    return [
        Offer(arrival, document, name, drafts[name], layer.completed, layer.suggestions)
        for name, layer in record.layers.items()
        if drafts[name] or layer.completed
    ]


def rows_at(rows: QuerySet[Any, Any], places: Iterable[Place], *columns: str) -> Iterator[tuple[Place, list[Any]]]:
    wanted = set(places)
    rows = narrowed(rows, {document for document, _ in wanted}, {layer for _, layer in wanted})
    for document, layer, *values in rows.order_by("pk").values_list("document", "layer", *columns):
        if (document, layer) in wanted:
            yield (document, layer), values


def drafts_at(places: Iterable[Place]) -> defaultdict[Place, list[Draft]]:
    drafts = defaultdict(list)
    for place, (pk, *fields) in rows_at(Annotation.objects.all(), places, "pk", *DRAFT_COLUMNS):
        drafts[place].append(Draft(**dict(zip(DRAFT_COLUMNS, fields, strict=True)), id=pk))
    return drafts


def planned(offers: Sequence[Offer], layer_ids: dict[str, int]) -> list[Addition]:
    places = [(offer.document, layer_ids[offer.layer]) for offer in offers]
    held = defaultdict(Held, {place: Held(drafts) for place, drafts in drafts_at(places).items()})
    for place, (before,) in rows_at(Change.objects.filter(before__isnull=False), places, "before"):
        held[place].former.append(Draft(**before))
    for place, _ in rows_at(Completion.objects.all(), places):
        held[place].finished = True
    labelled = {place for place in held if any(draft.type in LABEL_TYPES for draft in held[place].drafts)}
    texts = dict(Document.objects.filter(pk__in={place[0] for place in labelled}).values_list("pk", "text"))
    for place in labelled:
        held[place].text = texts.get(place[0], "")
    return [
        Addition(offer, place, held[place], plan_addition(held[place], offer.drafts, finished=bool(offer.completed)))
        for offer, place in zip(offers, places, strict=True)
    ]


def write(additions: Sequence[Addition], *, author_id: int | None, hidden: bool) -> None:
    """Each addition has a place of its own, and was planned under the scheme's lock, which is still held."""
    known = {(*a.place, id): pk for a in additions for id, pk in a.plan.same.items()}
    store_annotations([(*a.place, draft) for a in additions for draft in a.plan.new], known)
    store_showings((*a.place, model) for a in additions for model in a.offer.suggestions)
    widened = [(json_text(draft.attributes), pk) for a in additions for pk, draft in a.plan.widened.items()]
    update_rows(Annotation, "attributes = %s, revision = revision + 1", widened)
    # Where the import is all that a layer has on a document there is no history, as for a new document.
    continued = {} if hidden else {a.place: a for a in additions if a.held.drafts or a.held.former}
    _record_history(continued, author_id)
    now = timezone.now()  # after those changes, which agreement over time would otherwise take for second thoughts
    finished = {a.place: now if a.place in continued else a.offer.completed or now for a in additions if a.plan.finish}
    # One from sentence mode is replaced, not updated: adjudication tells late work by the order of the rows.
    of_labels = dict(rows_at(Completion.any_work.all(), finished, "pk", "at"))
    Completion.any_work.filter(pk__in=[pk for pk, _ in of_labels.values()]).delete()
    store_completions((*place, at) for place, at in finished.items() if place not in of_labels)
    Completion.any_work.bulk_create(
        Completion(document_id=document, layer_id=layer, at=now, labels_at=at)
        for (document, layer), (_, at) in of_labels.items()
    )


def _record_history(continued: dict[Place, Addition], author_id: int | None) -> None:
    """Annotators' saves wait for this, so it reads only new and revised rows, and makes no model instances."""

    def state(values: Iterable[Any]) -> str:
        return json_text({name: value for name, value in zip(DRAFT_COLUMNS, values, strict=True) if value is not None})

    held = {draft.id: draft for a in continued.values() for draft in a.held.drafts}
    before = {pk: state(attrgetter(*DRAFT_COLUMNS)(held[pk])) for a in continued.values() for pk in a.plan.widened}
    written = Annotation.objects.filter(Q(pk__gt=max(held, default=0)) | Q(revision__gt=1))
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    rows = [
        (*place, pk, revision, author_id, now, before.get(pk), state(fields))
        for place, (pk, revision, *fields) in rows_at(written, continued, "pk", "revision", *DRAFT_COLUMNS)
        if pk not in held or pk in before
    ]
    columns = ["document_id", "layer_id", "annotation_id", "revision", "author_id", "at", "before", "after"]
    if rows:
        insert_rows(Change, columns, rows)
