"""Which documents await adjudication."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Count, Max, Min, QuerySet, Sum

from corpora.adjudication.loading import people_of, sheets_of
from corpora.adjudication.merging import TAKE, UNANIMOUS
from corpora.labels import narrowed
from corpora.models import Annotation, Change, Completion, Corpus, Decision, Document, Layer
from corpora.records import LABEL_TYPES
from corpora.tallies import tally
from subjsite.database import batched

BATCH_DOCUMENTS = 500


def awaiting(corpus: Corpus) -> list[int]:
    """The ids, in order, of the documents that two people finished or labelled, and gold has not caught up with."""
    people, gold = (
        people_of(corpus).order_by("pk").values_list("pk", flat=True),
        corpus.layers.get(kind=Layer.Kind.GOLD),
    )
    return sorted(tally([corpus], _awaiting, tuple(people), gold).documents)


def _awaiting(documents: QuerySet[Document], people: Sequence[int], gold: Layer) -> Iterator[tuple[int, None, int]]:
    here = {"document__in": documents.values("pk")}
    finishers = Completion.objects.filter(layer__in=people, **here).values("document").annotate(people=Count("pk"))
    ids = _documents(finishers.filter(people__gt=1)) - _documents(Completion.objects.filter(layer=gold, **here))

    labels = Annotation.objects.filter(type__in=LABEL_TYPES, **here)
    given = labels.filter(layer__in=people).values("document")
    given = given.annotate(count=Count("pk"), people=Count("layer", distinct=True)).filter(people__gt=1)
    if counts := dict(given.values_list("document", "count")):
        decisions = Decision.objects.filter(labels__gt=0, **here)
        decided = dict(decisions.values_list("document").annotate(Sum("labels")))
        closed = _documents(Completion.any_work.filter(layer=gold, **here))
        in_gold = _documents(labels.filter(layer=gold))
        # A gold label on something else, such as an imported topic, has not adjudicated subjectivity.
        for batch in batched(sorted(in_gold & closed & counts.keys()), BATCH_DOCUMENTS):
            judged = Annotation.objects.filter(type__in=LABEL_TYPES, document__in=batch)
            judged = judged.filter(attributes__has_key="subjectivity")
            in_gold -= _documents(judged.filter(layer__in=people)) - _documents(judged.filter(layer=gold))
        for pk, count in counts.items():
            # Labels can arrive after gold was finished. Gold labels without decisions were adjudicated elsewhere.
            if pk not in closed or (decided[pk] < count if pk in decided else pk not in in_gold):
                ids.add(pk)
    # Only a board can tell whether later work reopened a case, so boards are read just where there is some.
    for batch in batched(sorted(set(_worked_on_since(documents, people, gold)) - ids), BATCH_DOCUMENTS):
        for sheet in sheets_of(gold.corpus, batch):
            actions = {choice.action for choice in sheet.board.proposals(UNANIMOUS).values()}
            if TAKE in actions or sheet.board.disputes(UNANIMOUS):
                ids.add(sheet.document)
    return ((pk, None, 1) for pk in ids)


def _worked_on_since(documents: QuerySet[Document], people: Sequence[int], gold: Layer) -> Iterator[int]:
    """The documents with finished gold in which someone edited or finished after adjudication began."""
    closings = Completion.any_work.filter(layer=gold, document__in=documents.values("pk"))
    here = {"document__in": closings.values("document")}
    began = dict(Decision.objects.filter(**here).values_list("document").annotate(Min("at")))
    changes = narrowed(Change.objects.all(), closings.values("document"), people)
    edited = dict(changes.values_list("document").annotate(Max("at")))
    finishes = defaultdict(list)
    for document, pk, at in Completion.objects.filter(layer__in=people, **here).values_list("document", "pk", "at"):
        finishes[document].append((pk, at))
    for document, closing, closed in closings.values_list("document", "pk", "at"):
        # Where nobody marked anything there are no decisions. Gold that came before the annotators is not theirs.
        if document not in began and sum(at < closed for _, at in finishes[document]) < 2:
            continue
        since = began.get(document, closed)
        # An import brings its own times, so there the order of the rows tells.
        late = any(at > since or (document in began and pk > closing) for pk, at in finishes[document])
        if late or edited.get(document, since) > since:
            yield document


def next_after(document: Document) -> int | None:
    """The next one that awaits, starting again from the top after the last."""
    others = [pk for pk in awaiting(document.corpus) if pk != document.pk]
    return min(others, key=lambda pk: (pk < document.pk, pk), default=None)


def summaries(corpus: Corpus, ids: Sequence[int], rule: str) -> list[dict[str, Any]]:
    names = dict(Document.objects.filter(pk__in=ids).values_list("pk", "name"))
    return [
        {
            "id": sheet.document,
            "name": names[sheet.document],
            "annotators": len({*sheet.board.finishers, *(v for case in sheet.board.cases for v in case.group.voters)}),
            "cases": len(sheet.board.cases),
            "disputes": len(sheet.board.disputes(rule)),
        }
        for sheet in sheets_of(corpus, ids)
    ]


def _documents(rows: QuerySet[Any, Any]) -> set[int]:
    return set(rows.values_list("document", flat=True))
