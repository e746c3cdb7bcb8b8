"""Joining what annotators did in another tool into records, with a layer for each of them."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import groupby, pairwise
from typing import Any

import orjson

from corpora.formats.labels import read_labels
from corpora.formats.report import Report, at
from corpora.formats.values import check_nesting, label_of, split_in
from corpora.records import GOLD, LABEL_TYPES, SENTENCE, Draft, LayerState, Record, text_hash
from corpora.scheme import check_imported
from subjsite.errors import Refusal
from subjsite.wording import listed

MODEL, IMPORTED = "model", "imported"
BY_DOCUMENT = """
    SELECT first, data FROM (SELECT document, min(rowid) AS first FROM work GROUP BY document ORDER BY first)
    CROSS JOIN work USING (document) ORDER BY first, work.rowid
"""


@dataclass(slots=True)
class Work:
    """What one annotator or model did to one document. With an empty `layer`, it is only the document."""

    file: str
    line: int
    name: str
    text: str
    metadata: dict[str, Any]
    layer: str = ""
    kind: str = IMPORTED
    drafts: list[Draft] = field(default_factory=list)
    categories: dict[str, str] = field(default_factory=dict)  # of the whole text, by the field that holds each
    submitted: str = ""  # when, in a form that sorts


def add_layer(record: Record, layer: str, kind: str, drafts: list[Draft], *, finished: bool = False) -> None:
    """As in JSON lines, a layer that has expressions has finished the document, unless it is a model's."""
    layer = label_of(layer, "A layer's name")
    if layer in record.layers:
        raise Refusal(f"Another file has the layer “{layer}” of this document too. Keep one.")
    for draft in drafts:
        draft.layer, draft.type = layer, label_of(draft.type, "A label")
        check_imported(draft.type, draft.attributes)
        # Ids are the layer's own in the file, but the record's here.
        draft.id = f"{layer} {draft.id}"
        draft.links = {slot: [f"{layer} {id}" for id in ids] for slot, ids in draft.links.items()}
    completed = datetime.now(UTC) if kind != MODEL and (finished or has_expressions(drafts)) else None
    record.layers[layer] = LayerState(GOLD if layer == GOLD else kind, completed)
    record.annotations += drafts


def has_expressions(drafts: Iterable[Draft]) -> bool:
    return any(draft.type not in LABEL_TYPES for draft in drafts)


def keep_labelled_sentences(record: Record) -> None:
    """Sentence labels that cover the text give its boundaries, or the parser could cut through them."""
    labels = [draft for draft in record.annotations if draft.type == SENTENCE]
    if has_expressions(record.annotations):  # a topic or a remark must not make an annotated article one sentence
        labels = [draft for draft in labels if "subjectivity" in draft.attributes]
    spans = sorted({(draft.start, draft.end) for draft in labels})
    gaps = pairwise([(0, 0), *spans, (len(record.text), 0)])
    if all(end <= start and not record.text[end:start].strip() for (_, end), (start, _) in gaps):
        record.sentences = spans


def joined(works: Iterable[Work], report: Report, unplaced: Collection[str] = ()) -> Iterator[Record]:
    """The last work can add to the first document and change what labels mean, so all wait in a temporary database.

    `unplaced` names the fields that turn out, while `works` is read, not to be about the whole text.
    """
    labels = defaultdict[str, Counter[str]](Counter)
    people: dict[str, None] = {}
    marks_expressions, total = False, 0
    with closing(sqlite3.connect("")) as waiting:
        waiting.execute("CREATE TABLE work (document, data)")
        waiting.execute("CREATE INDEX by_document ON work (document)")
        for work in works:
            report.progress, total = report.progress / 2, total + 1
            with at(work.file, work.line):
                check_nesting(work.metadata)
                for draft in work.drafts:
                    check_imported(draft.type, draft.attributes)
            for name, label in work.categories.items():
                labels[name][label] += 1
            if work.layer and work.kind != MODEL:
                people[work.layer] = None
                marks_expressions = marks_expressions or has_expressions(work.drafts)
            waiting.execute("INSERT INTO work VALUES (?, ?)", (text_hash(work.text) + work.name, orjson.dumps(work)))
        meanings = {name: read_labels(name, found, report) for name, found in labels.items() if name not in unplaced}
        renamed = _layer_names(list(people), report)
        for first, rows in groupby(waiting.execute(BY_DOCUMENT), key=lambda row: row[0]):
            report.progress = (1 + first / total) / 2
            group = [Work(**orjson.loads(data)) for _, data in rows]
            with at(group[0].file, group[0].line):
                record = Record(group[0].name, group[0].text, group[0].metadata, split_in(group[0].metadata))
            for work in _latest(group, report):
                drafts = [Draft(**draft) for draft in work.drafts]  # type: ignore[arg-type]
                drafts += _text_label(work, meanings, report)
                finished = bool(work.submitted) and marks_expressions
                with at(work.file, work.line):
                    add_layer(record, renamed.get(work.layer, work.layer), work.kind, drafts, finished=finished)
            keep_labelled_sentences(record)
            yield record


def _layer_names(people: list[str], report: Report) -> dict[str, str]:
    if len(people) > 1:
        report.note(f"Each annotator became a layer: {listed(people, 20)}.")
        return {}
    if people and people != [GOLD]:
        report.note(f"The work of {people[0]}, the only annotator, became the gold layer.")
    return dict.fromkeys(people, GOLD)


def _latest(works: list[Work], report: Report) -> Iterable[Work]:
    latest: dict[str, Work] = {}
    for work in sorted((work for work in works if work.layer), key=lambda work: work.submitted):
        if earlier := latest.get(work.layer):
            report.warn("Earlier versions of a layer's work on a text that were skipped", earlier.file, earlier.line)
        latest[work.layer] = work
    return latest.values()


def _text_label(work: Work, meanings: dict[str, Any], report: Report) -> list[Draft]:
    attributes: dict[str, Any] = {}
    for name, label in work.categories.items():
        if name in meanings:
            attribute, values = meanings[name]
            attributes[name if attribute in attributes else attribute] = values[label]
        else:
            report.warn(
                f"Values of “{name}” that were skipped, because their spans are not given", work.file, work.line
            )
    return [Draft(SENTENCE, 0, len(work.text), attributes, id="whole text")] if attributes else []
