import base64
import io
import json
import zlib
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.db import models

from classifiers.algorithms.allwords.packing import packed, unpacked
from classifiers.cases import cases_of
from classifiers.leakage import texts_behind
from classifiers.models import ModelVersion
from corpora.adjudication.loading import sheet_of
from corpora.editing.history import revert
from corpora.models import Annotation, Change, Document, Layer
from corpora.text.encoder import session_of
from lexicon.models import EntryChange
from subjsite.accounts.models import Project, User
from subjsite.accounts.tokens import issue_token
from subjsite.archives.projects import importing
from subjsite.archives.projects.contents import LEFT_OUT, carried_models, is_carried, leads_outside, rows_in
from subjsite.archives.projects.ids import IdMap
from subjsite.archives.projects.renumbering import Renumbering
from subjsite.archives.projects.sizes import check_sizes
from subjsite.archives.projects.staging import FILE_NAMES
from subjsite.archives.rows import all_models, fields_of
from subjsite.errors import Refusal
from subjsite.jobs.models import Job
from subjsite.jobs.recovery import worker_gone
from subjsite.jobs.running import worker_name
from tests.archives.world import TEXT, command, exported, members_of, repack, tampered, without_ids

HOLD_NO_IDS = """
    Annotation.attributes Annotation.fragments Document.subsets Document.metadata Document.sentences
    ProjectScheme.definition Snapshot.pseudonyms Entry.words ReviewedEntry.clue Sense.examples Candidate.patterns
    SeedSuggestion.nouns SeedSuggestion.labels_seen BootstrapRun.missing_seeds BootstrapRun.labels_seen
    BootstrapRun.verdicts BootstrapRun.statistics ModelVersion.parameters ModelVersion.scores ModelVersion.features
    ModelVersion.notes Evaluation.scores Application.counts Curve.points Curve.gain Curve.notes Experiment.parameters
    Experiment.tables Experiment.notes
"""


def test_every_model_is_carried_or_left_out_and_every_column_that_could_hold_ids_is_accounted_for():
    for model in all_models():
        assert is_carried(model) != bool({model._meta.app_label, model._meta.label} & LEFT_OUT.keys()), model
    fields = [field for model in carried_models() for field in fields_of(model)]
    renumbered = Renumbering({model: IdMap(model, []) for model in carried_models()}).columns
    for field in fields:
        if isinstance(field, models.JSONField) or field.name.endswith("_id"):
            assert (str(field) in renumbered) != (str(field).partition(".")[2] in HOLD_NO_IDS.split()), field
        assert field.null or not leads_outside(field), field
    assert {str(field) for field in fields if isinstance(field, models.FileField)} == FILE_NAMES.keys()


def figures(project):
    agreement = command("agreement", f"{project}/news", "--attribute", "polarity")
    return {name: value for name, value in agreement.items() if name not in ("key", "computed_at")}


