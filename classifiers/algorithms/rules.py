"""The rule-based sentence classifier of Akkaya, Wiebe and Mihalcea (2009), section 4.2.1."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from classifiers.algorithms.scores import UNDECIDED
from classifiers.algorithms.swsd import SenseModel
from corpora.records import OBJECTIVE, SENTENCE, SUBJECTIVE, Draft
from corpora.text.parse import Parse
from lexicon.clues import STRONG, WEAK, Clue, Match, Matcher
from subjsite.wording import counted

WITHOUT_SENSES = "without_senses"  # the attribute that holds the verdict that SWSD changed
DROPPED_NEARBY = "dropped_nearby"  # beside it, how many clues SWSD dropped in the neighbouring sentences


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


class RuleModel:
    """With a sense model, the rules are blind to the clues that it calls objective."""

    def __init__(self, clues: Sequence[Clue], senses: SenseModel | None = None) -> None:
        self.clues, self.senses = clues, senses
        self._matcher = Matcher(clues)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        senses = SenseModel.from_data(data["senses"]) if data["senses"] else None
        return cls([Clue.from_data(*clue) for clue in data["clues"]], senses)

    def to_data(self) -> dict[str, Any]:
        clues = [[[list(word) for word in clue.words], clue.strength, clue.polarity] for clue in self.clues]
        return {"clues": clues, "senses": self.senses and self.senses.to_data()}

    def judge(self, parse: Parse) -> list[Judged | None]:
        """None for a blank sentence, which is also nobody's neighbour."""
        clues = [[(match, self._sense(parse, match)) for match in own] for own in self._matcher.matches(parse)]
        worded = {index: clues[index] for index, tokens in enumerate(parse.sentence_tokens()) if tokens}
        plain = evidence_of([[match.clue.strength for match, _ in own] for own in worded.values()])
        aware = evidence_of([[m.clue.strength for m, sense in own if sense != OBJECTIVE] for own in worded.values()])
        judged = {
            index: Judged(evidence, other.verdict, own, other.nearby - evidence.nearby)
            for (index, own), evidence, other in zip(worded.items(), aware, plain, strict=True)
        }
        return [judged.get(index) for index in range(len(clues))]

    def annotate(self, parse: Parse) -> list[Draft]:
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

    def _sense(self, parse: Parse, match: Match) -> str | None:
        """A phrase has a sense of its own, which a model of one of its words knows nothing about."""
        return self.senses.sense_at(parse, match.first) if self.senses and match.last == match.first + 1 else None
