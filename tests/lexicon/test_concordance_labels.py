import pytest

from corpora.curation.curating import delete_documents
from corpora.models import Annotation, Change

NEGATIVE = {"type": "direct-subjective", "attributes": {"polarity": "negative"}}


@pytest.fixture
def label(api_as, document):
    def post(user, *spans, **body):
        hits = [{"document": document.pk, "start": start, "end": end} for start, end in spans]
        return api_as(user).post("/api/v1/projects/lab/concordance/labels/", {"hits": hits, **NEGATIVE, **body})

    return post


def stored():
    return list(Annotation.objects.order_by("pk").values_list("layer__name", "start", "end", "attributes"))


def test_hits_are_labelled_once_in_the_users_own_layer_with_history(label, annotator, colleague):
    label(colleague, (8, 17))
    assert label(annotator, (8, 17), (8, 17)).json() == {"added": 1, "already_there": 0, "differing": 0}
    assert label(annotator, (8, 17), (0, 7)).json() == {"added": 1, "already_there": 1, "differing": 0}
    assert [row[:2] for row in stored()] == [("colleague", 8), ("annotator", 8), ("annotator", 0)]
    assert Change.objects.filter(author=annotator).count() == 2


def test_a_label_with_other_values_is_left_as_it_is(label, annotator):
    label(annotator, (8, 17))
    assert label(annotator, (8, 17), attributes={"polarity": "positive"}).json()["differing"] == 1
    assert stored() == [("annotator", 8, 17, {"polarity": "negative"})]


def test_only_curators_label_in_gold(label, annotator, curator):
    assert label(annotator, (8, 17), gold=True).status_code == 403
    label(curator, (8, 17), gold=True)
    assert [row[0] for row in stored()] == ["gold"]


def test_one_bad_hit_labels_none(label, annotator, document):
    assert label(annotator, (8, 17), (40, 99)).status_code == 400
    assert label(annotator, (8, 17), attributes={"polarity": "cross"}).status_code == 400
    delete_documents(corpus=document.corpus, documents=[document.pk])
    assert label(annotator, (8, 17)).status_code == 400
    assert stored() == []


def test_a_hit_of_another_project_is_refused(api_as, outsider, document):
    body = {"hits": [{"document": document.pk, "start": 0, "end": 7}], **NEGATIVE}
    assert api_as(outsider).post("/api/v1/projects/elsewhere/concordance/labels/", body).status_code == 400
    assert stored() == []


def test_a_sentence_label_goes_on_the_hits_sentence(label, annotator):
    subjective = {"subjectivity": "subjective"}
    label(annotator, (0, 7), (8, 17), (31, 37), type="sentence", attributes=subjective)
    assert stored() == [("annotator", 0, 27, subjective), ("annotator", 28, 48, subjective)]


def test_the_page_labels_the_ticked_hits_and_shows_the_label(browse_as, annotator, document):
    form = {"hit": f"{document.pk}-8-17", "type": "direct-subjective", "direct-subjective:polarity": "negative"}
    form["expressive-subjectivity:intensity"] = "high"
    page = browse_as(annotator).post("/projects/lab/concordance/?q=denounced", form, follow=True).text
    assert stored() == [("annotator", 8, 17, {"polarity": "negative"})]
    assert "Added 1 direct-subjective label to your layer" in page and "direct-subjective · negative" in page
