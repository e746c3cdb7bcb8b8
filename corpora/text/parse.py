"""A document's tokens, lemmas, tags and dependency parse, and their compact stored form."""

import zlib
from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Self

import numpy as np
import orjson

from corpora.records import Span

NUMBERS = ("starts", "ends", "heads")
STRINGS = ("lemmas", "pos", "tags", "deps")


@dataclass
class Parse:
    """Parallel lists with an item per token. White space is no token, and a root is its own head."""

    text: str
    sentences: list[Span] = field(default_factory=list)
    breaks: list[int] = field(default_factory=lambda: [0])  # sentence i has tokens breaks[i] to breaks[i + 1]
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    lemmas: list[str] = field(default_factory=list)  # in lower case
    pos: list[str] = field(default_factory=list)  # Universal Dependencies
    tags: list[str] = field(default_factory=list)  # Penn Treebank
    deps: list[str] = field(default_factory=list)
    vectors: dict[int, np.ndarray] = field(default_factory=dict, compare=False, repr=False)  # see corpora.text.vectors
    inner_vectors: dict[int, np.ndarray] = field(default_factory=dict, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.starts)

    @cached_property
    def words(self) -> list[str]:
        """The tokens in lower case."""
        return [normalised(self.text[start:end]) for start, end in zip(self.starts, self.ends, strict=True)]

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    def sentence_tokens(self) -> list[range]:
        return [range(first, last) for first, last in pairwise(self.breaks)]

    def tokens_around(self, token: int) -> range:
        """The tokens of this token's sentence."""
        after = bisect_right(self.breaks, token)
        return range(self.breaks[after - 1], self.breaks[after])

    def token_at(self, start: int, end: int) -> int | None:
        """The token that stands for a span: of those that it touches, the first whose head lies outside it."""
        starts, ends = self._offsets
        touched = np.flatnonzero((starts < end) & (ends > start)).tolist() if start < end else []
        return next((t for t in touched if self.heads[t] == t or self.heads[t] not in touched), None)

    @cached_property
    def _offsets(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array(self.starts), np.array(self.ends)

    def to_bytes(self) -> bytes:
        """A JSON line, then little-endian 32-bit columns in which strings are indexes into its vocabulary."""
        vocabulary: dict[str, int] = {}
        columns = [getattr(self, name) for name in NUMBERS]
        columns += [[vocabulary.setdefault(s, len(vocabulary)) for s in getattr(self, name)] for name in STRINGS]
        header = orjson.dumps({"vocabulary": list(vocabulary), "sentences": self.sentences, "breaks": self.breaks})
        return zlib.compress(header + b"\n" + np.array(columns, dtype="<i4").tobytes(), 1)

    @classmethod
    def from_bytes(cls, text: str, stored: bytes | memoryview) -> Self:
        line, _, body = zlib.decompress(stored).partition(b"\n")
        header = orjson.loads(line)
        table = np.frombuffer(body, dtype="<i4").reshape(len(NUMBERS + STRINGS), header["breaks"][-1])
        vocabulary = np.array(header["vocabulary"], dtype=object)
        columns = [*table[: len(NUMBERS)].tolist(), *vocabulary[table[len(NUMBERS) :]].tolist()]
        sentences = [(start, end) for start, end in header["sentences"]]
        return cls(text, sentences, header["breaks"], **dict(zip(NUMBERS + STRINGS, columns, strict=True)))


def normalised(word: str) -> str:
    return word.lower().replace("’", "'")
