"""Joining a tokenised sentence into a text that people and the parser can read."""

import re
from collections.abc import Sequence

from corpora.records import Span

SPELLINGS = {"``": "“", "''": "”", "`": "‘", "FRASL": "/"}
OPENING = {*"([{$#“‘/"}
CLOSING = {*".,;:?!)]}%”'/", "n't", "'t", "'s", "'re", "'ve", "'ll", "'d", "'m", "'clock"}
# From the token before a full stop or comma on, where a tokeniser cut 8.45, 1,000 or u.s.
CUT = re.compile(r"\S*\d \. \d|\d{1,3} , \d{3}\b|[^\W\d] \. [^\W\d] \.$")


def joined(tokens: Sequence[str], offset: int = 0) -> tuple[str, list[Span]]:
    """The text, and each token's span in it, counted from `offset`."""
    pieces: list[str] = []
    spans: list[Span] = []
    quoting, attached = False, True
    for index, token in enumerate(tokens):
        token = SPELLINGS.get(token, token)
        opens, closes = token in OPENING, token in CLOSING
        if token in ('"', "“", "”"):
            if token == '"':
                closes = quoting or index == len(tokens) - 1
                opens = not closes
            quoting = opens
        elif token in (".", ",") and index:
            opens = bool(CUT.match(" ".join(tokens[index - 1 : index + 3])))
        elif token == "n't" and index and tokens[index - 1].lower() in ("can", "won"):  # SemCor has the n twice
            token = "'t"
        if not (attached or closes):
            pieces.append(" ")
            offset += 1
        pieces.append(token)
        spans.append((offset, offset + len(token)))
        offset += len(token)
        attached = opens
    return "".join(pieces), spans
