"""Training, evaluating and applying the models that learn from labelled sentences and expressions."""

import io
import json

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from classifiers.applying import verdicts_at
from classifiers.cases import cases_of
from classifiers.models import Application, ModelVersion
from classifiers.versions import load as load_model
from corpora.models import Annotation, Document
from corpora.records import text_hash
from lexicon.review.entering import set_name
from tests.classifiers.examples import JOINTS, PEOPLE, USES, O, S

FINISHED = [{"name": "gold", "kind": "gold", "completed": "2027-01-02T10:00:00Z"}]
OPINIONS = [f"The {person} is {word}." for person in PEOPLE for word in ("absurd", "absurd now")]
FACTS = [f"Her {joint} healed perhaps on {day}." for joint in JOINTS for day in ("Monday", "Friday")]


def marked(text, word=None, **fields):
    """A finished document of one sentence, in which `word` is a negative expression."""
    start, attributes = text.index(word or text), {"intensity": "high", "polarity": "negative"}
    span = {"type": "expressive-subjectivity", "start": start, "end": start + len(word or ""), "attributes": attributes}
    return {"text": text, "layers": FINISHED, "annotations": [span] if word else [], **fields}


@pytest.fixture
def corpus(load, clues):
    """Every "absurd" is negative and no "perhaps" is subjective. Two documents are held out."""
    held_out = [marked("The plan is absurd.", "absurd", split="test"), marked("It is perhaps May.", split="test")]
    return load([*(marked(text, "absurd") for text in OPINIONS), *map(marked, FACTS), *held_out])


@pytest.mark.parametrize(
    ("task", "kind", "attribute", "labels", "words"),
    [
        ("sentence", "sentence", "subjectivity", (S, O), {*OPINIONS, *FACTS}),
        ("expression", "clue-use", "subjectivity", (S, O), {"absurd", "perhaps"}),
        ("polarity", "clue-use", "polarity", ("negative", "neutral"), {"absurd", "perhaps"}),
    ],
)
def test_a_task_is_trained_evaluated_applied_and_explained(
    corpus, train, command, api_as, browse_as, viewer, task, kind, attribute, labels, words
):
    version = train("model", task, "news", "--lexicon", "clues")
    scores, texts = version.scores, dict(Document.objects.values_list("pk", "text"))
    assert (version.method, scores["folds"], scores["instances"], scores["baseline"]) == ("encoder", 10, 24, 0.5)
    assert [scores["classes"][label]["answers"][label] for label in labels] == [12, 12]
    assert {texts[case.document][case.start : case.end] for case in cases_of(version)} == words
    assert version.features[0] == load_model(version).predictor.telling_features()[0]._asdict()

    result = command("evaluate", "lab/model", "--corpus", "news")
    assert (result["instances"], result["seen_in_training"]) == (2, 24)
    assert [case.truth for case in cases_of(version.evaluations.get())] == list(labels)

    result = command("classify", "lab/model", "--corpus", "news")
    assert [result[label] for label in labels] == [13, 13]
    api, pages, application = api_as(viewer), browse_as(viewer), Application.objects.get()
    search = {"by": "model@1", "type": kind, "attribute": attribute, "label": labels[0]}
    assert api.get(f"/api/v1/corpora/{corpus.pk}/documents/", search).json()["count"] == 13
    first = api.get(f"/api/v1/predictions/{application.layer_id}/", {"show": labels[0]}).json()["results"][0]
    why = first if task == "sentence" else first["marks"][0]
    assert 0.5 < why["confidence"] <= 1 and labels[0] in why["reason"]
    for page in (
        pages.get(application.get_absolute_url(), {"show": labels[0]}),
        pages.get(f"/documents/{first['document']}/verdicts/0/?layer=model@1"),
        pages.post("/projects/lab/classify/", {"model": "model@1", "text": first["text"]}),
    ):
        assert f"Confidence {why['confidence']:.2f}. " in page.text


@pytest.mark.parametrize("task", ["expression", "polarity"])
def test_the_papers_method_is_stored_and_applied(corpus, train, command, task):
    assert train("model", task, "news", "--lexicon", "clues", "--method", "paper").method == "paper"
    assert command("evaluate", "lab/model", "--corpus", "news")["accuracy"] == 1


