"""The Naive Bayes sentence classifier of Riloff, Wiebe and Wilson (2003)."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from classifiers.algorithms.learning import Answer, Feature, Learner, Sheet
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.sentences.batch import Batch, answered, classes_of
from classifiers.algorithms.sentences.features import FEATURE_SETS, MANUAL, SUBJNOUN, Norms, cases_of
from classifiers.algorithms.sentences.margins import Mask
from classifiers.algorithms.sentences.odds import Column, Odds
from classifiers.algorithms.sentences.sets import WordSets
from classifiers.algorithms.tasks import Case
from corpora.records import SENTENCE
from corpora.text.parse import Parse
from subjsite.errors import Refusal
from subjsite.wording import counted

NO_NOUNS = (
    "The lexicons have no reviewed nouns from bootstrapping. Run Basilisk or Meta-Bootstrapping and review its nouns, "
    "or import a lexicon that has such sets, as OpinionFinder's clue file does."
)
NO_MANUAL = "The lexicons have no clues besides bootstrapped nouns. Add the starter lexicon, or import one."


def chosen_sets(features: Sequence[str]) -> list[str]:
    """In the paper's order. None means all."""
    wanted = {name.lower() for name in features}
    for name in sorted(wanted - FEATURE_SETS.keys()):
        raise Refusal(f"There is no feature set “{name}”. Choose from: {', '.join(FEATURE_SETS)}.", field="features")
    return [name for name in FEATURE_SETS if name in wanted or not wanted]


def check_classes(subjective: Mask, objective: Mask) -> None:
    if not (subjective.any() and objective.any()):
        raise Refusal(
            f"The training documents have {counted(subjective.sum(), 'subjective sentence')} and "
            f"{counted(objective.sum(), 'objective one')}. Label sentences of both kinds, in several documents."
        )


class NaiveBayes(Learner):
    task = SENTENCE
    _norms: Norms
    _odds: Odds

    def __init__(self, resources: Resources, *, seed: int = 0, features: Sequence[str] = ()) -> None:
        super().__init__(resources, seed=seed)
        self.features = chosen_sets(features)

    @cached_property
    def sets(self) -> WordSets:
        return WordSets(self.resources)

    def lacking(self) -> dict[str, str]:
        """The feature sets that the lexicons have no words for, each with how to get some."""
        needs = {SUBJNOUN: (self.sets.nouns, NO_NOUNS), MANUAL: (self.sets.manual, NO_MANUAL)}
        return {name: advice for name, (present, advice) in needs.items() if not present}

    def notes(self) -> list[str]:
        lacking = self.lacking()
        absent = [name for name in self.features if name in lacking]
        notes = [f"Trained without {FEATURE_SETS[name]} features. {lacking[name]}" for name in absent]
        return notes + (self.sets.noun_notes() if SUBJNOUN in self.features else [])

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        return cases_of(parse, self.sets, self.resources)

    def fit(self, sheets: Sequence[Sheet]) -> None:
        if set(self.features) <= self.lacking().keys():
            raise Refusal(" ".join(self.lacking()[name] for name in self.features), field="features")
        subjective, objective = classes_of(sheets)
        check_classes(subjective, objective)
        batch = Batch(sheet.cases for sheet in sheets)
        self._norms = Norms.train(batch, subjective, objective)
        self._odds = Odds.train(self._columns(batch), subjective, objective)

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        return answered(cases, lambda batch: self._odds.margins(self._columns(batch)))

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        return self._odds.reasons(self._columns(Batch([cases])), answers)

    def telling_features(self) -> list[Feature]:
        return self._odds.telling()

    def learned(self) -> dict[str, Any]:
        return {"features": self.features, "norms": self._norms.to_data(), "odds": self._odds._asdict()}

    def restore(self, learned: dict[str, Any]) -> None:
        self.features = learned["features"]
        self._norms, self._odds = Norms.from_data(learned["norms"]), Odds(**learned["odds"])

    def _columns(self, batch: Batch) -> list[Column]:
        columns = self._norms.columns(batch, self.sets)
        return [column for name in self.features for column in columns[name]]
