"""The MPQA Opinion Corpus 2.0 in its own layout: docs/, man_anns/, meta_anns/ and the doclist files.

Its README calls the offsets bytes, but they count characters.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache, lru_cache
from typing import Any

from corpora.formats.files import File
from corpora.formats.report import Report, at, place
from corpora.records import GOLD, MAX_LABEL, Draft, LayerState, Record, check_span
from subjsite.errors import Refusal

ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
ROW = re.compile(rf"\s*\S+\s+(\d{{1,12}}),(\d{{1,12}})\s+\S+\s+(?:GATE_)?(\S{{1,{MAX_LABEL}}})(?!\S)(.*)", re.DOTALL)
TOPIC_LINE = re.compile(r"topic=(\S+)\s+file=(\S+)")
MANUAL_FILE = re.compile(r"(.*?)(?<![^/])man_anns/.+")
AUTOMATIC_TYPES = ("split", "inside")
UNRESOLVED = "Links to an id that their document does not define, or defines twice, which were kept as attributes"
LINK_TARGETS = {
    "nested-source": "agent",
    "attitude-link": "attitude",
    "target-link": "target",
    "target-speech-link": "target-speech",
}


Row = tuple[int, int, int, str, str]  # the line's number, start, end, type, and the rest of the line


def recognises(files: list[File]) -> bool:
    return any(MANUAL_FILE.match(file.name) for file in files)


def read(files: list[File], report: Report) -> Iterator[Record]:
    roots = {match[1] for file in files if (match := MANUAL_FILE.match(file.name))}
    if len(roots) != 1:
        raise Refusal(f"An MPQA database has one man_anns folder beside its docs folder, but this has {len(roots)}.")
    root = roots.pop()
    if later := next((file for file in files if file.name.endswith(".mpqa.lre.3.0")), None):
        raise Refusal(f"{later.name}: This is MPQA 3.0, but only the layout of MPQA 2.0 can be read.")

    def under(folder: str) -> dict[str, File]:
        return {file.name.removeprefix(root + folder): file for file in files if file.name.startswith(root + folder)}

    texts, metadata, manual = under("docs/"), under("meta_anns/"), defaultdict(list)
    for name, file in under("man_anns/").items():
        manual[name.rpartition("/")[0]].append(file)
    if orphans := sorted(manual.keys() - texts.keys()):
        raise Refusal(f"{root}man_anns/{orphans[0]}: These annotations have no text in {root}docs/.")
    subsets, topics = _document_lists(under("doclist."), report)
    for done, (name, file) in enumerate(texts.items()):
        report.progress = done / len(texts)
        text = file.text(report)
        with at(file.name):
            record = Record(name, text, subsets=subsets[name])
        if name in metadata:
            record.metadata = _metadata(metadata[name], report)
        if name in topics:
            record.metadata["subset_topic"] = topics[name]
        for annotations in manual[name]:
            _annotate(record, annotations, report)
        _restore_line_ends(record, report)
        _resolve_links(record, report)
        yield record


def _rows(file: File, report: Report) -> Iterator[Row]:
    for number, line in file.lines(report):
        if line.lstrip().startswith("#"):
            continue
        if not (row := ROW.match(line)):
            raise Refusal(f"{place(file.name, number)}: Expected an id, start,end, a data type and a type.")
        start, end, kind, rest = row.groups()
        yield number, int(start), int(end), kind, rest


def _annotate(record: Record, file: File, report: Report) -> None:
    if not file.size:  # it must not pass for "the annotator found nothing"
        report.warn("Empty files that were skipped", file.name)
        return
    sentences, length = [], len(record.text)
    for line, start, end, kind, rest in _rows(file, report):
        if kind in AUTOMATIC_TYPES:
            report.warn(f"GATE_{kind} spans, which GATE adds to every sentence by itself, that were skipped")
            continue
        try:
            check_span(start, end, length)
            attributes, empty, stray = _attributes(rest)
        except Refusal as refusal:
            raise Refusal(f"{place(file.name, line)}: {refusal}") from None
        if empty:
            report.warn("Attributes with an empty value that were dropped", count=empty)
        if stray:
            report.warn("Lines with stray text that was ignored", file.name, line)
        if kind == "sentence":
            sentences.append((start, end))
        else:
            record.annotations.append(Draft(kind, start, end, attributes.copy()))
    if sentences:
        record.sentences = sorted({*(record.sentences or ()), *sentences})
    if file.name.rpartition("/")[2].startswith("gateman"):
        record.layers[GOLD] = LayerState(GOLD, datetime.now(UTC))
    elif record.annotations:
        record.layers.setdefault(GOLD, LayerState(GOLD))


@lru_cache(maxsize=1000)  # half of all lines end as a recent one did
def _attributes(pairs: str) -> tuple[dict[str, str], int, str]:
    """The attributes that have a value, the number of those that have none, and any other text."""
    pieces = ATTRIBUTE.split(pairs)
    stray = "".join(pieces[::3]).strip()
    if stray.count('"') % 2 or (stray and not pairs.endswith("\n")):
        raise Refusal(f'“{stray[:60]}” is not of the form name="value". The file may be truncated.')
    values = [value.strip() for value in pieces[2::3]]
    attributes = {name: value for name, value in zip(pieces[1::3], values, strict=True) if value}
    if reasons := attributes.get("insubstantial"):  # a set, which annotators typed in any order, case and spacing
        attributes["insubstantial"] = ",".join(sorted(re.findall(r"[^\s,]+", reasons.lower())))
    return attributes, values.count(""), stray


def _restore_line_ends(record: Record, report: Report) -> None:
    """Git and some unpackers turn LF into CRLF on Windows, which moves the text from under its offsets."""
    if "\r\n" not in record.text:
        return
    spans = [*(record.sentences or ()), *((draft.start, draft.end) for draft in record.annotations)]

    def misfits(text: str) -> int:
        edges = {0, len(text), *(edge for word in re.finditer(r"\w+|\S", text) for edge in word.span())}
        return sum(offset not in edges for span in spans for offset in span)

    original = record.text.replace("\r\n", "\n")
    if misfits(original) < misfits(record.text) and all(end <= len(original) for _, end in spans):
        record.text = original
        report.warn("Texts whose CRLF line ends were read as LF, because the offsets fit only that", record.name)


def _resolve_links(record: Record, report: Report) -> None:
    """Turn lists of MPQA's ids into links. A list with an id that names no one annotation stays an attribute."""
    record.annotations.sort(key=lambda draft: (draft.start, draft.end))
    bearers: dict[tuple[str, str], list[Draft]] = {}
    for index, draft in enumerate(record.annotations):
        draft.id = index
        if name := draft.attributes.get("id"):
            bearers.setdefault((draft.type, name.lower()), []).append(draft)

    @cache
    def targets(kind: str, ids: str) -> list[int] | None:
        names = filter(None, map(str.strip, ids.split(",")))
        found = [_bearer(name, bearers.get((kind, name.lower()), [])) for name in names]
        return [draft.id for draft in found if draft] if all(found) else None

    for draft in record.annotations:
        for slot, kind in LINK_TARGETS.items():
            if not (ids := draft.attributes.get(slot)):
                continue
            if linked := targets(kind, ids):
                draft.links[slot] = linked.copy()
                del draft.attributes[slot]
            elif ids != "none":
                report.warn(UNRESOLVED, record.name)


def _bearer(name: str, in_any_case: list[Draft]) -> Draft | None:
    """The annotation that an id means. Agents that share one are mentions of one source, so the first will do."""
    found = [draft for draft in in_any_case if draft.attributes["id"] == name] or in_any_case
    spellings = {draft.attributes["id"] for draft in found}
    return found[0] if len(spellings) == 1 and (len(found) == 1 or found[0].type == "agent") else None


def _metadata(file: File, report: Report) -> dict[str, Any]:
    values = defaultdict(list)
    for *_, kind, rest in _rows(file, report):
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
