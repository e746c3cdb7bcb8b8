"""What a reviewer is shown: the next words of a run, and each one's uses."""

from itertools import groupby, islice
from typing import Any

from corpora.selection import Selection
from lexicon.bootstrapping.reranking import reranked
from lexicon.concordance.searching import Hit, Query, lemma_hits
from lexicon.models import BootstrapRun
from lexicon.review.verdicts import Word, on_words, words_of
from subjsite.accounts.models import User

RECENT = 20
LINES = 10


def review_of(run: BootstrapRun, user: User, *, limit: int, first: int | None = None) -> dict[str, Any]:
    """The words that `user` has yet to judge, after the one of rank `first`, and their latest verdicts in this run."""
    rows = (
        on_words(run.project).filter(rater=user).order_by("pk").values_list("word", "pos", "value", "polarity", "run")
    )
    own = {(word, pos): (value, polarity, given_in) for word, pos, value, polarity, given_in in rows}
    # The order learns from the user's own verdicts alone, so it tells nothing of anyone else's.
    proposed, order = words_of(run), reranked(run, {word: given[0] for word, given in own.items()})
    asked: list[Word] = list(run.candidates.filter(rank=first).values_list("word", "pos")) if first else []
    waiting = asked + list(islice((word for word in order if word not in asked), limit))
    recent = [word for word, given in own.items() if given[2] == run.pk and word not in asked][-RECENT:]
    candidates = run.candidates.filter(word__in={word for word, _ in waiting + recent})
    found = {(row["word"], row["pos"]): row for row in candidates.values("rank", "word", "pos", "uses", "patterns")}

    def shown(word: Word) -> dict[str, Any]:
        value, polarity, _ = own.get(word, ("", "", None))
        return found[word] | {"value": value, "polarity": polarity}

    return {
        "proposed": len(proposed),
        "judged": sum(word in own for word in proposed),
        "words": [*map(shown, waiting)],
        "recent": [*map(shown, recent)],
    }


def uses_of(run: BootstrapRun, word: str, pos: str) -> list[Hit]:
    """Concordance lines from the text that the run read. A document gives two at most, so that they vary."""
    hits = lemma_hits(Selection(**run.parameters["selection"]).documents(), Query(q=word, pos=pos))
    varied = (hit for _, alike in groupby(hits, lambda hit: hit.document) for hit in islice(alike, 2))
    distinct = {(hit.left, hit.match, hit.right): hit for hit in islice(varied, 2 * LINES)}
    return list(distinct.values())[:LINES]
