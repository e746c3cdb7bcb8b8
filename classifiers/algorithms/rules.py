"""The rule-based sentence classifier of Akkaya, Wiebe and Mihalcea (2009), section 4.2.1."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from classifiers.algorithms.learning import WITHOUT_SENSES, Answer, Feature, Learner, Sheet
from classifiers.algorithms.scores import UNDECIDED
from classifiers.algorithms.tasks import Case
from corpora.records import OBJECTIVE, SENTENCE, SUBJECTIVE, Draft
from corpora.text.parse import Parse
from lexicon.clues import STRONG, WEAK, Match
from subjsite.wording import counted

DROPPED_NEARBY = "dropped_nearby"  # beside WITHOUT_SENSES, how many clues SWSD dropped in the neighbouring sentences


class Evidence(NamedTuple):
    """The clues that counted in a sentence, and in the sentences on either side of it together."""

    strong: int
    weak: int
    strong_nearby: int
    weak_nearby: int

    @property
    def nearby(self) -> int:
        return self.strong_nearby + self.weak_nearby

    @property
    def verdict(self) -> str:
        if self.strong >= 2:
            return SUBJECTIVE
        if self.strong == 0 and self.strong_nearby <= 1 and self.weak + self.weak_nearby <= 2:
            return OBJECTIVE
        return UNDECIDED

    @property
    def reason(self) -> str:
        around = f"{counted(self.strong_nearby, 'strong clue')} in its neighbours"
        weak = f"{counted(self.weak + self.weak_nearby, 'weak clue')} in it and its neighbours"
        if self.verdict == SUBJECTIVE:
            return f"It has {self.strong} strong clues, and two are enough."
        if self.verdict == OBJECTIVE:
            return f"It has no strong clue, with {around} (at most 1) and {weak} (at most 2)."
        if self.strong:
            return "It has one strong clue: subjective needs two, and objective none."
        return "It has no strong clue, but objective allows " + (
            f"only 1 nearby, and there are {around}."
            if self.strong_nearby > 1
            else f"only 2 weak ones, and there are {weak}."
        )


def evidence_of(strengths: Sequence[Sequence[str]]) -> list[Evidence]:
    """From the strengths of each sentence's clues. The first and last sentences have one neighbour."""
    counts = [(0, 0), *((own.count(STRONG), own.count(WEAK)) for own in strengths), (0, 0)]
    return [
        Evidence(strong, weak, before[0] + after[0], before[1] + after[1])
        for before, (strong, weak), after in zip(counts, counts[1:], counts[2:], strict=False)
    ]


class Judged(NamedTuple):
    evidence: Evidence
    without_senses: str
    clues: list[tuple[Match, str | None]]  # each with the sense that SWSD gave it
    dropped_nearby: int


class RuleModel(Learner):
    """With a sense model, the rules are blind to the clues that it calls objective."""

    task, needs_labels, learns = SENTENCE, False, False

    def judge(self, parse: Parse) -> list[Judged | None]:
        """None for a blank sentence, which is also nobody's neighbour."""
        clues = [
            [(match, self.resources.sense(parse, match)) for match in own]
            for own in self.resources.matcher.matches(parse)
        ]
        worded = {index: clues[index] for index, tokens in enumerate(parse.sentence_tokens()) if tokens}
        plain = evidence_of([[match.clue.strength for match, _ in own] for own in worded.values()])
        aware = evidence_of([[m.clue.strength for m, sense in own if sense != OBJECTIVE] for own in worded.values()])
        judged = {
            index: Judged(evidence, other.verdict, own, other.nearby - evidence.nearby)
            for (index, own), evidence, other in zip(worded.items(), aware, plain, strict=True)
        }
        return [judged.get(index) for index in range(len(clues))]

    def annotate(self, parse: Parse, topic: str = "") -> list[Draft]:
        """For each sentence, a `sentence` or an `undecided` annotation with its evidence, then its clues."""
        drafts = []
        for (start, end), judged in zip(parse.sentences, self.judge(parse), strict=True):
            if not judged:
                continue
            verdict = judged.evidence.verdict
            attributes: dict[str, Any] = {} if verdict == UNDECIDED else {"subjectivity": verdict}
            attributes |= judged.evidence._asdict()
            if judged.without_senses != verdict:
                attributes |= {WITHOUT_SENSES: judged.without_senses, DROPPED_NEARBY: judged.dropped_nearby}
            drafts.append(Draft(UNDECIDED if verdict == UNDECIDED else SENTENCE, start, end, attributes))
            for match, sense in judged.clues:
                drafts.append(draft := match.as_draft(parse))
                draft.attributes |= {"sense": sense} if sense else {}
        return drafts

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        sentences = enumerate(zip(parse.sentence_tokens(), self.judge(parse), strict=True))
        return [Case(index, tokens.start, tokens.stop, judged) for index, (tokens, judged) in sentences if judged]

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        verdicts = ((case.features.evidence.verdict, case.features.without_senses) for case in cases)
        return [Answer(verdict, None, plain if plain != verdict else "") for verdict, plain in verdicts]

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        return [case.features.evidence.reason for case in cases]

    def fit(self, sheets: Sequence[Sheet]) -> None:
        """The rules learn nothing."""

    def telling_features(self) -> list[Feature]:
        return []

    def learned(self) -> dict[str, Any]:
        return {}

    def restore(self, learned: dict[str, Any]) -> None:
        """There is nothing to restore."""
