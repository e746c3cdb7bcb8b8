"""Subjsite's own record, one JSON object a line. Only `text` is required."""

import io
import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

from corpora import records
from corpora.formats.files import MAX_FILE, File, of_kind
from corpora.formats.report import Report, at
from corpora.formats.values import check_nesting, field_of, label_of, object_of, offset_of, split_named
from corpora.records import GOLD, LABEL_TYPES, Draft, LayerState, Record, Span
from corpora.scheme import check_imported
from subjsite.errors import Refusal
from subjsite.jsontext import load_json

SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_LINE = 4 * MAX_FILE
RECORD_KEYS = {"name", "text", "metadata", "split", "subsets", "sentences", "layers", "annotations"}
ANNOTATION_KEYS = {
    "id",
    "layer",
    "type",
    "start",
    "end",
    "fragments",
    "attributes",
    "links",
    "revision",
    "suggested_by",
}

Warn = Callable[[str], None]


def recognises(files: list[File]) -> bool:
    """A stray metadata.json does not make a folder of texts JSON lines."""
    suffixes = {file.suffix for file in files}
    return bool(suffixes & {".jsonl", ".ndjson"}) or suffixes == {".json"}


def read(files: list[File], report: Report) -> Iterator[Record]:
    files = of_kind(files, SUFFIXES, report)
    total, before = sum(file.size for file in files), 0
    for file in files:
        stem = PurePosixPath(file.name).stem
        for count, (number, line, position) in enumerate(_lines(file), start=1):
            report.progress = (before + position) / total
            with at(file.name, number):
                warn = partial(report.warn, place=file.name, line=number)
                try:
                    record = _record(_parsed(line), f"{stem}-{count}", warn)
                except RecursionError:  # orjson reads values that Python can neither compare nor quote
                    raise Refusal("The JSON is nested too deeply.") from None
            if record:
                yield record
        before += file.size


def decoded(stream: IO[bytes]) -> IO[str]:
    """Bytes that are not UTF-8 become surrogates, so that the line that has them can be named."""
    encoding = json.detect_encoding(stream.read(4))
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding, errors="surrogateescape")


def _lines(file: File) -> Iterator[tuple[int, str, int]]:
    """Each line that is not blank, with its number and how many bytes have been read."""
    with file.open() as stream:
        text = decoded(stream)
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), start=1):
            if not line.isspace():
                yield number, line, stream.tell()


