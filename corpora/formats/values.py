"""Checks on single values that came as JSON or metadata, which the readers share."""

import json
from contextlib import suppress
from typing import Any

from corpora import records
from subjsite.errors import Refusal

MAX_NESTING = 20
KIND_NAMES: dict[type, str] = {str: "text in quotes", dict: "an object", list: "a list"}


def field_of(data: dict[str, Any], key: str, kind: type) -> Any:
    if (value := data.get(key)) is None:
        return kind()
    if not isinstance(value, kind):
        raise Refusal(f"“{key}” must be {KIND_NAMES[kind]}.")
    return value


def object_of(value: Any, what: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refusal(f"{what} must be a JSON object.")
    return value


def label_of(value: Any, what: str, longest: int = records.MAX_LABEL) -> str:
    if not isinstance(value, str) or not 0 < len(label := value.strip()) <= longest:
        raise Refusal(f"{what} must be a name of 1 to {longest} characters.")
    return label


def offset_of(value: Any, what: str) -> int:
    """pandas writes 8 as 8.0, and spreadsheets as "8"."""
    if type(value) is int:
        return value
    if (type(value) is float and value.is_integer()) or (type(value) is str and value.isdecimal() and len(value) < 20):
        return int(value)
    raise Refusal(f"{what} must be a whole number, but is {json.dumps(value)[:40]}.")


def split_named(name: str) -> str:
    split = {"validation": "dev", "valid": "dev", "val": "dev"}.get(name.strip().lower(), name.strip().lower())
    if split and split not in records.SPLITS:
        raise Refusal(f"split is “{name}”, but must be one of: {', '.join(records.SPLITS)}.")
    return split


def split_in(metadata: dict[str, Any]) -> str:
    with suppress(Refusal):  # any other value is only metadata
        return split_named(next((str(value) for name, value in metadata.items() if name.casefold() == "split"), ""))
    return ""


def check_nesting(value: Any, depth: int = 0) -> None:
    if depth > MAX_NESTING:
        raise Refusal(f"The metadata is nested more than {MAX_NESTING} levels deep, which is the limit.")
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        check_nesting(inner, depth + 1)
