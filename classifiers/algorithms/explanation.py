"""A model's annotations, turned back into sentences with the reasons for their verdicts."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from classifiers.algorithms.learning import SENSE_RULE, WITHOUT_SENSES
from classifiers.algorithms.rules import DROPPED_NEARBY, Evidence
from classifiers.algorithms.scores import UNDECIDED
from classifiers.algorithms.tasks import CLUE_USE, POLARITY, SPAN_TYPES
from corpora.records import OBJECTIVE, SENSE, SENTENCE, Draft, Span
from lexicon.clues import CLUE

VERDICT_TYPES = (SENTENCE, UNDECIDED)
MARK_TYPES = (CLUE, CLUE_USE, SENSE, *SPAN_TYPES)


class Mark(NamedTuple):
    """A clue that the rules counted, a word that the model gave a label, or an expression that it found."""

    text: str
    start: int
    end: int
    strength: str
    polarity: str
    sense: str
    label: str = ""
    confidence: float | None = None
    reason: str = ""
    without_senses: str = ""  # the other label, if a sense rule changed it
    rule: str = ""
    intensity: str = ""  # of an expression, whose label is its type

    @property
    def dropped(self) -> bool:
        return bool(self.strength) and self.sense == OBJECTIVE


@dataclass
class Explanation:
    text: str
    start: int
    end: int
    verdict: str  # empty from a model that labels words
    reason: str
    without_senses: str  # the other verdict, if SWSD changed it
    marks: list[Mark]
    dropped_nearby: int = 0  # if SWSD changed the verdict, the clues that it dropped in the neighbouring sentences
    confidence: float | None = None

    def at(self, offset: int) -> "Explanation":
        """If the model labelled the word at this offset, without the other words."""
        found = [mark for mark in self.marks if mark.label and mark.start <= offset < mark.end]
        return replace(self, marks=found or self.marks)

    def as_data(self) -> dict[str, Any]:
        return vars(self) | {"marks": [mark._asdict() | {"dropped": mark.dropped} for mark in self.marks]}

    def pieces(self) -> Iterator[tuple[str, Mark | None]]:
        """The sentence, cut at its marks."""
        position = self.start
        for mark in sorted(self.marks, key=lambda mark: (mark.start, -mark.end)):
            if mark.start >= position:
                yield self.text[position - self.start : mark.start - self.start], None
                yield mark.text, mark
                position = mark.end
        yield self.text[position - self.start :], None


def explain(text: str, sentence: Span, drafts: Sequence[Draft]) -> Explanation:
    """Explain one sentence from one model's annotations of the text."""
    start, end = sentence
    inside = [draft for draft in drafts if start <= draft.start and draft.end <= end]
    # Overlapping sentences each mark the clues that they share.
    marks = list(dict.fromkeys(_mark(text, draft) for draft in inside if draft.type in MARK_TYPES))
    verdict = next((d for d in inside if d.type in VERDICT_TYPES and (d.start, d.end) == (start, end)), None)
    found = verdict.attributes if verdict else {}
    counts = [found.get(name) for name in Evidence._fields]
    reason = (
        Evidence._make(counts).reason if all(isinstance(count, int) for count in counts) else found.get("reason", "")
    )
    label = found.get("subjectivity", UNDECIDED) if verdict else ""
    without_senses, dropped_nearby = found.get(WITHOUT_SENSES, ""), found.get(DROPPED_NEARBY, 0)
    return Explanation(
        text[start:end], start, end, label, reason, without_senses, marks, dropped_nearby, found.get("confidence")
    )


def explain_all(text: str, sentences: Sequence[Span], drafts: Sequence[Draft]) -> list[Explanation]:
    ordered = sorted(drafts, key=lambda draft: draft.start)
    starts = [draft.start for draft in ordered]
    return [explain(text, (s, e), ordered[bisect_left(starts, s) : bisect_left(starts, e + 1)]) for s, e in sentences]


def _mark(text: str, draft: Draft) -> Mark:
    found, place = draft.attributes, (text[draft.start : draft.end], draft.start, draft.end)
    if draft.type == CLUE:
        return Mark(*place, found.get("strength", ""), found.get("polarity", ""), found.get("sense", ""))
    if draft.type in SPAN_TYPES:
        mark = Mark(*place, "", found.get(POLARITY, ""), "", draft.type, found.get("confidence"))
        return mark._replace(intensity=found.get("intensity", ""))
    label = found.get("subjectivity") or found.get(POLARITY, "")
    return Mark(*place, "", "", label if draft.type == SENSE else "", label)._replace(
        confidence=found.get("confidence"),
        reason=found.get("reason", ""),
        without_senses=found.get(WITHOUT_SENSES, ""),
        rule=found.get(SENSE_RULE, ""),
    )
