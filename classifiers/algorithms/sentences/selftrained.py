"""A sentence classifier that learns from the rules' verdicts, after Wiebe and Riloff (2005). It reads no label."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from classifiers.algorithms.learning import Answer, Feature, Learner, Sheet, beside_plain
from classifiers.algorithms.rules import RuleModel
from classifiers.algorithms.sentences.batch import PARTS_OF_SPEECH, Batch, Sentence, parts_of_speech
from classifiers.algorithms.sentences.odds import Column, Floats, Mask, Odds, answers_of, three_valued
from classifiers.algorithms.tasks import Case
from corpora.records import OBJECTIVE, SENTENCE, SUBJECTIVE
from corpora.text.parse import Parse
from lexicon.algorithms.patterns import patterns_of
from lexicon.clues import STRENGTHS, STRONG, WEAK
from subjsite.errors import Refusal
from subjsite.wording import counted

MIN_VERDICTS = 10  # of each class
MIN_USES, SUBJECTIVE_FROM, OBJECTIVE_UP_TO = 5, 0.95, 0.15  # a pattern's uses, and the share in subjective sentences
KEPT = 0.25  # the share of the corpus that each class may keep for the second round
PATTERNS, DROPPED = "patterns", "dropped"
HEADS = ("NOUN", "PROPN", "PRON")


class SelfTrained(Learner):
    """Naive Bayes learns from the rules' verdicts, then once more from its own most confident answers."""

    task, needs_labels = SENTENCE, False
    _verdicts: dict[str, int]
    _patterns: dict[str, frozenset[str]]
    _odds: Odds

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        cases = []
        for case in RuleModel(self.resources).cases(parse):
            tokens, judged = range(case.first, case.last), case.features
            counts = parts_of_speech(parse, tokens)
            counts.update({STRONG: judged.evidence.strong, WEAK: judged.evidence.weak, judged.evidence.verdict: 1})
            counts.update(f"{DROPPED} {match.clue.strength}" for match, sense in judged.clues if sense == OBJECTIVE)
            patterns = [pattern for t in tokens if parse.pos[t] in HEADS for pattern in patterns_of(parse, t)]
            cases.append(case._replace(features=Sentence(counts, {PATTERNS: patterns})))
        return cases

    def fit(self, sheets: Sequence[Sheet]) -> None:
        batch = Batch(sheet.cases for sheet in sheets)
        subjective, objective = batch.count(SUBJECTIVE) > 0, batch.count(OBJECTIVE) > 0
        self._verdicts = {SUBJECTIVE: int(subjective.sum()), OBJECTIVE: int(objective.sum()), SENTENCE: len(batch)}
        if min(self._verdicts.values()) < MIN_VERDICTS:
            raise Refusal(
                f"{self._taught()} Self-training needs at least {MIN_VERDICTS} of each. "
                "Add a corpus that has both opinions and plain facts, or choose the method rules."
            )
        margins = self._learn(batch, subjective, objective)
        low, high = np.quantile(margins, [KEPT, 1 - KEPT])
        self._learn(batch, (margins >= high) & (margins >= 0), (margins <= low) & (margins < 0))

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        batch = Batch([cases])
        answers = answers_of(self._odds.margins(self._columns(batch)))
        if not self.resources.senses:
            return answers
        return beside_plain(answers, answers_of(self._odds.margins(self._columns(batch, senses=False))))

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        return self._odds.reasons(self._columns(Batch([cases])), answers)

    def telling_features(self) -> list[Feature]:
        return self._odds.telling()

    def notes(self) -> list[str]:
        return [f"It learned from no one's labels. {self._taught()}"]

    def learned(self) -> dict[str, Any]:
        patterns = {label: sorted(own) for label, own in self._patterns.items()}
        return {"verdicts": self._verdicts, "patterns": patterns, "odds": self._odds._asdict()}

    def restore(self, learned: dict[str, Any]) -> None:
        self._verdicts, self._odds = learned["verdicts"], Odds(**learned["odds"])
        self._patterns = {label: frozenset(own) for label, own in learned["patterns"].items()}

    def _taught(self) -> str:
        return (
            f"Of {counted(self._verdicts[SENTENCE], 'sentence')}, the rules call {self._verdicts[SUBJECTIVE]:,} "
            f"subjective and {self._verdicts[OBJECTIVE]:,} objective."
        )

    def _learn(self, batch: Batch, subjective: Mask, objective: Mask) -> Floats:
        patterns = batch.terms(PATTERNS)
        yes, uses = patterns.uses_in(subjective), patterns.uses_in(subjective | objective)
        self._patterns = {
            SUBJECTIVE: patterns.named((uses >= MIN_USES) & (yes >= SUBJECTIVE_FROM * uses)),
            OBJECTIVE: patterns.named((uses >= MIN_USES) & (yes <= OBJECTIVE_UP_TO * uses)),
        }
        columns = self._columns(batch)
        # How many sentences were picked for a class says little about how common it is, so the prior is even.
        self._odds = Odds.train(columns, subjective, objective)._replace(prior=0.0)
        return self._odds.margins(columns)

    def _columns(self, batch: Batch, *, senses: bool = True) -> list[Column]:
        counts = {
            f"{strength} clues": batch.count(strength) if senses else batch.count(strength, f"{DROPPED} {strength}")
            for strength in STRENGTHS
        }
        counts |= {f"{label} patterns": batch.terms(PATTERNS).uses_of(own) for label, own in self._patterns.items()}
        counts |= {part: batch.count(part) for part in PARTS_OF_SPEECH}
        counts |= {f"{name} nearby": batch.beside(own, -1) + batch.beside(own, 1) for name, own in counts.items()}
        return [three_valued(name, own) for name, own in counts.items()]
