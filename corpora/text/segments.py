"""Cutting a text into the pieces that the parser is given."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from corpora.records import Span, trimmed

BLANK_LINE = re.compile(r"\n\s*\n")
MAX_PIECE = 20_000  # the parser's memory grows with its input
UNBROKEN = re.compile(r"\S{300}")  # the tokeniser's time grows with the square of a run of punctuation or emoji


class Segment(NamedTuple):
    start: int
    end: int
    is_sentence: bool  # if not, the parser finds the sentences in it


def segments(text: str, sentences: Sequence[Span] | None, labelled: Sequence[Span] = ()) -> list[Segment]:
    """The given sentences. Without any: the spans that are labelled as sentences, and the paragraphs around them."""
    if sentences is not None:
        return [Segment(start, end, True) for start, end in sentences]
    found, position = [], 0
    for start, end in sorted({trimmed(text, *span) for span in labelled}):
        if position <= start < end:
            found += [*_paragraphs(text, position, start), Segment(start, end, True)]
            position = end
    return [*found, *_paragraphs(text, position, len(text))]


def pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut what is too long for the parser, at the end of a sentence where there is one."""
    while (cut := _next_cut(text, start, end)) < end:
        yield trimmed(text, start, cut)
        start = cut
    yield trimmed(text, start, end)


def _next_cut(text: str, start: int, end: int) -> int:
    limit = min(start + MAX_PIECE, end)
    if run := UNBROKEN.search(text, start, limit):
        return run.end()
    if limit == end:
        return end
    cuts = (text.rfind(mark, start + MAX_PIECE // 2, limit) for mark in (".\n", ". ", "\n", " "))
    return next((found + 1 for found in cuts if found >= 0), limit)


def _paragraphs(text: str, start: int, end: int) -> Iterator[Segment]:
    """A heading has no full stop, so the parser would join it to the next sentence if it saw both."""
    for gap in BLANK_LINE.finditer(text, start, end):
        yield Segment(start, gap.start(), False)
        start = gap.end()
    yield Segment(start, end, False)
