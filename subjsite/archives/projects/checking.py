"""An archive may come from anyone, and SQLite would store whatever it is given."""

from typing import Any

from django.db import models
from django.db.models import F

from classifiers.versions import METHODS
from corpora.models import Annotation, Document, ProjectScheme
from corpora.records import MAX_TEXT
from lexicon.bootstrapping.methods import METHODS as BOOTSTRAPPING
from subjsite.accounts.models import Project
from subjsite.archives.container import Damaged
from subjsite.archives.projects.contents import rows_in
from subjsite.archives.projects.sizes import check_sizes
from subjsite.archives.rows import Row, TableReader, stored_as

TYPES: list[tuple[Any, set[type]]] = [
    (models.BooleanField, {bool}),
    (models.IntegerField, {int}),
    (models.FloatField, {int, float, str}),
    (models.Field, {str}),
]
BRACKETS: dict[Any, str] = {dict: "{", list: "["}


def check_rows(reader: TableReader, rows: list[Row]) -> None:
    for field, values in zip(reader.fields, zip(*rows, strict=True), strict=True):
        given = [value for value in values if value is not None]
        if (len(given) < len(values) and not field.null) or (given and not _fit(stored_as(field), given)):
            raise Damaged(f"{reader.name} has a value that its column “{field.column}” cannot hold")
    if reader.model is Document:
        text, length = map(reader.table.columns.index, ("text", "length"))
        if not all(len(row[text]) == row[length] <= MAX_TEXT for row in rows):
            raise Damaged(f"a document's text does not have its length, or has over {MAX_TEXT:,} characters")


def _fit(field: models.Field, values: list[Any]) -> bool:
    if not set(map(type, values)) <= next(types for kind, types in TYPES if isinstance(field, kind)):
        return False
    if isinstance(field, models.JSONField):
        return field.default not in BRACKETS or {value[:1] for value in values} == {BRACKETS[field.default]}
    if field.choices:
        return set(values) <= {*dict(field.flatchoices), *[""] * field.blank}
    return not isinstance(field, models.CharField) or max(map(len, values)) <= (field.max_length or 0)


def check_project(project: Project) -> None:
    """What no single row shows."""
    try:
        ProjectScheme.of(project.pk)
    except (ProjectScheme.DoesNotExist, LookupError, TypeError):
        raise Damaged("its scheme cannot be read") from None
    annotations = rows_in(project, Annotation)
    if annotations.exclude(end__lte=F("document__length"), layer__corpus=F("document__corpus")).exists():
        raise Damaged("an annotation lies outside its document or its corpus")
    unknown = [m for task, m in project.model_versions.values_list("task", "method") if m not in METHODS.get(task, ())]
    unknown += project.bootstrap_runs.exclude(method__in=BOOTSTRAPPING).values_list("method", flat=True)
    if unknown:
        raise Damaged(f"it has the method “{unknown[0]}”, which this release lacks")
    check_sizes(project)
