"""The reference sense tags of documents, each with its word."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from django.db.models import QuerySet

from corpora.models import Analysis, Document
from corpora.records import SENSE, Draft, Span
from corpora.reference import Reference
from corpora.selection import batches_of
from corpora.text.parse import Parse
from lexicon.senses.collapsing import Tag
from lexicon.senses.names import Name, as_lemma

BATCH_CHARACTERS = 500_000
# SemCor gives these senses to proper names, which are no uses of the three words.
NAME_SENSES = {f"{word}%1:03:00::" for word in ("person", "group", "location")}
PROPER_NAMES = "proper names tagged as a person, group or location"


class Place(NamedTuple):
    document: int
    span: Span


@dataclass
class Tagged:
    places: dict[Tag, list[Place]]
    unparsed: set[int]  # documents with a tag whose word is as it is written, until the parser gives its lemma


def read_tags(reference: Reference, documents: QuerySet[Document]) -> Tagged:
    tagged = Tagged(defaultdict(list), set())
    for document, tags, unparsed in tags_by_document(reference, documents):
        for tag, span in tags:
            tagged.places[tag].append(Place(document, span))
        if unparsed:
            tagged.unparsed.add(document)
    return tagged


def tags_by_document(
    reference: Reference, documents: QuerySet[Document]
) -> Iterator[tuple[int, list[tuple[Tag, Span]], bool]]:
    """A tag's word is its own lemma, or its sense key's. Only a tag with neither takes the parser's."""
    made = dict[tuple[Any, ...], Tag]()
    for document, drafts, stored in _drafts(reference, documents):
        parse, tags, unparsed = None, [], False
        for span, attributes in _by_span(drafts).items():
            key, written = str(attributes.get("key") or ""), document.text[slice(*span)]
            if key in NAME_SENSES and not written.lower().startswith(key.partition("%")[0]):
                reference.left_out[PROPER_NAMES] += 1
                continue
            if not (word := str(attributes.get("lemma") or "") or Name.of(key.partition(" ")[0]).lemma):
                if (analysis := stored().get(document.pk)) is None:
                    unparsed = True
                elif parse is None:
                    parse = Parse.from_bytes(document.text, analysis)
                word = parse.lemmas[token] if parse and (token := parse.token_at(*span)) is not None else written
            said = (key, word, str(attributes.get("pos")), attributes.get("subjectivity"))
            if said not in made:
                made[said] = Tag.of(attributes, as_lemma(word))
            tags.append((made[said], span))
        yield document.pk, tags, unparsed


def _drafts(
    reference: Reference, documents: QuerySet[Document]
) -> Iterator[tuple[Document, list[Draft], Callable[[], dict[int, Any]]]]:
    """Each comes with a function for the stored parses of its batch, which few corpora need."""
    for ids in batches_of(reference.labelled(documents, SENSE), BATCH_CHARACTERS):
        batch, stored = Document.objects.only("text").in_bulk(ids), cache(partial(_stored_parses, ids))
        for pk, drafts in reference.each_with_labels(list(batch.values()), SENSE):
            yield batch[pk], drafts, stored


def _by_span(drafts: list[Draft]) -> dict[Span, dict[str, Any]]:
    """Gold can give one word several senses as several annotations."""
    spans: dict[Span, dict[str, Any]] = {}
    for draft in drafts:
        if (first := spans.setdefault(span := (draft.start, draft.end), draft.attributes)) is not draft.attributes:
            spans[span] = (
                draft.attributes | first | {"key": f"{first.get('key', '')} {draft.attributes.get('key', '')}"}
            )
    return spans


def _stored_parses(ids: list[int]) -> dict[int, Any]:
    return dict(Analysis.objects.filter(pk__in=ids).values_list("pk", "parse"))
