"""Who is offered which suggestions, and what stays known of them. The browser's test has a trained model."""

import json

import pytest

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.rules import RuleModel
from classifiers.versions import store_version
from corpora.editing.finishing import finish_document
from corpora.layers import layer_of
from corpora.records import Draft, text_hash
from corpora.team.assigning import assign
from tests.conftest import TEXT
from tests.snapshots.conftest import freeze, stored  # noqa: F401

DIRECT, EXPRESSIVE = "direct-subjective", "expressive-subjectivity"
DENOUNCED, PLAN = {"type": DIRECT, "start": 8, "end": 17}, {"type": EXPRESSIVE, "start": 18, "end": 26}
JUDGED = {"polarity": "negative", "intensity": "high"}


class Known(RuleModel):
    def annotate(self, parse, topic=""):
        return [Draft(**span, attributes=JUDGED | {"confidence": 0.9}) for span in (DENOUNCED, PLAN)]


@pytest.fixture
def model(project, monkeypatch):
    monkeypatch.setattr("classifiers.versions.learner_class", lambda *_: Known)

    def stored_model(*texts, name="finder", task="spans"):
        learner, seen = Known(Resources([], {}, None)), map(text_hash, texts)
        return store_version(project, learner, seen, name=name, task=task, method="default", seed=0)

    return stored_model


@pytest.fixture
def choose(api_as, curator, document):
    def chosen(**body):
        return api_as(curator).put(f"/api/v1/corpora/{document.corpus_id}/suggestions/", {"model": "finder", **body})

    return chosen


@pytest.fixture
def offer(api_as, document):
    return lambda user: api_as(user).post(f"/api/v1/documents/{document.pk}/suggestions/").json()


@pytest.fixture
def mark(api_as, document):
    return lambda user, span: api_as(user).post(f"/api/v1/documents/{document.pk}/annotations/", span).json()


@pytest.fixture
def suggesting(model, choose):
    model()
    choose(despite_agreement=True)


def starts(offered):
    return [span["start"] for span in offered["suggestions"]]


def test_work_that_counts_toward_agreement_gets_none_by_default(
    model, choose, offer, mark, project, document, annotator, colleague
):
    assert offer(annotator) == {"model": None, "withheld": "", "suggestions": []}
    model()
    corpus, plan = document.corpus, {"overlap": 1, "seed": 0}

    def reached():
        return choose().json()["documents"]["suggested"], starts(offer(annotator))

    assign(corpus=corpus, people=["annotator"], per_document=1, **plan)
    assert reached() == (0, [])  # blind
    project.blind = False
    project.save()
    assert reached() == (1, [8, 18])
    assert "Several people" in offer(colleague)["withheld"]
    assign(corpus=corpus, people=["annotator", "colleague"], per_document=2, **plan)
    assert reached() == (0, [])
    corpus.plan.delete()
    document.assignments.all().delete()
    assert reached() == (0, [])  # open to all
    assign(corpus=corpus, people=["annotator"], per_document=1, **plan)
    mark(colleague, PLAN)
    assert reached() == (0, [])
    choose(despite_agreement=True)
    assert starts(offer(annotator)) == [8, 18]


def test_a_model_suggests_nothing_in_a_text_that_it_was_trained_on(model, choose, offer, document, annotator, curator):
    model(TEXT)
    reach = choose(despite_agreement=True).json()["documents"]
    assert reach == {"trained_on": 1, "too_long": 0, "for_agreement": 0, "suggested": 0}
    assert starts(offer(annotator)) == starts(offer(curator)) == []
    assert ["trained" in offer(user)["withheld"] for user in (curator, annotator)] == [True, False]
    assert not document.showings.exists()


def test_the_page_turns_suggestions_on_and_off_and_only_a_spans_model_will_do(
    model, choose, offer, browse_as, curator, document
):
    pages, path = browse_as(curator), f"/corpora/{document.corpus_id}/suggestions/"
    assert "Train a spans model" in pages.get(path).text
    model(name="rules", task="sentence")
    assert "is a sentence model" in choose(model="rules").json()["detail"]
    model()
    assert "Turn off" in pages.post(path, {"model": "finder@1", "despite_agreement": "on"}, follow=True).text
    model()
    assert offer(curator)["model"] == "finder@1"
    pages.post(path, {"stop": ""})
    assert offer(curator)["model"] is None


