from itertools import pairwise

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from corpora.analysis import parses_of
from corpora.curation import boundaries
from corpora.curation.boundaries import checked
from corpora.models import Analysis
from corpora.reference import Reference
from subjsite.errors import Refusal

TEXT = "Critics fear it. It passed. We left."
SENTENCES = [[0, 16], [17, 27], [28, 36]]
MERGED = [[0, 27], [28, 36]]


def label(start, end, layer="gold"):
    return {"layer": layer, "type": "sentence", "start": start, "end": end, "attributes": {"subjectivity": "objective"}}


@pytest.fixture
def corpus(load):
    record = {"text": TEXT, "sentences": SENTENCES, "layers": [{"name": "rules", "kind": "model"}]}
    return load(
        [record | {"name": n, "annotations": [label(0, 16), label(28, 36), label(0, 16, "rules")]} for n in "ab"]
    )


@pytest.fixture
def document(corpus):
    return corpus.documents.get(name="a")


@pytest.fixture
def correct(api_as, curator, document):
    api, url = api_as(curator), f"/api/v1/documents/{document.pk}/sentences/"

    def put(sentences, revision=None):
        return api.put(url, {"sentences": sentences, "revision": revision or api.get(url).json()["revision"]})

    return put


def reference_labels(document):
    [(document, parse)] = parses_of([document.pk])
    return Reference([document.corpus_id]).sentence_labels([(document, parse.sentences)])[document.pk]


@given(st.text("ab.😀\u0301 \r\n", min_size=1), st.sets(st.integers(1, 30)))
def test_cutting_anywhere_loses_only_white_space(text, cuts):
    spans = [(start, end) for start, end in pairwise(sorted({0, len(text), *(c for c in cuts if c < len(text))}))]
    spans = [(start, end) for start, end in spans if text[start:end].strip()]
    assume(spans)
    pieces = [text[start:end] for start, end in checked(text, spans[::-1], [])]
    assert pieces == [text[start:end].strip() for start, end in spans]


def test_imported_oddities_do_not_stop_a_correction_elsewhere():
    odd = [(0, 16), (8, 17), (16, 16)]
    assert checked(TEXT, [*odd, (17, 20), (20, 36)], [*odd, (17, 36)]) == [*odd, (17, 19), (20, 36)]
    with pytest.raises(Refusal, match="overlap"):
        checked(TEXT, [(0, 12), (8, 17)], odd)


def test_bad_boundaries_are_refused_by_name(correct):
    for sentences in ([], [[0, 99]], [[9, 3]], [[-1, 3]], [[16, 17]], [[0, 20], [17, 27]], [[0]]):
        answer = correct(sentences)
        assert answer.status_code == 400 and "sentences" in answer.json()


def test_a_correction_redoes_the_analysis_and_removes_this_documents_predictions(correct, document, corpus):
    parses_of([document.pk])
    assert correct(MERGED).json()["predictions_removed"] == 1
    assert Analysis.objects.filter(document=document).exists()
    assert parses_of([document.pk])[0][1].sentences == [(0, 27), (28, 36)]
    assert corpus.layers.get(name="rules").annotations.get().document.name == "b"


def test_unchanged_boundaries_cost_no_predictions(correct):
    assert correct(SENTENCES).json()["predictions_removed"] == 0


def test_a_long_document_is_analysed_by_a_job(correct, document, work, monkeypatch):
    monkeypatch.setattr(boundaries, "BATCH_CHARACTERS", 10)
    assert correct(MERGED).json()["job"] and not Analysis.objects.exists()
    work()
    assert Analysis.objects.get().document == document


def test_a_label_on_a_changed_sentence_is_kept_and_counts_again_when_the_boundary_is_back(correct, document):
    labels = correct(MERGED).json()["labels"]
    assert [(found["start"], found["end"], found["fits"]) for found in labels] == [(0, 16, False), (28, 36, True)]
    assert reference_labels(document) == [None, "objective"]
    correct(SENTENCES)
    assert reference_labels(document) == ["objective", None, "objective"]


def test_a_stale_correction_gets_409_with_the_current_boundaries(correct, document, browse_as, curator):
    seen = boundaries.revision_of(document)
    correct(MERGED)
    answer = correct([[0, 36]], seen)
    assert (answer.status_code, answer.json()["current"]["sentences"]) == (409, MERGED)
    page = browse_as(curator).post(f"/documents/{document.pk}/edit/", {"sentences": "0-36", "revision": seen})
    assert (page.status_code, page.context["data"]["sentences"]) == (409, [(0, 27), (28, 36)])


def test_the_page_saves_a_correction_and_says_what_it_did(document, browse_as, curator):
    form = {"sentences": "0-27 28-36", "revision": boundaries.revision_of(document)}
    page = browse_as(curator).post(f"/documents/{document.pk}/edit/", form, follow=True)
    assert "The analysis was redone. Removed 1 stale prediction" in page.text


def test_a_blind_annotator_sees_the_boundaries_without_others_labels(document, api_as, annotator):
    answer = api_as(annotator).get(f"/api/v1/documents/{document.pk}/sentences/").json()
    assert (answer["sentences"], answer["labels"]) == (SENTENCES, [])
