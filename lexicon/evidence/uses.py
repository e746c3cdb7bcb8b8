"""Where one entry is used in a project, and how often inside a subjective expression."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.db.models import QuerySet

from corpora.models import Document
from corpora.reference import Reference
from corpora.selection import Selection, batches_of
from corpora.text.parse import Parse
from lexicon.clues import Clue
from lexicon.concordance.finding import ClueFinder, in_context
from lexicon.concordance.searching import BATCH_CHARACTERS, may_have
from lexicon.evidence.gold import Gold, tokens_of
from lexicon.models import Entry
from subjsite.accounts.models import User

MAX_LINES = 50
MAX_CHARACTERS = 3_000_000  # of the documents that have the word


@dataclass
class Line:
    document: int
    name: str
    start: int
    end: int
    left: str
    match: str
    right: str
    subjective: bool | None = None  # None where no expressions were marked
    polarity: str | None = None


@dataclass
class Usage:
    uses: int = 0
    documents: int = 0
    unread: int = 0  # documents with the word, beyond the limit
    unanalysed: int = 0
    annotated: int | None = None  # uses in documents with reference expressions; None for a blind annotator
    subjective: int | None = None
    polarities: Counter[str] = field(default_factory=Counter)  # of the subjective uses
    lines: list[Line] = field(default_factory=list)


def usage_of(entry: Entry, user: User) -> Usage:
    """Documents with reference expressions are read first, so that the limit falls on the others."""
    project, finder = entry.lexicon.project, ClueFinder([entry.clue])
    selection = Selection(list(project.corpora.values_list("pk", flat=True)), [])
    documents = selection.documents()
    for word in entry.clue.words:
        documents = may_have(documents, [Clue((word,))])
    blind = user.blind_in(project)
    reference = Reference(selection.corpora, layers=[] if blind else None)
    usage = Usage(unanalysed=documents.filter(analysis=None).count())
    analysed, annotated = documents.filter(analysis__isnull=False), 0
    usage.unread = analysed.count()
    for ids in _within_limit(analysed, reference.with_expressions(analysed)):
        expressions = reference.private_states(ids)
        rows = Document.objects.filter(pk__in=ids, analysis__isnull=False).order_by("pk")
        usage.unread -= len(ids)
        for pk, name, text, stored in rows.values_list("pk", "name", "text", "analysis__parse"):
            spans = list(finder.spans(parse := Parse.from_bytes(text, stored)))
            usage.uses, usage.documents = usage.uses + len(spans), usage.documents + bool(spans)
            gold = Gold(parse, expressions[pk]) if spans and pk in expressions else None
            for start, end in spans:
                tokens = tokens_of(parse, start, end)
                label = gold.label(tokens.start, tokens.stop) if gold else None
                annotated += bool(gold)
                if label and label.subjective:
                    usage.polarities[label.polarity] += 1
                if len(usage.lines) < MAX_LINES:
                    usage.lines.append(Line(pk, name, start, end, *in_context(text, start, end), *(label or ())))
    if not blind:
        usage.annotated, usage.subjective = annotated, usage.polarities.total()
    return usage


def _within_limit(documents: QuerySet[Document], first: QuerySet[Document]) -> Iterator[list[int]]:
    left = MAX_CHARACTERS // BATCH_CHARACTERS
    for part in (first, documents.exclude(pk__in=first.values("pk"))):
        for ids in islice(batches_of(part, BATCH_CHARACTERS), left):
            left -= 1
            yield ids
