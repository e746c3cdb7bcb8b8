"""Awkward records: emoji, CRLF, combining marks, and empty, stacked and discontinuous spans in several layers."""

from datetime import datetime

from hypothesis import strategies as st

from corpora.records import Draft, LayerState, Record

KINDS = {"ann": "annotator", "bo": "imported", "gold": "gold", "svm": "model"}
TYPES = ("agent", "sense", "ironía")
PIECES = [
    "fear",
    " ",
    "  ",
    "\r\n",
    "\n",
    "\r",
    "\t",
    "👩‍🔬",
    "e\u0301",
    "é",
    "\u2028",
    "\ufeff",
    '"',
    "\\u0000",
    "שלום",
]

words = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
values = words | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e6, 1e6) | st.just(1e20)


@st.composite
def json_records(draw, types=TYPES):
    """A record as JSON lines holds it."""
    text = draw(words) + "x" + draw(words)
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    layers = draw(st.lists(st.sampled_from(list(KINDS)), unique=True).map(sorted))
    annotations = []
    for layer in layers:
        offsets = draw(st.lists(spans, min_size=1, max_size=3))
        offsets += offsets[: draw(st.integers(0, 1))]  # a stacked span
        ids = range(len(annotations), len(annotations) + len(offsets))
        targets = st.lists(st.sampled_from(ids), min_size=1, max_size=3)
        annotations += [
            {
                "id": id,
                "layer": layer,
                "type": draw(st.sampled_from(types)),
                "start": start,
                "end": end,
                "attributes": draw(st.dictionaries(st.sampled_from(["polarity", "note"]), values)),
                "fragments": draw(st.lists(spans, max_size=2)),
                "links": draw(st.dictionaries(st.sampled_from(["nested-source", "about"]), targets)),
            }
            for id, (start, end) in zip(ids, offsets, strict=True)
        ]
    times = st.sampled_from([None, "2027-01-02T10:00:00Z", "2026-06-30T23:59:59.123456Z"])
    return {
        "name": f"a{draw(words)}z",
        "text": text,
        "metadata": draw(st.dictionaries(words, st.none() | values | st.lists(values, max_size=2), max_size=2)),
        "split": draw(st.sampled_from([None, "train", "dev", "test"])),
        "subsets": draw(st.lists(st.sampled_from(["wires", "été"]), unique=True)),
        "sentences": sorted(draw(st.lists(spans, max_size=3, unique_by=tuple))),
        "layers": [{"name": name, "kind": KINDS[name], "completed": draw(times)} for name in layers],
        "annotations": annotations,
    }


def records(types=TYPES):
    """A `Record`. Its fragments may be empty, overlap, come in any order and lie outside their span."""
    return json_records(types).map(_record)


def corpora(types=TYPES):
    """A few `Record`s with different names."""
    return st.lists(records(types), min_size=1, max_size=3, unique_by=lambda record: record.name)


def _record(data):
    layers = {
        layer["name"]: LayerState(layer["kind"], layer["completed"] and datetime.fromisoformat(layer["completed"]))
        for layer in data["layers"]
    }
    drafts = [Draft(**draft | {"fragments": list(map(tuple, draft["fragments"]))}) for draft in data["annotations"]]
    sentences = list(map(tuple, data["sentences"])) or None
    split = data["split"] or ""
    return Record(data["name"], data["text"], data["metadata"], split, data["subsets"], sentences, layers, drafts)
