import uuid

import pytest

from corpora.models import Annotation, Change
from subjsite.accounts.members import add_member

SPAN = {"type": "direct-subjective", "start": 8, "end": 17, "attributes": {"polarity": "negative"}}
AGENT = {"type": "agent", "start": 0, "end": 7}


@pytest.fixture
def api(api_as, annotator):
    return api_as(annotator)


@pytest.fixture
def add(api, document):
    return lambda span, client=api, **more: client.post(f"/api/v1/documents/{document.pk}/annotations/", span | more)


def test_a_span_goes_into_the_callers_layer_with_its_line_of_history(add, annotator):
    answer = add(SPAN)
    assert (answer.status_code, answer.json()["layer"], answer.json()["revision"]) == (201, "annotator", 1)
    change = Change.objects.get()
    assert (change.author, change.before, change.after) == (annotator, None, SPAN | {"fragments": [], "links": {}})


@pytest.mark.parametrize(
    ("fault", "field"),
    [
        ({"end": 49}, "end"),
        ({"end": 7}, "end"),
        ({"start": -1}, "start"),
        ({"start": "first"}, "start"),
        ({"type": "opinion"}, "type"),
        ({"attributes": {"polarity": "grim"}}, "attributes"),
        ({"attributes": {"mood": "grim"}}, "attributes"),
        ({"attributes": {"polarity": ["negative"]}}, "attributes"),
        ({"fragments": [[40, 99]]}, "fragments"),
        ({"links": {"nested-source": [99999]}}, "links"),
        ({"layer": "colleague"}, "layer"),
    ],
)
def test_a_bad_span_gets_400_naming_the_field(add, fault, field):
    answer = add(SPAN | fault)
    assert (answer.status_code, answer.json().keys()) == (400, {"detail", field})
    assert not Annotation.objects.exists()


def test_a_stale_edit_gets_409_with_the_current_version(api, add):
    url = f"/api/v1/annotations/{add(SPAN).json()['id']}/"
    assert api.patch(url, {"end": 26, "revision": 1}).json()["revision"] == 2
    stale = api.patch(url, {"start": 0, "revision": 1})
    assert (stale.status_code, stale.json()["current"]["end"]) == (409, 26)
    assert api.delete(f"{url}?revision=1").status_code == 409
    assert Annotation.objects.values_list("start", "end").get() == (8, 26)


def test_a_repeated_request_adds_nothing_but_a_second_identical_span_stacks(add):
    key = str(uuid.uuid4())
    assert add(SPAN, request_key=key).json() == add(SPAN, request_key=key).json()
    add(SPAN)
    assert Annotation.objects.count() == 2


def test_a_link_must_lead_to_the_right_type_in_the_same_layer(add, api_as, colleague):
    for wrong in (add(SPAN).json()["id"], add(AGENT, api_as(colleague)).json()["id"]):
        assert add(SPAN, links={"nested-source": [wrong]}).status_code == 400
    assert add(SPAN, links={"nested-source": [add(AGENT).json()["id"]]}).status_code == 201


def test_only_curators_write_in_gold_and_nobody_in_anothers_layer(add, api_as, curator):
    assert add(SPAN, layer="gold").status_code == 403
    assert add(SPAN, api_as(curator), layer="gold").json()["layer"] == "gold"
    theirs = add(SPAN).json()["id"]
    assert api_as(curator).patch(f"/api/v1/annotations/{theirs}/", {"end": 9, "revision": 1}).status_code == 403


def test_blind_work_is_hidden_from_annotators_only(add, api_as, colleague, curator, viewer, document, project):
    span = add(SPAN).json()["id"]
    api_as(curator).post(f"/api/v1/documents/{document.pk}/comments/", {"text": "Why?", "layer": "annotator"})

    def sees(user):
        api, base = api_as(user), f"/api/v1/documents/{document.pk}"
        return {
            api.get(f"/api/v1/annotations/{span}/").status_code == 200,
            bool(api.get(f"{base}/").json()["annotations"]),
            b"negative" in api.get(f"{base}/annotations/?layer=annotator").content,
            bool(api.get(f"{base}/history/").json()["count"]),
            bool(api.get(f"{base}/comments/").json()["count"]),
            b"negative" in api.get(f"/api/v1/corpora/{document.corpus_id}/export.jsonl").getvalue(),
        }

    assert (sees(colleague), sees(curator), sees(viewer)) == ({False}, {True}, {True})
    project.blind = False
    project.save()
    assert sees(colleague) == {True}


def test_going_back_in_history_restores_deleted_spans_and_their_links(api, add, document):
    agent = add(AGENT).json()["id"]
    span = add(SPAN, links={"nested-source": [agent]}).json()["id"]
    listing = f"/api/v1/documents/{document.pk}/annotations/"

    def states():
        return [{**annotation, "revision": None} for annotation in api.get(listing).json()]

    before, last = states(), Change.objects.latest("pk").pk
    api.delete(f"/api/v1/annotations/{agent}/?revision=1")
    assert Annotation.objects.get().links == {}
    api.patch(f"/api/v1/annotations/{span}/", {"type": "target", "attributes": {}, "revision": 2})
    add(AGENT)
    first_undone = Change.objects.filter(pk__gt=last).earliest("pk").pk
    assert api.post(f"/api/v1/changes/{first_undone}/revert/", {"and_later": True}).status_code == 204
    assert states() == before
    assert api.patch(f"/api/v1/annotations/{agent}/", {"end": 3, "revision": 1}).status_code == 409


def test_finishing_twice_keeps_the_first_time_and_reopening_clears_it(api, document):
    url = f"/api/v1/documents/{document.pk}/"
    first = api.put(f"{url}completion/", {}).json()
    assert api.put(f"{url}completion/", {}).json() == first
    assert api.get(url).json()["layers"] == [{"name": "annotator", "kind": "annotator", "completed": first["at"]}]
    api.delete(f"{url}completion/")
    assert api.get(url).json()["layers"] == []


def test_a_flag_stays_open_until_its_author_or_a_curator_clears_it(api, api_as, curator, document):
    comment = api.post(f"/api/v1/documents/{document.pk}/comments/", {"flagged": True}).json()
    assert api_as(curator).get("/api/v1/projects/lab/flags/").json()["count"] == 1
    api_as(curator).patch(f"/api/v1/comments/{comment['id']}/", {"flagged": False})
    assert api.get("/api/v1/projects/lab/flags/").json()["count"] == 0


def test_saving_and_opening_take_a_fixed_number_of_queries(api, add, document, django_assert_max_num_queries):
    for _ in range(5):
        add(SPAN)
    with django_assert_max_num_queries(10):
        add(SPAN)
    with django_assert_max_num_queries(7):
        assert len(api.get(f"/api/v1/documents/{document.pk}/").json()["annotations"]) == 6


def test_an_imported_layer_goes_to_a_member_of_that_name_but_not_to_whoever_takes_the_name_later(
    load, api_as, annotator, project
):
    layers = [{"name": name, "kind": "annotator"} for name in ("annotator", "late")]
    spans = [AGENT | {"layer": layer["name"]} for layer in layers]
    corpus = load([{"text": "Critics spoke.", "layers": layers, "annotations": spans}])
    url = f"/api/v1/documents/{corpus.documents.get().pk}/"
    late = api_as(add_member(project=project, username="late", role="annotator").user)
    assert late.post(f"{url}annotations/", AGENT).json()["layer"] == "late (2)"
    assert len(late.get(url).json()["annotations"]) == 1
    assert [span["layer"] for span in api_as(annotator).get(url).json()["annotations"]] == ["annotator"]
