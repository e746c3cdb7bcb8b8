"""The text of a Senseval instance, and where its head and satellites lie in it."""

import re
from collections.abc import Iterator

from lxml import etree

from corpora.formats.joining import joined
from corpora.formats.xmlfiles import Element
from corpora.records import Span

MARKS = ("head", "sat")

Piece = tuple[str, Element | None]  # some text, and the head or satellite that holds it
Placed = list[tuple[Element | None, Span]]
Marked = dict[Element, Span]


def read_context(context: Element) -> tuple[str, Marked]:
    pieces = list(_pieces(context))
    text, spans = _prose(pieces) if context.find(".//wf") is None else _tokenised(pieces)
    marked: Marked = {}
    for mark, (start, end) in spans:
        if mark is not None:
            marked[mark] = (marked[mark][0] if mark in marked else start, end)
    return text, marked


def _pieces(context: Element) -> Iterator[Piece]:
    marks: list[Element | None] = [None]  # for each open element
    for event, element in etree.iterwalk(context, events=("start", "end")):
        if event == "start":
            marks.append(element if element.tag in MARKS else marks[-1])
            piece = element.text
        else:
            marks.pop()
            piece = None if element is context else element.tail
        if piece:
            yield piece, marks[-1]


def _prose(pieces: list[Piece]) -> tuple[str, Placed]:
    """White space becomes one space or line end. Senseval-2 often lacks it after the head: `<head>Art</head>is`."""
    text, gap, spans = "", "", []
    for piece, mark in pieces:
        piece = re.sub(r"\s{2,}|[^\S \n]", lambda found: "\n" if "\n" in found[0] else " ", gap + piece)
        if words := piece.strip():
            gap = piece[: len(piece) - len(piece.lstrip())]
            if text:
                text += gap or " " * (text[-1].isalnum() and words[0].isalnum())
            spans.append((mark, (len(text), len(text) + len(words))))
            text += words
        gap = piece[len(piece.rstrip()) :]
    return text, spans


def _tokenised(pieces: list[Piece]) -> tuple[str, Placed]:
    lines: list[list[Piece]] = [[]]
    for piece, mark in pieces:
        if piece != " ":
            for number, line in enumerate(piece.split("\n")):
                if number:
                    lines.append([])
                lines[-1] += [(token, mark) for token in line.split()]
    text, spans = "", []
    for tokens in filter(None, lines):
        text += "\n" * bool(text)
        line, places = joined([token for token, _ in tokens], len(text))
        text += line
        spans += [(mark, place) for (_, mark), place in zip(tokens, places, strict=True)]
    return text, spans
