"""Choosing documents: the filters of a list or an export, and the input of a job."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any, Self

from django.db.models import QuerySet

from corpora.facets import facet_values
from corpora.labels import check_label, labelled, layers_read, with_status
from corpora.models import Corpus, Document, Facet
from corpora.records import SPLITS
from corpora.search import matching
from corpora.updates import changed_since
from subjsite.accounts.models import Project, User
from subjsite.accounts.projects import named
from subjsite.errors import Refusal
from subjsite.wording import listed

MAX_BATCH = 500


def _with_facet(
    documents: QuerySet[Document], corpora: Sequence[int], key: str, values: Sequence[str]
) -> QuerySet[Document]:
    return documents.filter(
        pk__in=Facet.objects.filter(corpus__in=corpora, key=key, value__in=values).values("document")
    )


def filtered(
    corpus: Corpus,
    *,
    user: User | None = None,
    q: str = "",
    subset: str = "",
    split: str = "",
    key: str = "",
    value: str = "",
    status: str = "",
    by: str = "",
    updated_since: datetime | None = None,
    **label: str,
) -> QuerySet[Document]:
    """A corpus's documents in order, narrowed by a search, a subset, a split, a metadata value, a status and a label.

    The last two read the layers that `user` may see, or the one of them called `by`. See `labelled` for `label`.
    `updated_since` counts the changes that `user` may see.
    """
    if subset and not corpus.facets.filter(key=Facet.SUBSET, value=subset).exists():
        raise Refusal(f"The corpus has no subset “{subset}”.", field="subset")
    if key and not corpus.facets.filter(key=key).exists():
        raise Refusal(f"No document has the metadata key “{key}”.", field="key")
    documents = Selection([corpus.pk], [subset] if subset else [], split).documents()
    if updated_since:
        documents = documents.filter(changed_since(corpus, user, updated_since))
    if key and value:
        documents = _with_facet(documents, [corpus.pk], key, [value])
    if status or by or any(label.values()):
        layers = layers_read(user, [corpus.pk], by) if user else []
        check_label(corpus, layers, **label)
        if status:
            documents = with_status(documents, layers, status)
        if not status or any(label.values()):
            documents = documents.filter(pk__in=labelled(layers, **label).values("document"))
    return matching(documents, q) if q.strip() else documents


@dataclass(frozen=True)
class Selection:
    """Some corpora, narrowed to the documents that are in any of `subsets` and in `split`, where those are given."""

    corpora: list[int]
    subsets: list[str]
    split: str = ""

    @classmethod
    def named(cls, project: Project, corpora: Sequence[str], subsets: Sequence[str] = (), split: str = "") -> Self:
        """Look the names up, and refuse a choice that holds no document."""
        ids = list(dict.fromkeys(named(project.corpora.all(), name, field="corpora").pk for name in corpora))
        if not ids:
            raise Refusal("Choose at least one corpus.", field="corpora")
        if split and split not in SPLITS:
            raise Refusal(f"There is no split “{split}”. Choose from: {', '.join(SPLITS)}.", field="split")
        known = facet_values(ids) if subsets else []
        for subset in set(subsets) - set(known):
            choices = f"Choose from: {listed(known, 20)}." if known else "It has none."
            raise Refusal(f"The corpus has no subset “{subset}”. {choices}", field="subsets")
        selection = cls(ids, list(subsets), split)
        if not selection.documents().exists():
            raise Refusal(f"There are no documents in {selection}.", field="corpora")
        return selection

    def documents(self) -> QuerySet[Document]:
        documents: QuerySet[Document] = Document.objects.shown().filter(corpus__in=self.corpora).order_by("pk")
        if self.subsets:
            documents = _with_facet(documents, self.corpora, Facet.SUBSET, self.subsets)
        return documents.filter(split=self.split) if self.split else documents

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        names = ", ".join(Corpus.objects.filter(pk__in=self.corpora).values_list("name", flat=True))
        narrowed = ", ".join([*self.subsets, *([f"{self.split} split"] if self.split else [])])
        return f"{names} ({narrowed})" if narrowed else names


def batches_of(documents: QuerySet[Document], characters: int) -> Iterator[list[int]]:
    """The documents' ids in order, in batches of about this much text."""
    rows, last = documents.order_by("pk").values_list("pk", "length"), 0
    batch, size = [], 0
    while page := list(rows.filter(pk__gt=last)[:5000]):
        for last, length in page:
            batch.append(last)
            size += length
            if size >= characters or len(batch) >= MAX_BATCH:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch
