"""doccano's JSON lines: spans, relations and categories, in a file for each annotator or one for all."""

from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from corpora.formats.countings import GRAPHEMES, UTF16, converted, cuts_words
from corpora.formats.files import File
from corpora.formats.jsonstream import Object, looks_like, objects
from corpora.formats.report import Report, at
from corpora.formats.values import field_of, label_of, object_of, offset_of
from corpora.formats.works import Work, joined
from corpora.records import GOLD, SPLITS, Draft, Record
from subjsite.errors import Refusal

LABEL_KEYS = ("label", "labels", "entities", "cats")
OWN_KEYS = {"annotations", "layers", "sentences", "subsets", "metadata"}  # of Subjsite's record
READ_KEYS = {*LABEL_KEYS, "id", "relations", "Comments"}
COUNTINGS = {UTF16: [UTF16], "code points": [], GRAPHEMES: [GRAPHEMES]}  # its editor's, a script's, and its option


def recognises(files: list[File]) -> bool:
    return looks_like(files, _is_example)


def _is_example(data: Object) -> bool:
    lists = {key: data[key] for key in LABEL_KEYS if isinstance(data.get(key), list)}
    shaped = all(
        _is_span(item) or (isinstance(item, str) and key != "entities") for key in lists for item in lists[key]
    )
    return bool(lists) and shaped and isinstance(data.get(_text_key(data)), str) and not OWN_KEYS & data.keys()


def _is_span(item: Any) -> bool:
    return (isinstance(item, list) and len(item) == 3) or (isinstance(item, dict) and "start_offset" in item)


def _text_key(data: Object) -> str:
    return "data" if "data" in data and "text" not in data else "text"  # older versions wrote `data`


def read(files: list[File], report: Report) -> Iterator[Record]:
    return joined(_works(files, report), report)


def _works(files: list[File], report: Report) -> Iterator[Work]:
    for file, line, number, data in objects(files, report):
        stem, key = PurePosixPath(file.name).stem, _text_key(data)
        with at(file.name, line):
            if key not in data:
                raise Refusal(f"The record has no “text”. Its keys are: {', '.join(data) or 'none'}.")
            # An export gives ids, and names each file after its annotator.
            exported = data.get("id") is not None
            name = f"doccano-{data['id']}" if exported else str(data.get("name") or "").strip() or f"{stem}-{number}"
            metadata = {k: value for k, value in data.items() if k not in READ_KEYS and k != key and value is not None}
            work = Work(file.name, line, name, field_of(data, key, str), metadata)
            _read_labels(work, data)
            _place_spans(work, report)
            _read_relations(work, field_of(data, "relations", list))
            if comments := field_of(data, "Comments", list):
                report.warn("Comments that were skipped", file.name, line, count=len(comments))
        if work.drafts or work.categories:
            work.layer = stem if exported and stem.lower() not in ("all", GOLD, *SPLITS) else GOLD
        if work.text.strip() or work.layer:
            yield work
        else:
            report.warn("Records with an empty text that were skipped", file.name, line)


def _read_labels(work: Work, data: Object) -> None:
    for key in LABEL_KEYS:
        items = [data[key]] if isinstance(data.get(key), str) else field_of(data, key, list)
        if categories := sorted({item.strip() for item in items if isinstance(item, str)} - {""}):
            work.categories[key] = ", ".join(categories)
        for item in items:
            if isinstance(item, str):
                continue
            if not _is_span(item):
                raise Refusal(f"Each item of “{key}” must be a category, [start, end, label] or an entity.")
            span = (
                item
                if isinstance(item, dict)
                else dict(zip(("start_offset", "end_offset", "label"), item, strict=True))
            )
            start, end = (offset_of(span.get(edge), edge) for edge in ("start_offset", "end_offset"))
            id = str(span.get("id", f"#{len(work.drafts)}"))
            work.drafts.append(Draft(label_of(span.get("label"), "A label"), start, end, id=id))


def _read_relations(work: Work, relations: list[Any]) -> None:
    by_id = {draft.id: draft for draft in work.drafts}
    if relations and len(by_id) < len(work.drafts):
        raise Refusal("Two entities have the same id, so the relations are ambiguous.")
    for relation in relations:
        source, target = (str(object_of(relation, "A relation").get(end)) for end in ("from_id", "to_id"))
        if missing := {source, target} - by_id.keys():
            raise Refusal(f"A relation names the entity {min(missing)}, which the record does not have.")
        by_id[source].links.setdefault(label_of(relation.get("type"), "A relation's type"), []).append(target)


def _place_spans(work: Work, report: Report) -> None:
    """Nothing is quoted and nothing says how offsets count, so take the first counting that cuts no word."""
    text, given = work.text, [(draft.start, draft.end) for draft in work.drafts]
    plain = not given or (text.isascii() and "\r\n" not in text)
    readings = {name: converted(text, given, () if plain else ways) for name, ways in COUNTINGS.items()}
    possible = {name: spans for name, spans in readings.items() if spans is not None}
    if not possible:
        for draft in work.drafts:
            draft.check_offsets(len(text))
    whole = [name for name, spans in possible.items() if not cuts_words(text, spans)]
    chosen = (whole or list(possible))[0]
    if any(possible[name] != possible[chosen] for name in whole or possible):
        what = f"Texts whose offsets fit several ways of counting, and were read as {chosen} (check their spans)"
        report.warn(what, work.file, work.line)
    elif possible[chosen] != given:
        report.warn(f"Texts whose offsets were converted from {chosen}", work.file, work.line)
    for draft, span in zip(work.drafts, possible[chosen], strict=True):
        draft.start, draft.end = span
