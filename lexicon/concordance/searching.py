"""Keyword in context: searching a project's documents, and ordering the hits."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import QuerySet

from corpora.labels import labelled, layers_read
from corpora.models import Document
from corpora.records import Span
from corpora.search import LEMMAS, WORD, Term, finder, having, having_any, phrase_of
from corpora.selection import Selection, batches_of
from corpora.text.parse import Parse
from lexicon.algorithms.informativeness import most_informative
from lexicon.blinding import sets_of
from lexicon.clues import Clue
from lexicon.concordance.finding import ClueFinder, begins_with_pos, in_context, lemma_spans, lemmas_in, sort_key
from lexicon.concordance.tagging import Place, known_tags
from lexicon.lexicons import entries_of, lexicons_named
from subjsite.accounts.models import Project, User
from subjsite.accounts.projects import named
from subjsite.errors import Refusal

MAX_HITS = 5000
MAX_DOWNLOAD = 100_000
MAX_INDEXED_WORDS = 200  # nearly every document has a word of a larger class
BATCH_CHARACTERS = 200_000
KINDS = {"words": "Word or phrase", "lemmas": "Lemma", "clues": "Lexicon class", "annotations": "Annotation"}


class Hit(NamedTuple):
    document: int
    name: str
    start: int
    end: int
    left: str
    match: str
    right: str
    layer: str = ""
    type: str = ""
    attributes: dict[str, Any] = {}


ORDERS: dict[str, Callable[[Hit], Any]] = {
    "document": lambda hit: hit.document,
    "left": lambda hit: sort_key(hit.left, backwards=True),
    "match": lambda hit: (hit.match.casefold(), sort_key(hit.right)),
    "right": lambda hit: sort_key(hit.right),
}
INFORMATIVE = "informative"  # the uses that still need an S or O tag, by how much that tag would teach
SORTS = [*ORDERS, INFORMATIVE]


@dataclass(frozen=True)
class Query:
    """`find` says which of the groups of fields below it is read."""

    corpus: str = ""
    subset: str = ""
    split: str = ""
    sort: str = ""
    find: str = ""

    q: str = ""
    pos: str = ""

    lexicon: str = ""
    set: str = ""
    strength: str = ""
    polarity: str = ""

    type: str = ""
    attribute: str = ""
    label: str = ""
    by: str = ""


class Concordance(NamedTuple):
    hits: list[Hit]
    capped: bool  # there are more hits, in later documents
    unanalysed: int  # documents that this search could not read
    tagged: int  # hits that the informative order left out


def search(project: Project, user: User, query: Query, *, limit: int = MAX_HITS) -> Concordance:
    corpora = [named(project.corpora.all(), query.corpus, field="corpus")] if query.corpus else project.corpora.all()
    selection = Selection([corpus.pk for corpus in corpora], [query.subset] if query.subset else [], query.split)
    documents, unread = selection.documents(), None
    if query.find == "annotations":
        found = _annotations(documents, layers_read(user, selection.corpora, query.by), query)
    elif query.find == "clues":
        found, unread = _clues(documents, _class_of(project, query, user.blind_in(project))), documents
    elif query.find == "lemmas" or (query.pos and not query.q):
        found, unread = lemma_hits(documents, query), documents
    else:
        found, unread = _words(documents, query)
    hits = list(islice(found, limit + 1))
    if query.sort == INFORMATIVE:
        ordered, tagged = _to_tag(hits[:limit], known_tags(user, selection.corpora))
    else:
        ordered, tagged = sorted(hits[:limit], key=ORDERS[query.sort or "document"]), 0
    unanalysed = 0 if unread is None else unread.filter(analysis=None).count()
    return Concordance(ordered, len(hits) > limit, unanalysed, tagged)


def _to_tag(hits: list[Hit], known: dict[Place, bool]) -> tuple[list[Hit], int]:
    """The untagged uses in order, and the number of tagged ones. Several annotations on one span are one use."""
    by_place = {(hit.document, hit.start, hit.end): hit for hit in hits}
    tags = {index: known[place] for index, place in enumerate(by_place) if place in known}
    uses = list(by_place.values())
    order = most_informative([(use.left, use.match, use.right) for use in uses], tags)
    return [uses[index] for index in order], len(tags)


def _words(documents: QuerySet[Document], query: Query) -> tuple[Iterator[Hit], QuerySet[Document] | None]:
    """The hits, and the documents whose analysis they need."""
    if not (phrase := phrase_of(query.q)).words:
        raise Refusal("Type a word or a phrase to look for.", field="q")
    documents, pattern = having(documents, [phrase]), finder([phrase])
    if query.pos:
        return _in_parses(
            documents, lambda parse: (m.span() for m in pattern.finditer(parse.text)), query.pos
        ), documents
    rows = (row for batch in _batches(documents) for row in batch)
    return (_hit(pk, name, text, *m.span()) for pk, name, text in rows for m in pattern.finditer(text)), None


def lemma_hits(documents: QuerySet[Document], query: Query) -> Iterator[Hit]:
    lemmas, prefix = lemmas_in(query.q), phrase_of(query.q).prefix
    if not lemmas and not query.pos:
        raise Refusal("Type a lemma to look for, or choose a part of speech.", field="q")
    documents = having(documents, [Term(LEMMAS, [word], prefix) for word in WORD.findall(" ".join(lemmas))])
    return _in_parses(documents, lambda parse: lemma_spans(parse, lemmas, prefix=prefix), query.pos)


def _class_of(project: Project, query: Query, blind: bool) -> list[Clue]:
    lexicon = lexicons_named(project, [query.lexicon] if query.lexicon else [])[0]
    if query.set:
        named(sets_of(lexicon, blind), query.set, field="set")
    entries = entries_of(lexicon, blind=blind, set=query.set, strength=query.strength, polarity=query.polarity)
    if not query.set:
        entries = entries.exclude(strength="")
    return [Clue.from_data(*row) for row in entries.prefetch_related(None).values_list("words", "strength", "polarity")]


def _clues(documents: QuerySet[Document], clues: list[Clue]) -> Iterator[Hit]:
    return _in_parses(may_have(documents, clues), ClueFinder(clues).spans)


def may_have(documents: QuerySet[Document], clues: list[Clue]) -> QuerySet[Document]:
    """Leave out the documents that the indexes show to have none of the clues."""
    words = {clue.words[0].text.partition("-")[0] for clue in clues}
    # The indexes know only runs of letters and digits, which "n't" is not.
    if len(words) <= MAX_INDEXED_WORDS and all(map(WORD.fullmatch, words)):
        return having_any(documents, words)
    return documents


def _annotations(documents: QuerySet[Document], layers: list[int], query: Query) -> Iterator[Hit]:
    annotations = labelled(layers, query.type, query.attribute, query.label)
    for batch in _batches(documents.filter(pk__in=annotations.values("document"))):
        rows = annotations.filter(document__in=[pk for pk, _, _ in batch]).order_by("start", "end", "pk")
        found: dict[int, list[Any]] = defaultdict(list)
        for document, *fields in rows.values_list("document", "start", "end", "layer__name", "type", "attributes"):
            found[document].append(fields)
        yield from (_hit(pk, name, text, *fields) for pk, name, text in batch for fields in found[pk])


def _in_parses(documents: QuerySet[Document], spans: Callable[[Parse], Iterable[Span]], pos: str = "") -> Iterator[Hit]:
    for batch in _batches(documents.filter(analysis__isnull=False), "analysis__parse"):
        for pk, name, text, stored in batch:
            if stored is None:  # its boundaries were corrected just now
                continue
            for start, end in spans(parse := Parse.from_bytes(text, stored)):
                if not pos or begins_with_pos(parse, start, pos):
                    yield _hit(pk, name, text, start, end)


def _batches(documents: QuerySet[Document], *columns: str) -> Iterator[list[Any]]:
    for ids in batches_of(documents, BATCH_CHARACTERS):
        yield list(Document.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "name", "text", *columns))


def _hit(document: int, name: str, text: str, start: int, end: int, *annotation: Any) -> Hit:
    return Hit(document, name, start, end, *in_context(text, start, end), *annotation)
