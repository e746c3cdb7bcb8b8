"""A sentence classifier that learns from the rules' verdicts, after Wiebe and Riloff (2005). It reads no label."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from classifiers.algorithms.learning import Answer, Feature, Learner, Sheet
from classifiers.algorithms.rules import RuleModel
from classifiers.algorithms.sentences.batch import Batch, Sentence, answered
from classifiers.algorithms.sentences.margins import Floats, Numbers, reason_for, strongest_first
from classifiers.algorithms.tasks import Case
from corpora.records import OBJECTIVE, SENTENCE, SUBJECTIVE
from corpora.text.parse import Parse
from lexicon.algorithms.patterns import patterns_of
from lexicon.clues import STRENGTHS, STRONG, WEAK
from subjsite.errors import Refusal
from subjsite.wording import counted

MIN_VERDICTS = 10  # of each class
MIN_SENTENCES = 2  # with a verdict, for a word or a pattern to be a feature
TERMS = "terms"
HEADS = ("NOUN", "PROPN", "PRON")


class Weights(NamedTuple):
    intercept: float
    terms: dict[str, float]  # each is divided by the root of the number of terms in the sentence
    clues: dict[str, float]  # of log(1 + count), less its mean
    means: dict[str, float]


class SelfTrained(Learner):
    """Logistic regression on a sentence's words, its patterns, and the clues in and around it."""

    task, needs_labels = SENTENCE, False
    _verdicts: dict[str, int]
    _weights: Weights

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        cases = []
        for case in RuleModel(self.resources).cases(parse):
            tokens, judged = range(case.first, case.last), case.features
            counts = Counter({STRONG: judged.evidence.strong, WEAK: judged.evidence.weak, judged.evidence.verdict: 1})
            dropped = Counter(match.clue.strength for match, sense in judged.clues if sense == OBJECTIVE)
            terms = [f"the word “{parse.lemmas[token]}”" for token in tokens]
            terms += [f"the pattern “{p}”" for t in tokens if parse.pos[t] in HEADS for p in patterns_of(parse, t)]
            sentence = Sentence(counts, {TERMS: list(dict.fromkeys(terms))}, counts + dropped if dropped else None)
            cases.append(case._replace(features=sentence))
        return cases

    def fit(self, sheets: Sequence[Sheet]) -> None:
        from scipy.sparse import csr_array, hstack
        from sklearn.linear_model import LogisticRegression

        batch = Batch(sheet.cases for sheet in sheets)
        subjective, objective = batch.count(SUBJECTIVE) > 0, batch.count(OBJECTIVE) > 0
        self._verdicts = {SUBJECTIVE: int(subjective.sum()), OBJECTIVE: int(objective.sum()), SENTENCE: len(batch)}
        if min(self._verdicts.values()) < MIN_VERDICTS:
            raise Refusal(
                f"{self._taught()} Self-training needs at least {MIN_VERDICTS} of each. "
                "Add a corpus that has both opinions and plain facts, or choose the method rules."
            )
        terms, decided = batch.terms(TERMS), subjective | objective
        kept = np.flatnonzero(terms.uses_in(decided) >= MIN_SENTENCES)
        words = csr_array((terms.lengths[terms.rows] ** -0.5, (terms.rows, terms.columns)))[:, kept]
        clues = {name: np.log1p(own) for name, own in _clue_counts(batch).items()}
        matrix = hstack([words, np.transpose([own - own.mean() for own in clues.values()])], format="csr")
        regression = LogisticRegression(class_weight="balanced").fit(matrix[decided], subjective[decided])
        weights = regression.coef_[0].tolist()
        # The rules find the two classes unequally often, so their verdicts do not say how common either is.
        # The threshold goes where as many sentences are subjective as have a strong clue.
        threshold = np.quantile(matrix @ regression.coef_[0], np.mean(batch.count(STRONG) == 0))
        self._weights = Weights(
            -float(threshold),
            {terms.names[column]: weight for column, weight in zip(kept, weights, strict=False)},
            dict(zip(clues, weights[len(kept) :], strict=True)),
            {name: float(own.mean()) for name, own in clues.items()},
        )

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        return answered(cases, self._margins)

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        clues = [(name, own, self._part(name, own)) for name, own in _clue_counts(Batch([cases])).items()]
        reasons = []
        for row, (case, answer) in enumerate(zip(cases, answers, strict=True)):
            terms = case.features.terms[TERMS]
            parts = {term: self._weights.terms.get(term, 0) / len(terms) ** 0.5 for term in terms}
            reasons.append(reason_for(answer, parts | {f"{name} ({own[row]})": part[row] for name, own, part in clues}))
        return reasons

    def telling_features(self) -> list[Feature]:
        return strongest_first(self._weights.clues | self._weights.terms)

    def notes(self) -> list[str]:
        return [f"It learned from no one's labels. {self._taught()}"]

    def learned(self) -> dict[str, Any]:
        return {"verdicts": self._verdicts, "weights": self._weights._asdict()}

    def restore(self, learned: dict[str, Any]) -> None:
        self._verdicts, self._weights = learned["verdicts"], Weights(**learned["weights"])

    def _taught(self) -> str:
        return (
            f"Of {counted(self._verdicts[SENTENCE], 'sentence')}, the rules call {self._verdicts[SUBJECTIVE]:,} "
            f"subjective and {self._verdicts[OBJECTIVE]:,} objective."
        )

    def _margins(self, batch: Batch) -> Floats:
        terms = batch.terms(TERMS)
        words = terms.sum_of(np.array([self._weights.terms.get(name, 0.0) for name in terms.names]))
        clues = sum(self._part(name, own) for name, own in _clue_counts(batch).items())
        return self._weights.intercept + words / np.sqrt(terms.lengths) + clues

    def _part(self, name: str, counts: Numbers) -> Floats:
        return self._weights.clues[name] * (np.log1p(counts) - self._weights.means[name])


def _clue_counts(batch: Batch) -> dict[str, Numbers]:
    counts = {f"{strength} clues": batch.count(strength) for strength in STRENGTHS}
    return counts | {f"{name} nearby": batch.beside(own, -1) + batch.beside(own, 1) for name, own in counts.items()}
