"""Verdicts on words. One is about a word and its part of speech, whichever run proposed it."""

from lexicon.clues import STRENGTHS
from lexicon.judgements import settled
from subjsite.accounts.models import Project

OBJECTIVE = "objective"
VALUES = (*STRENGTHS, OBJECTIVE)

Word = tuple[str, str]  # the word and its part of speech


def settled_words(project: Project) -> dict[Word, str]:
    """Strong, weak or objective, for each judged word that is not in dispute."""
    return settled(project.judgements.filter(sense=None), "word", "pos")
