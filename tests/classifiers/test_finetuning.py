"""The method finetuned. Only the long tests need PyTorch."""

import os
import sys

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from classifiers.algorithms.finetuned.encoders import vocabulary_in
from classifiers.algorithms.finetuned.heads import CLUE_WEIGHT, HEADS, examples_of
from classifiers.algorithms.tasks import Text
from classifiers.cases import cases_of
from classifiers.deleting import delete_version
from classifiers.models import ModelVersion
from corpora.records import Draft
from corpora.text.download import encoder_folder
from corpora.text.encoder import MAX_PIECES, tokenizer_of
from corpora.text.parser import parse_texts
from corpora.text.segments import segments
from lexicon.clues import Clue, Matcher
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import cancel_job
from subjsite.jobs.running import Run
from tests.classifiers.test_learned_models import FACTS, OPINIONS, marked

SMALLEST = "sentence-transformers/all-MiniLM-L6-v2"
ORDER = {"project": "lab", "name": "tuned", "task": "sentence", "corpora": ["news"], "lexicons": ["clues"]}
TUNING = ["--lexicon", "clues", "--method", "finetuned", "--encoder", SMALLEST]


@pytest.fixture
def corpus(load, clues):
    return load([*(marked(text, "absurd") for text in OPINIONS), *map(marked, FACTS)])


@pytest.fixture
def pytorch():
    if not os.environ.get("CI"):
        pytest.importorskip("torch", reason="Fine-tuning needs requirements-finetuned.txt.")


@pytest.fixture(scope="module")
def tokenizer():
    return tokenizer_of(vocabulary_in(encoder_folder()))


def examples(tokenizer, words, sentences, **labels):
    [parse] = parse_texts([(words, segments(words, sentences))])
    clue = Clue.from_data([["preposterous", "anypos", False]], "strong", "negative")
    return list(examples_of(Text(parse, **labels), tokenizer, Matcher([clue])))


def test_each_piece_has_its_words_label_and_a_share_of_its_weight(tokenizer):
    span = Draft("expressive-subjectivity", 8, 20, {"polarity": "negative"})
    [own] = examples(tokenizer, "It is\r\n preposterous.", [(0, 21)], expressions=[span])
    pieces = np.array([tokenizer.id_to_token(piece) for piece in own.ids])
    assert list(pieces) == ["[CLS]", "it", "is", "prep", "##ost", "##ero", "##us", ".", "[SEP]"]
    labels, weights = (dict(zip(HEADS, table.T, strict=True)) for table in (own.labels, own.weights))
    assert list(pieces[labels["expressive-subjectivity inside"] == 1]) == ["prep", "##ost", "##ero", "##us"]
    assert [HEADS["polarity"].labels[label] for label in labels["polarity"][2:4]] == ["neutral", "negative"]
    assert weights["polarity"] / HEADS["polarity"].weight == pytest.approx([0, 1, 1, *[CLUE_WEIGHT / 4] * 4, 1, 0])
    unlabelled = {"sentence", "direct-subjective polarity", *(name for name in HEADS if "intensity" in name)}
    assert {name for name in HEADS if not weights[name].any()} == unlabelled


def test_a_long_sentence_is_windowed_and_an_unlabelled_one_left_out(tokenizer):
    words = "No. " + "very " * MAX_PIECES + "bad"
    found = examples(tokenizer, words, [(0, 3), (4, len(words))], sentence_labels=[None, "subjective"])
    assert [tokenizer.id_to_token(own.ids[-2]) for own in found] == ["very", "bad"]


def test_what_cannot_be_fine_tuned_is_refused_at_once(corpus, api_as, browse_as, curator, train, tmp_path):
    train("rules", "sentence", "news", "--method", "rules", "--lexicon", "clues")
    for options, message in [
        ({"encoder": str(tmp_path)}, "is not the name of a model on Hugging Face"),
        ({"encoder": "../models"}, "is not the name of a model on Hugging Face"),
        ({"epochs": 0}, "from 1 to 100"),
        ({"method": "paper", "epochs": 2}, "Only the method finetuned"),
        ({"weights_from": "rules"}, "rules@1 is not fine-tuned"),
        ({"weights_from": "rules", "epochs": 2}, "not trained again"),
    ]:
        response = api_as(curator).post("/api/v1/models/", ORDER | {"method": "finetuned"} | options)
        assert response.status_code == 400 and message in response.text
    typed = ORDER | {"method": "finetuned", "encoder": str(tmp_path)}
    assert "is not the name of a model" in browse_as(curator).post("/projects/lab/train/polarity/", typed).text
    with pytest.raises(CommandError, match=r"it has no config\.json"):
        train("tuned", "sentence", "news", "--method", "finetuned", "--encoder", tmp_path)


def test_without_pytorch_it_says_what_to_install(corpus, train, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(CommandError, match=r"pip install -r requirements-finetuned\.txt"):
        train("tuned", "sentence", "news", *TUNING)


@pytest.mark.long
def test_one_training_serves_every_task_and_needs_no_pytorch_afterwards(
    pytorch, corpus, train, api_as, viewer, monkeypatch, django_capture_on_commit_callbacks
):
    first = train("tuned", "sentence", "news", *TUNING, "--epochs", "20")
    assert first.parameters["tasks"] == ["sentence", "expression", "polarity", "spans"]
    assert (first.parameters["documents"], first.scores["instances"], first.scores["accuracy"]) == (19, 5, 1)

    monkeypatch.setitem(sys.modules, "torch", None)
    models = {
        task: train(task, task, "news", "--lexicon", "clues", "--from", "tuned") for task in ("polarity", "spans")
    }
    assert {case.document for case in cases_of(models["polarity"])} == {case.document for case in cases_of(first)}
    assert models["polarity"].scores["accuracy"] == 1
    assert models["spans"].scores["classes"]["expressive-subjectivity"]["f1"] == 1
    text = "The judge is absurd. Her wrist healed perhaps on Sunday."
    found = api_as(viewer).post(f"/api/v1/models/{first.pk}/classify/", {"text": text}).json()["sentences"]
    assert [own["verdict"] for own in found] == ["subjective", "objective"]
    assert "“absurd”" in found[0]["reason"]

    name = first.network.name
    for version in (first, *models.values()):
        assert version.network.name == name and default_storage.exists(name)
        with django_capture_on_commit_callbacks(execute=True):
            delete_version(version)
    assert not default_storage.exists(name)


@pytest.mark.long
def test_it_shows_progress_and_stops_when_cancelled(pytorch, corpus, api_as, curator, work, monkeypatch):
    monkeypatch.setattr("subjsite.jobs.running.REPORT_EVERY", 0)
    report, messages = Run.progress, []

    def cancelling(run, fraction, message):
        report(run, fraction, message)
        messages.append(message)
        if "epoch 2" in message:
            cancel_job(Job.objects.get(pk=run.job.pk))

    monkeypatch.setattr(Run, "progress", cancelling)
    job = api_as(curator).post("/api/v1/models/", ORDER | {"method": "finetuned", "encoder": SMALLEST}).json()
    work()
    assert [message.split(": ")[-1] for message in messages[-3:]] == [f"epoch {n} of 30" for n in (1, 1, 2)]
    assert Job.objects.get(pk=job["id"]).state == "cancelled" and not ModelVersion.objects.exists()
