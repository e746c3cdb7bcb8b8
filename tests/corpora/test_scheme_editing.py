from types import SimpleNamespace
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from corpora.editing.annotating import add_annotation, change_annotation
from corpora.editing.history import revert
from corpora.layers import layer_of
from corpora.models import Annotation, Change, Document, ProjectScheme
from corpora.records import Draft
from subjsite.accounts.models import Project

DIRECT = "direct-subjective"
API = "/api/v1/projects/lab/scheme/"


def page(**address):
    return f"/projects/lab/scheme/part/?{urlencode(address)}"


def now(annotation):
    return Annotation.objects.get(pk=annotation.pk)


@pytest.fixture
def api(api_as, manager):
    return api_as(manager)


@pytest.fixture
def spans(document, annotator):
    """An agent, and a private state that links to it and whose intensity was changed from low to high."""
    where = {"author": annotator, "document": document, "layer": layer_of(annotator, document.corpus_id)}
    agent = add_annotation(**where, type="agent", start=0, end=7)
    state = add_annotation(
        **where, type=DIRECT, start=8, end=17, attributes={"intensity": "low"}, links={"nested-source": [agent.pk]}
    )
    change_annotation(author=annotator, annotation=state, revision=1, attributes={"intensity": "high"})
    return SimpleNamespace(agent=agent, state=state, where=where)


def assert_all_fits(project):
    """Both the annotations and every version that a revert could bring back."""
    scheme, ids = ProjectScheme.of(project.pk), set(Annotation.objects.values_list("pk", flat=True))
    past = [state for ends in Change.objects.values_list("before", "after") for state in ends if state]
    for state in past + [annotation.state() for annotation in Annotation.objects.all()]:
        scheme.check(Draft(**state))
        assert {pk for linked in state["links"].values() for pk in linked} <= ids


def test_a_new_project_starts_from_the_scheme_chosen(browse_as, api, manager):
    browse_as(manager).post("/", {"name": "one", "first_scheme": "sentences"})
    api.post("/api/v1/projects/", {"name": "two", "first_scheme": "mpqa-light"})
    one, two = (ProjectScheme.of(Project.objects.get(slug=slug).pk) for slug in ("one", "two"))
    assert [kind.name for kind in one.types] == ["sentence", "sense"]
    assert two.type(DIRECT)
    assert not two.type("attitude")


def test_what_a_manager_adds_can_be_annotated_at_once(browse_as, api, manager, document, project):
    pages = browse_as(manager)
    pages.post("/projects/lab/scheme/", {"action": "add_type", "name": " irony ", "key": "y"})
    pages.post(
        page(type="irony"), {"action": "add_attribute", "name": "tone", "kind": "choice", "values": "dry\r\n\r\nwry"}
    )
    pages.post(page(type="irony", attribute="tone"), {"action": "add_value", "name": "a/b & c", "key": "1"})
    pages.post(
        page(type="irony", attribute="tone"), {"action": "reorder", "values": ["dry", "wry", "a/b & c"], "swap": 1}
    )
    pages.post(page(type="irony"), {"action": "change", "name": "irony", "key": "y", "colour": "#112233"})
    assert (
        api.post(API + "part/", {"type": "irony", "slot": "victim", "target": "agent", "key": "v"}).status_code == 201
    )
    assert api.get(API).json()["types"][-1] == {
        "name": "irony",
        "colour": "#112233",
        "key": "y",
        "attributes": [
            {
                "name": "tone",
                "kind": "choice",
                "values": ["wry", "dry", "a/b & c"],
                "ordered": False,
                "keys": {"a/b & c": "1"},
            }
        ],
        "links": [{"name": "victim", "target": "agent", "key": "v"}],
    }
    span = {"type": "irony", "start": 0, "end": 7, "attributes": {"tone": "a/b & c"}}
    assert api.post(f"/api/v1/documents/{document.pk}/annotations/", span).status_code == 201


@pytest.mark.parametrize(
    ("address", "field", "expected"),
    [
        ({"type": DIRECT}, "type", "new"),
        ({"type": DIRECT, "attribute": "intensity"}, "attributes", {"new": "high"}),
        ({"type": DIRECT, "attribute": "intensity", "value": "high"}, "attributes", {"intensity": "new"}),
    ],
)
def test_renaming_carries_annotations_and_their_history(api, spans, project, address, field, expected):
    assert api.patch(API + "part/", address | {"name": "new"}).json()["affected"] == 1
    assert getattr(now(spans.state), field) == Change.objects.latest("pk").after[field] == expected
    assert (now(spans.state).revision, now(spans.agent).revision) == (3, 1)
    assert_all_fits(project)


def test_links_survive_renaming_their_slot_and_the_type_that_they_point_to(api, api_as, spans, annotator, project):
    api.patch(API + "part/", {"type": DIRECT, "slot": "nested-source", "name": "source"})
    api.patch(API + "part/", {"type": "agent", "name": "holder"})
    edited = api_as(annotator).patch(f"/api/v1/annotations/{spans.state.pk}/", {"end": 21, "revision": 3})
    assert edited.json()["links"] == {"source": [spans.agent.pk]}
    assert_all_fits(project)


