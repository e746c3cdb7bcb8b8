"""Writing the layout of MPQA 2.0, which holds one layer, and texts on one line as values."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from typing import Any

from corpora.formats.archives import Paths, zipped
from corpora.formats.mpqa.conventions import AUTOMATIC_TYPES, LINK_TARGETS, Bearers, is_boundary, tidied
from corpora.formats.mpqa.reading import LENGTH, UNFINISHED
from corpora.formats.report import Report
from corpora.records import GOLD, MAX_LABEL, Draft, Record
from subjsite.jsontext import json_text

ROOT = "database.mpqa.2.0"
HEADER = "# MPQA annotation file\n"
BOM = "\ufeff"
SUBSET = re.compile(r"[\w .()+-]*[\w()+-]")
CONTROL = re.compile(r"[\x00-\x1f]")

OTHER_LAYERS = "Annotations that were left out because MPQA holds one layer of a document"
NOT_GOLD = "Documents whose layer is not gold, but will be read as gold"
RESERVED = "Annotations that were left out because MPQA takes their type for a sentence boundary"
FRAGMENTS = "Discontinuous spans that kept only their first part"
TYPES = "Annotations whose type got _ in place of white space"
ATTRIBUTES = "Attributes that were changed or left out, as MPQA holds only a line of text without double quotes"
LINKS = "Links that were left out because MPQA has no link of that name to that type"
NEW_IDS = "Annotations that were given a new attribute id, so that links can name them"
AS_LINKS = "Attributes that have the name of a link, and were left out or will be read as one"
METADATA = "Metadata that was changed or left out, as MPQA holds only lines of text under a one-word key"
SUBSETS = "Subsets that were left out because their name cannot be a file's"
SPLITS = "Documents whose split was left out, as MPQA has none"

Warn = Callable[[str, int], None]


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    return zipped((f"{ROOT}/{path}", content.encode()) for path, content in _files(records, report))


def _files(records: Iterable[Record], report: Report) -> Iterator[tuple[str, str]]:
    paths, lists = Paths(report), defaultdict(list)
    for record in records:
        path, warn = paths.of(record.name), partial(_warn, report, record.name)
        # A reader drops one byte order mark, which must not be the text's own first character.
        yield f"docs/{path}", BOM * record.text.startswith(BOM) + record.text
        sentences = ((start, end, "GATE_sentence", "") for start, end in record.sentences or ())
        yield f"man_anns/{path}/gatesentences.mpqa.2.0", _table(sentences, LENGTH.format(len(record.text)))
        if layer := _layer(record):
            warn(NOT_GOLD, layer != GOLD)
            rows = _rows(record, layer, warn)
            comment = "" if record.layers[layer].completed else UNFINISHED
            yield f"man_anns/{path}/gateman.mpqa.lre.2.0", _table(rows, comment)
        if record.metadata:
            yield f"meta_anns/{path}", _table(_metadata(record.metadata, warn))
        for subset in record.subsets:
            if SUBSET.fullmatch(subset):
                lists[subset].append(f"{path}\n")
            else:
                warn(SUBSETS, 1)
        warn(SPLITS, bool(record.split))
    for subset, lines in lists.items():
        yield f"doclist.{subset}", "".join(lines)


def _warn(report: Report, document: str, what: str, number: int) -> None:
    if number:
        report.warn(what, document, count=number)


def _table(rows: Iterable[tuple[int, int, str, str]], comment: str = "") -> str:
    lines = (f"{n}\t{start},{end}\tstring\t{kind}\t{rest}\n" for n, (start, end, kind, rest) in enumerate(rows, 1))
    return HEADER + comment + "".join(lines)


def _layer(record: Record) -> str:
    """Of the layers that hold any work: people's before models', finished before unfinished, and then gold first."""
    sizes, layers = Counter(draft.layer for draft in record.annotations), record.layers
    used = [name for name, layer in layers.items() if sizes[name] or layer.completed]
    return min(used, key=lambda n: (layers[n].kind == "model", not layers[n].completed, n != GOLD, n), default="")


def _rows(record: Record, layer: str, warn: Warn) -> Iterator[tuple[int, int, str, str]]:
    own = sorted((d for d in record.annotations if d.layer == layer), key=lambda d: (d.start, d.end))
    warn(OTHER_LAYERS, len(record.annotations) - len(own))
    drafts = list(filter(None, (_plain(draft, warn) for draft in own)))
    _link(drafts, warn)
    for draft in drafts:
        pairs = " ".join(f'{name}="{value}"' for name, value in draft.attributes.items())
        yield draft.start, draft.end, f"GATE_{draft.type}", pairs


def _plain(draft: Draft, warn: Warn) -> Draft | None:
    """A copy with the type and attributes as MPQA can spell them."""
    kind = re.sub(r"\s", "_", draft.type)
    attributes = tidied(
        (re.sub(r"[^\w-]", "_", name) or "_", _line(value).replace('"', "'"))
        for name, value in draft.attributes.items()
    )
    if kind in AUTOMATIC_TYPES or is_boundary(kind, attributes):
        warn(RESERVED, 1)
        return None
    warn(TYPES, kind != draft.type)
    warn(FRAGMENTS, bool(draft.fragments))
    warn(ATTRIBUTES, sum(attributes.get(name) != value for name, value in draft.attributes.items()))
    return Draft(kind, draft.start, draft.end, attributes, links=draft.links, id=draft.id)


def _link(drafts: list[Draft], warn: Warn) -> None:
    """Spell each link as the id of its target, which gets a new one if a reader would not find it by its own."""
    by_id, bearers = {draft.id: draft for draft in drafts}, Bearers(drafts)
    taken = {id.strip().lower() for d in drafts for value in d.attributes.values() for id in value.split(",")}
    fresh = (name for number in count(1) if (name := f"id{number}") not in taken)
    names: dict[Any, str] = {}

    def name_of(target: Draft) -> str:
        if target.id not in names:
            own = target.attributes.get("id", "")
            if "," in own or [found.id for found in bearers.of(target.type, own)] != [target.id]:
                own = target.attributes["id"] = next(fresh)
                warn(NEW_IDS, 1)
            names[target.id] = own
        return names[target.id]

    spelt: list[dict[str, str]] = [{} for _ in drafts]
    for draft, links in zip(drafts, spelt, strict=True):
        for slot, ids in draft.links.items():
            # All or none: a chain of sources without one of them would name another source.
            if ids and all(id in by_id and by_id[id].type == LINK_TARGETS.get(slot) for id in ids):
                links[slot] = ",".join(name_of(by_id[id]) for id in ids)
            else:
                warn(LINKS, len(ids))
    renamed = Bearers(drafts)
    for draft, links in zip(drafts, spelt, strict=True):
        for slot in draft.attributes.keys() & LINK_TARGETS.keys():
            warn(AS_LINKS, slot in links or bool(renamed.of(LINK_TARGETS[slot], draft.attributes[slot])))
        draft.attributes |= links


def _metadata(metadata: dict[str, Any], warn: Warn) -> Iterator[tuple[int, int, str, str]]:
    for key, value in metadata.items():
        kind = re.sub(r"\s", "_", f"meta_{_line(key)}")[:MAX_LABEL]
        values = value if isinstance(value, list) else [value]
        lines = [line for item in values if item is not None and (line := _line(item))]
        warn(METADATA, kind != f"meta_{key}" or not lines or value != (lines[0] if len(lines) == 1 else lines))
        yield from ((0, 0, kind, line) for line in lines)


def _line(value: Any) -> str:
    return CONTROL.sub(" ", value if isinstance(value, str) else json_text(value)).strip()
