"""A document and its annotations as plain data: what every reader produces and every export is made from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from subjsite.errors import Refusal

Span = tuple[int, int]

GOLD = "gold"
LAYER_KINDS = ("gold", "annotator", "imported", "model")
SPLITS = ("train", "dev", "test")
SENTENCE, SENSE = "sentence", "sense"
LABEL_TYPES = (SENTENCE, SENSE)  # every other type marks an expression
SUBJECTIVE, OBJECTIVE = "subjective", "objective"

MAX_TEXT = 10_000_000
MAX_NAME = 400
MAX_LABEL = 100
MAX_MODEL = 120  # a model's name with its version


@dataclass(slots=True)
class Draft:
    """An annotation that is not stored yet. In a record, `links` refer to the `id`s of its other drafts."""

    type: str
    start: int
    end: int
    attributes: dict[str, Any] = field(default_factory=dict)
    fragments: Sequence[Sequence[int]] = ()
    links: dict[str, list[Any]] = field(default_factory=dict)
    layer: str = GOLD
    id: Any = None
    suggested_by: str | None = None

    def as_span(self) -> dict[str, Any]:
        return {"type": self.type, "start": self.start, "end": self.end, "attributes": self.attributes}

    def check_offsets(self, text_length: int) -> None:
        check_span(self.start, self.end, text_length)
        for start, end in self.fragments:
            check_span(start, end, text_length, field="fragments")


@dataclass(slots=True)
class LayerState:
    """A layer's kind, and when it finished marking one document's expressions, and whose suggestions it saw there."""

    kind: str
    completed: datetime | None = None
    suggestions: Sequence[str] = ()


@dataclass(slots=True)
class Record:
    name: str
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)
    split: str = ""
    subsets: list[str] = field(default_factory=list)
    sentences: list[Span] | None = None
    layers: dict[str, LayerState] = field(default_factory=dict)
    annotations: list[Draft] = field(default_factory=list)
    own_name: bool = field(default=False, compare=False)  # the format states it; it is no file's name or row's number

    def __post_init__(self) -> None:
        if not self.text or self.text.isspace():
            raise Refusal("The text is empty.")
        if len(self.text) > MAX_TEXT:
            raise Refusal(f"The text has {len(self.text):,} characters, over the limit of {MAX_TEXT:,}. Split it.")
        if len(self.name) > MAX_NAME:
            raise Refusal(f"The name is longer than {MAX_NAME} characters.")


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def check_span(start: int, end: int, text_length: int, *, field: str | None = None) -> None:
    if not 0 <= start <= text_length:
        raise Refusal(
            f"start {start} lies outside the text, which has {text_length} characters.", field=field or "start"
        )
    if end < start:
        raise Refusal(f"end {end} comes before start {start}.", field=field or "end")
    if end > text_length:
        raise Refusal(f"end {end} lies outside the text, which has {text_length} characters.", field=field or "end")


def trimmed(text: str, start: int, end: int) -> Span:
    """The span without the white space at its ends."""
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return start, start + len(piece.strip())


def subjectivity_of(label: object) -> str:
    """Read a subjectivity label in any of its usual spellings."""
    spelling = str(label).strip().lower()
    for value, short in ((SUBJECTIVE, ("s", "subj")), (OBJECTIVE, ("o", "obj"))):
        if spelling == value or spelling in short:
            return value
    raise Refusal(f"subjectivity is “{label}”, but must be {SUBJECTIVE} or {OBJECTIVE}.")
