"""Finding lemmas, parts of speech and a class of clues in a parse, and the context of what is found."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import eq

from corpora.records import Span
from corpora.text.parse import Parse, normalised
from lexicon.clues import MAX_PIECES, TAGS, WEAK, Clue, Matcher

CONTEXT = 80
WORD = re.compile(r"\w+")


def lemmas_in(query: str) -> list[str]:
    """A hyphen is a token of its own, as it is for the parser."""
    return re.findall(r'[^\s"“”*-]+|-', normalised(query).removeprefix("lemma:"))


def lemma_spans(parse: Parse, lemmas: list[str], *, prefix: bool = False) -> Iterator[Span]:
    """Where the lemmas follow each other in a sentence. Without any, every token."""
    if not lemmas:
        yield from zip(parse.starts, parse.ends, strict=True)
        return
    *leading, final = lemmas
    for last, lemma in enumerate(parse.lemmas):
        if lemma == final or (prefix and lemma.startswith(final)):
            first = last - len(leading)
            if first in parse.tokens_around(last) and parse.lemmas[first:last] == leading:
                yield parse.starts[first], parse.ends[last]


def begins_with_pos(parse: Parse, start: int, pos: str) -> bool:
    token = bisect_right(parse.starts, start) - 1
    return token >= 0 and start < parse.ends[token] and parse.tags[token].startswith(TAGS[pos])


class ClueFinder:
    """Matches as `Matcher` does, but shows it only the tokens from which a clue could start. Most cannot."""

    def __init__(self, clues: Iterable[Clue]) -> None:
        clues = [clue._replace(strength=clue.strength or WEAK) for clue in clues]  # a set's members may have none
        self.matcher = Matcher(clues)
        self.firsts = {clue.words[0].text for clue in clues}
        self.beginnings = {part for word in self.firsts for part in _beginnings(word)}
        # The most words in a clue, by its first word and by how its second may begin, or None for no second.
        self.lengths: dict[tuple[str, str | None], int] = {}
        for words in sorted((clue.words for clue in clues), key=len):
            for following in _beginnings(words[1].text) if len(words) > 1 else [None]:
                self.lengths[words[0].text, following] = len(words)

    def spans(self, parse: Parse) -> Iterator[Span]:
        excerpt = _excerpt(parse, self._windows(parse))
        for matches in self.matcher.matches(excerpt):
            yield from ((excerpt.starts[match.first], excerpt.ends[match.last - 1]) for match in matches)

    def _windows(self, parse: Parse) -> list[list[int]]:
        """Runs of tokens, each inside a sentence, that together hold every match."""
        windows: list[list[int]] = []
        firsts, beginnings = self.firsts, self.beginnings
        joined = [*map(eq, parse.ends, [*parse.starts[1:], -1])]  # no space before the next token
        for token, (word, lemma, goes_on) in enumerate(zip(parse.words, parse.lemmas, joined, strict=True)):
            may_begin = word in firsts or lemma in firsts or (goes_on and word in beginnings)
            if not may_begin or not (length := self._longest(parse, token, joined)):
                continue
            last, stop = token, parse.tokens_around(token).stop
            while length and last < stop:
                length -= not joined[last]
                last += 1
            if windows and token < windows[-1][1]:
                windows[-1][1] = max(windows[-1][1], last)
            else:
                windows.append([token, last])
        return windows

    def _longest(self, parse: Parse, token: int, joined: list[bool]) -> int:
        """The most words that a clue which starts at this token can have."""
        longest, head = 0, ""
        for piece in range(token, token + MAX_PIECES):
            after = slice(piece + 1, piece + 2)
            for first in {head + parse.words[piece], head + parse.lemmas[piece]} & self.firsts:
                for following in (None, *parse.words[after], *parse.lemmas[after]):
                    longest = max(longest, self.lengths.get((first, following), 0))
            if not joined[piece] or (head := head + parse.words[piece]) not in self.beginnings:
                break
        return longest


def _beginnings(word: str) -> list[str]:
    return [word[:end] for end in range(1, len(word) + 1)]


def _excerpt(parse: Parse, windows: Sequence[Sequence[int]]) -> Parse:
    """The windows' tokens, as a parse with a sentence for each."""
    excerpt = Parse(parse.text)
    for first, last in windows:
        excerpt.starts += parse.starts[first:last]
        excerpt.ends += parse.ends[first:last]
        excerpt.lemmas += parse.lemmas[first:last]
        excerpt.tags += parse.tags[first:last]
        excerpt.breaks.append(len(excerpt))
    return excerpt


def in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The left context, the span and the right context, each on one line and without a word that is cut short."""
    left, right = text[max(start - CONTEXT, 0) : start].split(), text[end : end + CONTEXT].split()
    if start > CONTEXT and len(left) > 1:
        del left[0]
    if end + CONTEXT < len(text) and len(right) > 1:
        del right[-1]
    return " ".join(left), " ".join(text[start:end].split()), " ".join(right)


def sort_key(context: str, *, backwards: bool = False) -> list[str]:
    """A context's words without case or punctuation. A left context is read backwards, from the hit outwards."""
    words = WORD.findall(context.casefold())
    return words[::-1] if backwards else words
