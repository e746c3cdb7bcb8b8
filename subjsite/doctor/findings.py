"""What a check reports."""

from enum import StrEnum
from typing import NamedTuple

from subjsite.passwords import without_passwords

PATIENCE = 3  # seconds to wait for a server


class State(StrEnum):
    OK = "ok"
    ABSENT = "absent"  # something optional
    WARNING = "warning"
    FAILED = "failed"


class Finding(NamedTuple):
    state: State
    message: str
    remedy: str = ""


def first_line(error: Exception) -> str:
    line = without_passwords(str(error)).strip().partition("\n")[0]
    return " ".join(line.split()).rstrip(".") or type(error).__name__
