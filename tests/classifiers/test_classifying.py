import io

import pytest
from django.core.management import CommandError, call_command

from classifiers.applying import classifying_order, with_counts
from classifiers.models import Application
from corpora.curation.curating import delete_documents, restore_documents
from corpora.models import Annotation, Document, Layer
from subjsite.jobs.queueing import cancel_job, enqueue, tidy_ended_jobs
from subjsite.jobs.running import execute
from tests.classifiers.examples import O, S

COUNTS = {"documents": 4, S: 2, O: 1, "undecided": 1, "changed": 0}


def predictions():
    rows = Annotation.objects.filter(layer__kind=Layer.Kind.MODEL).order_by("document", "start", "type")
    return list(rows.values_list("layer__name", "document", "type", "start", "end", "attributes"))


def test_classifying_a_corpus_fills_a_layer_named_for_the_model(rules, command):
    result = command("classify", "lab/rules", "--corpus", "news")
    assert result.items() >= (COUNTS | {"layers": ["rules@1"]}).items()
    assert Application.objects.get().counts == COUNTS
    assert [row[2:5] for row in predictions()[:3]] == [("sentence", 0, 21), ("clue", 6, 12), ("clue", 14, 20)]


def test_a_sense_model_counts_every_document_that_it_read(swsd, news, command):
    assert command("classify", "lab/swsd", "--corpus", "news")["summary"] == "Classified 4 documents: 2 objective."


@pytest.mark.parametrize("narrowed", [[], ["--subset", "objective"]])
def test_classifying_again_replaces_the_layer_and_keeps_other_documents_predictions(rules, command, narrowed):
    command("classify", "lab/rules", "--corpus", "news")
    before = predictions()
    command("classify", "lab/rules", "--corpus", "news", *narrowed)
    assert predictions() == before
    assert Layer.objects.filter(kind=Layer.Kind.MODEL).count() == 1
    assert with_counts(Application.objects.get()).counts == COUNTS


def test_the_counts_follow_documents_into_the_bin_and_out_again(rules, news, command, browse_as, viewer):
    command("classify", "lab/rules", "--corpus", "news")
    pages, url, first = browse_as(viewer), Application.objects.get().get_absolute_url(), news.documents.earliest("pk")
    delete_documents(corpus=news, documents=[first.pk])
    assert "1 subjective" in pages.get(url).text
    assert first.get_absolute_url() not in pages.get(url).text
    restore_documents(corpus=news, documents=[first.pk])
    assert "2 subjective" in pages.get(url).text


@pytest.mark.parametrize("classified_before", [False, True])
def test_a_cancelled_classification_changes_nothing(rules, project, command, classified_before):
    if classified_before:
        command("classify", "lab/rules", "--corpus", "news")
    before, layers = predictions(), set(Layer.objects.all())
    job = enqueue(classifying_order(rules, corpora=["news"]), project=project, user=None)
    execute(job.pk)
    execute(job.children.get().pk)
    assert len(predictions()) > len(before) and set(Layer.objects.shown()) == layers
    cancel_job(job)
    tidy_ended_jobs()
    assert (predictions(), set(Layer.objects.all())) == (before, layers)


def test_a_file_is_classified_without_being_stored(aware, command, tmp_path):
    (path := tmp_path / "note.txt").write_text("The pain in her foot is absurd.")
    documents = Document.objects.count()
    [sentence] = command("classify", "lab/aware", path)["results"][0]["sentences"]
    assert (sentence["verdict"], sentence["without_senses"]) == ("undecided", S)
    assert [(mark["text"], mark["dropped"]) for mark in sentence["marks"]] == [("pain", True), ("absurd", False)]
    assert (Document.objects.count(), predictions()) == (documents, [])


def test_the_path_may_follow_an_option(rules, tmp_path):
    (path := tmp_path / "note.txt").write_text("It is absurd,\nabsurd.")
    call_command("classify", "lab/rules", "--format", "text", str(path), stdout=(printed := io.StringIO()))
    assert printed.getvalue().splitlines()[1] == "subjective\tIt is absurd, absurd."


@pytest.mark.parametrize("arguments", [[], ["note.txt", "--corpus", "news"]])
def test_it_takes_either_a_corpus_or_a_path(command, arguments):
    with pytest.raises(CommandError, match="either --corpus CORPUS or a PATH"):
        command("classify", "lab/rules", *arguments)


def test_rest_classifies_a_text_at_once(rules, api_as, viewer, outsider):
    address, body = f"/api/v1/models/{rules.pk}/classify/", {"text": "😀 It is absurd, absurd."}
    [*_, sentence] = api_as(viewer).post(address, body).json()["sentences"]
    assert (sentence["verdict"], [mark["start"] for mark in sentence["marks"]]) == (S, [8, 16])
    assert api_as(viewer).post(address, {"text": " \n"}).json() == {"sentences": []}
    assert api_as(viewer).post(address, {"text": "a" * 50_001}).status_code == 400
    assert api_as(outsider).post(address, body).status_code == 404


def test_rest_classifies_a_corpus_and_the_record_has_the_predictions(rules, news, api_as, curator, viewer, work):
    address = f"/api/v1/models/{rules.pk}/applications/"
    assert [api_as(user).post(address, {"corpora": ["news"]}).status_code for user in (viewer, curator)] == [403, 202]
    work()
    record = api_as(viewer).get(f"/api/v1/documents/{news.documents.earliest('pk').pk}/").json()
    [verdict] = [a for a in record["annotations"] if (a["layer"], a["type"]) == ("rules@1", "sentence")]
    assert verdict["attributes"]["subjectivity"] == S


def test_the_pages_explain_a_verdict_that_a_neighbours_clue_changed(aware, load, browse_as, curator, outsider, work):
    text = "The pain in her foot eased. It was Monday. That is absurd."
    document, pages = load([{"text": text}], corpus="diary").documents.get(), browse_as(curator)
    pages.post(aware.get_absolute_url(), {"corpora": "diary"})
    work()
    listing = Application.objects.get().get_absolute_url() + "?show=changed"
    panel = f"/documents/{document.pk}/verdicts/{text.index('Monday')}/?layer=aware@1"
    for address in (listing, panel):
        assert "would be undecided.</strong> SWSD dropped 1 clue in the neighbouring" in pages.get(address).text
        assert browse_as(outsider).get(address).status_code == 404
    assert "2 changed by SWSD" in pages.get(listing).text and "dropped as an objective use" in pages.get(listing).text


def test_a_viewer_classifies_pasted_text(rules, browse_as, viewer):
    page = browse_as(viewer).post("/projects/lab/classify/", {"model": "rules@1", "text": "It is absurd, absurd <b>."})
    assert "It has 2 strong clues" in page.text and "<b>" not in page.text


def test_a_blind_annotator_cannot_get_predictions_by_pasting_a_document(rules, api_as, browse_as, annotator):
    body, pages = {"model": "rules@1", "text": "It is absurd, absurd."}, browse_as(annotator)
    assert api_as(annotator).post(f"/api/v1/models/{rules.pk}/classify/", body).status_code == 403
    assert pages.post("/projects/lab/classify/", body).status_code == 403
    assert "/projects/lab/classify/" not in pages.get(rules.get_absolute_url()).text
