"""The reference sense tags of documents, and what the project's labels make of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet

from corpora.models import Analysis, Corpus, Document
from corpora.records import SENSE, Draft, Span
from corpora.reference import Reference
from corpora.selection import Selection, batches_of
from corpora.text.parse import Parse
from lexicon.senses.collapsing import Tag, collapse, tally, without_unambiguous
from lexicon.senses.labelling import labels_in, storable, store_senses
from lexicon.senses.names import Name, as_lemma
from subjsite.errors import Refusal

BATCH_CHARACTERS = 500_000
# SemCor gives these senses to proper names, which are no uses of the three words.
NAME_SENSES = {f"{word}%1:03:00::" for word in ("person", "group", "location")}
PROPER_NAMES = "proper names tagged as a person, group or location"
EXAMPLES, CONTEXT = 3, 70


class Place(NamedTuple):
    document: int
    span: Span


@dataclass
class Tagged:
    places: dict[Tag, list[Place]]
    unparsed: set[int]  # documents with a tag whose word is as it is written, until the parser gives its lemma


def read_tags(reference: Reference, documents: QuerySet[Document]) -> Tagged:
    """A tag's word is its own lemma, or its sense key's. Only a tag with neither takes the parser's."""
    tagged, made = Tagged(defaultdict(list), set()), dict[tuple[Any, ...], Tag]()
    for document, drafts in _drafts(reference, documents):
        parse = None
        for span, attributes in _by_span(drafts).items():
            key, written = str(attributes.get("key") or ""), document.text[slice(*span)]
            if key in NAME_SENSES and not written.lower().startswith(key.partition("%")[0]):
                reference.left_out[PROPER_NAMES] += 1
                continue
            if not (word := str(attributes.get("lemma") or "") or Name.of(key.partition(" ")[0]).lemma):
                if parse is None and document.pk not in tagged.unparsed and (parse := _parse(document)) is None:
                    tagged.unparsed.add(document.pk)
                word = parse.lemmas[token] if parse and (token := parse.token_at(*span)) is not None else written
            said = (key, word, str(attributes.get("pos")), attributes.get("subjectivity"))
            if said not in made:
                made[said] = Tag.of(attributes, as_lemma(word))
            tagged.places[made[said]].append(Place(document.pk, span))
    return tagged


def _drafts(reference: Reference, documents: QuerySet[Document]) -> Iterator[tuple[Document, list[Draft]]]:
    for ids in batches_of(reference.labelled(documents, SENSE), BATCH_CHARACTERS):
        batch = list(Document.objects.filter(pk__in=ids).only("text").order_by("pk"))
        drafts = reference.labels(batch, SENSE)
        yield from ((document, drafts[document.pk]) for document in batch)


def _by_span(drafts: list[Draft]) -> dict[Span, dict[str, Any]]:
    """Gold can give one word several senses as several annotations."""
    spans: dict[Span, dict[str, Any]] = {}
    for draft in drafts:
        if (first := spans.setdefault(span := (draft.start, draft.end), draft.attributes)) is not draft.attributes:
            spans[span] = (
                draft.attributes | first | {"key": f"{first.get('key', '')} {draft.attributes.get('key', '')}"}
            )
    return spans


def _parse(document: Document) -> Parse | None:
    analysis = Analysis.objects.filter(document=document).first()
    return Parse.from_bytes(document.text, analysis.parse) if analysis else None


def collapsed_counts(corpus: Corpus, q: str = "") -> dict[str, Any]:
    """What training would use of the whole corpus, word by word, and what it would leave out. `q` narrows the words."""
    reference, labels = Reference([corpus.pk]), labels_in(corpus.project)
    places = read_tags(reference, Selection([corpus.pk], []).documents()).places
    fates = without_unambiguous({tag: collapse(tag, labels) for tag in places})
    words = tally({tag: len(own) for tag, own in places.items()}, fates)
    left_out = Counter(reference.left_out)
    for word in words:
        left_out.update(word["left_out"])
    totals = {name: sum(word[name] for word in words) for name in ("subjective", "objective", "model_labelled")}
    ambiguous = sum(word["subjective"] + word["objective"] > 0 for word in words)
    part = as_lemma(q)
    words = [word for word in words if part in word["word"]]
    return totals | {"ambiguous_words": ambiguous, "left_out": dict((+left_out).most_common()), "words": words}


def add_tagged_senses(corpus: Corpus, word: str) -> None:
    """Offer for labelling the senses that the corpus tags this word with, each with a few of its uses."""
    uses, pos = defaultdict(list), {}
    for tag, places in read_tags(Reference([corpus.pk]), Selection([corpus.pk], []).documents()).places.items():
        for name in storable(tag.senses) if tag.word == as_lemma(word) else ():
            uses[name] += places[:EXAMPLES]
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
