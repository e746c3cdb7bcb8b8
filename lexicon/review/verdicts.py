"""Reading verdicts on words. One is about a word and its part of speech, whichever run proposed it."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from lexicon.clues import STRENGTHS
from lexicon.judgements import GOLD, RATER_NAME, seen_by, settle, settled
from lexicon.models import BootstrapRun, Judgement
from subjsite.accounts.models import Project, User

OBJECTIVE, DISPUTED = "objective", "disputed"
VALUES = (*STRENGTHS, OBJECTIVE)

Word = tuple[str, str]  # the word and its part of speech


class Verdict(NamedTuple):
    rater: str
    value: str
    polarity: str
    gold: bool


class Judged(NamedTuple):
    """A word with its verdicts, oldest first."""

    word: str
    pos: str
    verdicts: list[Verdict]

    @property
    def gold(self) -> Verdict | None:
        return next((verdict for verdict in self.verdicts if verdict.gold), None)

    @property
    def outcome(self) -> str:
        return settle(self.gold.value if self.gold else None, (each.value for each in self.verdicts)) or DISPUTED

    @property
    def subjective(self) -> bool | None:
        """None if that is disputed. Reviewers who differ only on the strength agree on this."""
        answers = {verdict.value in STRENGTHS for verdict in ([self.gold] if self.gold else self.verdicts)}
        return answers.pop() if len(answers) == 1 else None

    @property
    def polarity(self) -> str:
        """An accepted word's. It is settled as the value is, among those who gave one."""
        if self.outcome not in STRENGTHS:
            return ""
        given = (verdict.polarity for verdict in self.verdicts if verdict.polarity)
        return settle(self.gold.polarity if self.gold else None, given) or ""


def on_words(project: Project, user: User | None = None) -> QuerySet[Judgement]:
    """The project's verdicts, or those that `user` may see."""
    return (seen_by(user, project) if user else project.judgements.all()).filter(sense=None)


def settled_words(project: Project) -> dict[Word, str]:
    """Strong, weak or objective, for each judged word that is not in dispute."""
    return settled(on_words(project), "word", "pos")


def judged_words(verdicts: QuerySet[Judgement], among: Collection[Word] | None = None) -> dict[Word, Judged]:
    """In the order in which they were first judged."""
    if among is not None:
        verdicts, among = verdicts.filter(word__in={word for word, _ in among}), set(among)
    given = defaultdict(list)
    rows = verdicts.order_by("pk").values_list("word", "pos", "source", RATER_NAME, "value", "polarity")
    for word, pos, source, rater, value, polarity in rows:
        given[word, pos].append(Verdict(rater, value, polarity, source == GOLD))
    return {word: Judged(*word, found) for word, found in given.items() if among is None or word in among}


def words_of(run: BootstrapRun) -> list[Word]:
    """In the order in which it proposed them."""
    return list(run.candidates.values_list("word", "pos"))
