"""Reading documents' boards from the database."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, QuerySet, Sum, TextField
from django.db.models.functions import Cast
from orjson import loads

from corpora.adjudication.merging import REJECT, Board, Ruling, Source
from corpora.agreement.loading import PEOPLE
from corpora.models import Annotation, Change, Completion, Corpus, Decision, Document, Layer
from corpora.records import GOLD, Draft


@dataclass(eq=False)
class Sheet:
    """A board, with what it takes to write it back."""

    document: int
    gold_layer: int
    board: Board
    revisions: dict[int, int]  # of gold's spans
    finished: bool  # gold is, as far as there is anything to adjudicate


def people_of(corpus: Corpus) -> QuerySet[Layer]:
    return corpus.layers.shown().filter(kind__in=PEOPLE)


def sheet_of(document: Document) -> Sheet:
    return sheets_of(document.corpus, [document.pk])[0]


def sheets_of(corpus: Corpus, ids: Sequence[int]) -> list[Sheet]:
    gold = corpus.layers.get(kind=Layer.Kind.GOLD).pk
    names = {gold: GOLD, **dict(people_of(corpus).values_list("pk", "name"))}
    drafts, revisions = defaultdict(list), defaultdict[int, dict[int, int]](dict)
    columns = [Cast(column, TextField()) for column in ("attributes", "fragments", "links")]
    rows = Annotation.objects.filter(document__in=ids).order_by("pk")
    for document, layer, pk, revision, kind, start, end, attributes, fragments, links in rows.values_list(
        "document", "layer", "pk", "revision", "type", "start", "end", *columns
    ):
        if name := names.get(layer):
            drafts[document].append(
                Draft(kind, start, end, loads(attributes), loads(fragments), loads(links), name, pk)
            )
            if layer == gold:
                revisions[document][pk] = revision
    finished = defaultdict(list)
    completions = Completion.objects.filter(document__in=ids, layer__in=names)
    for document, layer in completions.values_list("document", "layer"):
        finished[document].append(names[layer])
    closed = set(Completion.any_work.filter(document__in=ids, layer=gold).values_list("document", flat=True))
    rulings, edits = rulings_of(ids), _edits(ids)
    sheets = []
    for pk, text in corpus.documents.shown().filter(pk__in=ids).order_by("pk").values_list("pk", "text"):
        board = Board(text, drafts[pk], finished[pk], rulings[pk], edits)
        done = GOLD in board.finished if board.finishers else pk in closed
        sheets.append(Sheet(pk, gold, board, revisions[pk], done))
    return sheets


def rulings_of(ids: Sequence[int]) -> dict[int, list[Ruling]]:
    """By document, newest first. Whoever deleted a ruling's span from gold has rejected it, until it is restored."""
    rulings, deletions = defaultdict(list), _deletions(ids)
    rows = Decision.objects.filter(document__in=ids).order_by("-pk")
    for document, action, rule, basis, gold, pk, by, at in rows.values_list(
        "document", "action", "rule", "basis", "annotation_id", "pk", "author__username", "at"
    ):
        sources = [Source(*source) for source in basis["sources"]]
        ruling = Ruling(action, rule, sources, basis["voters"], basis["taken"], basis["links"], gold, pk, by, at)
        if gold in deletions:
            ruling = Ruling(REJECT, "", sources, basis["voters"], [], {}, None, pk, *deletions[gold])
        rulings[document].append(ruling)
    return rulings


def _deletions(ids: Sequence[int]) -> dict[int, tuple[str | None, datetime]]:
    """Who last deleted each span that is gone, and when."""
    restored = Exists(Annotation.objects.filter(pk=OuterRef("annotation_id")))
    changes = Change.objects.filter(~restored, document__in=ids, after__isnull=True).order_by("pk")
    return {pk: (by, at) for pk, by, at in changes.values_list("annotation_id", "author__username", "at")}


def _edits(ids: Sequence[int]) -> dict[int, int]:
    """Not the revision, which also rises when a label is renamed: that must not reopen every decision."""
    changes = Change.objects.filter(document__in=ids, before__isnull=False)
    return dict(changes.values_list("annotation_id").annotate(Count("pk")))


def stamp_of(ids: Sequence[int]) -> tuple[Any, ...]:
    """Cheap to read, and different after any write that would change these documents' boards."""
    return (
        Annotation.objects.filter(document__in=ids).aggregate(Count("pk"), Max("pk"), Sum("revision")),
        Decision.objects.filter(document__in=ids).aggregate(Count("pk"), Max("pk")),
        set(Completion.any_work.filter(document__in=ids).values_list("pk", "expressions")),
        Document.objects.shown().filter(pk__in=ids).count(),
    )