def test_an_imported_project_is_the_same_under_new_ids(world, outsider, tmp_path):
    outsider.memberships.get().project.guidelines.create(text="Xylophones", author=outsider)
    ann = User.objects.get(username="ann")
    ann.set_password("a long password")
    ann.email = "ann@example.org"
    ann.save()
    secrets = [ann.password, ann.email, issue_token(ann)[:8], "Xylophones", "outsider"]
    command("export_project", "lab", "--output", archive := tmp_path / "lab.zip")
    assert not [secret for secret in secrets if secret.encode() in b"".join(members_of(archive).values())]

    result = command("import_project", archive, "--name", "Copy", "--person", "bob=outsider")
    copy = Project.objects.get(slug="copy")
    for model in set(carried_models()) - {copy.memberships.model}:
        assert rows_in(copy, model).count() == rows_in(world, model).count() > 0, model
    assert (copy.description, result["stand_ins"]) == (world.description, ["ann (imported)", "cy (imported)"])
    assert list(copy.memberships.values_list("user__username", "role")) == [("outsider", "annotator")]
    layers = Layer.objects.filter(corpus__project=copy, kind="annotator").order_by("name")
    assert [(layer.user.is_active, layer.user == outsider) for layer in layers] == [(False, False), (True, True)]
    assert not layers[0].user.has_usable_password()

    assert without_ids(exported(tmp_path, "copy")) == without_ids(exported(tmp_path))
    assert [figures("copy")[name] for name in ("items", "observed")] == [2, 0.5]
    assert figures("copy")["krippendorff_alpha"] == figures("lab")["krippendorff_alpha"]
    (text := tmp_path / "new.txt").write_text("Anger and fear. It passed.")
    assert command("classify", "copy/rules", text)["results"] == command("classify", "lab/rules", text)["results"]
    with copy.snapshots.get().open() as new, world.snapshots.get().open() as old:
        assert (new.read(), new.name != old.name) == (old.read(), True)
    assert copy.model_versions.exclude(network="").values("network").order_by().distinct().count() == 1

    corpus, lexicon, run = copy.corpora.get(), copy.lexicons.get(), copy.bootstrap_runs.get()
    scored = {case.document for case in cases_of(copy.model_versions.get(name="rules").evaluations.get())}
    assert len(scored) == 2 and scored < set(corpus.documents.values_list("pk", flat=True))
    assert run.parameters["selection"]["corpora"] == [corpus.pk]
    assert texts_behind([lexicon]) == {"0" * 32}
    fear = lexicon.entries.get(text="fear")
    assert fear.memberships.get().origin == f"basilisk run {run.pk}, reviewed by cy"
    assert list(EntryChange.objects.get(entry_id=fear.pk).after["sets"]) == [f"basilisk-run-{run.pk}"]

    document = corpus.documents.get(name="wire")
    board = sheet_of(document).board
    assert [case.ruling.sources == board.sources(case) for case in board.cases if case.ruling] == [True, True]
    assert {case.gold.type for case in board.cases if case.ruling} == {"agent", "direct-subjective"}
    unlinking = Change.objects.filter(layer=layers[1], before__isnull=False).earliest("pk")
    revert(author=User.objects.get(pk=outsider.pk), change=unlinking, and_later=True)
    [source] = layers[1].annotations.get(start=27).links["nested-source"]
    assert TEXT[layers[1].annotations.get(pk=source).start :].startswith("They")


def upload(api, archive, **fields):
    file = SimpleUploadedFile("lab.zip", archive)
    return api.post("/api/v1/project-imports/", {"file": file, **fields}, format="multipart")


def test_over_rest_nothing_shows_until_the_import_ends_and_a_dead_worker_doubles_nothing(
    document, manager, outsider, api_as, work, monkeypatch
):
    Annotation.objects.create(document=document, layer=document.corpus.layers.get(), type="agent", start=0, end=7)
    api_as(manager).post("/api/v1/projects/lab/archive/")
    work()
    archive = api_as(manager).get("/api/v1/projects/lab/archive/").getvalue()
    api, owner = api_as(outsider), api_as(User.objects.create_superuser("owner"))
    assert "Choose another name" in upload(api, archive).text
    assert "whoever runs this site" in upload(api, archive, name="Copy", same_people=True).text
    assert "It has: manager." in upload(api, archive, name="Copy", me="nobody").text
    job, seen = upload(api, archive, name="Copy").json()["id"], []

    def corpora():
        return [client.get("/api/v1/corpora/").json()["count"] for client in (api, owner, api_as(manager))]

    def look_and_die_once(project):
        seen.append((Document.objects.count(), corpora(), api.get("/api/v1/projects/").json()["count"]))
        if len(seen) == 1:
            worker_gone(worker_name(), killed=True)

    monkeypatch.setattr(importing, "check_project", look_and_die_once)
    work()
    assert seen == [(2, [0, 1, 1], 1)] * 2
    assert api.get(f"/api/v1/jobs/{job}/").json()["result"]["stand_ins"] == ["manager (imported)"]
    assert (corpora(), Annotation.objects.count()) == ([1, 2, 1], 2)
    assert api.get("/api/v1/projects/copy/").json()["role"] == "manager"


