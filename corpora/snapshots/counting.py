"""What a snapshot's records hold."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from corpora.agreement.measures.scales import as_label
from corpora.records import LABEL_TYPES, SPLITS
from corpora.scheme import MAX_CHOICES, Scheme

Data = dict[str, Any]
PEOPLE = ("annotator", "imported")


@dataclass
class LayerCounts:
    kind: str
    documents: int = 0
    completed: int = 0
    types: Counter[str] = field(default_factory=Counter)
    labels: dict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def counts_of(records: Iterable[Data], scheme: Scheme) -> Data:
    """Labels are the values of the scheme's attributes, but not of free text or of numbers with many values."""
    totals = dict.fromkeys(("documents", "characters", "sentences", "documents_without_sentences", "annotations"), 0)
    splits, subsets, layers = Counter[str](), Counter[str](), dict[str, LayerCounts]()
    values: dict[tuple[str, str], set[str]] = {(kind, "subjectivity"): set() for kind in LABEL_TYPES}
    for kind in scheme.types:
        values |= {(kind.name, a.name): set() for a in kind.attributes if a.kind != "text" and a.name != "id"}
    numbers = {(kind.name, a.name) for kind in scheme.types for a in kind.attributes if a.kind == "number"}
    for record in records:
        totals["documents"] += 1
        totals["characters"] += len(record["text"])
        totals["sentences"] += len(record["sentences"])
        totals["documents_without_sentences"] += not record["sentences"]
        totals["annotations"] += len(record["annotations"])
        splits[record["split"] or "none"] += 1
        subsets.update(record["subsets"])
        for state in record["layers"]:
            layer = layers.setdefault(state["name"], LayerCounts(state["kind"]))
            layer.documents += 1
            layer.completed += bool(state["completed"])
        for annotation in record["annotations"]:
            layer = layers[annotation["layer"]]
            layer.types[annotation["type"]] += 1
            for name, value in annotation["attributes"].items():
                if (key := (annotation["type"], name)) in values and (label := as_label(value)) is not None:
                    layer.labels[key][label] += 1
                    values[key].add(label)
                    if key in numbers and len(values[key]) > MAX_CHOICES:
                        del values[key]
    ordered = sorted(layers.items())
    return {
        **totals,
        "splits": {split: splits[split] for split in (*SPLITS, "none") if splits[split]},
        "subsets": dict(sorted(subsets.items())),
        "types": dict(sorted(sum((layer.types for layer in layers.values()), Counter()).items())),
        "annotators": [name for name, layer in ordered if layer.kind in PEOPLE],
        "model_layers": [name for name, layer in ordered if layer.kind == "model"],
        "layers": [
            {
                "name": name,
                "kind": layer.kind,
                "documents": layer.documents,
                "completed": layer.completed,
                "annotations": layer.types.total(),
                "types": dict(sorted(layer.types.items())),
                "labels": [
                    {"type": kind, "attribute": attribute, "values": dict(sorted(given.items()))}
                    for (kind, attribute), given in sorted(layer.labels.items())
                    if (kind, attribute) in values
                ],
            }
            for name, layer in ordered
        ],
    }
