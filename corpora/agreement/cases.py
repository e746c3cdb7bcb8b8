"""The cases behind a figure."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from corpora.agreement.labelling import Labelling
from corpora.agreement.measures.arrays import Ints, run_starts
from corpora.agreement.measures.comparisons import Comparisons
from corpora.agreement.measures.pairing import EXACT, MATCHED, OVERLAPS, Outcomes
from corpora.agreement.timeline import Period, labels_during, spans_during
from corpora.agreement.work import Work
from subjsite.errors import Refusal

CONTEXT, QUOTED = 70, 600
Case = dict[str, Any]


@dataclass(frozen=True)
class Narrowing:
    """`first` alone is that person against the rest. Without `first`, the two values may come in either order."""

    first: str = ""
    second: str = ""
    first_value: str = ""
    second_value: str = ""
    type: str = ""
    document: int | None = None
    since: datetime | None = None
    until: datetime | None = None
    agreeing: bool = False

    def __post_init__(self) -> None:
        for one, other in (("since", "until"), ("first_value", "second_value")):
            if bool(getattr(self, one)) != bool(getattr(self, other)):
                raise Refusal(f"Give both {one} and {other}, or neither.", field=one)
        if self.second and self.first in ("", self.second):
            raise Refusal("second needs another rater as first.", field="second")

    @property
    def period(self) -> Period | None:
        return Period(self.since.timestamp(), self.until.timestamp()) if self.since and self.until else None

    def apply(self, work: Work, rows: Any) -> Any:
        if not self.second:
            rows = rows.among(work.people)
        if self.first:
            rows = rows.of(work.rater(self.first), work.rater(self.second) if self.second else None)
        if self.document is not None:
            rows = rows.where(np.array([text.id == self.document for text in work.texts], dtype=bool)[rows.document])
        return rows


class Cases(Sequence[Case]):
    """In the order of the text. Only those that a page asks for are built."""

    def __init__(self, work: Work, rows: Ints, document: Ints, start: Ints) -> None:
        self.work, self.rows = work, rows[np.lexsort((start, document))]

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        rows = self.rows[index]
        return [self.case(row) for row in rows] if isinstance(index, slice) else self.case(rows)

    @abstractmethod
    def case(self, row: int) -> Case: ...

    def placed(self, document: int, start: int, end: int) -> Case:
        text, start, end = self.work.texts[document], int(start), int(end)
        return {
            "document": text.id,
            "name": text.name,
            "start": start,
            "end": end,
            "before": ("…" if start > CONTEXT else "") + text.text[max(0, start - CONTEXT) : start],
            "quote": _cut(text.text[start:end], QUOTED),
            "after": _cut(text.text[end : end + CONTEXT + 1], CONTEXT),
        }

    def answer(self, rater: int, value: str, document: int, start: int = 0, end: int = 0) -> Case:
        quote = _cut(self.work.texts[document].text[start:end], CONTEXT)
        return {"rater": self.work.raters[rater].name, "value": value, "quote": quote}


class LabelCases(Cases):
    """One for each item."""

    def __init__(self, work: Work, labelling: Labelling, narrowing: Narrowing) -> None:
        period = narrowing.period
        rows = next(labels_during(work, labelling, [period])) if period else labelling.comparisons
        self.labelling, self.comparisons = labelling, narrowing.apply(work, rows)
        own: Comparisons = self.comparisons
        kept = own.differ | narrowing.agreeing
        if narrowing.first_value:
            a, b = (own.scale.codes().get(value, -1) for value in (narrowing.first_value, narrowing.second_value))
            first, second = own.values
            kept = (first == a) & (second == b) | (first == b) & (second == a) & (not narrowing.first)
        found = np.flatnonzero(kept)
        found = found[run_starts(own.item[found])]
        super().__init__(work, found, own.document[found], labelling.start[own.left[found]])

    def case(self, row: int) -> Case:
        own, start, end = self.comparisons, self.labelling.start, self.labelling.end
        same_item, document = own.item == own.item[row], own.document[row]
        labels = list(dict.fromkeys([*own.left[same_item], *own.right[same_item]]))
        apart = len({(start[i], end[i]) for i in labels}) > 1
        answers = [
            self.answer(own.labels.rater[i], own.scale.values[own.labels.value[i]], document, start[i], end[i] * apart)
            for i in labels
        ]
        return self.placed(document, start[labels].min(), end[labels].max()) | {"answers": answers}


class SpanCases(Cases):
    """One for each span. It disagrees unless every other rater has exactly the same."""

    def __init__(self, work: Work, narrowing: Narrowing) -> None:
        period = narrowing.period
        own: Outcomes = narrowing.apply(work, next(spans_during(work, [period])) if period else work.outcomes)
        if narrowing.type:
            own = own.where(work.of_types(own.marks, [narrowing.type])[own.span])
        self.outcomes = own
        spans = np.unique(own.span[(own.outcome & EXACT == 0) | own.differ | narrowing.agreeing])
        super().__init__(work, spans, own.marks.document[spans], own.marks.start[spans])

    def case(self, row: int) -> Case:
        own, marks = self.outcomes, self.outcomes.marks
        document, start, end = marks.document[row], marks.start[row], marks.end[row]
        answers = [self.answer(marks.rater[row], self.work.types[marks.type[row]], document)]
        for i in np.flatnonzero(own.span == row):
            outcome, partner = own.outcome[i], own.partner[i]
            if not outcome & MATCHED:
                value = "overlapping span, matched with another" if outcome & OVERLAPS else "not marked"
                answers.append(self.answer(own.other[i], value, document))
            elif marks.pieces(partner) == marks.pieces(row):
                answers.append(self.answer(own.other[i], "same span", document))
            else:
                edges = marks.start[partner], marks.end[partner]
                answers.append(self.answer(own.other[i], "other boundaries", document, *edges))
        return self.placed(document, start, end) | {"answers": answers}


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"
