"""The two classifiers of clue uses: subjective or objective, and neutral or polar followed by the polarity step."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, ClassVar

from classifiers.algorithms.contextual.boosting import Booster
from classifiers.algorithms.contextual.features import FIRST_STEP_CLASSES, WORD_CLASSES, ClueUse, Reader
from classifiers.algorithms.contextual.sense_rules import POLAR, R1, R2, R4, RULES, Rule, Trial, overruled
from classifiers.algorithms.learning import Answer, Feature, Learner, Sheet, folds_of
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.tasks import EXPRESSION, POLARITY, Case
from corpora.text.parse import Parse
from lexicon.evidence.gold import NEUTRAL
from subjsite.errors import Refusal
from subjsite.wording import counted

# Chosen on MPQA's tuning documents.
ROUNDS, POLARITY_ROUNDS, SMOOTHING = 3000, 500, 5.0
INNER_FOLDS = 4  # one of them is held out of the training documents, to choose thresholds on
REASONS = 3


def boosted(rows: Sequence[Sequence[str]], truths: Sequence[str], rounds: int = ROUNDS) -> Booster:
    return Booster.train(rows, truths, rounds=min(rounds, len(rows)), smoothing=SMOOTHING)


def answer_of(booster: Booster, row: Iterable[str]) -> Answer:
    return Answer(*max(booster.probabilities(row).items(), key=lambda pair: pair[1]))


def _labelled(sheets: Iterable[Sheet]) -> Iterator[tuple[ClueUse, str]]:
    for sheet in sheets:
        yield from ((case.features, truth) for case, truth in zip(sheet.cases, sheet.truths, strict=True) if truth)


def _reason(booster: Booster, label: str, row: Iterable[str]) -> str:
    if names := [name for name, _ in booster.speaking_for(label, row)[:REASONS]]:
        return f"For {label}: {'; '.join(names)}."
    return f"Too little speaks against {label}."


def _features(booster: Booster) -> list[Feature]:
    best = ((name, *max(zip(weights, booster.labels, strict=True))) for name, weights in booster.weights.items())
    return [Feature(name, label, weight) for name, weight, label in best if weight > 0]


class ExpressionLearner(Learner):
    """Boosting on the 28 features, whose answers the sense rules may change."""

    task = EXPRESSION
    rules: ClassVar[tuple[Rule, ...]] = (R1, R2)
    word_classes: ClassVar[tuple[str, ...]] = FIRST_STEP_CLASSES
    first: Booster
    thresholds: dict[str, float]
    trials: list[Trial]

    def __init__(self, resources: Resources, *, seed: int = 0) -> None:
        super().__init__(resources, seed=seed)
        self.reader = Reader(resources, self.word_classes)

    def notes(self) -> list[str]:
        return self.reader.notes()

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        return self.reader.cases(parse, topic)

    def first_label(self, truth: str) -> str:
        return truth

    def first_examples(self, sheets: Iterable[Sheet]) -> list[tuple[ClueUse, str]]:
        return [(use, self.first_label(truth)) for use, truth in _labelled(sheets)]

    def fit(self, sheets: Sequence[Sheet]) -> None:
        examples = self.first_examples(sheets)
        if len(labels := {truth for _, truth in examples}) < 2:
            found = f"All are {labels.pop()}" if labels else "The lexicon has none of their words"
            raise Refusal(
                f"The training documents have {counted(len(examples), 'labelled use')} of single-word clues. {found}, "
                "and a classifier needs two kinds. Mark the subjective expressions of more documents, and finish them."
            )
        self.first, self.trials = self._first_step(examples), self._trials(sheets)
        self.thresholds = {rule.name: rule.threshold(self.trials) for rule in self.rules}

    def first_answer(self, use: ClueUse) -> Answer:
        return answer_of(self.first, use.polar)

    def final_answer(self, use: ClueUse, first: Answer) -> Answer:
        return first

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        uses = [case.features for case in cases]
        return [self.final_answer(use, overruled(use, self.first_answer(use), self.thresholds)) for use in uses]

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        return [
            RULES[answer.rule].reason() if answer.rule else self._reason(case.features)
            for case, answer in zip(cases, answers, strict=True)
        ]

    def telling_features(self) -> list[Feature]:
        features = (feature for booster in self._boosters().values() for feature in _features(booster))
        return sorted(features, key=lambda feature: -feature.weight)

    def learned(self) -> dict[str, Any]:
        return {"thresholds": self.thresholds} | {step: asdict(booster) for step, booster in self._boosters().items()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.first, self.thresholds = Booster(**learned["first"]), learned["thresholds"]

    def _boosters(self) -> dict[str, Booster]:
        return {"first": self.first}

    def _reason(self, use: ClueUse) -> str:
        return _reason(self.first, self.first_answer(use).label, use.polar)

    def _first_step(self, examples: Sequence[tuple[ClueUse, str]]) -> Booster:
        return boosted([use.polar for use, _ in examples], [truth for _, truth in examples])

    def _trials(self, sheets: Sequence[Sheet]) -> list[Trial]:
        for training, held in folds_of(sheets, INNER_FOLDS, seed=self.seed):
            if covered := [(use, truth) for use, truth in self.first_examples(held) if use.sense]:
                booster = self._first_step(self.first_examples(training))
                return [Trial(use, truth, answer_of(booster, use.polar)) for use, truth in covered]
        return []


class PolarityLearner(ExpressionLearner):
    """The same first step tells neutral from polar, and a second on the 10 features labels what it calls polar."""

    task = POLARITY
    rules = (R4,)
    word_classes = WORD_CLASSES
    second: Booster

    def first_label(self, truth: str) -> str:
        return NEUTRAL if truth == NEUTRAL else POLAR

    def fit(self, sheets: Sequence[Sheet]) -> None:
        super().fit(sheets)
        # With the first step's false alarms among its examples, the second can still answer neutral.
        passed = [
            (u, truth) for u, truth in _labelled(sheets) if truth != NEUTRAL or self.first_answer(u).label == POLAR
        ]
        self.second = boosted([use.polarity for use, _ in passed], [truth for _, truth in passed], POLARITY_ROUNDS)

    def final_answer(self, use: ClueUse, first: Answer) -> Answer:
        if POLAR not in (first.label, first.without_senses):
            return first
        second = answer_of(self.second, use.polarity)
        if first.label == NEUTRAL:
            # If the second step would have answered neutral too, the rule changed nothing.
            return first._replace(without_senses=second.label) if second.label != NEUTRAL else Answer(NEUTRAL)
        if first.confidence is None or second.confidence is None:
            return first._replace(label=second.label)
        unpassed = 1 - first.confidence if second.label == NEUTRAL else 0
        return Answer(second.label, unpassed + first.confidence * second.confidence)

    def restore(self, learned: dict[str, Any]) -> None:
        super().restore(learned)
        self.second = Booster(**learned["second"])

    def _boosters(self) -> dict[str, Booster]:
        return {"first": self.first, "second": self.second}

    def _reason(self, use: ClueUse) -> str:
        if self.first_answer(use).label == NEUTRAL:
            return super()._reason(use)
        return (
            f"{super()._reason(use)} {_reason(self.second, answer_of(self.second, use.polarity).label, use.polarity)}"
        )
