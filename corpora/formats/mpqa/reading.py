"""Reading docs/, man_anns/, meta_anns/ and the lists of documents.

MPQA's README calls the offsets bytes, but they count characters.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from corpora.formats.countings import cuts_words
from corpora.formats.files import File, report_others
from corpora.formats.mpqa.conventions import (
    AUTOMATIC,
    AUTOMATIC_TYPES,
    EMPTY_VALUES,
    is_boundary,
    resolve_links,
    tidied,
)
from corpora.formats.report import Report, at, place
from corpora.records import GOLD, MAX_LABEL, SENTENCE, Draft, LayerState, Record, Span, check_span
from corpora.scheme import check_imported
from subjsite.errors import Refusal

ATTRIBUTE = re.compile(r'(?<![\w-])([\w-]+)="([^"]*)"')
DATA_TYPE = r"(?:string\s+|\S+\s+(?=GATE_|meta_))?+"  # MPQA 3.0 has no such column
ROW = re.compile(rf"\s*\S+\s+(\d{{1,12}}),(\d{{1,12}})\s+{DATA_TYPE}(?:GATE_)?(\S{{1,{MAX_LABEL}}})(?!\S)(.*)", re.S)
TOPIC_LINE = re.compile(r"topic=(\S+)\s+file=(\S+)")
MANUAL_FILE = re.compile(r"(.*?)(?<![^/])man_anns/.+")
# Comments in which an export says what the format has no place for.
UNFINISHED = "# The annotation of this document is not finished.\n"
LENGTH = "# The text has {} characters.\n"
DISPLACED = "Documents in which many spans cut words, as if made for another text. Check them before you train on them"

Row = tuple[int, int, int, str, str]  # the line's number, start, end, type, and the rest of the line


def recognises(files: list[File]) -> bool:
    return any(MANUAL_FILE.match(file.name) for file in files)


def read(files: list[File], report: Report) -> Iterator[Record]:
    root = _root(files)
    unread = {file.name: file for file in files}

    def under(folder: str) -> dict[str, File]:
        names = [name for name in unread if name.startswith(root + folder)]
        return {name.removeprefix(root + folder): unread.pop(name) for name in names}

    texts, metadata, manual = under("docs/"), under("meta_anns/"), defaultdict[str, dict[str, File]](dict)
    for path, file in under("man_anns/").items():
        document, _, name = path.rpartition("/")
        manual[document][name] = file
    if orphans := sorted(manual.keys() - texts.keys()):
        raise Refusal(f"{root}man_anns/{orphans[0]}: These annotations have no text in {root}docs/.")
    subsets, topics = _document_lists(under("doclist.") | under("Release-Full-"), report)
    report_others(unread.values(), report)
    for done, (name, file) in enumerate(texts.items()):
        report.progress = done / len(texts)
        text = file.text(report)
        with at(file.name):
            record = Record(name, text, subsets=subsets[name.strip()], own_name=True)
        if name in metadata:
            record.metadata = _metadata(metadata[name], report)
        if name in topics:
            record.metadata["subset_topic"] = topics[name]
        _annotate(record, _current(manual[name], report), report)
        yield record


def _root(files: list[File]) -> str:
    roots = sorted({match[1] for file in files if (match := MANUAL_FILE.match(file.name))}, key=len)
    roots = [root for root in roots if not root.startswith((f"{roots[0]}docs/", f"{roots[0]}meta_anns/"))]
    if len(roots) != 1:
        raise Refusal(f"An MPQA database has one man_anns folder beside its docs folder, but this has {len(roots)}.")
    return roots[0]


def _current(files: dict[str, File], report: Report) -> dict[str, File]:
    """MPQA 1.2 holds every annotation twice, in the terms of 2005 (lre) and of 2003 (sigdial)."""
    newest = max((name for name in files if name.startswith("gateman.mpqa.lre.")), default="")
    current = {}
    for name, file in files.items():
        if name.startswith("gateman") and name != newest and (newest or "sigdial" in name):
            report.warn("Files with an older version of the annotations that were skipped", file.name)
        elif not file.size:  # it must not pass for "the annotator found nothing"
            report.warn("Empty files that were skipped", file.name)
        else:
            current[name] = file
    return current


def _rows(file: File, lines: Iterable[tuple[int, str]]) -> Iterator[Row]:
    for number, line in lines:
        if line.lstrip().startswith("#"):
            continue
        if not (row := ROW.match(line)):
            raise Refusal(f"{place(file.name, number)}: Expected an id, start,end and a type.")
        start, end, kind, rest = row.groups()
        yield number, int(start), int(end), kind, rest


def _annotate(record: Record, files: dict[str, File], report: Report) -> None:
    listed: set[Span] = set()
    marked: set[Span] = set()
    finished = as_written = False
    for name, file in files.items():
        lines = list(file.lines(report))
        header = [line for _, line in lines[:2]]
        finished |= name.startswith("gateman") and UNFINISHED not in header
        as_written |= LENGTH.format(len(record.text)) in header
        for draft in _drafts(file, lines, len(record.text), report):
            if draft.type == SENTENCE and name.startswith("gatesentence"):
                listed.add((draft.start, draft.end))
            elif is_boundary(draft.type, draft.attributes):
                marked.add((draft.start, draft.end))
            else:
                record.annotations.append(draft)
    if listed and marked:
        report.warn("Sentences that were skipped because the gatesentences file gives them", count=len(marked))
    record.sentences = sorted(listed or marked) or None
    if finished or record.annotations:
        record.layers[GOLD] = LayerState(GOLD, datetime.now(UTC) if finished else None)
    if "\r\n" in record.text and not as_written:
        _restore_line_ends(record, report)
    if _is_displaced(record):
        report.warn(DISPLACED, record.name)
    resolve_links(record.annotations, record.name, report)


def _is_displaced(record: Record) -> bool:
    """Nothing is quoted, but spans on their own text seldom cut a word, unless they anchor an implicit source."""
    spans = [(draft.start, draft.end) for draft in record.annotations if draft.end - draft.start > 1]
    return sum(cuts_words(record.text, [span]) for span in spans) > max(1, len(spans) / 4)


def _drafts(file: File, lines: list[tuple[int, str]], length: int, report: Report) -> Iterator[Draft]:
    for line, start, end, kind, rest in _rows(file, lines):
        if kind in AUTOMATIC_TYPES:
            report.warn(AUTOMATIC.format(kind))
            continue
        try:
            check_span(start, end, length)
            attributes, empty, stray = _attributes(kind, rest)
        except Refusal as refusal:
            raise Refusal(f"{place(file.name, line)}: {refusal}") from None
        if empty:
            report.warn(EMPTY_VALUES, count=empty)
        if stray:
            report.warn("Lines with stray text that was ignored", file.name, line)
        yield Draft(kind, start, end, attributes.copy())


@lru_cache(maxsize=1000)  # half of all lines end as a recent one did
def _attributes(kind: str, pairs: str) -> tuple[dict[str, str], int, str]:
    """The attributes that have a value, the number of those that have none, and any other text."""
    pieces = ATTRIBUTE.split(pairs)
    stray = "".join(pieces[::3]).strip()
    if stray.count('"') % 2 or (stray and not pairs.endswith("\n")):
        raise Refusal(f'“{stray[:60]}” is not of the form name="value". The file may be truncated.')
    attributes = tidied(zip(pieces[1::3], pieces[2::3], strict=True))
    check_imported(kind, attributes)
    return attributes, sum(not value.strip() for value in pieces[2::3]), stray


def _restore_line_ends(record: Record, report: Report) -> None:
    """Git and some unpackers turn LF into CRLF on Windows, which moves the text from under its offsets."""
    spans = [*(record.sentences or ()), *((draft.start, draft.end) for draft in record.annotations)]

    def misfits(text: str) -> int:
        edges = {0, len(text), *(edge for word in re.finditer(r"\w+|\S", text) for edge in word.span())}
        return sum(offset not in edges for span in spans for offset in span)

    original = record.text.replace("\r\n", "\n")
    if misfits(original) < misfits(record.text) and all(end <= len(original) for _, end in spans):
        record.text = original
        report.warn("Texts whose CRLF line ends were read as LF, because the offsets fit only that", record.name)


def _metadata(file: File, report: Report) -> dict[str, Any]:
    values = defaultdict(list)
    for *_, kind, rest in _rows(file, file.lines(report)):
        if value := rest.strip():
            values[kind.removeprefix("meta_")].append(value)
    return {key: found[0] if len(found) == 1 else found for key, found in values.items()}


def _document_lists(lists: dict[str, File], report: Report) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Each document's subsets, and the topic that the list by topic gives it."""
    subsets, topics = defaultdict[str, list[str]](list), {}
    for subset, file in lists.items():
        if not file.size:
            report.warn("Empty files that were skipped", file.name)
        for _, line in file.lines(report):
            if match := TOPIC_LINE.match(line.strip()):
                topics[match[2]] = match[1]
            elif subset not in subsets[line.strip()]:
                subsets[line.strip()].append(subset)
    return subsets, topics
