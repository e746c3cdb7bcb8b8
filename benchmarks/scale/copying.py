"""Growing a corpus by copying its rows in bulk."""

from datetime import timedelta

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from classifiers.models import Application
from corpora.models import Analysis, Annotation, Assignment, Change, Comment, Completion, Document, Facet, Stamp
from corpora.records import text_hash
from subjsite.database import insert_rows
from subjsite.jsontext import json_text

COPIED = [Annotation, Analysis, Facet, Completion, Assignment, Change, Comment, Stamp]
WORK_TAKES = timedelta(days=100)


def multiply(times: int) -> None:
    """Make the only corpus `times` as large. The copies' work is spread over the last hundred days."""
    documents, annotations, now = _last_id(Document), _last_id(Annotation), timezone.now()
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA cache_size = -500000")
        else:
            cursor.execute("SET LOCAL session_replication_role = replica")  # checks no foreign keys
        _copy_documents(times, documents)
        cursor.execute("CREATE TEMPORARY TABLE copies (n integer PRIMARY KEY, made timestamptz)")
        for n in range(1, times):
            made = connection.ops.adapt_datetimefield_value(now - WORK_TAKES * (1 - n / times))
            cursor.execute("INSERT INTO copies VALUES (%s, %s)", [n, made])
        for model in COPIED:
            steps = {"id": _last_id(model), "document_id": documents, "annotation_id": annotations}
            cursor.execute(_copying(model, steps))
        for statement in connection.ops.sequence_reset_sql(no_style(), [Document, *COPIED]):
            cursor.execute(statement)
        Application.objects.update(counts=None)


def _last_id(model: type[Model]) -> int:
    return model._base_manager.aggregate(last=Max("pk"))["last"]


def _copy_documents(times: int, step: int) -> None:
    """A copy's number follows its last sentence. So its parse still fits, and it is no duplicate."""
    originals = list(Document.objects.order_by("pk"))
    columns = ["corpus_id", "source_id", "split", "subsets", "metadata", "sentences"]
    same = [
        (d.corpus_id, d.source_id, d.split, *map(json_text, (d.subsets, d.metadata, d.sentences))) for d in originals
    ]
    rows = (
        (*kept, d.pk + n * step, f"{d.name}-{n}", text := f"{d.text}{n}", text_hash(text), len(text))
        for n in range(1, times)
        for d, kept in zip(originals, same, strict=True)
    )
    insert_rows(Document, [*columns, "id", "name", "text", "text_hash", "length"], rows)


def _copying(model: type[Model], steps: dict[str, int]) -> str:
    table, columns = model._meta.db_table, [str(field.column) for field in model._meta.concrete_fields]
    changed = {"at": "made"} | {column: f"{column} + n * {step}" for column, step in steps.items()}
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(changed.get(column, f'"{column}"') for column in columns)
    originals = f"WITH originals AS MATERIALIZED (SELECT * FROM {table})"
    order = "" if connection.vendor == "sqlite" else f"ORDER BY n, {columns[0]}"  # SQLite keeps a cross join's order
    return f"INSERT INTO {table} ({names}) {originals} SELECT {values} FROM copies CROSS JOIN originals {order}"
