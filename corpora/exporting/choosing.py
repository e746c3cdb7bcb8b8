"""The annotations that an export writes: the reference ones, or those of named layers."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from corpora.analysis import parses_of
from corpora.drafts import drafts_of
from corpora.exporting.formats import EXPRESSION, Format, kind_of
from corpora.formats.report import Report
from corpora.models import Annotation, Completion, Document, Layer
from corpora.records import GOLD, SENSE, SENTENCE, Draft, LayerState, Record, Span, trimmed
from corpora.reference import NO_SUBJECTIVITY, Reference
from subjsite.jsontext import canonical_json

REFERENCE = "reference"


class Chooser:
    """Makes records for one format. With `resolve` the layers become one, the reference; else each stays its own."""

    def __init__(self, corpus: int, layers: Sequence[Layer], format: Format, report: Report, *, resolve: bool) -> None:
        self.layers = {layer.pk: layer for layer in layers}
        self.format, self.report, self.resolve = format, report, resolve
        self.kinds = [kind for kind in format.kinds if not (format.derives and kind == SENTENCE)]
        # A table's rows say whose they are. In the other formats, the one layer is gold to whatever reads them.
        self.name = REFERENCE if format.is_table else GOLD
        groups = {self.name: layers} if resolve else {layer.name: [layer] for layer in layers}
        self.references = {name: Reference([corpus], group) for name, group in groups.items()}

    def records(self, documents: list[Document]) -> list[Record]:
        records = {
            d.pk: Record(d.name, d.text, _metadata(d), d.split, d.subsets, _sentences(d.sentences)) for d in documents
        }
        (self._add_reference if self.resolve else self._add_layers)(documents, records)
        if self.format.derives:
            self._add_sentence_labels(documents, records)
        for record in records.values():
            record.annotations.sort(key=lambda draft: draft.start)
            for draft in record.annotations:
                if draft.layer not in record.layers:
                    record.layers[draft.layer] = LayerState(self._kind(draft.layer))
        return list(records.values())

    def left_out(self) -> Counter[str]:
        counts = sum((reference.left_out for reference in self.references.values()), Counter[str]())
        del counts[NO_SUBJECTIVITY]  # training cannot use them, but they are written
        return counts

    def _kind(self, name: str) -> str:
        return GOLD if self.resolve else next(layer.kind for layer in self.layers.values() if layer.name == name)

    def _add_reference(self, documents: list[Document], records: dict[int, Record]) -> None:
        reference = self.references[self.name]
        found = [reference.labels(documents, kind) for kind in (SENTENCE, SENSE) if kind in self.kinds]
        if EXPRESSION in self.kinds:
            found.append(reference.expressions(documents))
            for pk, by in reference.finished(list(records))[0].items():
                records[pk].layers[self.name] = LayerState(GOLD, by.at)
        for annotations in found:
            for pk, drafts in annotations.items():
                for draft in drafts:
                    draft.layer = self.name
                records[pk].annotations += drafts

    def _add_layers(self, documents: list[Document], records: dict[int, Record]) -> None:
        completions = Completion.objects.filter(document__in=records).values_list("document", "layer", "at")
        for pk, layer_id, at in completions:
            if layer := self.layers.get(layer_id):
                records[pk].layers[layer.name] = LayerState(layer.kind, at)
        # A model finishes no document, but where it marked anything it marked all that it could.
        models = {layer.name for layer in self.layers.values() if layer.kind == Layer.Kind.MODEL}
        marked = drafts_of(Annotation.objects.filter(document__in=records), self.layers) if self.kinds else {}
        for pk, drafts in marked.items():
            record = records[pk]
            for draft in drafts:
                if (kind := kind_of(draft.type)) not in self.kinds:
                    continue
                if self.format.tags_tokens and kind == EXPRESSION and draft.layer not in {*record.layers, *models}:
                    self.report.warn("Left out, expressions in documents that the layer has not finished", record.name)
                else:
                    record.annotations.append(draft)

    def _add_sentence_labels(self, documents: list[Document], records: dict[int, Record]) -> None:
        unsplit = [document.pk for document in documents if document.sentences is None]
        for name, reference in self.references.items():
            finished = [pk for pk in reference.finished(unsplit)[0] if records[pk].sentences is None]
            if self.format.is_table:
                for document, parse in parses_of(finished):
                    records[document.pk].sentences = parse.sentences
            elif finished:
                self.report.warn("Documents with no derived labels, as they are not analysed", count=len(finished))
            others = reference.other_labels(documents)
            for pk, labels in reference.sentences([(d, records[d.pk].sentences) for d in documents]).items():
                record = records[pk]
                by_span = _together(record.text, labels, others[pk])
                record.annotations += [replace(label, layer=name) for found in by_span.values() for label in found]
                spans = (trimmed(record.text, *span) for span in record.sentences or ())
                if self.format.is_table and (missing := sum(not by_span.get(span) for span in spans)):
                    self.report.warn("Sentences that get no row, as no label counts", record.name, count=missing)


def _together(text: str, labels: list[Draft | None], others: dict[Span, list[Draft]]) -> dict[Span, list[Draft]]:
    """A derived label joins whatever else was said of its sentence."""
    by_span = dict(others)
    for label in filter(None, labels):
        span = trimmed(text, label.start, label.end)
        by_span[span] = [replace(d, attributes=d.attributes | label.attributes) for d in others.get(span, ())] or [
            label
        ]
    return by_span


def _metadata(document: Document) -> dict[str, Any]:
    return json.loads(canonical_json(json.dumps(document.metadata)))


def _sentences(stored: list[list[int]] | None) -> list[tuple[int, int]] | None:
    return None if stored is None else [(start, end) for start, end in stored]