def test_what_one_has_rejected_or_marked_is_not_proposed(
    suggesting, offer, mark, api_as, document, annotator, colleague
):
    api, path = api_as(annotator), f"/api/v1/documents/{document.pk}/rejections/"
    assert [api.put(path, PLAN).status_code for _ in range(2)] == [204, 204]
    assert api.put(path, PLAN | {"end": 99}).status_code == api.delete(f"{path}?strat=8").status_code == 400
    assert (starts(offer(annotator)), starts(offer(colleague))) == ([8], [8, 18])
    api.delete(f"{path}?start=8")
    assert starts(offer(annotator)) == [8]
    api.delete(path)
    mark(annotator, {"type": DIRECT, "start": 0, "end": 10})
    mark(annotator, {"type": DIRECT, "start": 22, "end": 26})
    assert starts(offer(annotator)) == [18]
    mark(colleague, PLAN | {"type": DIRECT})
    assert starts(offer(colleague)) == [8]


def test_suggestions_fit_the_scheme(suggesting, offer, api_as, manager, annotator):
    for part in (f"type={EXPRESSIVE}", f"type={DIRECT}&attribute=intensity&value=high"):
        assert api_as(manager).delete(f"/api/v1/projects/lab/scheme/part/?{part}&affected=0").status_code < 300
    assert offer(annotator)["suggestions"] == [DENOUNCED | {"attributes": {"polarity": "negative"}, "confidence": 0.9}]


def test_the_origin_outlasts_edits_deletion_and_a_round_trip(
    suggesting, offer, mark, api_as, browse_as, load, document, annotator, curator
):
    api, offered = api_as(annotator), offer(annotator)
    path = f"/api/v1/annotations/{mark(annotator, DENOUNCED | {'suggested_by': offered['model']})['id']}/"
    assert api.patch(path, {"end": 21, "revision": 1, "suggested_by": "me"}).json()["suggested_by"] == "finder@1"
    api.delete(f"{path}?revision=2")
    api.post(f"/api/v1/changes/{document.changes.latest('pk').pk}/revert/")
    assert browse_as(annotator).get(f"/documents/{document.pk}/history/").text.count("suggested by finder@1") == 4
    batch = {"annotations": [PLAN | {"document": document.pk, "suggested_by": "finder@2"}]}
    api.post(f"/api/v1/corpora/{document.corpus_id}/annotations/", batch)

    def exported(corpus):
        return json.loads(api_as(curator).get(f"/api/v1/corpora/{corpus.pk}/export.jsonl").getvalue())

    first = exported(document.corpus)
    load([{"name": document.name, "text": TEXT}], corpus="older")
    for record in (first, *(exported(load([first], corpus=name)) for name in ("new", "older"))):
        origins = [(a["end"], a["attributes"], a["suggested_by"]) for a in record["annotations"]]
        assert origins == [(21, {}, "finder@1"), (26, {}, "finder@2")]
        assert record["layers"][0]["suggestions"] == ["finder@1"]


def test_agreement_says_who_saw_suggestions_and_does_not_compare_origins(
    suggesting,
    offer,
    mark,
    api_as,
    browse_as,
    freeze,  # noqa: F811
    document,
    annotator,
    colleague,
    curator,
):
    def report():
        return api_as(curator).get(f"/api/v1/corpora/{document.corpus_id}/agreement/").json()

    for user in (annotator, colleague):
        mark(user, PLAN | {"attributes": JUDGED})
    assert report()["suggestions"] is None
    offer(colleague)
    assert report()["suggestions"]["people"] == [{"name": "colleague", "documents": 1, "spans": 0}]
    offer(curator)  # who has no work here
    mark(annotator, DENOUNCED | {"suggested_by": offer(annotator)["model"]})
    mark(colleague, DENOUNCED)
    for user in (annotator, colleague):
        finish_document(document=document, layer=layer_of(user, document.corpus_id))
    people = [{"name": "annotator", "documents": 1, "spans": 1}, {"name": "colleague", "documents": 1, "spans": 0}]
    expected, snapshot = {"models": ["finder@1"], "documents": 1, "spans": 1, "people": people}, freeze()
    assert report()["suggestions"] == snapshot.card["suggestions"] == expected
    assert not any("suggested" in row["attribute"] for row in report()["breakdown"])
    notice = "finder@1 were shown in 1 document (to annotator in 1, colleague in 1), and 1 span came from them"
    assert notice in snapshot.readme
    assert notice in browse_as(curator).get(f"/corpora/{document.corpus_id}/agreement/").text
    disguised = freeze("--pseudonyms", name="v2")
    assert (disguised.card["suggestions"]["spans"], len(disguised.card["suggestions"]["people"])) == (1, 2)
    assert "colleague" not in disguised.readme