def test_a_revert_brings_an_old_value_back_under_its_new_name(api, spans, annotator):
    api.patch(API + "part/", {"type": DIRECT, "attribute": "intensity", "value": "low", "name": "weak"})
    assert now(spans.state).revision == 2
    revert(author=annotator, change=Change.objects.latest("pk"))
    assert now(spans.state).attributes == {"intensity": "weak"}


def test_renaming_reaches_deleted_documents_but_not_models_or_other_projects(api, spans, document, outsider):
    foreign = (
        Project.objects.get(slug="elsewhere").corpora.create(name="theirs").layers.create(name="gold", kind="gold")
    )
    for layer in (document.corpus.layers.create(name="tagger", kind="model"), foreign):
        layer.annotations.create(document=document, type="agent", start=0, end=7)
    Document.objects.update(deleted_at=timezone.now())
    api.patch(API + "part/", {"type": "agent", "name": "holder"})
    assert list(Annotation.objects.filter(type="holder")) == [spans.agent]


@pytest.mark.parametrize(
    "merge",
    [
        {"type": DIRECT, "into": "expressive-subjectivity"},
        {"type": "agent", "into": "target"},
        {"type": DIRECT, "attribute": "intensity", "into": "polarity"},
        {"type": DIRECT, "attribute": "intensity", "value": "high", "into": "extreme"},
        {"type": DIRECT, "slot": "nested-source", "into": "attitude-link"},
    ],
)
def test_merging_loses_no_value_and_no_link(api, api_as, spans, annotator, project, merge):
    assert api.post(API + "merges/", merge).json()["affected"] == 1
    state = now(spans.state)
    assert (len(state.attributes), list(state.links.values())) == (1, [[spans.agent.pk]])
    assert_all_fits(project)
    edit = {"end": 21, "revision": state.revision}
    assert api_as(annotator).patch(f"/api/v1/annotations/{state.pk}/", edit).status_code == 200


@pytest.mark.parametrize(("prefer", "kept"), [("this", "neutral"), ("other", "high")])
def test_attributes_that_differ_merge_only_once_the_manager_has_chosen(
    browse_as, manager, spans, project, prefer, kept
):
    both = {"intensity": "high", "expression-intensity": "neutral"}
    span = add_annotation(**spans.where, type=DIRECT, start=0, end=3, attributes=both)
    url, form = page(type=DIRECT, attribute="expression-intensity"), {"action": "merge", "into": "intensity"}
    assert "differ in 1 annotation" in browse_as(manager).post(url, form).text
    assert now(span).attributes == both
    assert ProjectScheme.of(project.pk).type(DIRECT).attribute("expression-intensity")
    browse_as(manager).post(url, form | {"prefer": prefer})
    assert now(span).attributes == {"intensity": kept}


def test_deleting_a_type_needs_the_number_affected_and_takes_the_links_to_it(api, spans, project):
    assert api.get(API + "part/?type=agent").json()["affected"] == 1
    refused = api.delete(API + "part/?type=agent")
    assert (refused.status_code, refused.json()["current"]) == (409, {"affected": 1})
    assert api.delete(API + "part/?type=agent&affected=1").status_code == 200
    assert Annotation.objects.get().links == {}
    assert_all_fits(project)


def test_the_page_warns_before_deleting_an_attribute_and_the_spans_stay(browse_as, manager, spans, project):
    pages, url = browse_as(manager), page(type=DIRECT, attribute="intensity")
    shown = pages.get(url).text
    assert "out of <strong>1 annotation</strong>" in shown
    assert "derived from expressions" in shown
    assert "would affect 1 annotation" in pages.post(url, {"action": "delete", "affected": 0}).text
    pages.post(url, {"action": "delete", "affected": 1})
    assert now(spans.state).attributes == {}
    assert_all_fits(project)
    assert "may have been renamed" in pages.get(url, follow=True).text


def test_switching_is_refused_while_some_annotation_would_not_fit(api, spans):
    assert "2 annotations (1 agent, 1 direct-subjective)" in api.put(API, {"built_in": "sentences"}).json()["detail"]
    assert len(api.get(API).json()["types"]) == 8
    assert len(api.put(API, {"built_in": "mpqa-light"}).json()["types"]) == 6


@pytest.mark.parametrize(
    ("edit", "field"),
    [
        ({"type": "agent", "name": "target"}, "name"),
        ({"type": "agent", "name": " "}, "name"),
        ({"type": "agent", "key": "z", "colour": "red"}, "colour"),
        ({"type": "nothing", "name": "x"}, "type"),
        ({"type": DIRECT, "value": "low"}, "attribute"),
        ({"type": DIRECT, "attribute": "intensity", "values": ["low"]}, "values"),
        ({"type": DIRECT, "slot": "nested-source", "target": "target"}, "target"),
    ],
)
def test_a_bad_edit_names_its_field_and_changes_nothing(api, spans, edit, field):
    before = api.get(API).json()
    assert field in api.patch(API + "part/", edit).json()
    assert api.get(API).json() == before


def test_a_blind_annotator_reads_the_scheme_without_counts_or_forms(browse_as, colleague, spans):
    for url in ("/projects/lab/scheme/", page(type=DIRECT), page(type=DIRECT, attribute="intensity")):
        shown = browse_as(colleague).get(url).text
        assert "intensity" in shown
        assert "Annotations" not in shown
        assert "<button" not in shown.partition("<main")[2]
