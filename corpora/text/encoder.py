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
INNER_LAYERS = (3, 5)  # of its six; they say more of a word than the last, which was tuned to compare whole sentences
MAX_PIECES = 256
OVERLAP = 32  # of the windows into which a longer sentence is cut
BATCH_PIECES = 256


def tokenizer_of(json: str) -> "Tokenizer":
    from tokenizers import Tokenizer

    found = Tokenizer.from_str(json)
    found.no_padding()
    found.enable_truncation(MAX_PIECES, stride=OVERLAP)
    return found


def session_of(model: bytes) -> "InferenceSession":
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # on by default, and read on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1  # there is a worker for each core
    # The model may come from an imported project, and name a file here as its weights.
    options.add_session_config_entry("session.model_external_initializers_file_folder_path", os.devnull)
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


@cache
def tokenizer() -> "Tokenizer":
    return tokenizer_of((encoder_folder() / TOKENIZER).read_text("utf-8"))


@cache
def _session() -> "InferenceSession":
    names = (f"/encoder/layer.{layer - 1}/output/LayerNorm/Add_1_output_0" for layer in INNER_LAYERS)
    return session_of(b"".join([(encoder_folder() / WEIGHTS).read_bytes(), *map(_as_output, names)]))


def _as_output(name: str) -> bytes:
    """An ONNX model that has only this output. Protocol buffers that are joined are merged, so it extends another."""
    message = name.encode()
    for field in (1, 12, 7):  # ValueInfoProto.name, in GraphProto.output, in ModelProto.graph
        message = bytes([field << 3 | 2, len(message)]) + message  # a length under 128 takes one byte
    return message


def _run(batch: Sequence[Sequence[int]]) -> list[NDArray[np.float32]]:
    """The last layer, then the inner ones."""
    ids = np.array(batch, dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return _session().run(None, inputs)


def states(ids: Sequence[int]) -> NDArray[np.float32]:
    """The last layer's vector for each word piece."""
    return _run([ids])[0][0]


def layered_states(ids: Sequence[int]) -> NDArray[np.float32]:
    """`states`, with the vectors of the inner layers beside them."""
    return np.concatenate(_run([ids]), axis=2)[0]


def word_pieces(text: str) -> tuple[int, ...]:
    """The ids of the text's pieces, between those of the marks for its start and end. A common word is one piece."""
    return tuple(tokenizer().encode(text).ids)


def encode(texts: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each text: the mean over its first `MAX_PIECES` word pieces.

    The model rescales its activations for each batch, so a vector moves a little with the texts beside it. Batches
    are therefore cut from the sorted, distinct texts: the same texts give the same vectors, in whatever order.
    """
    pieces = [word_pieces(text) for text in texts]
    found = {own: rows.mean(axis=0) for own, rows in each_states(set(pieces))}
    vectors = np.array([found[own] for own in pieces], dtype=np.float32).reshape(-1, DIMENSIONS)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def each_states(texts: set[tuple[int, ...]]) -> Iterator[tuple[tuple[int, ...], NDArray[np.float32]]]:
    """`states` for many short texts, faster."""
    for batch in _batches(texts):
        yield from zip(batch, _run(batch)[0], strict=True)


def _batches(texts: set[tuple[int, ...]]) -> Iterator[list[tuple[int, ...]]]:
    """Texts of one length go together, so that none is padded."""
    for length, group in groupby(sorted(texts, key=lambda pieces: (len(pieces), pieces)), key=len):
        alike, size = list(group), BATCH_PIECES // length
        for start in range(0, len(alike), size):
            yield alike[start : start + size]
