"""A corpus's sense tags, counted word by word."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Count, QuerySet, Sum

from corpora import tallies
from corpora.models import Analysis, Corpus, Document
from corpora.reference import Reference
from lexicon.senses.collapsing import Tag, collapse, tally, without_unambiguous
from lexicon.senses.labelling import labels_in, storable, store_senses
from lexicon.senses.names import Name, as_lemma
from lexicon.senses.tags import Place, read_tags, tags_by_document
from subjsite.errors import Refusal

EXAMPLES, CONTEXT = 3, 70


def _census(corpus: Corpus) -> tallies.Tally:
    """By tag, and by the reason for leaving one out. Parsing can change a tag's word, and stamps no document."""
    parsed = Analysis.objects.filter(document__corpus=corpus).aggregate(Count("pk"), Sum("pk"))
    return tallies.tally([corpus], _count, corpus.pk, tuple(parsed.values()))


def _count(documents: QuerySet[Document], corpus: int, _parsed: object) -> Iterator[tuple[int, Tag | str, int]]:
    reference = Reference([corpus])
    for pk, tags, _ in tags_by_document(reference, documents):
        yield from ((pk, tag, count) for tag, count in Counter(tag for tag, _ in tags).items())
        yield from ((pk, reason, count) for reason, count in reference.left_out.items())
        reference.left_out.clear()


def _samples(corpus: Corpus, word: str) -> dict[Tag, list[Place]]:
    """The first uses of each of the word's tags."""
    first = defaultdict[Tag, list[int]](list)
    for pk, counts in sorted(_census(corpus).documents.items()):
        for tag, _ in counts:
            if isinstance(tag, Tag) and tag.word == word and len(first[tag]) < EXAMPLES:
                first[tag].append(pk)
    documents = Document.objects.filter(pk__in={pk for own in first.values() for pk in own})
    places = read_tags(Reference([corpus.pk]), documents).places
    return {tag: own[:EXAMPLES] for tag, own in places.items() if tag.word == word}


def collapsed_counts(corpus: Corpus, q: str = "") -> dict[str, Any]:
    """What training would use of the whole corpus, word by word, and what it would leave out. `q` narrows the words."""
    census, labels = _census(corpus).totals, labels_in(corpus.project)
    counts = {tag: count for tag, count in census.items() if isinstance(tag, Tag)}
    words = tally(counts, without_unambiguous({tag: collapse(tag, labels) for tag in counts}))
    left_out = Counter({reason: count for reason, count in census.items() if isinstance(reason, str)})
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
    for tag, places in _samples(corpus, as_lemma(word)).items():
        for name in storable(tag.senses):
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
