"""Label Studio's JSON and JSON-MIN exports of text projects."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from corpora.formats.files import File
from corpora.formats.jsonstream import Object, is_broken_list, looks_like, objects
from corpora.formats.label_studio.results import read_results
from corpora.formats.report import Report, at
from corpora.formats.values import field_of, object_of
from corpora.formats.works import IMPORTED, MODEL, Work, joined
from corpora.records import GOLD, MAX_LABEL, Record
from subjsite.errors import Refusal

BOOKKEEPING = {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}  # of JSON-MIN


def recognises(files: list[File]) -> bool:
    return looks_like(files, _is_task) or is_broken_list(files)


def _is_task(data: Object) -> bool:
    return _is_row(data) or (isinstance(data.get("data"), dict) and "text" not in data)


def _is_row(data: Object) -> bool:
    return {"annotator", "annotation_id", "lead_time"} <= data.keys()


def read(files: list[File], report: Report) -> Iterator[Record]:
    unplaced: set[str] = set()
    return joined(_works(files, report, unplaced), report, unplaced)


def _works(files: list[File], report: Report, unplaced: set[str]) -> Iterator[Work]:
    for file, line, number, task in objects(files, report):
        with at(file.name, line):
            task = _task_of_row(task, report, unplaced) if _is_row(task) else task
            efforts = list(_efforts(task, report, file.name, line))
            data = object_of(task.get("data"), "A task's “data”")
            key = _text_key(data, [result for *_, results in efforts for result in results], report)
            metadata = field_of(task, "meta", dict) | {name: value for name, value in data.items() if name != key}
        name = f"task-{task['id']}" if task.get("id") is not None else f"{PurePosixPath(file.name).stem}-{number}"
        document = Work(file.name, line, name, data[key], metadata)
        if not document.text.strip() and not any(results for *_, results in efforts):
            report.warn("Tasks with an empty text that were skipped", file.name, line)
            continue
        if not efforts:
            yield document
        for layer, kind, time, results in efforts:
            work = replace(document, layer=layer, kind=kind, drafts=[], categories={}, submitted=time)
            read_results(work, results, data.keys() - {key}, report)
            yield work


def _efforts(task: Object, report: Report, file: str, line: int) -> Iterator[tuple[str, str, str, list[Object]]]:
    """The layer, its kind, the time and the results of each annotation and prediction."""
    for key, what in (("drafts", "Drafts"), ("comments", "Comments")):
        if skipped := field_of(task, key, list):
            report.warn(f"{what} that were skipped", file, line, count=len(skipped))
    annotations = field_of(task, "annotations", list) or field_of(task, "completions", list)
    for kind, efforts in ((IMPORTED, annotations), (MODEL, field_of(task, "predictions", list))):
        for effort in efforts:
            if kind == MODEL and isinstance(effort, int):
                report.warn("Predictions that were skipped, because the export has only their ids", file, line)
            elif object_of(effort, "An annotation").get("was_cancelled") or effort.get("skipped"):
                report.warn("Cancelled annotations that were skipped", file, line)
            else:
                if effort.get("ground_truth") and len(efforts) > 1:
                    report.warn("Annotations marked as ground truth that stay in their annotator's layer", file, line)
                layer = _model(effort.get("model_version")) if kind == MODEL else _annotator(effort.get("completed_by"))
                results = [object_of(result, "A result") for result in field_of(effort, "result", list)]
                yield layer, kind, str(effort.get("updated_at") or effort.get("created_at") or "0"), results


def _annotator(user: Any) -> str:
    if isinstance(user, dict):
        user = user.get("email") or user.get("id")
    return f"annotator-{user}" if isinstance(user, int) else str(user or "").strip() or GOLD


def _model(version: Any) -> str:
    return f"predictions-{version}"[:MAX_LABEL] if version else "predictions"


def _text_key(data: Object, results: list[Object], report: Report) -> str:
    """The export lacks the labelling set-up, which says what field was shown. Its tag mostly has the field's name."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if not texts:
        raise Refusal(f"The task has no text. The keys of its data are: {', '.join(data) or 'none'}.")
    for name in [*(str(result.get("to_name")) for result in results), "text"]:
        if name in texts:
            return name
    key = max(texts, key=lambda key: len(texts[key]))
    if len(texts) > 1:
        report.warn(f"Tasks whose longest field, “{key}”, was taken as the text")
    return key


def _task_of_row(row: Object, report: Report, unplaced: set[str]) -> Object:
    """A JSON-MIN row holds the task's data, then its id, and then one annotation's values."""
    report.note("JSON-MIN leaves out relations, predictions and which span a choice is about. JSON keeps them.")
    keys = list(row)
    data = {key: row[key] for key in keys[: keys.index("id") if "id" in row else 0] if key not in BOOKKEEPING}
    if ("text" in row and "text" not in data) or not data:  # the data had an id of its own, so the order says nothing
        key = _text_key({key: row[key] for key in keys if key not in BOOKKEEPING}, [], report)
        report.note(f"Nothing tells the rows' data from their labels, so all but “{key}” were read as labels.")
        data = {key: row[key]}
    results = []
    for key in (key for key in keys if key not in BOOKKEEPING and key not in data and row[key] is not None):
        values = row[key] if isinstance(row[key], list) else [row[key]]
        values = [value if isinstance(value, dict) else {"choices": [value]} for value in values]
        if sum("start" not in value for value in values) > 1:
            unplaced.add(key)
        results += [{"from_name": key, "value": value} for value in values]
    annotation = {"completed_by": row["annotator"], "updated_at": row.get("updated_at"), "result": results}
    return {"id": row.get("id"), "data": data, "annotations": [annotation] if row["annotation_id"] or results else []}
