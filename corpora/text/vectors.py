"""A vector for each token of a parse, in the context of its sentence. One pass of the encoder serves every task."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.text import encoder
from corpora.text.parse import Parse

if TYPE_CHECKING:
    from tokenizers import Tokenizer

Vectors = NDArray[np.float32]
NO_TOKEN = -1
STEPS = 16  # an inner vector is kept as one byte for each number, which counts sixteenths


class Window(NamedTuple):
    """A sentence's word pieces, or as many as the encoder takes at once. A long sentence's windows overlap."""

    sentence: int
    ids: list[int]
    tokens: NDArray[np.intp]  # the token that each piece ends in; NO_TOKEN for the marks at either end


def windows(tokenizer: "Tokenizer", parse: Parse, sentence: int) -> Iterator[Window]:
    """The tokenizer's truncation sets the windows' length and overlap."""
    first, last = parse.breaks[sentence : sentence + 2]
    if first == last:
        return
    starts = np.array(parse.starts[first:last]) - parse.starts[first]
    whole = tokenizer.encode(parse.text[parse.starts[first] : parse.ends[last - 1]])
    for part in (whole, *whole.overflowing):
        tokens = first + np.searchsorted(starts, [end for _, end in part.offsets]) - 1
        yield Window(sentence, part.ids, np.where(part.special_tokens_mask, NO_TOKEN, np.maximum(tokens, first)))


def by_token(
    tokenizer: "Tokenizer", parse: Parse, sentence: int, run: Callable[[list[int]], Vectors], width: int
) -> Vectors:
    """For each token of a sentence, the mean of the rows that `run` gives for its pieces.

    A token without a piece of its own, such as the "do" of "dont", takes the next one's.
    """
    first, last = parse.breaks[sentence : sentence + 2]
    sums, counts = np.zeros((last - first, width), dtype=np.float32), np.zeros(last - first, dtype=np.float32)
    for window in windows(tokenizer, parse, sentence):
        own = window.tokens != NO_TOKEN
        shares = (window.tokens[own] - first == np.arange(last - first)[:, None]).astype(np.float32)
        sums += shares @ run(window.ids)[own]
        counts += shares.sum(axis=1)
    if not len(have := np.flatnonzero(counts)):
        return sums
    nearest = have[np.minimum(np.searchsorted(have, np.arange(last - first)), len(have) - 1)]
    return sums[nearest] / counts[nearest, None]


def sentence_vectors(parse: Parse, sentence: int) -> Vectors:
    """A row for each token of the sentence, made once and kept for as long as the parse is.

    Each window goes through the encoder alone, so that its vectors depend on nothing else.
    """
    if sentence not in parse.vectors:
        found = by_token(encoder.tokenizer(), parse, sentence, encoder.states, encoder.DIMENSIONS)
        parse.vectors[sentence] = found.astype(np.float16)
    return parse.vectors[sentence].astype(np.float32)


def inner_vectors(parse: Parse, sentence: int) -> Vectors:
    """The same from the encoder's inner layers, side by side.

    That pass makes `sentence_vectors` too, so whoever needs both asks for these first.
    """
    if sentence not in parse.inner_vectors:
        width = (1 + len(encoder.INNER_LAYERS)) * encoder.DIMENSIONS
        found = by_token(encoder.tokenizer(), parse, sentence, encoder.layered_states, width)
        last, inner = np.hsplit(found, [encoder.DIMENSIONS])
        parse.vectors[sentence] = last.astype(np.float16)
        parse.inner_vectors[sentence] = np.rint(inner * STEPS).clip(-127, 127).astype(np.int8)
    return parse.inner_vectors[sentence] / np.float32(STEPS)
