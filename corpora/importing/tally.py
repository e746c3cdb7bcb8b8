"""What an import has brought so far, and the result that tells of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from corpora.formats.labels import NUMBER
from corpora.formats.report import Report, at
from corpora.importing.adding import Addition, Arrival
from corpora.records import Draft
from corpora.scheme import Usage
from subjsite.wording import counted, listed


class Tally:
    def __init__(self, file_name: str, report: Report) -> None:
        self.file_name, self.report = file_name, report
        self.documents = self.sentences = self.skipped = 0
        self.types: Counter[str] = Counter()
        self.gainers: defaultdict[int, set[int]] = defaultdict(set)  # by layer, the older documents that gained
        self._usage = Usage()

    def count(self, drafts: Sequence[Draft], governed: Sequence[Draft]) -> None:
        """The scheme governs all but a model's."""
        with at(self.file_name):
            self._usage.note(governed)
        self.types.update([draft.type for draft in drafts])

    def refusals(self, addition: Addition) -> None:
        for message, count in addition.plan.refused.items():
            self.report.warn(message, f"{addition.offer.arrival.name} in {addition.offer.layer}", count=count)

    def close(self, arrivals: Iterable[Arrival]) -> None:
        for arrival in arrivals:
            if not arrival.gained:
                self.skip(arrival.name, arrival.if_idle)

    def skip(self, name: str, reason: str) -> None:
        self.skipped += 1
        self.report.warn(reason, name)

    def needs(self) -> Usage:
        """The scheme lists new values as they were met, which for ratings would be 3, 1, 5."""
        for attributes in self._usage.values.values():
            for name, values in attributes.items():
                if all(isinstance(value, str) and NUMBER.fullmatch(value) for value in values):
                    attributes[name] = dict.fromkeys(sorted(values, key=float))
        return self._usage

    def result(self, corpus: int, new_in_scheme: list[str]) -> dict[str, Any]:
        warnings = self.report.warnings()
        if new_in_scheme:
            warnings.append(f"The scheme gained: {listed(new_in_scheme, 12)}.")
        updated = len(set().union(*self.gainers.values()))
        documents, annotations = counted(self.documents, "document"), counted(self.types.total(), "annotation")
        summary = f"Imported {documents} and {annotations}."
        if updated:
            new, older = counted(self.documents, "new document"), counted(updated, "document")
            summary = f"Imported {new} and {annotations}. {older} that the corpus already had gained annotations."
        return {
            "corpus": corpus,
            "format": self.report.format,
            "documents": self.documents,
            "updated": updated,
            "sentences": self.sentences,
            "annotations": self.types.total(),
            "types": dict(self.types.most_common()),
            "skipped": self.skipped,
            "warnings": warnings,
            "summary": summary,
            "page": ["corpus", corpus],
        }