def test_an_archive_cannot_reach_outside_its_project_and_a_refused_one_leaves_nothing(world, tmp_path):
    command("export_project", "lab", "--output", whole := tmp_path / "lab.zip")
    manifest = json.loads(members_of(whole)["subjsite.json"])
    manifest["tables"]["corpora_annotation"]["rows"] = 10**9
    other = Document.objects.create(corpus=(corpus := world.corpora.get()), source=corpus.sources.get(), length=0)
    foreign = Annotation.objects.create(document=other, layer=corpus.layers.first(), start=0, end=0)
    counts = {model: model._base_manager.count() for model in (*carried_models(), User)}
    swollen = base64.b64encode(zlib.compress(bytes(10**6))).decode()
    with ZipFile(network := io.BytesIO(), "w", ZIP_DEFLATED) as zipped:
        zipped.writestr("model.onnx", bytes(10**6))
    deflated = {f"files/{world.model_versions.get(name='tuned').network.name}": network.getvalue()}
    for path, message in {
        repack(tmp_path / "0.zip", members_of(whole), tables=manifest["tables"]): "rows at most",
        tampered(whole, tmp_path / "1.zip", "corpora_annotation", document_id=other.pk): "that it does not have",
        tampered(whole, tmp_path / "2.zip", "corpora_annotation", end=10**6): "outside its document",
        tampered(whole, tmp_path / "3.zip", "corpora_annotation", start="1"): "cannot hold",
        tampered(whole, tmp_path / "4.zip", "corpora_annotation", links='{"target": 1}'): "cannot be read",
        tampered(whole, tmp_path / "5.zip", "corpora_document", length=10**6): "does not have its length",
        tampered(whole, tmp_path / "6.zip", "corpora_analysis", parse=swollen): "far larger than its text",
        repack(tmp_path / "7.zip", members_of(whole) | deflated): "packed again",
    }.items():
        with pytest.raises(CommandError, match=message):
            command("import_project", path, "--name", "Copy")
    assert {model: model._base_manager.count() for model in counts} == counts
    assert not Job.objects.filter(untidy=True, kind="import-project").exists()

    Project.objects.exclude(hidden_since=None).update(hidden_since="2020-01-01T00:00Z")
    links = json.dumps({"target": [foreign.pk]})
    tampered(whole, whole, "corpora_annotation", links=links)
    tampered(whole, whole, "classifiers_modelversion", file="../secret-key")
    assert "lacks 1 file" in command("import_project", whole, "--name", "Copy")["warnings"][0]
    copy = Project.objects.exclude(slug="lab").get()
    assert not Annotation.objects.filter(pk__in=rows_in(copy, Annotation).earliest("pk").links["target"]).exists()
    assert copy.model_versions.get(name="rules").file.name.startswith("models/")


def test_a_model_that_is_too_large_is_refused(world, monkeypatch):
    monkeypatch.setattr("subjsite.archives.projects.sizes.MAX_FILES", [(ModelVersion, "file", 10)])
    with pytest.raises(Refusal, match="model's file in this archive is larger"):
        check_sizes(world)
    monkeypatch.setattr("classifiers.algorithms.allwords.packing.MAX_UNPACKED", 1000)
    assert unpacked(packed(np.ones((9, 100)))).shape == (9, 100)
    with pytest.raises(Refusal, match="larger than the limit"):
        unpacked(packed(np.ones((10, 100))))


def onnx_that_returns(*weights):
    """A graph whose output is its four bytes of weights, written as protobuf's numbered fields."""

    def message(*fields):
        return b"".join(bytes([n << 3, v]) if type(v) is int else bytes([n << 3 | 2, len(v)]) + v for n, v in fields)

    tensor = message((1, 4), (2, 2), (8, b"w"), *[(n, message(*v) if type(v) is list else v) for n, v in weights])
    node, output = message((1, b"w"), (2, b"y"), (4, b"Identity")), message((1, message((1, 2))))
    graph = message((1, node), (2, b"g"), (5, tensor), (12, message((1, b"y"), (2, output))))
    return message((1, 8), (7, graph), (8, message((2, 17))))


def test_a_network_cannot_name_a_file_of_the_server_as_its_weights(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_bytes(b"mine")
    assert bytes(session_of(onnx_that_returns((9, b"ours"))).run(None, {})[0]) == b"ours"
    with pytest.raises(Exception, match="notes"):
        session_of(onnx_that_returns((13, [(1, b"location"), (2, b"notes")]), (14, 1)))
