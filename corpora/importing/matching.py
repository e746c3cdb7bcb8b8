"""Which of a corpus's documents a record is."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from corpora.formats.report import Report
from corpora.models import Document, Source
from corpora.records import Record, trimmed
from corpora.storing import Identity

BY_TEXT = "Records that were matched by their text alone, to a document with another name"
AMBIGUOUS = "Records that became new documents, because several with other names have their text"
NAMESAKE = "New documents that have the name of an older one but another text, and were not merged with it"
OTHER_SENTENCES = "Documents that keep their sentence boundaries, although the file has others"
OTHER_METADATA = "Documents that keep their metadata, subsets and split, although the file has others"


class Twin(NamedTuple):
    pk: int
    name: str
    text_hash: str
    source: int
    deleted_at: Any
    split: str


class Matcher:
    """Looks among the documents that the corpus had when the import began, and those that it has staged since."""

    def __init__(self, source: Source, report: Report) -> None:
        self.source, self.report = source, report
        self.earlier = set(source.corpus.sources.filter(published=True).values_list("pk", flat=True))
        self._claims: dict[tuple[int, str], str] = {}  # the name of the record that fills a document's layer

    def find(self, keyed: Sequence[tuple[Identity, Record]]) -> list[Twin | None]:
        named, by_text = {}, defaultdict(list)
        # By hash alone, so that the database takes that index and not the one that scans the corpus.
        rows = Document.objects.filter(text_hash__in={digest for (digest, _), _ in keyed})
        for twin in map(Twin._make, rows.values_list(*Twin._fields)):
            if twin.source in self.earlier or twin.source == self.source.pk:
                named[twin.text_hash, twin.name] = twin
            if twin.source in self.earlier and not twin.deleted_at:
                by_text[twin.text_hash].append(twin)
        found = [named.get(key) for key, _ in keyed]
        for match, (_, record) in zip(found, keyed, strict=True):
            if match and match.source in self.earlier:
                self._claim(match, record)
        return [
            twin or self._by_text(record, by_text.get(digest, ()))
            for twin, ((digest, _), record) in zip(found, keyed, strict=True)
        ]

    def _by_text(self, record: Record, twins: Sequence[Twin]) -> Twin | None:
        """A text that a file has twice is two documents, and so is one that is in two splits."""
        brings_work = record.annotations or any(layer.completed for layer in record.layers.values())
        if not twins or record.own_name or not brings_work:
            return None
        free = [
            twin
            for twin in twins
            if len({twin.split, record.split} - {""}) < 2
            and all(self._claims.get((twin.pk, layer), record.name) == record.name for layer in record.layers)
        ]
        if len(free) != 1:
            if free:
                self.report.warn(AMBIGUOUS, record.name)
            return None
        self.report.warn(BY_TEXT, f"{record.name} is {free[0].name}")
        self._claim(free[0], record)
        return free[0]

    def _claim(self, twin: Twin, record: Record) -> None:
        for layer in record.layers:
            self._claims[twin.pk, layer] = record.name

    def report_differences(self, matched: Sequence[tuple[int, Record]]) -> None:
        """Other people's labels, and models' scores, rest on a document's boundaries and split, so those stay."""
        rows = Document.objects.filter(pk__in={pk for pk, _ in matched})
        stored = {row[0]: row for row in rows.values_list("pk", "sentences", "metadata", "subsets", "split")}
        for pk, record in matched:
            if pk not in stored:
                continue
            _, sentences, metadata, subsets, split = stored[pk]
            theirs, ours = ({trimmed(record.text, *s) for s in spans or ()} for spans in (record.sentences, sentences))
            if theirs and theirs != ours:
                self.report.warn(OTHER_SENTENCES, record.name)
            if (
                metadata | record.metadata != metadata
                or {*record.subsets} - {*subsets}
                or record.split not in ("", split)
            ):
                self.report.warn(OTHER_METADATA, record.name)

    def report_namesakes(self) -> None:
        if self.earlier and self.source.documents.exists():
            older = Document.objects.filter(source__in=self.earlier, deleted_at=None).values("name")
            for name in self.source.documents.filter(name__in=older).order_by("pk").values_list("name", flat=True):
                self.report.warn(NAMESAKE, name)
