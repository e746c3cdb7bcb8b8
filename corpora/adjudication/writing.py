"""Writing rulings to gold with their history and provenance, for one case or for many documents at once."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import connection
from django.utils import timezone

from corpora.adjudication.loading import Sheet
from corpora.adjudication.merging import Case, Choice
from corpora.models import Annotation, Change, Completion, Corpus, Decision, Document, ProjectScheme
from corpora.records import Draft
from corpora.scheme import Scheme
from corpora.storing import store_annotations
from corpora.updates import touch_layer_in, touch_layers
from subjsite.database import insert_rows, update_rows
from subjsite.jsontext import json_text

Choices = Mapping[Sheet, Mapping[Case, Choice]]
CHANGE_COLUMNS = ("document_id", "layer_id", "annotation_id", "revision", "author_id", "at", "before", "after")
DECISION_COLUMNS = ("document_id", "annotation_id", "action", "rule", "author_id", "at", "basis", "labels")


def lock(corpus: Corpus) -> Scheme:
    """Every edit of an annotation takes the scheme's lock, so none happens until the transaction ends."""
    return ProjectScheme.of(corpus.project_id, lock=True)


def _state(draft: Draft) -> dict[str, Any]:
    return {**draft.as_span(), "fragments": draft.fragments, "links": draft.links}


def write_choices(choices: Choices, *, author_id: int | None, rule: str = "") -> None:
    """Settle cases that were read under the `lock`. The caller deletes what a rejected case had in gold."""
    replaced = [case.ruling.id for cases in choices.values() for case in cases if case.ruling and case.ruling.id]
    rulings = [
        (sheet, case, sheet.board.settle(case, choice, rule))
        for sheet, cases in choices.items()
        for case, choice in cases.items()
    ]
    _insert([(sheet, case.gold) for sheet, case, _ in rulings if case.gold and case.gold.id is None])
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    updates: list[tuple[Any, ...]] = []
    changes = []
    for sheet, cases in choices.items():
        for case in dict.fromkeys([*cases, *sheet.board.carry_links(cases)]):
            if not (gold := case.gold) or gold == (before := sheet.board.gold.get(gold.id)):
                continue
            revision = sheet.revisions.get(gold.id, 0) + 1
            if before or gold.links:
                parts = map(json_text, (gold.attributes, gold.fragments, gold.links))
                updates.append((gold.type, gold.start, gold.end, *parts, revision, gold.id))
            ends = before and json_text(_state(before)), json_text(_state(gold))
            changes.append((sheet.document, sheet.gold_layer, gold.id, revision, author_id, now, *ends))
    columns = 'type = %s, start = %s, "end" = %s, attributes = %s, fragments = %s, links = %s, revision = %s'
    update_rows(Annotation, columns, updates)
    insert_rows(Change, CHANGE_COLUMNS, changes)

    Decision.objects.filter(pk__in=replaced).delete()
    decisions = (
        (
            *(sheet.document, case.gold and case.gold.id, r.action, rule, author_id, now),
            json_text({"sources": list(map(tuple, r.sources)), "voters": r.voters, "taken": r.taken, "links": r.links}),
            len(r.sources) if case.is_label else 0,
        )
        for sheet, case, r in rulings
    )
    insert_rows(Decision, DECISION_COLUMNS, decisions)
    if rulings:  # one that leaves gold as it was has no history
        touch_layer_in(Document.objects.filter(pk__in={s.document for s, _, _ in rulings}), rulings[0][0].gold_layer)


def _insert(new: Sequence[tuple[Sheet, Draft]]) -> None:
    """Store the drafts, and give them their ids, which rise in the order of insertion."""
    if not new:
        return
    store_annotations([(sheet.document, sheet.gold_layer, draft) for sheet, draft in new])
    sheets = {sheet.document: sheet for sheet, _ in new}
    # The layer is tested here, so that the database takes the index by document and not the one by layer.
    rows = Annotation.objects.filter(document__in=sheets).order_by("pk").values_list("pk", "document", "layer")
    ids = [pk for pk, doc, layer in rows if layer == sheets[doc].gold_layer and pk not in sheets[doc].revisions]
    for (_, draft), pk in zip(new, ids, strict=True):
        draft.id = pk


def complete_gold(sheets: Sequence[Sheet]) -> None:
    """Where only labels were adjudicated, the completion says nothing about expressions."""
    now = timezone.now()
    Completion.any_work.bulk_create(
        [
            Completion(document_id=s.document, layer_id=s.gold_layer, at=now, expressions=bool(s.board.finishers))
            for s in sheets
            if not s.finished
        ],
        update_conflicts=True,
        unique_fields=["document", "layer"],
        update_fields=["at", "expressions"],
    )
    touch_layers(Completion.any_work.filter(document__in=[s.document for s in sheets], at=now))
