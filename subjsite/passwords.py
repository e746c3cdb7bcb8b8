"""Keeping the passwords in DATABASE_URL and REDIS_URL out of messages."""

import os
import re
from urllib.parse import unquote

_PASSWORD = re.compile(r"^(?:[^:]*://)?+[^:]*:(.*)@|password=([^&\s]*)", re.DOTALL)


def without_passwords(message: str) -> str:
    """A password with an unescaped `/`, `?`, `#` or `@` is read as a host or port, so its pieces are hidden too."""
    urls = (os.environ.get(variable, "") for variable in ("DATABASE_URL", "REDIS_URL"))
    passwords = [found[1] or found[2] or "" for url in urls for found in _PASSWORD.finditer(url)]
    pieces = {piece for whole in passwords for piece in (whole, unquote(whole), *re.split(r"[/?#@:\[\]]", whole))}
    for piece in sorted(filter(None, pieces), key=len, reverse=True):
        message = re.sub(rf"(?<!\w){re.escape(piece)}(?!\w)", "***", message, flags=re.IGNORECASE)
    return message