def test_the_page_trains_on_chosen_feature_sets_and_a_file_is_explained(corpus, browse_as, curator, work, tmp_path):
    form = {"name": "nb", "corpora": "news", "lexicons": "clues", "features": "manual"}
    assert browse_as(curator).post("/projects/lab/train/sentence/", form).status_code == 302
    work()
    version = ModelVersion.objects.get()
    assert version.parameters["features"] == load_model(version).predictor.features == ["manual"]
    (path := tmp_path / "note.txt").write_text("That is absurd.")
    call_command("classify", "lab/nb", str(path), stdout=(printed := io.StringIO()))
    # Each of the two clue features has 12 + 1 sentences for subjective against 0 + 1: odds of 169 to 1.
    assert "Confidence 0.99. " in printed.getvalue() and "strong clues (one)" in printed.getvalue()


def test_a_sense_changes_naive_bayes_and_the_sense_models_texts_are_not_scored(corpus, swsd, load, train, command):
    load([marked(USES[0][0], "pain"), *(marked(f"It is {day}.") for day in ("May", "June", "July"))])
    version = train("nb", "sentence", "news", "--lexicon", "clues", "--swsd", "swsd", "--features", "manual")
    assert (version.scores["instances"], version.parameters["examples"]) == (27, 28)
    assert "Left out, from the scores only, documents whose text its SWSD model saw in training: 1." in version.notes
    load([marked("The pain in her foot eased.")], corpus="diary")
    scores = command("evaluate", "lab/nb", "--corpus", "diary")
    [case] = cases_of(version.evaluations.get())
    assert (case.without_senses, scores["accuracy"], scores["without_senses"]["accuracy"]) == (S, 1, 0)


def test_texts_whose_labels_suggested_the_lexicons_seeds_are_never_scored(corpus, clues, train, command):
    run = corpus.project.bootstrap_runs.get(pk=command("bootstrap", "lab/news", "--seeds", "boss")["run"])
    run.labels_seen = [text_hash(OPINIONS[0]), text_hash("The plan is absurd.")]
    run.save()
    clues.sets.create(name=set_name(run)).members.create(entry=clues.entries.first(), strength="strong")
    assert train("nb", "sentence", "news", "--lexicon", "clues", "--method", "paper").scores["instances"] == 23
    assert command("evaluate", "lab/nb", "--corpus", "news", "--split", "test")["instances"] == 1


@pytest.mark.parametrize(
    ("task", "texts", "message"),
    [
        ("sentence", FACTS[:3], "at least 10 labelled sentences, and found 3. .* the method rules"),
        ("sentence", FACTS, "All 12 labelled sentences are objective"),
        ("polarity", FACTS, "All 12 labelled uses of clues are neutral"),
    ],
)
def test_too_few_labels_or_one_class_get_an_explanation(load, clues, train, task, texts, message):
    load(map(marked, texts))
    with pytest.raises(CommandError, match=message):
        train("model", task, "news", "--lexicon", "clues")


def test_labels_in_one_document_train_a_model_without_scores(load, clues, train):
    load([marked(" ".join([OPINIONS[0], *FACTS]), "absurd")])
    version = train("model", "sentence", "news", "--lexicon", "clues")
    assert (version.scores, cases_of(version)) == (None, [])
    assert any("a labelled document to hold out" in note for note in version.notes)


def test_a_file_and_predictions_from_before_models_had_learners_still_open(project, news, command, viewer):
    stored = {"model": {"clues": [[[["absurd", "adj", False]], "strong", ""]], "senses": None}, "seen": []}
    file = default_storage.save("models/old.json", ContentFile(json.dumps(stored)))
    old = project.model_versions.create(name="old", version=1, task="sentence", method="rules", seed=0, file=file)
    assert command("evaluate", "lab/old", "--corpus", "news")["accuracy"] == 3 / 4
    layer, document = news.layers.create(name=str(old), kind="model"), news.documents.earliest("pk")
    counts = {"subjectivity": S, "strong": 2, "weak": 0, "strong_nearby": 0, "weak_nearby": 0}
    Annotation.objects.create(document=document, layer=layer, type="sentence", start=0, end=21, attributes=counts)
    [(_, why)] = verdicts_at(viewer, document, 0, [layer.name])
    assert (why.verdict, why.reason, cases_of(old)) == (S, "It has 2 strong clues, and two are enough.", [])
