"""Tokens for the formats that mark tokens, not characters. They are cut to fit the spans, so that no span moves."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from corpora.formats.report import Report
from corpora.records import SENTENCE, Draft, Record, Span, trimmed
from corpora.text.parser import parting_at_dashes
from corpora.text.segments import pieces, segments

if TYPE_CHECKING:
    from spacy.language import Language

MAX_VOCABULARY = 20_000  # spaCy keeps every word that it has seen
SENTENCE_END = re.compile(r"(?<![.!?])[.!?]+[\"'”’)\]]*\s+(?=[\"'“‘(\[]*[A-Z])")


@dataclass(slots=True)
class Tokens:
    """White space is no token. `openings` are the tokens that begin a sentence, or the text between two."""

    starts: list[int]
    ends: list[int]
    openings: set[int]

    def within(self, start: int, end: int) -> range:
        return range(bisect_left(self.starts, start), bisect_right(self.ends, end))


def tokenised(records: Iterable[Record], report: Report) -> Iterator[tuple[Record, Tokens]]:
    import spacy

    nlp = None
    for record in records:
        if nlp is None or len(nlp.vocab) > MAX_VOCABULARY:
            nlp = parting_at_dashes(spacy.blank("en"))
        yield record, _tokens(nlp, record, report)


def token_ranges(draft: Draft, record: Record, tokens: Tokens, report: Report) -> list[range]:
    """The tokens of each part of a span. What this changes is reported."""
    found = [(within, start, end) for start, end in _parts(draft) if (within := tokens.within(start, end))]
    if not found:
        report.warn("Left out, spans that hold no word", record.name)
    elif draft.fragments:
        report.warn("Discontinuous spans, written as a span for each part", record.name)
    if any((tokens.starts[within[0]], tokens.ends[within[-1]]) != (start, end) for within, start, end in found):
        report.warn("Spans written without the white space at their ends", record.name)
    return [within for within, _, _ in found]


def _parts(draft: Draft) -> list[Span]:
    """MPQA anchors an implicit source on a sentence's first letter, which must not become a word."""
    shortest = 2 if str(draft.attributes.get("implicit")).lower() == "true" else 1
    return [(start, end) for start, end in [(draft.start, draft.end), *draft.fragments] if end - start >= shortest]


def _tokens(nlp: "Language", record: Record, report: Report) -> Tokens:
    text, starts, ends = record.text, set[int](), set[int]()
    for offset, stop in pieces(text, 0, len(text)):
        for start, length, blank in nlp.make_doc(text[offset:stop]).to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist():
            if not blank:
                starts.add(offset + start)
                ends.add(offset + start + length)
    sentences = record.sentences
    if sentences is None:
        report.warn("Documents that are not analysed, whose sentences were told by punctuation", record.name)
        sentences = list(_guessed_sentences(record, ends))
    boundaries = {edge for span in sentences for edge in span}
    edges = {edge for draft in record.annotations for part in _parts(draft) for edge in part}
    cuts = {
        edge
        for edge in (boundaries | edges) - starts - ends
        if 0 < edge < len(text) and not text[edge].isspace() and not text[edge - 1].isspace()
    }
    if cuts:
        report.warn("Cuts made inside a word, where a span or sentence begins or ends", record.name, count=len(cuts))
    ordered = sorted(starts | cuts)
    return Tokens(ordered, sorted(ends | cuts), {bisect_left(ordered, edge) for edge in {0, *boundaries}})


def _guessed_sentences(record: Record, token_ends: set[int]) -> Iterator[Span]:
    """A full stop ends a sentence only as a token of its own, which that of "Dr." is not."""
    labelled = [(draft.start, draft.end) for draft in record.annotations if draft.type == SENTENCE]
    for start, end, is_sentence in segments(record.text, None, labelled):
        for gap in () if is_sentence else SENTENCE_END.finditer(record.text, start, end):
            if gap.start() in token_ends:
                yield trimmed(record.text, start, gap.end())
                start = gap.end()
        yield trimmed(record.text, start, end)
