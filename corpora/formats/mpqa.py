"""The MPQA Opinion Corpus 2.0 in its own layout: docs/, man_anns/, meta_anns/ and the doclist files.

Its README calls the offsets bytes, but they count characters.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from corpora.formats.files import File
from corpora.formats.report import Report, at, place
from corpora.records import GOLD, MAX_LABEL, Draft, LayerState, Record, check_span
from subjsite.errors import Refusal

ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
SPAN = re.compile(r"(\d{1,12}),(\d{1,12})")
TOPIC_LINE = re.compile(r"topic=(\S+)\s+file=(\S+)")
MANUAL_FILE = re.compile(r"(.*?)(?<![^/])man_anns/.+")
AUTOMATIC_TYPES = ("split", "inside")
LINK_TARGETS = {
    "nested-source": "agent",
    "attitude-link": "attitude",
    "target-link": "target",
    "target-speech-link": "target-speech",
}


class Row(NamedTuple):
    line: int
    start: int
    end: int
    type: str
    rest: str


def recognises(files: list[File]) -> bool:
    return any(MANUAL_FILE.match(file.name) for file in files)


def read(files: list[File], report: Report) -> Iterator[Record]:
    roots = {match[1] for file in files if (match := MANUAL_FILE.match(file.name))}
    if len(roots) != 1:
        raise Refusal(f"An MPQA database has one man_anns folder beside its docs folder, but this has {len(roots)}.")
    root = roots.pop()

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
        _resolve_links(record, report)
        yield record


def _rows(file: File, report: Report) -> Iterator[Row]:
    for number, line in file.lines(report):
        if line.lstrip().startswith("#"):
            continue
        columns = line.split(None, 4)
        if len(columns) < 4 or not (span := SPAN.fullmatch(columns[1])) or len(columns[3]) > MAX_LABEL:
            raise Refusal(f"{place(file.name, number)}: Expected an id, start,end, a data type and a type.")
        yield Row(number, int(span[1]), int(span[2]), columns[3].removeprefix("GATE_"), "".join(columns[4:]).strip())


def _annotate(record: Record, file: File, report: Report) -> None:
    if "/gateman" in file.name:
        record.layers[GOLD] = LayerState(GOLD, datetime.now(UTC))
    text = record.text
    for row in _rows(file, report):
        if row.type in AUTOMATIC_TYPES:
            report.warn(f"GATE_{row.type} spans, which GATE adds to every sentence by itself, that were skipped")
            continue
        with at(file.name, row.line):
            check_span(row.start, row.end, len(text))
            if stray := ATTRIBUTE.sub("", row.rest).strip():
                raise Refusal(f'“{stray[:60]}” is not of the form name="value". The file may be truncated.')
        if row.type == "sentence":
            record.sentences = record.sentences or []
            record.sentences.append((row.start, row.end))
        else:
            record.layers.setdefault(GOLD, LayerState(GOLD))
            record.annotations.append(Draft(row.type, row.start, row.end, _attributes(row.rest, report)))
    if record.sentences:
        record.sentences.sort()


def _attributes(pairs: str, report: Report) -> dict[str, str]:
    attributes = {}
    for name, value in ATTRIBUTE.findall(pairs):
        if not value.strip():
            report.warn("Attributes with an empty value that were dropped")
        elif name == "insubstantial":  # a set, which annotators typed in any order, case and spacing
            attributes[name] = ",".join(sorted(re.findall(r"[^\s,]+", value.lower())))
        else:
            attributes[name] = value.strip()
    return attributes


def _resolve_links(record: Record, report: Report) -> None:
    """Turn lists of MPQA's ids into links. A list with an id that nothing bears stays an attribute."""
    bearers: dict[tuple[str, str], int] = {}
    record.annotations.sort(key=lambda draft: (draft.start, draft.end))
    for index, draft in enumerate(record.annotations):
        draft.id = index
        if "id" in draft.attributes:
            bearers.setdefault((draft.type, draft.attributes["id"]), index)
    for draft in record.annotations:
        for slot in [name for name in draft.attributes if name in LINK_TARGETS]:
            names = [name.strip() for name in draft.attributes[slot].split(",")]
            targets = [bearers.get((LINK_TARGETS[slot], name)) for name in names]
            if None not in targets:
                draft.links[slot] = targets
                del draft.attributes[slot]
            elif names != ["none"]:
                report.warn("Links to an id that no annotation has, which were kept as attributes", record.name)


def _metadata(file: File, report: Report) -> dict[str, Any]:
    values = defaultdict(list)
    for row in _rows(file, report):
        if row.rest:
            values[row.type.removeprefix("meta_")].append(row.rest)
    return {key: found[0] if len(found) == 1 else found for key, found in values.items()}


def _document_lists(lists: dict[str, File], report: Report) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Each document's subsets, and the topic that the list by topic gives it."""
    subsets, topics = defaultdict[str, list[str]](list), {}
    for subset, file in lists.items():
        for _, line in file.lines(report):
            if match := TOPIC_LINE.match(line.strip()):
                topics[match[2]] = match[1]
            elif subset not in subsets[line.strip()]:
                subsets[line.strip()].append(subset)
    return subsets, topics
