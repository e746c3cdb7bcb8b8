"""Telling the user where in their files a reader is, and what it skipped or changed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from subjsite.errors import Refusal

EXAMPLES = 5

T = TypeVar("T")
Place = tuple[str, int | None]  # a file or document, and a line in it


class Report:
    def __init__(self, *, sample: int | None = None) -> None:
        self._sample = sample
        self.cut_short = False
        self.format = ""
        self.progress = 0.0
        self._notes: dict[str, None] = {}
        self._counts: Counter[str] = Counter()
        self._places: dict[str, list[Place]] = {}

    def warn(self, message: str, place: str = "", line: int | None = None, *, count: int = 1) -> None:
        """Warnings with one message are counted together, and keep the first few places."""
        self._counts[message] += count
        places = self._places.setdefault(message, [])
        # One more than is shown, to know whether any are left out.
        if place and len(places) <= EXAMPLES and (place, line) not in places:
            places.append((place, line))

    def sampled(self, rows: Iterable[T]) -> Iterator[T]:
        """For a reader that needs all rows before its first record. A preview, which sets `sample`, gives it fewer."""
        for row in rows:
            if self._sample is not None:
                self._sample -= 1
                if self._sample < 0:
                    self.cut_short = True
                    return
            yield row

    def note(self, sentence: str) -> None:
        self._notes[sentence] = None

    def notes(self) -> list[str]:
        return list(self._notes)

    def tallies(self) -> list[tuple[str, int, str]]:
        """Each warning's message, its count, and the first few places."""
        return [(text, count, _examples(self._places[text])) for text, count in self._counts.items()]

    def warnings(self) -> list[str]:
        counted = [f"{text}: {count:,}{places and f' ({places})'}." for text, count, places in self.tallies()]
        return [*self._notes, *counted]


def _examples(places: list[Place]) -> str:
    lines: dict[str, list[str]] = {}
    for name, line in places[:EXAMPLES]:
        lines.setdefault(name, []).extend([str(line)] if line else [])
    shown = "; ".join(
        f"{name}, {'lines' if len(numbers) > 1 else 'line'} {', '.join(numbers)}" if numbers else name
        for name, numbers in lines.items()
    )
    return f"{shown} …" if len(places) > EXAMPLES else shown


def place(file_name: str, line: int | None = None) -> str:
    return file_name if line is None else f"{file_name}, line {line}"


@contextmanager
def at(file_name: str, line: int | None = None) -> Iterator[None]:
    """Put the place in front of any refusal's message."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place(file_name, line)}: {refusal}") from None
