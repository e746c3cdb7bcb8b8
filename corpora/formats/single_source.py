"""Putting one person's file, which readers take for gold, in a layer of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from corpora.records import GOLD, MAX_LABEL, Record
from subjsite.errors import Refusal

LAYER_HELP = "whose annotations a file with only one source holds; if left out, gold's or the one that it names"


def check_layer(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > MAX_LABEL or not name.isprintable():
        raise Refusal(f"A layer's name is up to {MAX_LABEL} printable characters.", field="layer")
    return GOLD if name.casefold() == GOLD else name


def into_layer(records: Iterable[Record], name: str, kind: str) -> Iterator[Record]:
    """Rename the one layer that is not a model's."""
    sources: dict[str, None] = {}
    for record in records:
        own = [source for source, layer in record.layers.items() if layer.kind != "model"]
        sources |= dict.fromkeys(own)
        if len(sources) > 1:
            first, second, *_ = sources
            problem = f"The file has layers of its own, such as “{first}” and “{second}”, which must not be mixed."
            raise Refusal(f"{problem} Import it without naming a layer.", field="layer")
        for source in own:
            state = replace(record.layers.pop(source), kind=GOLD if name == GOLD else kind)
            if record.layers.setdefault(name, state) is not state:
                raise Refusal(f"“{name}” is a model's layer in this file. Choose another name.", field="layer")
            for draft in record.annotations:
                if draft.layer == source:
                    draft.layer = name
        yield record
