"""Vectors for texts, from a small frozen transformer (MiniLM, int8) that runs without PyTorch."""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corpora.text.download import TOKENIZER, WEIGHTS, encoder_folder

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

DIMENSIONS = 384
MAX_PIECES = 256
BATCH_PIECES = 256


@cache
def _model() -> "tuple[Tokenizer, InferenceSession]":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # on by default, and read on import
    import onnxruntime
    from tokenizers import Tokenizer

    folder = encoder_folder()
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_PIECES)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # there is a worker for each core
    return tokenizer, onnxruntime.InferenceSession(folder / WEIGHTS, options, providers=["CPUExecutionProvider"])


def word_pieces(text: str) -> tuple[int, ...]:
    """The ids of the text's pieces, between those of the marks for its start and end. A common word is one piece."""
    return tuple(_model()[0].encode(text).ids)


def encode(texts: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each text: the mean over its first `MAX_PIECES` word pieces.

    The model rescales its activations for each batch, so a vector moves a little with the texts beside it. Batches
    are therefore cut from the sorted, distinct texts: the same texts give the same vectors, in whatever order.
    """
    pieces = [word_pieces(text) for text in texts]
    found: dict[tuple[int, ...], NDArray[np.float32]] = {}
    for batch in _batches(set(pieces)):
        ids = np.array(batch, dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        [states] = _model()[1].run(None, inputs)
        found.update(zip(batch, states.mean(axis=1), strict=True))
    vectors = np.array([found[own] for own in pieces], dtype=np.float32).reshape(-1, DIMENSIONS)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _batches(texts: set[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
    """Texts of one length go together, so that none is padded."""
    for length, group in groupby(sorted(texts, key=lambda pieces: (len(pieces), pieces)), key=len):
        alike, size = list(group), BATCH_PIECES // length
        for start in range(0, len(alike), size):
            yield alike[start : start + size]
