"""A model's predictions, counted by the subset, the split or a metadata value of their documents."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from classifiers.algorithms.periods import AUTO, VALUE, periods_of
from classifiers.algorithms.scores import UNDECIDED, interval
from classifiers.algorithms.tasks import LABELS_OF
from classifiers.experiments.tabling import figure
from classifiers.models import Application
from classifiers.reports.places import Places, predictions_of
from corpora.facets import facet_sizes
from corpora.models import Corpus, Facet
from subjsite.errors import Refusal
from subjsite.tables import Cell, Table
from subjsite.wording import listed

SUBSET, SPLIT, METADATA = "subset", "split", "metadata."
HANDFUL = 20
OUTSIDE = ""  # the group of the documents that have no value

Counts = dict[int, dict[str, int]]  # by document, then by label


class Group(NamedTuple):
    value: str
    documents: list[int]


@dataclass
class Breakdown:
    application: Application
    by: str
    period: str
    groups: list[Group]
    counts: Counts

    @property
    def subject(self) -> str:
        key = self.by.removeprefix(METADATA)
        return key if self.period == VALUE else f"{self.period} of {key}"

    @property
    def labels(self) -> list[str]:
        """Those that the model gave anywhere."""
        names = next(iter(self.counts.values()), {})
        return [name for name in names if any(own[name] for own in self.counts.values())]

    def name_of(self, value: str) -> str:
        return value or ("(none)" if self.period == VALUE else "(no date)")

    def places(self, group: str, show: str) -> Places:
        if not (found := next((own for own in self.groups if own.value == group), None)):
            raise Refusal(f"No classified document has the {self.subject} “{self.name_of(group)}”.", field="group")
        return Places(self.application, show, found.documents)

    def rows(self, groups: Iterable[Group]) -> list[dict[str, Any]]:
        labels = self.labels
        return [_row(group.value, [self.counts[pk] for pk in group.documents], labels) for group in groups]

    def table(self, groups: Iterable[Group]) -> Table:
        labels, rows = self.labels, []
        for row in self.rows(groups):
            cells = [Cell(self.name_of(row["group"])), Cell(row["documents"]), Cell(row["predictions"])]
            for label, own in row["labels"].items():
                cases = {"by": self.by, "period": self.period, "group": row["group"], "show": label}
                share = figure(own["share"], row["predictions"], interval=own["interval"])
                cells += [Cell(own["count"], cases if own["count"] else None), share]
            rows.append(cells)
        headings = [self.subject, "Documents", "Predictions", *(h for x in labels for h in (x, f"Share {x}"))]
        notes = ["These are the model's answers, with its errors. Documents in which it marked nothing are left out."]
        if sum(len(group.documents) for group in self.groups) > len(self.counts):
            notes.append("A document with several values counts under each.")
        return Table("breakdown", f"{self.application}, by {self.subject}", headings, rows, notes=tuple(notes))


def _row(value: str, documents: Sequence[dict[str, int]], labels: Sequence[str]) -> dict[str, Any]:
    sizes = [sum(own[label] for label in labels) for own in documents]
    shares = {}
    for label in labels:
        hits = [own[label] for own in documents]
        ends = interval(list(zip(hits, sizes, strict=True)))
        shares[label] = {"count": sum(hits), "share": sum(hits) / sum(sizes), "interval": ends}
    return {"group": value, "documents": len(documents), "predictions": sum(sizes), "labels": shares}


def groupings(corpus: Corpus) -> dict[str, str]:
    """What its documents can be grouped by, with titles. Those with a handful of values are first."""
    values = facet_sizes(corpus, limit=HANDFUL + 1)
    sizes = {METADATA + key if key else SUBSET: count for key, count in values.items()}
    if splits := corpus.documents.shown().exclude(split="").values("split").distinct().count():
        sizes[SPLIT] = splits
    return {by: by.removeprefix(METADATA) for by in sorted(sizes, key=lambda by: not 1 < sizes[by] <= HANDFUL)}


def break_down(application: Application, by: str = "", period: str = AUTO) -> Breakdown:
    """`by` is subset, split or metadata.KEY."""
    corpus = application.layer.corpus
    if not (choices := groupings(corpus)):
        raise Refusal(f"The documents of {corpus} have no metadata, subset or split to group them by.", field="by")
    if (by := by or next(iter(choices))) not in choices:
        raise Refusal(f"The documents have no “{by}”. Choose from: {listed(choices, 20)}.", field="by")
    if not (counts := _counts(application)):
        raise Refusal(f"{application.model} labelled nothing in {corpus}, so there is nothing to count.")
    pairs = [(pk, value) for pk, value in _values(corpus, by) if pk in counts]
    period, names = periods_of({value for _, value in pairs}, period)
    members = defaultdict(set)
    for pk, value in pairs:
        if value in names:
            members[names[value]].add(pk)
    groups = _in_order([Group(value, sorted(own)) for value, own in members.items()], dated=period != VALUE)
    if outside := counts.keys() - {pk for own in members.values() for pk in own}:
        groups.append(Group(OUTSIDE, sorted(outside)))
    return Breakdown(application, by, period, groups, counts)


def _values(corpus: Corpus, by: str) -> Iterable[tuple[int, str]]:
    if by == SPLIT:
        return corpus.documents.exclude(split="").values_list("pk", "split")
    key = Facet.SUBSET if by == SUBSET else by.removeprefix(METADATA)
    return corpus.facets.filter(key=key).values_list("document", "value")


def _in_order(groups: list[Group], *, dated: bool) -> list[Group]:
    """Dates and numbers rise. Otherwise the largest group is first."""
    if dated:
        return sorted(groups)
    try:
        return sorted(groups, key=lambda group: float(group.value))
    except ValueError:
        return sorted(groups, key=lambda group: (-len(group.documents), group.value))


def _counts(application: Application) -> Counts:
    nothing = dict.fromkeys((*LABELS_OF[application.model.task], UNDECIDED), 0)
    documents = predictions_of(application).documents
    # Many documents have the same counts.
    kinds = {
        own: nothing | {label: count for label, count in own if label in nothing} for own in set(documents.values())
    }
    return {pk: counts for pk, own in documents.items() if (counts := kinds[own]) != nothing}
