"""Telling the user where in their files a reader is, and what it skipped or changed."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from subjsite.errors import Refusal

EXAMPLES = 5


class Report:
    def __init__(self) -> None:
        self.format = ""
        self.progress = 0.0
        self._counts: Counter[str] = Counter()
        self._places: dict[str, list[str]] = {}

    def warn(self, message: str, place: str = "") -> None:
        """Warnings with one message are counted together, and keep the first few places."""
        self._counts[message] += 1
        places = self._places.setdefault(message, [])
        if place and place not in places and len(places) < EXAMPLES:
            places.append(place)

    def warnings(self) -> list[str]:
        def line(message: str, count: int) -> str:
            places = self._places[message]
            shown = "; ".join(places) + ("; …" if count > len(places) == EXAMPLES else "")
            return f"{message}: {count:,}" + (f" ({shown})." if places else ".")

        return [line(message, count) for message, count in self._counts.items()]


def place(file_name: str, line: int | None = None) -> str:
    return file_name if line is None else f"{file_name}, line {line}"


@contextmanager
def at(file_name: str, line: int | None = None) -> Iterator[None]:
    """Put the place in front of any refusal's message."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{place(file_name, line)}: {refusal}") from None
