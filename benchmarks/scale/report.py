"""The timings as Markdown."""

from collections.abc import Iterable, Iterator
from statistics import median, quantiles
from typing import NamedTuple

TARGET, MAX_GROWTH = 0.2, 12  # seconds, and the factor for ten times the data
SLOW_START = 1.0  # seconds


class Timing(NamedTuple):
    user: str
    name: str
    status: int
    first: float  # seconds, with loading whatever this call is the first to need
    later: float


def report(walks: dict[str, list[Timing]]) -> Iterator[str]:
    """A call that is refused did no work, and is left out of the figures."""
    times = {site: {(t.user, t.name): t for t in own if t.status < 400} for site, own in walks.items()}
    yield from _table(["Site", "Calls", "Median ms", "95th percentile", "Over 200 ms"], map(_summary, times.items()))
    for title, column, limit in (("Over 200 ms", "later", TARGET), ("Slow the first time", "first", SLOW_START)):
        worst = {
            call: max(getattr(own[call], column) for own in times.values() if call in own) for call in _calls(times)
        }
        rows = (
            [
                f"`{call[1]}`",
                call[0],
                *(_ms(getattr(own[call], column)) if call in own else "" for own in times.values()),
            ]
            for call in sorted(worst, key=worst.__getitem__, reverse=True)
            if worst[call] > limit
        )
        yield from _table([title, "As", *times], rows)
    yield from _table([f"Grew over {MAX_GROWTH} times", "As", "Site", "From ms", "To ms"], _growth(times))
    refused = {(f"`{t.name}`", t.user, str(t.status)) for own in walks.values() for t in own if t.status >= 400}
    yield from _table(["Refused on some site", "As", "Status"], map(list, sorted(refused)))


Times = dict[str, dict[tuple[str, str], Timing]]


def _calls(times: Times) -> set[tuple[str, str]]:
    return {call for own in times.values() for call in own}


def _summary(site: tuple[str, dict[tuple[str, str], Timing]]) -> list[str]:
    seconds = [timing.later for timing in site[1].values()]
    high = quantiles(seconds, n=20, method="inclusive")[-1] if len(seconds) > 1 else seconds[0]
    return [site[0], str(len(seconds)), _ms(median(seconds)), _ms(high), str(sum(each > TARGET for each in seconds))]


def _growth(times: Times) -> Iterator[list[str]]:
    for site in (site for site in times if site.startswith("100k")):
        for call, small in times.get(site.replace("100k", "10k"), {}).items():
            if (large := times[site].get(call)) and large.later > MAX_GROWTH * small.later:
                yield [f"`{call[1]}`", call[0], site, _ms(small.later), _ms(large.later)]


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}"


def _table(headings: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for row in (headings, ["---"] * len(headings), *rows):
        yield f"| {' | '.join(row)} |"
    yield ""
