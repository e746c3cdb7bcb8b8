"""Agreement between the people in a snapshot, measured on its records."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from operator import itemgetter
from typing import Any

from corpora.agreement.questions import choose, questions_of
from corpora.agreement.report import Reporter
from corpora.agreement.suggested import Use, suggestions_in
from corpora.agreement.tables import LABELS, SPANS, tables_of
from corpora.agreement.work import Rater, Row, Text, Work
from corpora.scheme import Scheme
from subjsite.errors import Refusal
from subjsite.jsontext import dump_json, json_text, load_json
from subjsite.tables import Table
from subjsite.wording import counted

Data = dict[str, Any]
Records = Callable[[], Iterable[Data]]
TABLES = (LABELS, f"{LABELS}-pairs", SPANS, f"{SPANS}-pairs", "breakdown")
KEPT = ("attribute", "title", "level", "annotators", "notes", "team", "types", "pairs")


def agreement_of(records: Records, scheme: Scheme, people: list[str]) -> tuple[Data, list[Table]]:
    """The figures, and the same as tables. Only documents that two or more people worked on are held in memory."""
    if len(people) < 2:
        return _undefined(f"It takes two annotators, and the snapshot has layers of {len(people) or 'none'}.")
    work = _work(records, scheme, people)
    if not work.texts:
        return _undefined(f"The {counted(len(people), 'annotator')} have no document in common.")
    questions = questions_of(work)
    try:
        report = Reporter(work, work, []).report(questions, choose(questions, or_first=True), "", [])
    except Refusal as refusal:
        return _undefined(str(refusal), len(work.texts))
    report = load_json(dump_json(report))  # as the dashboard gets it
    if not (tables := [table for name, table in tables_of(report).items() if name in TABLES]):
        return _undefined(report["undefined"], len(work.texts))
    parts = {part: report[part] and {k: v for k, v in report[part].items() if k in KEPT} for part in (LABELS, SPANS)}
    figures = {"documents": len(work.texts), "undefined": "", **parts}
    return figures | {"breakdown": report["breakdown"], "notes": report["warnings"]}, tables


def suggestions_of(records: Iterable[Data], people: list[str]) -> Data | None:
    shown, accepted, raters = list[Use](), list[Use](), set(people)
    for number, record in enumerate(records):
        layers = (layer for layer in record["layers"] if layer["name"] in raters)
        shown += [(number, layer["name"], model) for layer in layers for model in layer.get("suggestions", ())]
        spans = (a for a in record["annotations"] if "suggested_by" in a and a["layer"] in raters)
        accepted += [(number, a["layer"], a["suggested_by"]) for a in spans]
    return suggestions_in(shown, accepted)


def _undefined(reason: str, documents: int = 0) -> tuple[Data, list[Table]]:
    return {"documents": documents, "undefined": reason, LABELS: None, SPANS: None, "breakdown": [], "notes": []}, []


def _work(records: Records, scheme: Scheme, people: list[str]) -> Work:
    raters, texts, completions = {name: number for number, name in enumerate(people)}, [], []

    def shared() -> Iterator[tuple[int, Data]]:
        return enumerate(r for r in records() if sum(layer["name"] in raters for layer in r["layers"]) > 1)

    def rows() -> Iterator[Row]:
        ids = count()
        for number, record in shared():
            for a in sorted(record["annotations"], key=itemgetter("id")):
                if a["layer"] in raters:
                    place = (next(ids), number, raters[a["layer"]], a["type"], a["start"], a["end"])
                    yield *place, json_text(a["attributes"]), json_text(a["fragments"])

    for number, record in shared():
        texts.append(Text(number, record["name"], record["text"], record["sentences"]))
        finished = (layer["name"] for layer in record["layers"] if layer["completed"])
        completions += [(number, raters[name], 0.0, True, 0.0) for name in finished if name in raters]
    return Work.of(scheme, texts, [Rater(n, name) for name, n in raters.items()], len(people), rows(), completions)
