"""The results of one Label Studio annotation: regions, their attributes, relations and whole-text choices."""

from collections.abc import Collection
from typing import Any

from corpora.formats.countings import Quote, fit_to_quotes
from corpora.formats.jsonstream import Object
from corpora.formats.report import Report, at
from corpora.formats.values import field_of, label_of, offset_of
from corpora.formats.works import Work
from corpora.records import Draft

VALUE_KEYS = ("choices", "taxonomy", "rating", "number", "datetime")


def read_results(work: Work, results: list[Object], other_fields: Collection[str], report: Report) -> None:
    regions: dict[str, list[Object]] = {}
    relations, quotes = [], []
    with at(work.file, work.line):
        for result in results:
            value = field_of(result, "value", dict)
            if result.get("type") == "relation":
                relations.append(result)
            elif str(result.get("to_name")) in other_fields:
                report.warn("Results about another field than the text that were skipped", work.file, work.line)
            elif _is_text_region(result):
                regions.setdefault(str(result.get("id") or (value["start"], value.get("end"))), []).append(result)
            elif not {"start", "x"} & value.keys() and (label := _value(value)) is not None:
                work.categories[_control(result)] = str(label)
            else:
                report.warn("Results that were skipped, being empty or not about plain text", work.file, work.line)
        drafts = {}
        for id, parts in regions.items():
            drafts[id] = _drafts(id, parts)
            words = next((part["value"]["text"] for part in parts if isinstance(part["value"].get("text"), str)), None)
            quotes += [Quote(draft, words, work.line) for draft in drafts[id]]
        for relation in relations:
            if not _link(relation, drafts):
                report.warn("Relations that were skipped, because one end is not a span", work.file, work.line)
    fit_to_quotes(work.text, quotes, work.file, report)
    work.drafts = [quote.draft for quote in quotes]


def _is_text_region(result: Object) -> bool:
    """In HTML and dialogues a start names an element, and in audio a time."""
    value = field_of(result, "value", dict)
    return "start" in value and not (
        {"startOffset", "channel", "instant"} & value.keys() or "original_length" in result
    )


def _control(result: Object) -> str:
    return label_of(result.get("from_name") or "label", "from_name")


def _value(value: Object) -> Any:
    given = next((value[key] for key in VALUE_KEYS if key in value), None)
    if given is None and isinstance(value.get("text"), list):  # a text area; in other results it is the quote
        return "\n".join(map(str, value["text"])).strip() or None
    if isinstance(given, list):
        choices = ("/".join(map(str, item)) if isinstance(item, list) else str(item) for item in given)
        return ", ".join(sorted(choices)).strip() or None
    return given


def _drafts(id: str, parts: list[Object]) -> list[Draft]:
    """One for each of the region's labels. A region without any is named after its control."""
    attributes = {_control(part): value for part in parts if (value := _value(part["value"])) is not None}
    for part in parts:
        if note := _value(field_of(part, "meta", dict)):
            attributes.setdefault("note", note)
        if part.get("score") is not None:
            attributes.setdefault("score", part["score"])
    labels = [label_of(label, "A label") for part in parts for label in field_of(part["value"], "labels", list)]
    start, end = (offset_of(parts[0]["value"].get(edge), edge) for edge in ("start", "end"))
    kinds = labels or [_control(parts[0])]
    return [Draft(kind, start, end, attributes.copy(), id=f"{id} {n}") for n, kind in enumerate(kinds)]


def _link(relation: Object, drafts: dict[str, list[Draft]]) -> bool:
    source, target = str(relation.get("from_id")), str(relation.get("to_id"))
    if source not in drafts or target not in drafts:
        return False
    ways = {"left": [(target, source)], "bi": [(source, target), (target, source)]}
    for start, end in ways.get(str(relation.get("direction")), [(source, target)]):
        for label in field_of(relation, "labels", list) or ["relation"]:
            drafts[start][0].links.setdefault(label_of(label, "A relation's label"), []).append(drafts[end][0].id)
    return True
