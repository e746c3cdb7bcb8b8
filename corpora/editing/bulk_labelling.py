"""Giving many spans the same label."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db import transaction

from corpora.editing.annotating import add_annotation, writable_layer
from corpora.models import Document, Layer, ProjectScheme
from corpora.records import SENTENCE, Draft, Span, check_span, trimmed
from subjsite.accounts.models import Project, User
from subjsite.errors import Refusal

MAX_SPANS = 500  # other people's saves wait for the transaction


class Labelled(NamedTuple):
    added: int
    already_there: int
    differing: int  # they have this type already, with other attributes, and were left as they are


@transaction.atomic
def label_spans(
    *,
    author: User,
    project: Project,
    spans: Sequence[Sequence[int]],
    type: str,
    attributes: dict[str, Any],
    gold: bool = False,
) -> Labelled:
    """Label each (document, start, end), or none if one is refused. A sentence label goes on the span's sentence."""
    if not 0 < len(spans) <= MAX_SPANS:
        raise Refusal(f"Choose from 1 to {MAX_SPANS} hits.", field="hits")
    ProjectScheme.of(project.pk).check(Draft(type, 0, 0, attributes))
    by_document = defaultdict(list)
    for pk, start, end in spans:
        by_document[pk].append((start, end))
    rows = Document.objects.visible_to(author).filter(corpus__project=project, pk__in=by_document)
    if len(documents := list(rows.select_related("corpus").order_by("corpus", "pk"))) < len(by_document):
        raise Refusal("A hit's document is not in this project, or was deleted. Search again.", field="hits")
    added = already_there = differing = 0
    for document in documents:
        layer = writable_layer(author, document, gold=gold)
        Layer.objects.select_for_update(no_key=True).get(pk=layer.pk)  # a double click must not label twice
        present = defaultdict(list)
        own = document.annotations.filter(layer=layer, type=type)
        for start, end, values in own.values_list("start", "end", "attributes"):
            present[trimmed(document.text, start, end)].append(values)
        for start, end in dict.fromkeys(_target(document, type, *span) for span in by_document[document.pk]):
            there = present[trimmed(document.text, start, end)]
            if not there:
                state: dict[str, Any] = {"type": type, "start": start, "end": end, "attributes": attributes}
                add_annotation(author=author, document=document, layer=layer, **state)
                there.append(attributes)
                added += 1
            elif attributes in there:
                already_there += 1
            else:
                differing += 1
    return Labelled(added, already_there, differing)


def _target(document: Document, type: str, start: int, end: int) -> Span:
    check_span(start, end, document.length, field="hits")
    if type != SENTENCE:
        return start, end
    for first, last in reversed(document.sentences or ()):
        if first <= start < last:
            return trimmed(document.text, first, last)
    reason = f"has no sentence at offset {start}" if document.sentences else "has no sentences until it is analysed"
    raise Refusal(f"Nothing was labelled, because {document} {reason}.", field="hits")
