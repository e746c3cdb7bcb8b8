"""What each part of the drill is given, and what it yields."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

if TYPE_CHECKING:
    from benchmarks.drill.setups import Site

T = TypeVar("T")
PATIENCE = 600  # enough for a machine that is busy with other work


class Trial(NamedTuple):
    setup: "type[Site]"
    folder: Path
    seconds: int


class Finding(NamedTuple):
    check: str
    passed: bool
    figures: str = ""


def judged(check: str, faults: list[str], figures: str) -> Finding:
    return Finding(check, not faults, "; ".join([*faults[:5], figures]))


def differences(found: Mapping[Any, Any], expected: Mapping[Any, Any]) -> list[str]:
    keys = sorted(found.keys() | expected.keys(), key=str)
    return [f"{key}: {found.get(key)}, not {expected.get(key)}" for key in keys if found.get(key) != expected.get(key)]


def until(condition: Callable[[], T], what: str, *, every: float = 0.2, patience: float = PATIENCE) -> T:
    """The condition's first true value."""
    deadline = time.monotonic() + patience
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(every)
    return value
