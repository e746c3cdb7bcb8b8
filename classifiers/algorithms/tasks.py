"""The tasks whose cases are sentences or uses of clues, and where their true labels come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from classifiers.algorithms.scores import LABELS
from corpora.records import OBJECTIVE, SENSE, SENTENCE, SUBJECTIVE, Draft, Span
from corpora.subjectivity import DIRECT, EXPRESSIVE
from corpora.text.parse import Parse
from lexicon.clues import POLARITIES
from lexicon.evidence.gold import Gold

EXPRESSION, POLARITY, SPANS = "expression", "polarity", "spans"
SPAN_TYPES = (DIRECT, EXPRESSIVE)
NO_SPAN = "nothing"  # the answer for an expression that was missed, and the truth for a span that touches none
CLUE_USE = "clue-use"  # the annotation type of their predictions
LABELS_OF = {SENTENCE: LABELS, SENSE: LABELS, EXPRESSION: LABELS, POLARITY: POLARITIES, SPANS: SPAN_TYPES}


class Case(NamedTuple):
    """A sentence that has words, or a use of a clue. Tokens are counted as in a `Match`."""

    sentence: int
    first: int
    last: int
    features: Any = None  # the learner's own

    def span(self, task: str, parse: Parse) -> Span:
        return (
            parse.sentences[self.sentence]
            if task == SENTENCE
            else (parse.starts[self.first], parse.ends[self.last - 1])
        )


class Proposal(NamedTuple):
    """An expression that a model found. Tokens are counted as in a `Match`."""

    type: str
    first: int
    last: int
    polarity: str
    intensity: str
    confidence: float


@dataclass
class Text:
    """A parsed document, with the reference annotations that it has."""

    parse: Parse
    key: str = ""  # the hash of the text; texts that share it are never on both sides of a fold
    document: int = 0
    topic: str = ""
    sentence_labels: Sequence[str | None] | None = None
    expressions: Sequence[Draft] | None = None  # None unless somebody finished marking them
    scored: bool = True  # a text that settings were chosen on may join any training fold, but no score

    def truths(self, task: str, cases: Sequence[Case]) -> list[str | None]:
        """None for a case without a label."""
        if task == SENTENCE:
            return [self.sentence_labels[case.sentence] if self.sentence_labels else None for case in cases]
        if self.expressions is None:
            return [None] * len(cases)
        gold = Gold(self.parse, self.expressions)
        labels = (gold.label(case.first, case.last) for case in cases)
        return [own.polarity if task == POLARITY else SUBJECTIVE if own.subjective else OBJECTIVE for own in labels]
