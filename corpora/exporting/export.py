"""One export: what was chosen, its bytes, and the report of what the format could not hold."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from orjson import loads

from corpora.exporting.batches import document_batches
from corpora.exporting.choosing import Chooser
from corpora.exporting.formats import NAMES
from corpora.exporting.jsonl import jsonl_lines, records_of
from corpora.formats.report import Report
from corpora.models import Annotation, Corpus, Document, Layer, ProjectScheme
from corpora.records import LABEL_TYPES, Record
from corpora.selection import filtered
from subjsite.accounts import audit
from subjsite.accounts.models import User
from subjsite.accounts.projects import named
from subjsite.errors import Refusal
from subjsite.jsontext import dump_json
from subjsite.wording import counted, listed

THINNED = "Layers written as unfinished, as some of a document's expressions are of other types"


class Export:
    """`visible` are the layers that may be read. The counts and `report` are complete once `chunks` has run out."""

    def __init__(
        self,
        corpus: Corpus,
        documents: QuerySet[Document],
        visible: QuerySet[Layer],
        *,
        format: str,
        layer: Sequence[str] = (),
        types: Sequence[str] = (),
    ) -> None:
        self.corpus, self.selected, self.format = corpus, documents, NAMES[format]
        self.layers = [named(visible, name, field="layer") for name in dict.fromkeys(layer)]
        self.resolve = not self.layers and self.format.write is not None
        if self.format.one_layer and len(self.layers) > 1:
            raise Refusal(f"{self.format.title} holds one layer. Export each by itself.", field="layer")
        self.layers = self.layers or list(visible.exclude(kind=Layer.Kind.MODEL) if self.resolve else visible)
        self.held = [kind for kind in ProjectScheme.of(corpus.project_id).types if self.format.holds(kind.name)]
        self.types = set(types)
        for unknown in sorted(self.types - {kind.name for kind in self.held}):
            choices = listed((kind.name for kind in self.held), 20)
            raise Refusal(
                f"{self.format.title} has no annotations of the type “{unknown}”. Choose from: {choices}.",
                field="types",
            )
        self.report, self.documents, self.annotations = Report(), 0, 0

    @property
    def file_name(self) -> str:
        return self.corpus.name + self.format.suffix

    def hand_out(self) -> Iterator[bytes]:
        """The chunks, for a file that leaves the site."""
        layers = listed((layer.name for layer in self.layers), 20) or "none"
        chosen = f"{counted(self.selected.count(), 'document')} of the corpus “{self.corpus.name}”"
        types = f" Types: {listed(sorted(self.types))}." if self.types else ""
        text = f"Exported {chosen} as {self.format.title}. Layers: {layers}.{types}"
        audit.record_export(text, project=self.corpus.project)
        return self.chunks()

    def chunks(self) -> Iterator[bytes]:
        if self.format.write is None:
            return self._jsonl()
        options = {"attributes": self._attributes()} if self.format.is_table else {}
        return self.format.write(self._records(), self.report, **options)

    def outcome(self) -> dict[str, Any]:
        return {"documents": self.documents, "annotations": self.annotations, "warnings": self.report.warnings()}

    def rehearse(self) -> dict[str, Any]:
        """Write the export to nowhere, to learn what it holds."""
        size = sum(map(len, self.chunks()))
        return self.outcome() | {"bytes": size}

    def _attributes(self) -> list[str]:
        kinds = [kind for kind in self.held if not self.types or kind.name in self.types]
        return list(dict.fromkeys(attribute.name for kind in kinds for attribute in kind.attributes))

    def _jsonl(self) -> Iterator[bytes]:
        for batch in document_batches(self.selected):
            records = records_of(batch, self.layers)
            for record in records if self.types else ():
                self._narrow_line(record)
            self.documents += len(records)
            self.annotations += sum(len(record["annotations"]) for record in records)
            yield jsonl_lines(records)

    def _narrow_line(self, record: dict[str, Any]) -> None:
        thinned = {a["layer"] for a in record["annotations"] if self._drops_expressions(a["type"])}
        for layer in record["layers"]:
            if layer["completed"] and layer["name"] in thinned:
                layer["completed"] = None
                self.report.warn(THINNED, record["name"])
        record["annotations"] = [a for a in record["annotations"] if a["type"] in self.types]
        ids = {annotation["id"] for annotation in record["annotations"]}
        for annotation in record["annotations"]:
            annotation["links"] = self._links_within(loads(dump_json(annotation["links"])), ids, record["name"])

    def _narrow(self, record: Record) -> None:
        """A layer stays finished only where that is read as being about the chosen types."""
        thinned = {draft.layer for draft in record.annotations if self._drops_expressions(draft.type)}
        for name, layer in record.layers.items():
            if self.types <= set(LABEL_TYPES):
                layer.completed = None
            elif layer.completed and name in thinned and self.format.every_document:
                layer.completed = None
                self.report.warn(THINNED, record.name)
        record.annotations = [draft for draft in record.annotations if draft.type in self.types]

    def _drops_expressions(self, annotation_type: str) -> bool:
        return annotation_type not in self.types and annotation_type not in LABEL_TYPES

    def _records(self) -> Iterator[Record]:
        chooser = Chooser(self.corpus.pk, self.layers, self.format, self.report, resolve=self.resolve)
        for batch in document_batches(self.selected):
            if not (self.types or self.format.is_table):
                self._count_labels_not_held(batch)
            for record in chooser.records(batch):
                if self.types:
                    self._narrow(record)
                if not self._says_something(record):
                    self.report.warn("Left out, documents with no annotations to write", record.name)
                    continue
                ids = {draft.id for draft in record.annotations}
                for draft in record.annotations:
                    draft.links = draft.links and self._links_within(draft.links, ids, record.name)
                self.documents += 1
                self.annotations += len(record.annotations)
                yield record
        for reason, count in chooser.left_out().items():
            self.report.warn(f"Left out, {reason}", count=count)

    def _count_labels_not_held(self, batch: list[Document]) -> None:
        kinds = [kind for kind in LABEL_TYPES if not self.format.holds(kind)]
        if count := Annotation.objects.filter(document__in=batch, layer__in=self.layers, type__in=kinds).count():
            self.report.warn("Left out, sentence labels and sense tags", count=count)

    def _says_something(self, record: Record) -> bool:
        """Where tokens are tagged, a finished document with no spans says that it has none."""
        if record.annotations or self.format.every_document:
            return True
        return self.format.tags_tokens and any(layer.completed for layer in record.layers.values())

    def _links_within(self, links: dict[str, list[Any]], ids: Collection[Any], name: str) -> dict[str, list[Any]]:
        """A slot that loses a link loses all: a chain of sources without one of them would name another source."""
        kept = {slot: targets for slot, targets in links.items() if all(target in ids for target in targets)}
        if lost := sum(len(targets) for slot, targets in links.items() if slot not in kept):
            self.report.warn("Left out, links to annotations that are not written", name, count=lost)
        return kept


def export_for(
    user: User, corpus: Corpus, *, format: str, layer: Sequence[str], types: Sequence[str], **filters: Any
) -> Export:
    """Only what this user may see. `filters` are those of the list of documents."""
    documents = filtered(corpus, user=user, **filters)
    return Export(corpus, documents, corpus.layers.visible_to(user), format=format, layer=layer, types=types)
