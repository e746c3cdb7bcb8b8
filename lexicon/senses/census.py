"""A corpus's sense tags, counted word by word."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

from corpora.models import Analysis, Corpus, Document
from corpora.reference import Reference
from corpora.selection import Selection
from corpora.updates import revision_of
from lexicon.senses.collapsing import Tag, collapse, tally, without_unambiguous
from lexicon.senses.labelling import labels_in, storable, store_senses
from lexicon.senses.names import Name, as_lemma
from lexicon.senses.tags import Place, read_tags
from subjsite.errors import Refusal

EXAMPLES, CONTEXT = 3, 70


class Census(NamedTuple):
    counts: dict[Tag, int]
    samples: dict[Tag, list[Place]]
    left_out: Counter[str]


def _census(corpus: Corpus) -> Census:
    """Reading SemCor's tags takes seconds, so they are kept until the corpus changes or more of it is parsed."""
    return _count(corpus.pk, (revision_of(corpus), Analysis.objects.filter(document__corpus=corpus).count()))


@lru_cache(maxsize=3)
def _count(corpus: int, _revision: object) -> Census:
    places = read_tags(reference := Reference([corpus]), Selection([corpus], []).documents()).places
    samples = {tag: own[:EXAMPLES] for tag, own in places.items()}
    return Census({tag: len(own) for tag, own in places.items()}, samples, reference.left_out)


def collapsed_counts(corpus: Corpus, q: str = "") -> dict[str, Any]:
    """What training would use of the whole corpus, word by word, and what it would leave out. `q` narrows the words."""
    census, labels = _census(corpus), labels_in(corpus.project)
    words = tally(census.counts, without_unambiguous({tag: collapse(tag, labels) for tag in census.counts}))
    left_out = census.left_out.copy()
    for word in words:
        left_out.update(word["left_out"])
    totals = {name: sum(word[name] for word in words) for name in ("subjective", "objective", "model_labelled")}
    ambiguous = sum(word["subjective"] + word["objective"] > 0 for word in words)
    part = as_lemma(q)
    words = [word for word in words if part in word["word"]]
    return totals | {"ambiguous_words": ambiguous, "left_out": dict((+left_out).most_common()), "words": words}


def add_tagged_senses(corpus: Corpus, word: str) -> None:
    """Offer for labelling the senses that the corpus tags this word with, each with a few of its uses."""
    uses, pos = defaultdict[Name, list[Place]](list), {}
    for tag, places in _census(corpus).samples.items():
        for name in storable(tag.senses) if tag.word == as_lemma(word) else ():
            uses[name] += places
            pos[name] = name.pos or tag.pos[:20]
    if not uses:
        raise Refusal(f"{corpus} has no sense keys for “{word}”.", field="word")
    ids = store_senses(corpus.project, {name: {"pos": pos[name]} for name in uses})
    for name, places in uses.items():
        corpus.project.senses.filter(pk=ids[name]).update(examples=[_excerpt(place) for place in places[:EXAMPLES]])


def _excerpt(place: Place) -> str:
    text, (start, end) = Document.objects.values_list("text", flat=True).get(pk=place.document), place.span
    words = text[max(start - CONTEXT, 0) : end + CONTEXT].split()
    cut_before, cut_after = start > CONTEXT, end + CONTEXT < len(text)
    return "…" * cut_before + " ".join(words[cut_before : len(words) - cut_after]) + "…" * cut_after
