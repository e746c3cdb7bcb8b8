"""What verdicts on words and labels of senses share: who gave one, and what several of them settle."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from corpora.agreement.measures.labels import label_agreement
from lexicon.models import Judgement
from subjsite.accounts.models import Project, User

GOLD = "gold"  # the `source` of a curator's ruling
IS_GOLD = Q(rater=None, source=GOLD)
RATER_NAME = Coalesce(F("rater__username"), F("source"))  # for `values` and `annotate`


def seen_by(user: User, project: Project) -> QuerySet[Judgement]:
    """A blind annotator sees their own judgements only."""
    return project.judgements.filter(rater=user) if user.blind_in(project) else project.judgements.all()


def settle(gold: str | None, values: Iterable[str]) -> str | None:
    """Gold, else the raters' value if they all agree. None means disputed, or not judged."""
    distinct = set(values)
    return gold or (distinct.pop() if len(distinct) == 1 else None)


def outcomes(judgements: QuerySet[Judgement], *item: str) -> dict[Any, str | None]:
    """Settle every item that has a judgement. None means disputed.

    `item` names the fields that identify one: the key is that field's value, or a tuple for several.
    """
    gold: dict[Any, str] = {}
    given: dict[Any, list[str]] = defaultdict(list)
    for rater, source, value, *fields in judgements.order_by("pk").values_list("rater", "source", "value", *item):
        key = tuple(fields) if len(fields) > 1 else fields[0]
        given[key].append(value)
        if rater is None and source == GOLD:
            gold[key] = value
    return {key: settle(gold.get(key), values) for key, values in given.items()}


def settled(judgements: QuerySet[Judgement], *item: str) -> dict[Any, str]:
    """`outcomes`, without the disputed items."""
    return {key: value for key, value in outcomes(judgements, *item).items() if value}


def agreement_of(judgements: QuerySet[Judgement], **scale: Any) -> dict[str, Any]:
    """Agreement among the raters, of whom gold is not one. Intervals resample words, so senses stay together."""
    rated = judgements.exclude(IS_GOLD).order_by("pk")
    rows = rated.values_list(RATER_NAME, "word", "pos", "sense__lemma", "sense", "value")
    ratings = ((rater, (word or lemma, sense or pos), value) for rater, word, pos, lemma, sense, value in rows)
    return label_agreement(ratings, **scale, document_of=lambda item: item[0])
