"""JSON as the site reads and writes it."""

import re
from typing import Any

import orjson

from subjsite.errors import Refusal

ESCAPED_NUL = re.compile(r"(?<!\\)(?:\\\\)*\\u0000")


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
