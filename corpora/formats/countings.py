"""The ways in which other tools count offsets, and finding the one that a file uses."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product

from corpora.formats.labels import same_text
from corpora.formats.report import Report, place
from corpora.records import Draft, Span
from subjsite.errors import Refusal

Odd = Callable[[str], Iterable[tuple[Span, int]]]  # the pieces of a text that count otherwise, and what each counts as


def _matches(pattern: str, width: Callable[[str], int]) -> Odd:
    return lambda text: ((match.span(), width(match[0])) for match in re.finditer(pattern, text))


def _graphemes(text: str) -> Iterable[tuple[Span, int]]:
    import regex

    # Splitting is slow, and most texts have no character that can join another.
    if not regex.search(r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LF}]", "".join(set(text))):
        return ()
    return ((match.span(), 1) for match in regex.finditer(r"\X", text) if len(match[0]) > 1)


UTF16, GRAPHEMES = "UTF-16 units", "graphemes"
UNITS: dict[str, Odd] = {
    UTF16: _matches("[\U00010000-\U0010ffff]", lambda _: 2),
    "UTF-8 bytes": _matches(r"[^\x00-\x7f]", lambda character: len(character.encode())),
}
LINE_ENDS: dict[str, Odd] = {
    "CRLF as one character": _matches(r"\r\n", lambda _: 1),
    "LF as two characters": _matches(r"(?<!\r)\n", lambda _: 2),
}
MARK: dict[str, Odd] = {"a byte order mark": lambda _: [((0, 0), 1)]}
WAYS = UNITS | LINE_ENDS | MARK | {GRAPHEMES: _graphemes}
# The plainest first. The empty one is code points.
COUNTINGS = sorted(
    (tuple(filter(None, ways)) for ways in product(["", *MARK], ["", *LINE_ENDS], ["", *UNITS])), key=len
)


def converted(text: str, spans: Sequence[Span], ways: Sequence[str]) -> list[Span] | None:
    """The spans in code points, or None if one would lie outside the text or cut a character."""
    starts, ends, shifts = [0], [0], [0]  # of each odd piece, as the tool counts, and the tool's lead after it
    for (start, end), width in sorted(piece for way in ways for piece in WAYS[way](text)):
        starts.append(start + shifts[-1])
        ends.append(starts[-1] + width)
        shifts.append(shifts[-1] + width - (end - start))

    def moved(offset: int) -> int:
        passed = bisect_right(ends, offset)
        return -1 if passed < len(starts) and starts[passed] < offset else offset - shifts[passed - 1]

    result = [(moved(start), moved(end)) for start, end in spans]
    return result if all(0 <= start <= end <= len(text) for start, end in result) else None


def cuts_words(text: str, spans: list[Span]) -> bool:
    inner = (offset for span in spans for offset in span if 0 < offset < len(text))
    return any(_in_word(text[offset - 1]) and _in_word(text[offset]) for offset in inner)


def _in_word(character: str) -> bool:
    """Chinese and Japanese have no spaces to show where a word ends."""
    return unicodedata.category(character)[0] in "LMN" and unicodedata.east_asian_width(character) != "W"


@dataclass(slots=True)
class Quote:
    """The words that a file says an annotation lies on, if it says so."""

    draft: Draft
    words: str | None
    line: int

    def spans(self) -> list[Span]:
        return [(self.draft.start, self.draft.end), *((start, end) for start, end in self.draft.fragments)]


def fit_to_quotes(text: str, quotes: list[Quote], file_name: str, report: Report) -> None:
    """Move the drafts by the one counting that puts them all on their words, or refuse."""
    given = [span for quote in quotes for span in quote.spans()]
    furthest = 0
    for ways in COUNTINGS:
        if (spans := converted(text, given, ways)) is None:
            continue
        rest = iter(spans)
        placed = [[next(rest) for _ in quote.spans()] for quote in quotes]
        misfit = next((n for n, quote in enumerate(quotes) if not _fits(text, placed[n], quote.words)), None)
        if misfit is not None:
            furthest = max(furthest, misfit)
            continue
        for quote, (first, *fragments) in zip(quotes, placed, strict=True):
            if ways and [first, *fragments] != quote.spans():
                what = f"Spans that were moved onto their quoted words, because offsets counted {' and '.join(ways)}"
                report.warn(what, file_name, quote.line)
                (quote.draft.start, quote.draft.end), quote.draft.fragments = first, fragments
        return
    raise _refusal(text, [*quotes[furthest:], *quotes], file_name)


def _fits(text: str, spans: list[Span], words: str | None) -> bool:
    """Tools write a line break in a quote as a space, or as a backslash and n."""
    found = " ".join(text[start:end] for start, end in spans)
    return words in (None, found) or same_text(found.replace("\\n", " ")) == same_text(f"{words}".replace("\\n", " "))


def _refusal(text: str, quotes: list[Quote], file_name: str) -> Refusal:
    quote = next(q for q in quotes if not converted(text, q.spans(), ()) or not _fits(text, q.spans(), q.words))
    offsets = ", ".join(f"{start} to {end}" for start, end in quote.spans())
    if converted(text, quote.spans(), ()):
        found = " ".join(text[start:end] for start, end in quote.spans())
        cause = f"The span {offsets} quotes “{(quote.words or '')[:60]}”, but the text has “{found[:60]}” there"
    else:
        cause = f"The span {offsets} does not lie in the text, which has {len(text):,} characters"
    return Refusal(f"{place(file_name, quote.line)}: {cause}. Use the text as it was when it was annotated.")
