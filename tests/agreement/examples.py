"""Builders of plain data for the measures, and of records to import."""

import json

from corpora.agreement.work import Rater, Text, Work
from corpora.schemes.built_in import mpqa

DSE, ESE = "direct-subjective", "expressive-subjectivity"
MONDAY = "2026-03-02T10:00:00Z"
TEXT = "Critics denounced the plan. It passed on Monday. What a mess."
SENTENCES = [[0, 27], [28, 48], [49, 61]]


def from_table(rows):
    """Two raters' ratings, from their contingency table."""
    cells = [(a, b) for a, row in enumerate(rows) for b, count in enumerate(row) for _ in range(count)]
    return [(rater, item, value) for item, cell in enumerate(cells) for rater, value in zip("AB", cell, strict=True)]


def from_coders(*lines):
    """A line for each coder and a character for each item, with a dot for a missing value."""
    return [(coder, item, int(v)) for coder, line in enumerate(lines) for item, v in enumerate(line) if v != "."]


def from_items(text):
    return from_coders(*zip(*text.split(), strict=True))


def work_of(*layers, sentences=None):
    """One document of 100 characters, which everyone finished, from each person's drafts."""
    drafts = [(rater, draft) for rater, layer in enumerate(layers) for draft in layer]
    rows = [
        (pk, 1, rater, d.type, d.start, d.end, json.dumps(d.attributes), json.dumps(d.fragments))
        for pk, (rater, d) in enumerate(drafts)
    ]
    raters = [Rater(rater, str(rater)) for rater in range(len(layers))]
    finished = [(1, rater.id, 0.0, True, 0.0) for rater in raters]
    return Work.of(mpqa(), [Text(1, "one", "x" * 100, sentences)], raters, len(raters), rows, finished)


def span(start, end, kind=DSE, **attributes):
    return {"type": kind, "start": start, "end": end, "attributes": attributes}


def label(sentence, value, attribute="subjectivity"):
    return span(*SENTENCES[sentence], "sentence", **{attribute: value})


def record(name, *, at=MONDAY, unfinished=(), text=TEXT, sentences=SENTENCES, **layers):
    """Each further keyword is a layer with its annotations. `at` is a time, or one for each layer."""
    kinds = {"gold": "gold", "robot": "model"}
    times = at if isinstance(at, dict) else dict.fromkeys(layers, at)
    return {
        "name": name,
        "text": text,
        "sentences": sentences,
        "layers": [
            {
                "name": layer,
                "kind": kinds.get(layer, "annotator"),
                "completed": False if layer in (*unfinished, "robot") else times[layer],
            }
            for layer in layers
        ],
        "annotations": [each | {"layer": layer} for layer, annotations in layers.items() for each in annotations],
    }


def values(figures, *names):
    return [figures[name]["value"] for name in names]
