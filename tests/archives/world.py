"""A small project with a row in every table that its archive carries, and ways to look at it and to tamper with it."""

import hashlib
import io
import json
from zipfile import ZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import call_command

from classifiers.models import Curve, ModelVersion, Rejection, SuggestionSource
from corpora.adjudication.whole_corpus import start_merge
from corpora.editing.annotating import add_annotation, delete_annotation, writable_layer
from corpora.editing.commenting import add_comment
from corpora.editing.finishing import finish_document
from corpora.models import Showing
from corpora.team.assigning import assign, put_first
from lexicon.clues import Clue, Word
from lexicon.editing import add_entry, delete_entry
from lexicon.review.judging import judge_word
from subjsite.accounts.members import add_member
from subjsite.accounts.projects import create_project
from subjsite.jobs.running import execute

TEXT = "Critics voiced anger. They voiced fear. It passed."
# Keys out of order, and numbers that PostgreSQL respells.
METADATA = {"zone": "Zürich 🙂", "a": {"yy": 1, "x": [1e20, -0.0, 1.5e-7]}}


def command(*arguments):
    call_command(*map(str, arguments), "--json", stdout=(printed := io.StringIO()))
    return json.loads(printed.getvalue())


def build(folder, name="lab"):
    project = create_project(name=name, description="Notes on the news")
    ann, bob, cy = (
        add_member(project=project, username=username, role=role).user
        for username, role in (("ann", "annotator"), ("bob", "annotator"), ("cy", "manager"))
    )
    labelled = [
        {"text": text, "annotations": [{"type": "sentence", "start": 0, "end": len(text), "attributes": said}]}
        for text, said in [("Anger, anger!", {"subjectivity": "subjective"}), ("It is.", {"subjectivity": "objective"})]
    ]
    records = [{"name": "wire", "text": TEXT, "metadata": METADATA}, *labelled]
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    command("import_corpus", f"{name}/news", folder / "news.jsonl")
    corpus = project.corpora.get()
    document = corpus.documents.get(name="wire")
    assign(corpus=corpus, people=["ann", "bob"], per_document=2, overlap=1, seed=0)
    _annotate(document, ann, "negative")
    _annotate(document, bob, "positive")
    execute(start_merge(user=cy, corpus=corpus, rule="unanimous").pk)
    add_comment(author=ann, document=document, text="Whose anger?", flagged=True)
    project.guidelines.create(text="Mark the *shortest* span.", author=cy)
    _grow_lexicon(project, cy)
    _train(project, document, ann)
    command("snapshot", f"{name}/news", "v1")
    return project


def _annotate(document, author, polarity):
    """A source, a span that links to it, and a second source that is deleted and lives on in the history."""
    place = {"author": author, "document": document, "layer": writable_layer(author, document)}
    critics, they = (add_annotation(**place, type="agent", start=start, end=end) for start, end in [(0, 7), (22, 26)])
    said = {"type": "direct-subjective", "attributes": {"polarity": "negative", "intensity": "high"}}
    add_annotation(**place, **said, start=8, end=20, links={"nested-source": [critics.pk]})
    said["attributes"] = {"polarity": polarity}
    add_annotation(**place, **said, start=27, end=38, links={"nested-source": [they.pk]})
    delete_annotation(author=author, annotation=they, revision=1)
    finish_document(document=document, layer=place["layer"])


def _grow_lexicon(project, curator):
    lexicon = project.lexicons.get()
    add_entry(lexicon, Clue((Word("anger"),), "strong"), author=curator)
    delete_entry(add_entry(lexicon, Clue((Word("quibble"),), "weak"), author=curator), author=curator)
    run = command("bootstrap", f"{project.slug}/news", "--seeds", "anger", "--method", "basilisk")["run"]
    project.bootstrap_runs.update(labels_seen=["0" * 32])
    proposed = {"rank": 100, "score": 1, "round": 1, "uses": 1}
    project.bootstrap_runs.get().candidates.get_or_create(word="fear", defaults=proposed)
    judge_word(project, author=curator, word="fear", pos="noun", value="strong", run=run)
    project.seed_suggestions.create(sentences=1, subjective=1, nouns=[], labels_seen=[])
    sense = project.senses.create(inventory="own", key="anger%1", lemma="anger")
    project.judgements.create(sense=sense, rater=curator, value="S")


def _train(project, document, annotator):
    rules = f"{project.slug}/rules"
    model = command("train", rules, "--task", "sentence", "--corpus", "news", "--method", "rules")["model"]
    command("evaluate", rules, "--corpus", "news")
    command("classify", rules, "--corpus", "news")
    put_first(document.corpus.layers.get(kind="model"), [document.pk])
    Showing.objects.create(document=document, layer=writable_layer(annotator, document), model="rules@1")
    Rejection.objects.create(document=document, user=annotator, type="agent", start=0, end=7)
    SuggestionSource.objects.create(corpus=document.corpus, model_id=model, despite_agreement=False)
    Curve.objects.create(model_id=model, data="news", measure="F1", points=[], gain={}, summary="Flat")
    parameters = {"documents": 0, "clues": 0, "lexicons": []}
    project.experiments.create(name="riloff2003", data="news", seed=0, parameters=parameters, tables=[], notes=[])
    network = default_storage.save("models/network.zip", ContentFile(b"shared weights"))
    for name in ("tuned", "sharing"):
        file = default_storage.save(f"models/{name}.json", ContentFile(b"{}"))
        fields = {"version": 1, "task": "sentence", "method": "finetuned", "seed": 0, "network": network}
        ModelVersion.objects.create(project=project, name=name, file=file, **fields)


def exported(folder, project="lab", format="jsonl"):
    command("export_corpus", f"{project}/news", "--format", format, "--output", folder / "export")
    return (folder / "export").read_bytes()


def without_ids(jsonl):
    """Records whose links give their targets' places."""
    records = [json.loads(line) for line in jsonl.splitlines()]
    for record in records:
        places = {annotation.pop("id"): place for place, annotation in enumerate(record["annotations"])}
        for annotation in record["annotations"]:
            annotation["links"] = {slot: [places[id] for id in ids] for slot, ids in annotation["links"].items()}
    return records


def members_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, members, **manifest_changes):
    """Write the members with checksums that match, as someone who knows the format would."""
    manifest = json.loads(members.pop("subjsite.json")) | manifest_changes
    manifest["sha256"] = {name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    with ZipFile(path, "w") as archive:
        for name, content in (members | {"subjsite.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path


def tampered(source, path, table, **values):
    """A copy in which the table's first row has these values."""
    members = members_of(source)
    columns = json.loads(members["subjsite.json"])["tables"][table]["columns"]
    first, _, rest = members[f"tables/{table}"].partition(b"\n")
    row = dict(zip(columns, json.loads(first), strict=True)) | values
    assert list(row) == columns
    members[f"tables/{table}"] = json.dumps(list(row.values())).encode() + b"\n" + rest
    return repack(path, members)
