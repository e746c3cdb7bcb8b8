"""The rules by which Akkaya, Wiebe and Mihalcea (2009) let a clue's sense overrule a contextual classifier."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from classifiers.algorithms.contextual.features import WINDOW, ClueUse
from classifiers.algorithms.learning import Answer
from corpora.records import OBJECTIVE, SUBJECTIVE
from lexicon.evidence.gold import NEUTRAL

POLAR = "polar"
THRESHOLDS = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 1.0)  # of two labels, none is chosen below 0.5


class Trial(NamedTuple):
    """A clue with a sense in a training document, as answered by a classifier that did not learn from that document."""

    use: ClueUse
    truth: str
    answer: Answer


class Rule(NamedTuple):
    name: str
    sense: str
    old: str
    new: str
    only_if_unsure: bool = False
    only_if_alone: bool = False

    def applies(self, use: ClueUse, answer: Answer, threshold: float) -> bool:
        unsure = answer.confidence is not None and answer.confidence < threshold
        return (
            (use.sense, answer.label) == (self.sense, self.old)
            and (unsure or not self.only_if_unsure)
            and not (use.accompanied and self.only_if_alone)
        )

    def threshold(self, trials: Sequence[Trial]) -> float:
        """The confidence below which it leaves the most trials right. Of equals, the one that changes the fewest."""

        def gain(threshold: float) -> int:
            return sum(1 if t.truth == self.new else -1 for t in trials if self.applies(t.use, t.answer, threshold))

        return max(THRESHOLDS, key=gain)

    def reason(self) -> str:
        because = [f"its sense is {self.sense}"]
        because += ["the classifier was unsure"] * self.only_if_unsure
        because += [f"no other clue is within {WINDOW} tokens"] * self.only_if_alone
        return f"Rule {self.name} changed it from {self.old} to {self.new}: {', and '.join(because)}."


R1 = Rule("R1", SUBJECTIVE, OBJECTIVE, SUBJECTIVE)
R2 = Rule("R2", OBJECTIVE, SUBJECTIVE, OBJECTIVE, only_if_unsure=True, only_if_alone=True)
R3 = Rule("R3", SUBJECTIVE, NEUTRAL, POLAR, only_if_unsure=True)
R4 = Rule("R4", OBJECTIVE, POLAR, NEUTRAL, only_if_unsure=True, only_if_alone=True)
RULES = {rule.name: rule for rule in (R1, R2, R3, R4)}


def overruled(use: ClueUse, answer: Answer, thresholds: Mapping[str, float]) -> Answer:
    """`thresholds` names the rules in force. A changed answer has no confidence, as a rule gives no probability."""
    for name, threshold in thresholds.items():
        if RULES[name].applies(use, answer, threshold):
            return Answer(RULES[name].new, None, answer.label, name)
    return answer
