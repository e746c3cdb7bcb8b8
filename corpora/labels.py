"""Narrowing documents by what was done to them. Only the layers that the user may see are read."""

from collections.abc import Iterable
from typing import Any

from django.db import connection
from django.db.models import Count, Exists, F, Func, OuterRef, Q, QuerySet, TextField, Value

from corpora.models import Annotation, Comment, Completion, Corpus, Document, Layer, ProjectScheme
from subjsite.accounts.models import User
from subjsite.accounts.projects import named
from subjsite.errors import Refusal
from subjsite.wording import listed

STATUSES = {
    "not-started": "Not started",
    "started": "Started",
    "finished": "Finished by someone",
    "gold": "Gold is complete",
    "flagged": "Flagged",
}


class AttributeText(Func):
    """An attribute's value as text. Django's own key lookups read a name such as "1" as a position in a list."""

    template, arg_joiner = "(%(expressions)s::text)", " ->> "

    def __init__(self, name: str) -> None:
        super().__init__(F("attributes"), Value(name), output_field=TextField())

    def as_sqlite(self, compiler: Any, connection: Any, **_: Any) -> Any:
        value = "CASE WHEN item.type IN ('true', 'false') THEN item.type ELSE CAST(item.value AS TEXT) END"
        template = f"(SELECT {value} FROM json_each(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template, arg_joiner=") AS item WHERE item.key = ")


def layers_read(user: User, corpora: list[int], by: str = "", *, field: str = "by") -> list[int]:
    """The layers called `by`, or else those of people: a model's predictions would drown their labels."""
    layers = Layer.objects.visible_to(user).filter(corpus__in=corpora)
    if by:
        named(layers, by, field=field)
    chosen = layers.filter(name=by) if by else layers.exclude(kind=Layer.Kind.MODEL)
    return list(chosen.values_list("pk", flat=True))


def in_layers(rows: QuerySet[Any, Any], layers: Iterable[int]) -> QuerySet[Any, Any]:
    """The sum keeps SQLite from the index by layer, which it takes even where another is far better."""
    if connection.vendor != "sqlite":
        return rows.filter(layer__in=layers)
    return rows.alias(of=F("layer_id") + 0).filter(of__in=layers)


def narrowed(rows: QuerySet[Any, Any], documents: Iterable[Any], layers: Iterable[int]) -> QuerySet[Any, Any]:
    return in_layers(rows.filter(document__in=documents), layers)


def labelled(layers: list[int], type: str = "", attribute: str = "", label: str = "") -> QuerySet[Annotation]:
    """The annotations of this type that have this attribute, with `label` as its value. Each part is optional."""
    return with_label(Annotation.objects.filter(layer__in=layers), type, attribute, label)


def with_label(
    rows: QuerySet[Annotation], type: str = "", attribute: str = "", label: str = ""
) -> QuerySet[Annotation]:
    if label and not attribute:
        raise Refusal(f"Name the attribute whose value is “{label}”.", field="attribute")
    rows = rows.filter(type=type) if type else rows
    if attribute:
        rows = rows.alias(label=AttributeText(attribute)).filter(Q(label=label) if label else Q(label__isnull=False))
    return rows


def check_label(corpus: Corpus, layers: list[int], type: str = "", attribute: str = "", label: str = "") -> None:
    """Refuse what neither the annotations nor the scheme have, so that a misspelling cannot pass for "none"."""
    if not (type or attribute or label) or labelled(layers, type, attribute, label).exists():
        return
    kinds = [kind for kind in ProjectScheme.of(corpus.project_id).types if type in ("", kind.name)]
    found = [known for kind in kinds if (known := kind.attribute(attribute))]
    if type and not kinds and not labelled(layers, type).exists():
        raise Refusal(f"There is no type “{type}”.", field="type")
    if attribute and not found and not labelled(layers, type, attribute).exists():
        raise Refusal(f"{type or 'The scheme'} has no attribute “{attribute}”.", field="attribute")
    choices = [str(value) for known in found for value in known.values]
    if label and found and all(known.values for known in found) and label not in choices:
        raise Refusal(f"{attribute} is never “{label}”. Choose from: {listed(choices, 20)}.", field="label")


def with_status(documents: QuerySet[Document], layers: list[int], status: str) -> QuerySet[Document]:
    completions = Completion.any_work.filter(layer__in=layers)
    finished, marked = _has(Completion.any_work.all(), layers), _has(Annotation.objects.all(), layers)
    conditions = {
        "not-started": ~finished & ~marked,
        "started": ~finished & marked,
        "finished": finished,
        "gold": Q(Exists(completions.filter(layer__kind=Layer.Kind.GOLD, document=OuterRef("pk")))),
        "flagged": Q(pk__in=Comment.objects.filter(layer__in=layers, flagged=True).values("document")),
    }
    return documents.filter(conditions[status])


def _has(rows: QuerySet[Any], layers: list[int]) -> Q:
    """One look into the index by document, for each document."""
    return Q(Exists(in_layers(rows.filter(document=OuterRef("pk")), layers)))


def annotation_counts(documents: list[int], layers: list[int]) -> dict[int, int]:
    # The layers are tested in the count, so that the database takes the index by document and not the one by layer.
    rows = Annotation.objects.filter(document__in=documents).values_list("document")
    return dict(rows.annotate(count=Count("pk", filter=Q(layer__in=layers)))) if layers else {}
