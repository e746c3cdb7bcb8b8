"""Giving a verdict on a word, and taking it back."""

from typing import Any

from django.db import transaction

from lexicon.judgements import GOLD
from lexicon.models import Candidate
from lexicon.review.entering import enter_words, lock_review
from lexicon.review.verdicts import OBJECTIVE
from subjsite.accounts.access import require
from subjsite.accounts.models import Project, Role, User
from subjsite.errors import Refusal


@transaction.atomic
def judge_word(
    project: Project,
    *,
    author: User,
    word: str,
    pos: str,
    value: str,
    polarity: str = "",
    run: int | None = None,
    gold: bool = False,
) -> None:
    """Replaces the author's earlier verdict, or with `gold` the ruling. `run` is the one under review."""
    whose = _whose(project, author, gold)
    proposed = Candidate.objects.filter(run__project=project, word=word, pos=pos)
    if not (proposed.filter(run=run) if run else proposed).exists():
        raise Refusal(f"{f'Run {run} has not' if run else 'No run has'} proposed “{word}” ({pos}).", field="word")
    if polarity and value == OBJECTIVE:
        raise Refusal("An objective word has no polarity.", field="polarity")
    lock_review(project)
    verdict = {"value": value, "polarity": polarity}
    project.judgements.update_or_create(
        sense=None, word=word, pos=pos, **whose, defaults=verdict, create_defaults=verdict | {"run_id": run}
    )
    enter_words(project, [(word, pos)], author=author, summary=f"{'Settled' if gold else 'Reviewed'} “{word}”")


@transaction.atomic
def withdraw_verdict(project: Project, *, author: User, word: str, pos: str, gold: bool = False) -> None:
    """Does nothing if there is none, so that it can be tried again."""
    whose = _whose(project, author, gold)
    lock_review(project)
    project.judgements.filter(sense=None, word=word, pos=pos, **whose).delete()
    enter_words(project, [(word, pos)], author=author, summary=f"Took back a verdict on “{word}”")


def _whose(project: Project, author: User, gold: bool) -> dict[str, Any]:
    require(author, project.pk, Role.CURATOR if gold else Role.ANNOTATOR)
    return {"rater": None, "source": GOLD} if gold else {"rater": author, "source": ""}
