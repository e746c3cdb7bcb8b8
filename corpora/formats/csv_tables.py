"""CSV with a row for each sentence label, expression or sense tag.

Each writer gives the names in `attributes` a column of their own. Any others share a last column, as JSON.
"""

import json
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from corpora.formats.report import Report
from corpora.records import Draft, Record
from corpora.subjectivity import DERIVED
from subjsite.spreadsheets import csv_chunks, looks_like_formula

SHARED = ["document", "split", "layer", "start", "end", "text"]
SPAN = ["id", "fragments", "links", "sentence", "sentence_start"]
MAX_CONTEXT = 2000  # a longer sentence, repeated for each of its spans, would make the file grow with their product

Cells = Callable[[Record, Draft], list[Any]]


def write_sentences(records: Iterable[Record], report: Report, attributes: Sequence[str] = ()) -> Iterator[bytes]:
    def cells(record: Record, draft: Draft) -> list[Any]:
        if draft.fragments or draft.links:
            report.warn("Labels written without their fragments and links", record.name)
        label, derived = draft.attributes.get("subjectivity"), bool(draft.attributes.get(DERIVED))
        return [label, derived, _json(record.subsets), _json(record.metadata)]

    header = ["label", DERIVED, "subsets", "metadata"]
    return csv_chunks(_rows(records, report, header, cells, attributes, shown={"subjectivity", DERIVED}))


def write_expressions(records: Iterable[Record], report: Report, attributes: Sequence[str] = ()) -> Iterator[bytes]:
    def cells(record: Record, draft: Draft) -> list[Any]:
        return [draft.type, bool(record.layers[draft.layer].completed), *_span(record, draft)]

    header = ["type", "finished", *SPAN]
    return csv_chunks(_rows(_bare(records, report), report, header, cells, attributes, shown=set()))


def write_senses(records: Iterable[Record], report: Report, attributes: Sequence[str] = ()) -> Iterator[bytes]:
    def cells(record: Record, draft: Draft) -> list[Any]:
        return [*map(draft.attributes.get, named), *_span(record, draft)]

    named = ["subjectivity", "key", "lemma", "pos"]
    return csv_chunks(_rows(_bare(records, report), report, named + SPAN, cells, attributes, shown=set(named)))


def _rows(
    records: Iterable[Record],
    report: Report,
    header: list[str],
    cells: Cells,
    attributes: Sequence[str],
    *,
    shown: set[str],
) -> Iterator[list[Any]]:
    """`cells` fills the columns in `header`, among which are the attributes in `shown`."""
    header, own = SHARED + header, [name for name in attributes if name not in shown]
    taken, placed = {*header, *own, "other_attributes"}, {*shown, *own}
    clashing = {*header, "other_attributes"}
    yield [*header, *(_free(name, taken) if name in clashing else name for name in own), "other_attributes"]
    for record in records:
        for draft in record.annotations:
            text = " ".join(record.text[start:end] for start, end in [(draft.start, draft.end), *draft.fragments])
            if looks_like_formula(text):
                report.warn("Texts given an apostrophe in front, so that no spreadsheet runs them", record.name)
            rest = {name: value for name, value in draft.attributes.items() if name not in placed}
            place = [record.name, record.split, draft.layer, draft.start, draft.end, text]
            yield [*place, *cells(record, draft), *map(draft.attributes.get, own), _json(rest)]


def _free(name: str, taken: set[str]) -> str:
    return _free(f"attribute_{name}", taken) if name in taken else name


def _bare(records: Iterable[Record], report: Report) -> Iterator[Record]:
    for record in records:
        if record.metadata or record.subsets:
            report.warn("Documents written without their metadata and subsets", record.name)
        yield record


def _span(record: Record, draft: Draft) -> list[Any]:
    return [draft.id, _json(draft.fragments), _json(draft.links), *_context(record, draft)]


def _context(record: Record, draft: Draft) -> tuple[str, int | None]:
    """The sentence in which the span begins, and where that starts."""
    sentences = record.sentences or []
    if after := bisect_right(sentences, draft.start, key=lambda span: span[0]):
        start, end = sentences[after - 1]
        if draft.start <= end <= start + MAX_CONTEXT:
            return record.text[start:end], start
    return "", None


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if value else ""
