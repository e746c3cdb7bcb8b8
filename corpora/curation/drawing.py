"""Seeded train, dev and test splits that keep the copies of a text together."""

import hashlib
import unicodedata
from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

from corpora.records import SPLITS, text_hash
from subjsite.errors import Refusal

SHARES = {"train": 80, "dev": 10, "test": 10}


def fingerprint(text: str) -> str:
    """The same for texts that differ only in case, in white space or in how their accents are encoded."""
    return text_hash(" ".join(unicodedata.normalize("NFD", text).casefold().split()))


def draw_splits(sizes: Mapping[str, int], shares: Mapping[str, int], seed: int) -> dict[str, str]:
    """A split for each fingerprint, given how many documents have it and each split's percentage.

    The groups are laid end to end in an order that depends only on the seed and the texts, and the line is cut at
    the shares. A split therefore misses its share by no more than the largest group.
    """
    if min(shares.values()) < 0 or (total := sum(shares.values())) != 100:
        raise Refusal("The shares must be percentages that add up to 100.")
    documents = sum(sizes.values())
    cuts = [share * documents / total for share in accumulate(shares[split] for split in SPLITS)]
    drawn, position = {}, 0
    for key in sorted(sizes, key=lambda key: hashlib.sha256(f"{seed} {key}".encode()).digest()):
        drawn[key] = SPLITS[bisect_right(cuts, position + sizes[key] / 2)]
        position += sizes[key]
    return drawn
