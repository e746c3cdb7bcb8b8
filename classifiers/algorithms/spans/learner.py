"""What makes any model of single tokens a learner of the task `spans`."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classifiers.algorithms.learning import Answer, Learner, Sheet
from classifiers.algorithms.spans.decoding import Decoder, Layout
from classifiers.algorithms.spans.matching import Floats
from classifiers.algorithms.spans.targets import INTENSITIES, targets_of
from classifiers.algorithms.tasks import POLARITY, SPAN_TYPES, SPANS, Case, Proposal, Text
from corpora.records import Draft
from corpora.text.parse import Parse
from lexicon.clues import POLARITIES

MARKED, UNMARKED = "with expressions", "without expressions"


class Chances(NamedTuple):
    """Probabilities, with a row for every token of the parse and a column for each of SPAN_TYPES."""

    inside: Floats
    polarity: Floats  # given that it is inside; a third axis has POLARITIES
    intensity: Floats  # likewise, with INTENSITIES. Either is all 0 if the model learned none


class SpanLearner(Learner):
    """Its cases are the sentences, whose answers carry the spans.

    A subclass gives `chances`. Its `fit` learns from `targets_of` and sets `decoders` with `chosen_decoders`.
    """

    task = SPANS
    decoders: Sequence[Decoder] = (Decoder(),) * len(SPAN_TYPES)

    @abstractmethod
    def chances(self, parse: Parse) -> Chances: ...

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        return [Case(i, own.start, own.stop, parse) for i, own in enumerate(parse.sentence_tokens()) if own]

    def sheet(self, text: Text) -> Sheet:
        cases = self.cases(text.parse)
        if text.expressions is None:
            return Sheet(text, cases, [None] * len(cases))
        inside = targets_of(text.parse, text.expressions).inside
        return Sheet(text, cases, [MARKED if inside[case.first : case.last].any() else UNMARKED for case in cases])

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        if not cases:
            return []
        parse = cases[0].features
        by_start: dict[int, list[Proposal]] = {}
        for proposal in self.proposals(parse):
            by_start.setdefault(parse.tokens_around(proposal.first).start, []).append(proposal)
        found = (by_start.get(case.first, []) for case in cases)
        return [Answer(MARKED if own else UNMARKED, spans=own) for own in found]

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        return [", ".join(dict.fromkeys(span.type for span in answer.spans)) for answer in answers]

    def proposals(self, parse: Parse) -> Iterator[Proposal]:
        """A span's polarity and intensity are a vote of its tokens, each weighted by its chance of being inside."""
        if not len(parse):
            return
        layout, chances = Layout.of(parse), self.chances(parse)
        for column, (kind, decoder) in enumerate(zip(SPAN_TYPES, self.decoders, strict=True)):
            inside, polarity, intensity = (own[:, column] for own in chances)
            runs, confidences = decoder.spans(layout, inside)
            for (first, last), confidence in zip(runs.tolist(), confidences.tolist(), strict=True):
                polar, intense = (inside[first:last] @ own[first:last] for own in (polarity, intensity))
                yield Proposal(
                    kind, first, last, _vote(polar, POLARITIES), _vote(intense, INTENSITIES), round(confidence, 3)
                )

    def annotate(self, parse: Parse, topic: str = "") -> list[Draft]:
        """In the order of the text. Words that two overlapping sentences share are marked once."""
        drafts = {}
        for own in self.proposals(parse):
            place = parse.starts[own.first], parse.ends[own.last - 1]
            attributes = {POLARITY: own.polarity, "intensity": own.intensity, "confidence": own.confidence}
            drafts[*place, own.type] = Draft(own.type, *place, {k: v for k, v in attributes.items() if v != ""})
        return [drafts[key] for key in sorted(drafts)]


def _vote(votes: Floats, values: Sequence[str]) -> str:
    return values[int(votes.argmax())] if votes.any() else ""
