"""JSON as the site reads and writes it."""

import json
import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

import orjson

from subjsite.errors import Refusal

ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")
ODD_NUMBER = re.compile(r"\de\+?\d|-0\.0\b")


def load_json(source: bytes | str) -> Any:
    try:
        value = orjson.loads(source)
    except orjson.JSONDecodeError as error:
        cause = error.msg
        # Python's json module writes these, so they are common in files made with pandas.
        if error.doc.startswith(("NaN", "Infinity", "-Infinity"), error.pos):
            cause = "NaN or Infinity, which must be written as null,"
        raise Refusal(f"This is not valid JSON: {cause} at column {error.colno}.") from None
    text = source if isinstance(source, str) else source.decode()
    if "\\u0000" in text and ESCAPED_NUL.search(text):
        raise Refusal("The JSON holds a NUL character (\\u0000), which cannot be stored. Remove it.")
    return value


def dump_json(value: Any) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_UTC_Z | orjson.OPT_NON_STR_KEYS)


def json_text(value: Any) -> str:
    return dump_json(value).decode()


@lru_cache(maxsize=2000)  # most annotations' attributes have been seen before
def canonical_json(stored: str) -> str:
    """The same text whichever database stored it. PostgreSQL reorders keys, adds spaces and respells some numbers."""
    text = orjson.dumps(orjson.loads(stored), option=orjson.OPT_SORT_KEYS).decode()
    if ODD_NUMBER.search(text):
        value = json.loads(stored, parse_float=_as_postgresql_has_it, parse_int=orjson.Fragment)
        return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()
    return text


def _as_postgresql_has_it(number: str) -> float | orjson.Fragment:
    """It writes 1e20 out in full, and has no negative zero."""
    return orjson.Fragment(str(int(Decimal(number)))) if abs(float(number)) >= 1e16 else float(number) + 0.0
