"""spaCy's DocBin: one compressed MessagePack map, with a column for each property of all the documents.

spaCy's own writer holds them all in memory. Here each column grows in a temporary file, and they are joined at the end.
"""

import json
import struct
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from functools import partial
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any

import numpy as np
import orjson

from corpora.formats.report import Report
from corpora.formats.tokens import Tokens, token_ranges, tokenised
from corpora.records import OBJECTIVE, SENSE, SENTENCE, SUBJECTIVE, Draft, Record, trimmed

if TYPE_CHECKING:
    from spacy.tokens import Doc

EXPRESSIONS = "sc"  # the group that spaCy's span categoriser reads by default
GROUPS = {SENTENCE: "sentences", SENSE: "senses"}
BINARY, LIST = 0xC6, 0xDD  # MessagePack's marks, each followed by a 32-bit length
COLUMNS = dict.fromkeys(("tokens", "spaces", "lengths"), BINARY) | dict.fromkeys(
    ("strings", "cats", "flags", "span_groups", "user_data"), LIST
)
CHUNK = 2**20


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    """The records must have one layer."""
    from srsly.msgpack import Packer

    pack, sizes = Packer(use_bin_type=True).pack, Counter[str]()
    with ExitStack() as stack:
        files = {name: stack.enter_context(TemporaryFile()) for name in COLUMNS}
        for record, tokens in tokenised(records, report):
            for name, cell in _cells(record, tokens, report).items():
                files[name].write(cell if COLUMNS[name] == BINARY else b"".join(map(pack, cell)))
                sizes[name] += len(cell)
        compressor = zlib.compressobj(1)
        yield from filter(None, map(compressor.compress, _joined(files, sizes)))
        yield compressor.flush()


def _joined(files: Mapping[str, IO[bytes]], sizes: Counter[str]) -> Iterator[bytes]:
    from spacy.attrs import IDS
    from srsly import msgpack_dumps

    head = {"version": "0.1", "attrs": [IDS["ORTH"], IDS["SENT_START"]]}
    yield bytes([0x80 + len(head) + len(files)]) + msgpack_dumps(head)[1:]  # a map's first byte holds its size
    for name, file in files.items():
        yield msgpack_dumps(name) + struct.pack(">BI", COLUMNS[name], sizes[name])
        file.seek(0)
        yield from iter(partial(file.read, CHUNK), b"")


def _cells(record: Record, tokens: Tokens, report: Report) -> dict[str, Any]:
    """What one document adds to each column."""
    from spacy.tokens import Doc
    from spacy.vocab import Vocab
    from srsly import msgpack_dumps

    words, spaces, places = _words(record.text, tokens)
    doc = Doc(Vocab(), words=words, spaces=spaces)
    opens = np.full(len(words), -1)
    opens[[0, *(places[token] for token in tokens.openings if 0 < token < len(places))]] = 1
    labels = _add_spans(doc, places, record, tokens, report)
    about = {"name": record.name, "split": record.split, "subsets": record.subsets, "metadata": record.metadata}
    return {
        "tokens": np.column_stack([doc.to_array("ORTH"), opens.astype("uint64")]).tobytes(),
        "spaces": bytes(spaces),
        "lengths": np.int32(len(words)).tobytes(),
        "strings": dict.fromkeys(words + labels),
        "cats": [_categories(record)],
        "flags": [{"has_unknown_spaces": False}],
        "span_groups": [doc.spans.to_bytes()],
        "user_data": [msgpack_dumps(_packable(about))],
    }


def _words(text: str, tokens: Tokens) -> tuple[list[str], list[bool], list[int]]:
    """spaCy's words, in which white space beyond one blank is a word too, and the place of each token among them."""
    words, spaces, places, position = [], [], [], 0
    for start, end in zip(tokens.starts, tokens.ends, strict=True):
        if position < start:
            words.append(text[position:start])
            spaces.append(False)
        places.append(len(words))
        words.append(text[start:end])
        spaces.append(text.startswith(" ", end))
        position = end + spaces[-1]
    if position < len(text):
        words.append(text[position:])
        spaces.append(False)
    return words, spaces, places


def _add_spans(doc: "Doc", places: list[int], record: Record, tokens: Tokens, report: Report) -> list[str]:
    """Fill the span groups, and return the labels used. An empty group of expressions says that there are none."""
    from spacy.tokens import Span, SpanGroup

    groups: dict[str, list[tuple[Span, Draft]]] = {}
    if any(layer.completed for layer in record.layers.values()):
        groups[EXPRESSIONS] = []
    for draft in record.annotations:
        for part in token_ranges(draft, record, tokens, report):
            span = Span(doc, places[part[0]], places[part[-1]] + 1, label=_label(draft))
            groups.setdefault(GROUPS.get(draft.type, EXPRESSIONS), []).append((span, draft))
    for name, members in groups.items():
        details = [{"id": d.id, "attributes": d.attributes, "links": d.links} for _, d in members]
        attrs = {"annotations": _packable(details)}
        doc.spans[name] = SpanGroup(doc, name=name, attrs=attrs, spans=[span for span, _ in members])
    return [_label(draft) for draft in record.annotations]


def _label(draft: Draft) -> str:
    if draft.type not in GROUPS:
        return draft.type
    return str(draft.attributes.get("subjectivity") or draft.attributes.get("key") or draft.type)


def _categories(record: Record) -> dict[str, float]:
    """A document that is one labelled sentence is a case for spaCy's text categoriser."""
    whole = trimmed(record.text, 0, len(record.text))
    for draft in record.annotations:
        judged = draft.type == SENTENCE and draft.attributes.get("subjectivity")
        if judged and trimmed(record.text, draft.start, draft.end) == whole:
            return {label: float(label == _label(draft)) for label in (SUBJECTIVE, OBJECTIVE)}
    return {}


def _packable(value: Any) -> Any:
    """MessagePack holds no whole number beyond 64 bits. orjson reads such a one as a float."""
    return orjson.loads(json.dumps(value))
