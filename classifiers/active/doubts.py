"""The reference labels that a model contradicts most confidently, without having learned from their documents."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from classifiers.algorithms.spans.targets import expressions_of
from classifiers.algorithms.tasks import NO_SPAN, SPAN_TYPES, SPANS, Case, Text
from classifiers.cases import ScoredCase
from classifiers.models import ModelVersion
from classifiers.reports.excerpts import excerpts_of
from classifiers.reports.results import TRAINING, result_of
from classifiers.texts import texts_from
from corpora.analysis import parses_of
from corpora.models import Document, Layer
from corpora.records import GOLD, SENSE, SENTENCE
from corpora.reference import Reference
from subjsite.errors import Refusal


def doubts_of(version: ModelVersion, evaluation: int = TRAINING) -> list[ScoredCase]:
    """The most confident first, without those whose document has been deleted."""
    if version.task == SENSE:
        raise Refusal("Doubts are listed for the labels of sentences and expressions, and not for sense tags.")
    errors = result_of(version, evaluation).cases_where()
    if errors and all(case.confidence is None for case in errors) and version.task != SPANS:
        raise Refusal(f"{version} gives no confidences, so it cannot say which labels it doubts most.")
    shown = set(Document.objects.shown().filter(corpus__project=version.project).values_list("pk", flat=True))
    doubts = (case for case in errors if case.confidence is not None and case.document in shown)
    return sorted(doubts, key=lambda case: -(case.confidence or 0))


def as_they_stand(task: str, doubts: Sequence[ScoredCase]) -> list[dict[str, Any]]:
    """Each one's excerpt, its label `now`, whether that has `changed`, and the page to `correct_at`."""
    parsed = parses_of(ids := sorted({case.document for case in doubts}))
    reference = Reference({document.corpus_id for document, _ in parsed})
    texts = {text.document: text for text in texts_from(reference, parsed)}
    finished, _ = reference.finished(ids)
    in_gold = {pk for pk, by in finished.items() if reference.layers[by.layer].kind == Layer.Kind.GOLD}
    rows = excerpts_of(doubts)
    for row, case in zip(rows, doubts, strict=True):
        now = _label_now(task, texts[case.document], case)
        row |= {"now": now, "changed": now != case.truth, "correct_at": _page(task, case, case.document in in_gold)}
    return rows


def _label_now(task: str, text: Text, case: ScoredCase) -> str | None:
    parse = text.parse
    if task == SENTENCE:
        labels = zip(parse.sentences, text.sentence_labels or (), strict=True)
        return next((label for (start, end), label in labels if (start, end) == (case.start, case.end)), None)
    first, last = bisect_left(parse.starts, case.start), bisect_right(parse.ends, case.end)
    if text.expressions is None or first >= last:
        return None
    if task != SPANS:
        return text.truths(task, [Case(0, first, last)])[0]
    marked = expressions_of(parse, text.expressions)[SPAN_TYPES.index(case.answer)]
    return case.answer if any(first <= token < last for own in marked for token in own.tokens) else NO_SPAN


def _page(task: str, case: ScoredCase, in_gold: bool) -> str:
    """A sentence's label in gold outranks any other. An annotator's expressions must first be adjudicated."""
    if task != SENTENCE and not in_gold:
        return reverse("adjudicate", args=[case.document])
    query = urlencode({"layer": GOLD, "mode": "sentences" if task == SENTENCE else "spans"})
    return f"{reverse('annotate', args=[case.document])}?{query}#{case.start}-{case.end}"
