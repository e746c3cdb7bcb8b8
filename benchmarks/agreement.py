"""Time the agreement dashboard for 5 annotators, 2,000 documents and 200,000 spans, in a data folder of its own.

DATABASE_URL can name an empty PostgreSQL database to use instead of SQLite.
"""

import json
import os
import random
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import django

PEOPLE, DOCUMENTS, SPANS = 5, 2000, 20
SENTENCE = "The committee said on Monday that the plan, which critics had denounced as reckless, would go ahead. "
VALUES = {"polarity": ["positive", "negative", "both", "neutral"], "intensity": ["low", "medium", "high", "extreme"]}
TYPES = ["direct-subjective", "expressive-subjectivity", "objective-speech-event", "agent"]
BEGAN = datetime(2026, 3, 2, tzinfo=UTC)


def random_span(rng: random.Random) -> dict[str, Any]:
    kind, start = rng.choice(TYPES), rng.randrange(5, len(SENTENCE) * SPANS - 35)
    attributes = {name: rng.choice(values) for name, values in VALUES.items() if kind in TYPES[:2]}
    return {"type": kind, "start": start, "end": start + rng.randint(8, 30), "attributes": attributes}


def version_of(span: dict[str, Any], rng: random.Random) -> dict[str, Any]:
    """One annotator's: a sixth are elsewhere, a third have other boundaries, and a fifth of the values are guessed."""
    if rng.random() < 1 / 6:
        return random_span(rng)
    moved = {edge: span[edge] + rng.randint(-3, 3) for edge in ("start", "end")} if rng.random() < 1 / 3 else {}
    values = {name: rng.choice(VALUES[name]) if rng.random() < 0.2 else v for name, v in span["attributes"].items()}
    return span | moved | {"attributes": values}


def records() -> Iterator[dict[str, Any]]:
    rng, people = random.Random(0), [f"annotator{number}" for number in range(1, PEOPLE + 1)]
    for number in range(DOCUMENTS):
        spans, finished = [random_span(rng) for _ in range(SPANS)], BEGAN + timedelta(days=number * 20 / DOCUMENTS)
        yield {
            "name": f"wire-{number}",
            "text": SENTENCE * SPANS,
            "sentences": [[i * len(SENTENCE), (i + 1) * len(SENTENCE) - 1] for i in range(SPANS)],
            "layers": [{"name": name, "kind": "annotator", "completed": finished.isoformat()} for name in people],
            "annotations": [version_of(span, rng) | {"layer": name} for name in people for span in spans],
        }


def timed(title: str, client: Any, address: str) -> bytes:
    wall, cpu = time.perf_counter(), time.process_time()
    response = client.get(address, headers={"host": "localhost"})
    print(f"{title:<44} {time.perf_counter() - wall:5.2f} s  ({time.process_time() - cpu:.2f} s of CPU)")
    assert response.status_code == 200, response.status_code
    return response.content


def main(home: Path) -> None:
    os.environ.update(SUBJSITE_HOME=str(home), DJANGO_SETTINGS_MODULE="subjsite.settings", OPENBLAS_NUM_THREADS="1")
    django.setup()
    from django.core.management import call_command
    from django.test import Client

    from corpora.editing.annotating import add_annotation, writable_layer
    from corpora.models import Annotation, Change, Corpus
    from subjsite.accounts.members import add_member
    from subjsite.accounts.projects import create_project

    (home / "news.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records()))
    call_command("migrate", verbosity=0)
    author = add_member(project=create_project(name="lab"), username="annotator1", role="curator").user
    call_command("import_corpus", "lab/news", home / "news.jsonl", "--no-analyse")
    corpus, client = Corpus.objects.get(), Client()
    # Spans made in the editor each have a line of history, which the fingerprint and the chart must read.
    rows = Annotation.objects.values("document_id", "layer_id", "id")
    Change.objects.bulk_create((Change(annotation_id=row.pop("id"), **row) for row in rows), batch_size=5000)
    Change.objects.update(at=BEGAN)
    client.force_login(author)
    client.get("/", headers={"host": "localhost"})

    dashboard = f"/corpora/{corpus.pk}/agreement/"
    first = timed("Computing the dashboard", client, dashboard)
    assert timed("Reopening it", client, dashboard) == first
    document = corpus.documents.earliest("pk")
    assert document.completions.filter(layer__user=author).exists()
    add_annotation(
        author=author, document=document, layer=writable_layer(author, document), type="agent", start=0, end=3
    )
    assert timed("After an edit to a finished document", client, dashboard) != first
    timed("Reopening it", client, dashboard)
    timed("The cases behind a figure", client, f"{dashboard}cases/?of=spans")
    chart = f"/api/v1/corpora/{corpus.pk}/agreement.svg?key={corpus.agreement_reports.latest('pk').key}"
    timed("The first chart, with loading matplotlib", client, chart)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
