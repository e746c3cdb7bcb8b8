import json

import pytest
from django.utils import timezone

from corpora.editing.annotating import add_annotation
from corpora.layers import layer_of
from corpora.models import Comment, Completion

DONE = "2027-01-02T10:00:00Z"


def span(layer="gold", type="direct-subjective", **attributes):
    return {"layer": layer, "type": type, "start": 0, "end": 4, "attributes": attributes}


@pytest.fixture
def corpus(load, annotator, colleague):
    corpus = load(
        [
            {"name": "fresh", "text": "Only a model looked.", "annotations": [span("rules", polarity="negative")]}
            | {"layers": [{"name": "rules", "kind": "model"}]},
            {"name": "mine", "text": "Fear is mine."},
            {"name": "theirs", "text": "Hope is theirs."},
            {"name": "gold", "text": "Rage is gold.", "layers": [{"name": "gold", "kind": "gold", "completed": DONE}]}
            | {"annotations": [span(type="odd", **{"1": 2, "sure": True, 'a"b__c': "x"})]},
        ]
    )
    for user, name, polarity in ((annotator, "mine", "negative"), (colleague, "theirs", "positive")):
        place = {"document": corpus.documents.get(name=name), "layer": layer_of(user, corpus.pk)}
        add_annotation(
            author=user, **place, type="direct-subjective", start=0, end=4, attributes={"polarity": polarity}
        )
    Completion.any_work.create(**place, at=timezone.now(), expressions=False)
    Comment.objects.create(**place, author=colleague, flagged=True)
    return corpus


@pytest.fixture
def find(corpus, api_as):
    def names(user, **query):
        api = api_as(user)
        listed = [row["name"] for row in api.get(f"/api/v1/corpora/{corpus.pk}/documents/", query).json()["results"]]
        export = b"".join(api.get(f"/api/v1/corpora/{corpus.pk}/export.jsonl", query).streaming_content)
        assert [json.loads(line)["name"] for line in export.splitlines()] == listed
        return listed

    return names


def test_the_list_and_the_export_are_filtered_by_status(find, curator):
    expected = {
        "not-started": ["fresh"],
        "started": ["mine"],
        "finished": ["theirs", "gold"],
        "gold": ["gold"],
        "flagged": ["theirs"],
    }
    assert {status: find(curator, status=status) for status in expected} == expected


def test_the_label_filter_reads_peoples_layers_unless_one_is_named(find, curator):
    assert find(curator, type="direct-subjective") == ["mine", "theirs"]
    assert find(curator, attribute="polarity") == ["mine", "theirs"]
    assert find(curator, type="direct-subjective", attribute="polarity", label="negative") == ["mine"]
    assert find(curator, attribute="polarity", label="negative", by="rules") == ["fresh"]
    assert find(curator, by="colleague") == ["theirs"]


def test_numbers_flags_and_odd_attribute_names_are_found(find, curator):
    for attribute, label in (("1", "2"), ("sure", "true"), ('a"b__c', "x")):
        assert find(curator, attribute=attribute, label=label) == ["gold"]
    assert find(curator, attribute="sure", label="false") == []


def test_a_blind_annotator_learns_nothing_of_others_work(find, corpus, annotator, api_as, browse_as):
    assert find(annotator, status="not-started") == ["fresh", "theirs", "gold"]
    assert [find(annotator, status=status) for status in ("finished", "gold", "flagged")] == [[], [], []]
    assert find(annotator, type="direct-subjective") == ["mine"]
    refused = api_as(annotator).get(f"/api/v1/corpora/{corpus.pk}/documents/", {"by": "colleague"})
    assert refused.json()["detail"] == "There is no layer “colleague”. Choose from: annotator."
    page = browse_as(annotator).get(corpus.get_absolute_url()).text
    assert not any(hint in page for hint in ("colleague", ">flagged<", ">finished<"))


def test_the_filtered_page_takes_a_fixed_number_of_queries(load, browse_as, curator, django_assert_max_num_queries):
    corpus = load([{"text": f"Text {n}.", "annotations": [span(polarity="both")]} for n in range(60)])
    pages = browse_as(curator)
    with django_assert_max_num_queries(17):
        page = pages.get(corpus.get_absolute_url(), {"type": "direct-subjective", "attribute": "polarity"})
    assert "60 documents" in page.text
