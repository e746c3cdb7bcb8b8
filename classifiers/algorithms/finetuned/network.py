"""A fine-tuned encoder as it is stored and run, without PyTorch."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import IO, TYPE_CHECKING, Self
from zipfile import ZipFile

import numpy as np
import orjson
from numpy.typing import NDArray

from classifiers.algorithms.finetuned.heads import WIDTH
from classifiers.algorithms.spans.decoding import Decoder
from corpora.text import encoder
from corpora.text.parse import Parse
from corpora.text.vectors import Vectors, by_token, windows

if TYPE_CHECKING:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

MODEL, TOKENIZER, ABOUT, OUTPUTS = "model.onnx", "tokenizer.json", "about.json", "outputs.npy"


@dataclass(eq=False, repr=False)
class Network:
    onnx: bytes
    vocabulary: str  # the tokenizer, as JSON
    examples: dict[str, int]  # how many windows taught each head that has learned
    decoders: Sequence[Decoder] = ()
    # The outputs for the held-out texts, by each window's hash, so that scoring another task on them is quick.
    known: dict[str, NDArray[np.float16]] = field(default_factory=dict)

    @cached_property
    def tokenizer(self) -> "Tokenizer":
        return encoder.tokenizer_of(self.vocabulary)

    @cached_property
    def _session(self) -> "InferenceSession":
        return encoder.session_of(self.onnx)

    def sentence_logits(self, parse: Parse, sentence: int) -> Vectors:
        """A row for each of its tokens, with the heads' COLUMNS."""
        return by_token(self.tokenizer, parse, sentence, self._outputs, WIDTH)

    def remember(self, parse: Parse) -> None:
        for sentence in range(len(parse.sentences)):
            for window in windows(self.tokenizer, parse, sentence):
                self.known[_key(window.ids)] = self._outputs(window.ids).astype(np.float16)

    def _outputs(self, ids: list[int]) -> Vectors:
        """Rounded alike, whether they are remembered or not."""
        if (found := self.known.get(_key(ids))) is None:
            found = self._session.run(None, {"ids": np.array([ids], dtype=np.int64)})[0][0].astype(np.float16)
        return found.astype(np.float32)

    def write(self, file: IO[bytes]) -> None:
        lengths = {key: len(rows) for key, rows in self.known.items()}
        about = {"examples": self.examples, "decoders": [list(own) for own in self.decoders], "known": lengths}
        with ZipFile(file, "w") as archive:
            archive.writestr(MODEL, self.onnx)
            archive.writestr(TOKENIZER, self.vocabulary)
            archive.writestr(ABOUT, orjson.dumps(about))
            with archive.open(OUTPUTS, "w") as outputs:
                np.save(outputs, np.concatenate([np.zeros((0, WIDTH), dtype=np.float16), *self.known.values()]))

    @classmethod
    def read(cls, file: IO[bytes]) -> Self:
        with ZipFile(file) as archive:
            about, outputs = orjson.loads(archive.read(ABOUT)), np.load(io.BytesIO(archive.read(OUTPUTS)))
            ends = accumulate(about["known"].values())
            known = {
                key: outputs[end - size : end] for (key, size), end in zip(about["known"].items(), ends, strict=True)
            }
            decoders = [Decoder(*own) for own in about["decoders"]]
            return cls(archive.read(MODEL), archive.read(TOKENIZER).decode(), about["examples"], decoders, known)


def _key(ids: list[int]) -> str:
    return hashlib.blake2b(orjson.dumps(ids), digest_size=16).hexdigest()
