"""Documents of a corpus that have the same text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from corpora.curation.drawing import fingerprint
from corpora.labels import annotation_counts, layers_read
from corpora.models import Comment, Completion, Corpus, Document
from corpora.selection import MAX_BATCH, batches_of
from corpora.tallies import tally
from subjsite.accounts.models import User
from subjsite.database import batched

BATCH_CHARACTERS = 2_000_000


@dataclass(slots=True)
class Copy:
    id: int
    name: str
    split: str
    text_hash: str
    annotations: int = 0
    spare: bool = False  # another copy stays, and nobody has worked on this one


@dataclass
class Duplicates:
    documents: list[Copy]

    @property
    def exact(self) -> bool:
        return len({copy.text_hash for copy in self.documents}) == 1

    @property
    def across_splits(self) -> bool:
        return len({copy.split for copy in self.documents if copy.split}) > 1


def fingerprinted(documents: QuerySet[Document]) -> Iterator[tuple[str, Copy]]:
    for ids in batches_of(documents, BATCH_CHARACTERS):
        rows = Document.objects.filter(pk__in=ids).order_by("pk")
        for text, pk, name, split, digest in rows.values_list("text", "pk", "name", "split", "text_hash"):
            yield fingerprint(text), Copy(pk, name, split, digest)


def copies_by_text(documents: QuerySet[Document]) -> dict[str, list[Copy]]:
    groups = defaultdict(list)
    for key, copy in fingerprinted(documents):
        groups[key].append(copy)
    return groups


def _fingerprints(documents: QuerySet[Document]) -> Iterator[tuple[int, str, int]]:
    return ((copy.id, key, 1) for key, copy in fingerprinted(documents))


def _groups(corpus: Corpus) -> list[list[Copy]]:
    texts, groups = tally([corpus], _fingerprints), defaultdict(list)
    repeated = {key for key, count in texts.totals.items() if count > 1}
    keys = {pk: key for pk, [(key, _)] in texts.documents.items() if key in repeated}
    for ids in batched(sorted(keys), MAX_BATCH):
        for row in Document.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "name", "split", "text_hash"):
            groups[keys[row[0]]].append(Copy(*row))
    return list(groups.values())


def find_duplicates(corpus: Corpus, user: User) -> list[Duplicates]:
    """In the order of their first documents. The copies that were worked on are kept, or else the first."""
    groups = _groups(corpus)
    layers = layers_read(user, [corpus.pk])
    counts, worked_on = dict[int, int](), set[int]()
    for ids in batched((copy.id for copies in groups for copy in copies), MAX_BATCH):
        counts |= annotation_counts(ids, layers)
        for rows in (Completion.any_work, Comment.objects):
            worked_on |= set(rows.filter(document__in=ids, layer__in=layers).values_list("document", flat=True))
    for copies in groups:
        kept = {copy.id for copy in copies if counts.get(copy.id) or copy.id in worked_on} or {copies[0].id}
        for copy in copies:
            copy.annotations, copy.spare = counts.get(copy.id, 0), copy.id not in kept
    return [Duplicates(copies) for copies in groups]