def _parsed(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE:
        raise Refusal(f"The line is longer than the limit of {MAX_LINE:,} characters.")
    if "\0" in line:
        raise Refusal("This is a binary file, not JSON lines.")
    try:
        return object_of(load_json(line.rstrip().encode()), "Each line")
    except UnicodeEncodeError:
        raise Refusal("The line is not UTF-8, which JSON must be. Save the file as UTF-8.") from None
    except Refusal as refusal:
        if line.strip() in ("[", "{") or line.lstrip().startswith("["):
            raise Refusal("Each line must be one whole JSON object. Save the file as JSON lines.") from None
        raise Refusal(f"{refusal}" if line.endswith("\n") else f"{refusal} The file may be truncated.") from None


def _record(data: dict[str, Any], default_name: str, warn: Warn) -> Record | None:
    data, extra = _known(data, RECORD_KEYS)
    if "text" not in data:
        raise Refusal(f"The record has no “text”. Its keys are: {', '.join([*data, *extra]) or 'none'}.")
    if not (text := field_of(data, "text", str)).strip() and not data.get("annotations"):
        warn("Records with an empty text that were skipped")
        return None
    for key in extra:
        warn(f"Records whose key “{key}” was kept as metadata")
    metadata = _merged(field_of(data, "metadata", dict), extra, "metadata")
    check_nesting(metadata)
    name = data.get("name")
    name = str(name) if type(name) is int else field_of(data, "name", str)
    record = Record(name.strip() or default_name, text, metadata, own_name=bool(name.strip()))
    record.split = split_named(field_of(data, "split", str))
    record.subsets = list(dict.fromkeys(label_of(subset, "A subset") for subset in field_of(data, "subsets", list)))
    if spans := _spans(field_of(data, "sentences", list), "sentences"):
        record.sentences = sorted(set(spans))
        for start, end in spans:
            try:
                records.check_span(start, end, len(text))
            except Refusal as refusal:
                raise Refusal(f"sentence [{start}, {end}]: {refusal}") from None
    for number, annotation in enumerate(field_of(data, "annotations", list), start=1):
        try:
            record.annotations.append(_draft(annotation, len(text), warn))
        except Refusal as refusal:
            raise Refusal(f"annotation {number}: {refusal}") from None
    _add_layers(record, field_of(data, "layers", list))
    _check_links(record.annotations)
    return record


def _draft(data: Any, text_length: int, warn: Warn) -> Draft:
    """This runs for every span of a corpus, so it looks only at the keys that are there."""
    data, extra = _known(object_of(data, "It"), ANNOTATION_KEYS)
    attributes = field_of(data, "attributes", dict)
    if extra:
        attributes = _merged(attributes, extra, "attributes")
        for key in extra:
            warn(f"Annotations whose key “{key}” was kept as an attribute")
    if None in attributes.values():
        attributes = {name: value for name, value in attributes.items() if value is not None}
    check_imported(kind := label_of(data.get("type"), "type"), attributes)
    start, end = offset_of(data.get("start"), "start"), offset_of(data.get("end"), "end")
    draft = Draft(kind, start, end, attributes, (), {}, GOLD, data.get("id"))
    if data.get("fragments"):
        draft.fragments = _spans(field_of(data, "fragments", list), "fragments")
    if data.get("links"):
        links = field_of(data, "links", dict).items()
        draft.links = {slot: ids if isinstance(ids, list) else [ids] for slot, ids in links if ids not in (None, [])}
    if model := data.get("suggested_by"):
        draft.suggested_by = label_of(model, "suggested_by", records.MAX_MODEL)
    if layer := data.get("layer"):
        draft.layer = label_of(layer, "layer")
    draft.check_offsets(text_length)
    return draft


def _add_layers(record: Record, declared: list[Any]) -> None:
    """A layer that has expressions and does not say whether it is complete counts as complete."""
    with_expressions = {draft.layer for draft in record.annotations if draft.type not in LABEL_TYPES}
    layers = {label_of(object_of(layer, "A layer").get("name"), "A layer's name"): layer for layer in declared}
    renamed = {}
    for name in dict.fromkeys([*layers, *(draft.layer for draft in record.annotations)]):
        layer = layers.get(name, {})
        is_gold = name.lower() == GOLD
        kind = field_of(layer, "kind", str).strip().lower() or (GOLD if is_gold else "imported")
        if kind not in records.LAYER_KINDS or (is_gold and kind != GOLD):
            allowed = GOLD if is_gold else ", ".join(records.LAYER_KINDS)
            raise Refusal(f"The layer “{name}” has the kind “{kind}”. It can be: {allowed}.")
        completed = _time(layer.get("completed", name in with_expressions and kind != "model"))
        renamed[name] = GOLD if kind == GOLD else name
        models = [label_of(model, "A model", records.MAX_MODEL) for model in field_of(layer, "suggestions", list)]
        record.layers[renamed[name]] = LayerState(kind, completed, tuple(models))
    for draft in record.annotations:
        draft.layer = renamed[draft.layer]


def _check_links(drafts: list[Draft]) -> None:
    if not any(draft.links for draft in drafts):
        return
    ids = [(draft.layer, draft.id) for draft in drafts if isinstance(draft.id, int | str)]
    known = set(ids)
    if len(known) < len(ids):
        raise Refusal("Two annotations of one layer have the same id, so the links are ambiguous.")
    for number, draft in enumerate(drafts, start=1):
        for slot, targets in draft.links.items():
            for target in targets:
                if not isinstance(target, int | str) or (draft.layer, target) not in known:
                    raise Refusal(f"annotation {number}: {slot} links to “{target}”, which is no id in its layer.")


def _known(data: dict[str, Any], keys: set[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split an object into the keys that the format has, in any letter case, and the rest."""
    if data.keys() <= keys:
        return data, {}
    known, extra = {key: value for key, value in data.items() if key in keys}, {}
    for key, value in data.items():
        if (plain := key.strip().lower()) in keys and plain not in known:
            known[plain] = value
        elif key not in keys:
            extra[key] = value
    return known, extra


def _merged(given: dict[str, Any], extra: dict[str, Any], name: str) -> dict[str, Any]:
    for key in extra.keys() & given.keys():
        if extra[key] != given[key]:
            raise Refusal(f"“{key}” has one value in {name} and another beside it. Keep one.")
    return given | extra


def _spans(pairs: list[Any], what: str) -> list[Span]:
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise Refusal(f"“{what}” must be a list of [start, end] pairs.")
    return [(offset_of(start, f"A start in {what}"), offset_of(end, f"An end in {what}")) for start, end in pairs]


def _time(value: Any) -> datetime | None:
    if value is None or isinstance(value, bool):
        return datetime.now(UTC) if value else None
    try:
        time = datetime.fromisoformat(value)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (TypeError, ValueError, OverflowError):
        raise Refusal(f"completed is “{value}”, but must be a time such as 2027-01-02T10:00:00Z.") from None
