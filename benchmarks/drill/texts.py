"""Seeded text, and the calls that put it on a site and read it back."""

import json
import random
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.drill.findings import until
from tests.site import Api

Record = dict[str, Any]

PEOPLE = "critics voters ministers farmers teachers nurses students judges editors miners".split()  # noqa: SIM905
THINGS = "plan budget report bridge treaty harbour railway contract schedule election".split()  # noqa: SIM905
FEELINGS = "anger hope fear pride doubt despair hatred joy contempt sorrow delight grief".split()  # noqa: SIM905
SENTENCES = {
    "subjective": [
        "The {people} expressed their {feeling} about the {thing} of {number}.",
        "A wave of {feeling} swept over the {people} who denounced the awful {thing} of {number}.",
        "Many {people} were filled with {feeling}, and called {thing} {number} a disgrace.",
    ],
    "objective": [
        "The {people} discussed {thing} {number} at a meeting on Monday.",
        "A copy of {thing} {number} was sent to the {people} in March.",
        "Two {people} signed the {thing}, which has {number} pages.",
    ],
}


def records(seed: str, documents: int, *, sentences: int = 5, layers: Sequence[str] = ("gold",)) -> Iterator[Record]:
    """In each layer, every sentence has a label and a span on its second word."""
    rng = random.Random(seed)
    for number in range(documents):
        text, annotations = "", []
        for _ in range(sentences):
            label = rng.choice(list(SENTENCES))
            words = {"people": rng.choice(PEOPLE), "thing": rng.choice(THINGS), "feeling": rng.choice(FEELINGS)}
            sentence = rng.choice(SENTENCES[label]).format(**words, number=rng.randrange(10**6))
            start, (first, second, *_) = len(text), sentence.split()
            whole = {"start": start, "end": start + len(sentence), "attributes": {"subjectivity": label}}
            word = {"start": start + len(first) + 1, "end": start + len(first) + 1 + len(second)}
            for layer in layers:
                annotations += [
                    {"type": "sentence", "layer": layer, **whole},
                    {"type": "agent", "layer": layer, **word},
                ]
            text += f"{sentence} "
        yield {"name": f"{seed}-{number}", "text": text, "annotations": annotations}


def jsonl(rows: Iterator[Record]) -> bytes:
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def new_corpus(api: Api, name: str) -> int:
    return api.json("POST", "corpora/", json={"project": "lab", "name": name})["id"]


def start_import(api: Api, corpus: int, content: bytes) -> Record:
    return api.json("POST", f"corpora/{corpus}/imports/", files={"file": ("a.jsonl", content)}, data={"analyse": False})


def ended(api: Api, job: Record) -> Record:
    path = f"jobs/{job['id']}/"
    return until(lambda: (now := api.json("GET", path))["ended_at"] and now, f"“{job['title']}”", every=0.5)


def done(api: Api, job: Record) -> Record:
    if (job := ended(api, job))["state"] != "done":
        raise RuntimeError(f"“{job['title']}” is {job['state']}: {job['error']}")
    return job


def under_way(api: Api, job: Record) -> None:
    until(lambda: api.json("GET", f"jobs/{job['id']}/")["progress"] > 0, f"“{job['title']}” to begin", every=0.05)


def imported(api: Api, name: str, rows: Iterator[Record]) -> int:
    done(api, start_import(api, corpus := new_corpus(api, name), jsonl(rows)))
    return corpus


def export(api: Api, corpus: int) -> bytes:
    answer = api.get(f"corpora/{corpus}/export.jsonl")
    answer.raise_for_status()
    return answer.content


def listed(api: Api, path: str) -> list[Record]:
    return api.json("GET", path, params={"page_size": 1000})["results"]
