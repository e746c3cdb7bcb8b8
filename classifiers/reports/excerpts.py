"""Scored cases with the sentences that they stand in."""

from collections.abc import Sequence
from typing import Any

from corpora.models import Document

CONTEXT = 300  # characters on each side, at most


def excerpts_of(cases: Sequence[Any]) -> list[dict[str, Any]]:
    """Each case's fields, its `text`, and what its sentence has `before` and `after` it.

    A case whose document has been deleted stays, without its text, so that a list is as long as its count says.
    """
    documents = Document.objects.shown().in_bulk({case.document for case in cases})
    return [case._asdict() | _excerpt(documents.get(case.document), case.start, case.end) for case in cases]


def _excerpt(document: Document | None, start: int, end: int) -> dict[str, Any]:
    if not document:
        return {"document_name": None, "before": "", "text": "", "after": ""}
    around = (span for span in document.sentences or () if span[0] <= start and end <= span[1])
    first, last = min(around, key=lambda span: span[1] - span[0], default=(start, end))
    return {
        "document_name": document.name,
        "before": document.text[max(first, start - CONTEXT) : start],
        "text": document.text[start:end],
        "after": document.text[end : min(last, end + CONTEXT)],
    }
