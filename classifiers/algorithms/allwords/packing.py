"""Vectors as short text, so that a model of thousands of senses still fits in JSON."""

import base64
import zlib
from typing import Any

import numpy as np

from corpora.text.vectors import Vectors
from subjsite.errors import Refusal

MAX_UNPACKED = 2**28  # bytes. A model may come from another site.


def packed(rows: Vectors, levels: int = 127) -> dict[str, Any]:
    """Each row in `levels` steps on either side of zero. Fewer levels compress better."""
    steps = (np.abs(rows).max(axis=1) / levels).astype("<f4")
    codes = np.rint(rows / np.where(steps, steps, 1)[:, None]).astype(np.int8)
    return {"shape": rows.shape, "bytes": base64.b64encode(zlib.compress(steps.tobytes() + codes.tobytes())).decode()}


def unpacked(data: dict[str, Any]) -> Vectors:
    unpacker, (count, width) = zlib.decompressobj(), data["shape"]
    content = unpacker.decompress(base64.b64decode(data["bytes"]), MAX_UNPACKED)
    if not unpacker.eof:
        raise Refusal(f"This model's vectors are cut short, or larger than the limit of {MAX_UNPACKED >> 20} MB.")
    codes = np.frombuffer(content, np.int8, offset=4 * count).reshape(count, width)
    return codes * np.frombuffer(content, "<f4", count)[:, None]
