"""What every classifier of sentences or of clue uses does, and cross-validating one by document."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.tasks import CLUE_USE, POLARITY, Case, Proposal, Text
from corpora.records import SENTENCE, Draft
from corpora.text.parse import Parse

WITHOUT_SENSES = "without_senses"  # the attribute that holds the label that SWSD changed
SENSE_RULE = "sense_rule"  # beside it, the rule that did so


class Answer(NamedTuple):
    label: str
    confidence: float | None = None  # the probability that the learner gives its label, if it has one
    without_senses: str = ""  # the other label, if a sense changed it
    rule: str = ""  # the sense rule that did so
    spans: Sequence[Proposal] = ()  # for the task spans, the expressions that it found in the sentence

    @property
    def rounded(self) -> float | None:
        """The confidence, as it is stored."""
        return None if self.confidence is None else round(float(self.confidence), 3)


def beside_plain(answers: Sequence[Answer], plain: Sequence[Answer]) -> list[Answer]:
    """The answers, each with the label that it has in `plain`, which ignores senses, if that is another."""
    return [
        answer if answer.label == other.label else answer._replace(without_senses=other.label)
        for answer, other in zip(answers, plain, strict=True)
    ]


class Sheet(NamedTuple):
    """One text's cases in order, with their true labels. Those without one are context, and are not learned from."""

    text: Text
    cases: list[Case]
    truths: list[str | None]


class Feature(NamedTuple):
    name: str  # in words that a user can read
    label: str  # what it speaks for
    weight: float


class Learner(ABC):
    """`cases` sees no label, so its work is done once and serves every fold."""

    task: ClassVar[str]
    needs_labels: ClassVar[bool] = True
    learns: ClassVar[bool] = True  # if not, any text tests it

    def __init__(self, resources: Resources, *, seed: int = 0) -> None:
        self.resources, self.seed = resources, seed

    @abstractmethod
    def cases(self, parse: Parse, topic: str = "") -> list[Case]: ...

    @abstractmethod
    def fit(self, sheets: Sequence[Sheet]) -> None:
        """Forget what was learned before. Raises `Refusal` if there is too little to learn from."""

    @abstractmethod
    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        """For all the cases of one text."""

    @abstractmethod
    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        """For each case, a short sentence that says why it got its answer."""

    @abstractmethod
    def telling_features(self) -> list[Feature]:
        """The strongest first."""

    @abstractmethod
    def learned(self) -> dict[str, Any]:
        """Its options and what it learned, as JSON can hold them."""

    @abstractmethod
    def restore(self, learned: dict[str, Any]) -> None: ...

    def notes(self) -> list[str]:
        """What a reader should know about how it was trained, such as features that the lexicon had no words for."""
        return []

    def sheet(self, text: Text) -> Sheet:
        cases = self.cases(text.parse, text.topic)
        return Sheet(text, cases, text.truths(self.task, cases))

    def annotate(self, parse: Parse, topic: str = "") -> list[Draft]:
        """An annotation for each case, with its label, its confidence, the reason, and what a sense changed."""
        if not (cases := self.cases(parse, topic)):
            return []
        answers, drafts = self.answers(cases), {}
        kind = SENTENCE if self.task == SENTENCE else CLUE_USE
        for case, answer, reason in zip(cases, answers, self.reasons(cases, answers), strict=True):
            attributes = {
                POLARITY if self.task == POLARITY else "subjectivity": answer.label,
                "confidence": answer.rounded,
                "reason": reason,
                WITHOUT_SENSES: answer.without_senses,
                SENSE_RULE: answer.rule,
            }
            span = case.span(self.task, parse)  # a word that two overlapping sentences share is a case of each
            drafts[span] = Draft(kind, *span, {name: value for name, value in attributes.items() if value})
        return list(drafts.values())


class Outcome(NamedTuple):
    text: Text
    case: Case
    truth: str
    answer: Answer
    fold: int = 0


def folds_of(sheets: Sequence[Sheet], count: int, *, seed: int) -> list[tuple[list[Sheet], list[Sheet]]]:
    """(training, test) pairs, split by document. Fewer than `count` if documents are few, and none for only one.

    The test sides depend only on the scored texts and the seed, so that methods are compared on the same folds.
    """
    keys = sorted({sheet.text.key for sheet in sheets if sheet.text.scored and any(sheet.truths)})
    random.Random(seed).shuffle(keys)
    folds = []
    for held in (set(keys[fold::count]) for fold in range(min(count, len(keys)))):
        training = [sheet for sheet in sheets if sheet.text.key not in held]
        if any(any(sheet.truths) for sheet in training):
            folds.append((training, [sheet for sheet in sheets if sheet.text.key in held and sheet.text.scored]))
    return folds


def outcomes_of(learner: Learner, sheets: Iterable[Sheet], fold: int = 0) -> Iterator[Outcome]:
    for text, cases, truths in sheets:
        for case, truth, answer in zip(cases, truths, learner.answers(cases), strict=True):
            if truth:
                yield Outcome(text, case, truth, answer, fold)


def cross_validate(
    learner: Learner, sheets: Sequence[Sheet], *, folds: int = 10, progress: Callable[[float], None] = lambda _: None
) -> list[Outcome]:
    """The learner is left fitted to the last fold."""
    outcomes: list[Outcome] = []
    pairs = folds_of(sheets, folds, seed=learner.seed)
    for fold, (training, test) in enumerate(pairs):
        progress(fold / len(pairs))
        learner.fit(training)
        outcomes += outcomes_of(learner, test, fold)
    return outcomes
