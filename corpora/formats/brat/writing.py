"""Records as a brat collection, with a folder for each layer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from corpora.agreement.measures.matching import pieces
from corpora.formats.archives import Paths, zipped
from corpora.formats.brat.reading import LAYERS_FILE
from corpora.formats.brat.standoff import BRAT_NOTE, NOTE
from corpora.formats.report import Report
from corpora.formats.works import IMPORTED, MODEL, has_expressions
from corpora.records import GOLD, Draft, LayerState, Record, Span
from corpora.scheme import MAX_CHOICES
from subjsite.jsontext import dump_json, json_text

CONF = "annotation.conf"
CHOICE = re.compile(r"[\w.+-]+")
LINE = re.compile(r"[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")  # brat ends a line of an .ann file at any of these

Warn = Callable[..., None]


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    return zipped(_members(records, report))


def _members(records: Iterable[Record], report: Report) -> Iterator[tuple[str, bytes]]:
    paths, conf = Paths(report), Conf()
    folder_paths = Paths(Report())  # the list of layers keeps their names, so a renamed folder loses nothing
    for taken in (CONF, LAYERS_FILE):
        folder_paths.of(taken)
    folders: dict[str, tuple[str, str]] = {}
    for record in records:
        path, warn = paths.of(record.name), partial(report.warn, place=record.name)
        _report_document(record, warn)
        text = record.text.lstrip("\ufeff")
        layers: dict[str, list[Draft]] = {name: [] for name in record.layers}
        for draft in record.annotations:
            layers.setdefault(draft.layer, []).append(draft)
        for name, drafts in (layers or {GOLD: []}).items():
            state = record.layers.get(name, LayerState(GOLD if name == GOLD else IMPORTED))
            _report_completion(state, drafts, warn)
            if name not in folders:
                folders[name] = folder_paths.of(name.replace("/", "_")), state.kind
            lines = _standoff(text, len(record.text) - len(text), drafts, conf, warn)
            yield f"{folders[name][0]}/{path}.txt", text.encode()
            yield f"{folders[name][0]}/{path}.ann", "".join(f"{line}\n" for line in lines).encode()
    yield CONF, conf.text().encode()
    yield LAYERS_FILE, dump_json({folder: {"name": name, "kind": kind} for name, (folder, kind) in folders.items()})


def _report_document(record: Record, warn: Warn) -> None:
    lost = {"metadata": record.metadata, "split": record.split, "subsets": record.subsets}
    for what, value in (lost | {"sentence boundaries": record.sentences}).items():
        if value:
            warn(f"Documents whose {what} brat cannot hold")
    if record.text.startswith("\ufeff"):
        warn("Texts that lost a byte order mark at their start")


def _report_completion(state: LayerState, drafts: list[Draft], warn: Warn) -> None:
    looks_finished = state.kind != MODEL and has_expressions(drafts)
    if state.completed:
        warn("Times of finishing that brat cannot hold" if looks_finished else "Finished layers that look unfinished")
    elif looks_finished:
        warn("Unfinished layers that look finished")


class Conf:
    """What annotation.conf must declare."""

    def __init__(self) -> None:
        self.types: set[str] = set()
        self.slots: set[str] = set()
        self.values = defaultdict[str, set[str]](set)  # none for a flag

    def admits(self, name: str, value: str) -> bool:
        """brat lists an attribute's values in a menu, so free text goes into notes."""
        if name != NOTE and CHOICE.fullmatch(value) and len(self.values[name]) < MAX_CHOICES:
            self.values[name].add(value)
        return value in self.values.get(name, ())

    def text(self) -> str:
        relations = [f"{slot}\tArg1:<ENTITY>, Arg2:<ENTITY>" for slot in sorted(self.slots)]
        overlap = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
        attributes = [
            f"{name}\tArg:<ENTITY>" + (f", Value:{'|'.join(sorted(values))}" if values else "")
            for name, values in sorted(self.values.items())
        ]
        lines = ["[entities]", *sorted(self.types), "[relations]", overlap, *relations, "[events]", "[attributes]"]
        return "\n".join([*lines, *attributes, ""])


def _standoff(text: str, dropped: int, drafts: list[Draft], conf: Conf, warn: Warn) -> Iterator[str]:
    """`dropped` is how many characters the text lost at its start."""
    ids = {draft.id: f"T{number}" for number, draft in enumerate(drafts, start=1)}
    attributes = relations = 0
    for number, draft in enumerate(drafts, start=1):
        given = [(draft.start, draft.end), *draft.fragments]
        spans = _spans(text, [(max(start - dropped, 0), max(end - dropped, 0)) for start, end in given], warn)
        conf.types.add(kind := _name(draft.type, warn))
        offsets = ";".join(f"{start} {end}" for start, end in spans)
        yield f"T{number}\t{kind} {offsets}\t{' '.join(text[start:end] for start, end in spans)}"
        for name, value in draft.attributes.items():
            attributes += 1
            yield _attribute(attributes, _name(name, warn), f"T{number}", value, conf, warn)
        for slot, targets in draft.links.items():
            for target in targets:
                if target not in ids:
                    warn("Links that were left out, because their target is not in the export")
                    continue
                relations += 1
                conf.slots.add(name := _name(slot, warn))
                yield f"R{relations}\t{name} Arg1:T{number} Arg2:{ids[target]}\t"


def _spans(text: str, spans: list[Span], warn: Warn) -> list[Span]:
    overlap = any(start < end for (_, end), (start, _) in pairwise(sorted(spans)))
    apart = pieces(*spans[0], spans[1:]) if overlap else spans
    lines = [part for a, b in apart for part in [line.span() for line in LINE.finditer(text, a, b)] or [(a, a)]]
    if lines != spans:
        warn("Spans whose overlapping fragments were merged" if overlap else "Spans that were split at line breaks")
    return lines


def _name(name: str, warn: Warn) -> str:
    if (plain := re.sub(r"[^\w-]|^-", "_", name) or "_") != name:
        warn(f"Uses of the name “{name}”, which was written as “{plain}”")
    return plain


def _attribute(number: int, name: str, target: str, value: Any, conf: Conf, warn: Warn) -> str:
    if value is True:
        conf.values.setdefault(name, set())
        return f"A{number}\t{name} {target}"
    if not isinstance(value, str):
        warn("Numbers and false values that were written as text")
        value = json_text(value)
    if conf.admits(name, value):
        return f"A{number}\t{name} {target} {value}"
    if (line := " ".join(LINE.findall(value)).strip()) != value:
        warn("Values that lost line breaks, or white space at their ends")
    return f"#{number}\t{BRAT_NOTE if name == NOTE else name} {target}\t{line}"
