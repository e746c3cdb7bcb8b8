"""Adding many annotations at once: all of them, or none."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any
from uuid import UUID, uuid4, uuid5

from django.db import connection, transaction
from django.utils import timezone

from corpora.editing.annotating import check_targets, take_turn
from corpora.models import Annotation, Change, Corpus, Layer
from corpora.records import Draft
from corpora.scheme import Scheme
from subjsite.accounts.models import User
from subjsite.database import insert_rows, update_rows
from subjsite.errors import Refusal, Refusals
from subjsite.jsontext import json_text

MAX_BATCH = 1000  # other people's saves wait for the transaction
JSON_COLUMNS = ("attributes", "fragments", "links")

New = tuple[int, Draft]  # a document's id, and a draft whose `id` is a text that others in the batch can link to


@transaction.atomic
def add_annotations(
    *, author: User, corpus: Corpus, layer: Layer, batch: Sequence[New], request_key: UUID | None = None
) -> list[Annotation]:
    """The same batch under the same `request_key` adds nothing, and returns what is left of the first."""
    scheme = take_turn(corpus.project_id)
    whole = uuid5(request_key, repr(batch)) if request_key else uuid4()
    keys = [uuid5(whole, str(index)) for index in range(len(batch))]
    keyed = layer.annotations.filter(request_key__in=keys).order_by("pk")
    if earlier := list(keyed.all()):
        return earlier
    _check(corpus, layer, batch, scheme)
    as_key = Annotation._meta.get_field("request_key").get_db_prep_value
    insert_rows(
        Annotation,
        ["document_id", "layer_id", "request_key", "type", "start", "end", "suggested_by", *JSON_COLUMNS],
        (
            (
                pk,
                layer.pk,
                as_key(key, connection),
                d.type,
                d.start,
                d.end,
                d.suggested_by,
                *map(json_text, (d.attributes, d.fragments, {})),
            )
            for key, (pk, d) in zip(keys, batch, strict=True)
        ),
    )
    added = list(keyed)
    ids = {(pk, draft.id): annotation.pk for (pk, draft), annotation in zip(batch, added, strict=True)}
    for (pk, draft), annotation in zip(batch, added, strict=True):
        annotation.links = {slot: [ids.get((pk, to), to) for to in tos] for slot, tos in draft.links.items() if tos}
    update_rows(Annotation, "links = %s", [(json_text(a.links), a.pk) for a in added if a.links])
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    insert_rows(
        Change,
        ["document_id", "layer_id", "annotation_id", "author_id", "at", "after"],
        ((a.document_id, layer.pk, a.pk, author.pk, now, json_text(a.state())) for a in added),
    )
    return added


def _check(corpus: Corpus, layer: Layer, batch: Sequence[New], scheme: Scheme) -> None:
    lengths = dict(corpus.documents.shown().filter(pk__in={pk for pk, _ in batch}).values_list("pk", "length"))
    types, faults = defaultdict[int, dict[Any, str]](dict), {}
    stored = {to for _, draft in batch for tos in draft.links.values() for to in tos if isinstance(to, int)}
    for document, pk, kind in layer.annotations.filter(pk__in=stored).values_list("document", "pk", "type"):
        types[document][pk] = kind
    for index, (document, draft) in enumerate(batch):
        if draft.id in types[document]:
            faults[f"annotations[{index}].ref"] = [f"Another annotation of this document is called “{draft.id}”."]
        elif draft.id:
            types[document][draft.id] = draft.type
    for index, (document, draft) in enumerate(batch):
        try:
            if document not in lengths:
                raise Refusal(f"The corpus has no document {document}.", field="document")
            draft.check_offsets(lengths[document])
            slots = scheme.check(draft).links
            check_targets([(slot, to) for slot in slots for to in draft.links.get(slot.name, ())], types[document])
        except Refusal as refusal:
            faults[f"annotations[{index}].{refusal.field}"] = [str(refusal)]
    if faults:
        raise Refusals(faults)
