from uuid import uuid4

import pytest

from corpora.editing.batches import MAX_BATCH
from corpora.models import Annotation, Change


@pytest.fixture
def post(api_as, annotator, document):
    api, span = api_as(annotator), {"document": document.pk, "type": "agent", "start": 0, "end": 7}
    path = f"/api/v1/corpora/{document.corpus_id}/annotations/"
    return lambda *items, **more: api.post(path, {"annotations": [span | item for item in items], **more})


def test_a_batch_links_within_itself_has_history_and_can_be_sent_again(post):
    [stored] = post({}).json()["annotations"]
    batch = {"type": "direct-subjective", "links": {"nested-source": [stored["id"], "critics"]}}, {"ref": "critics"}
    first = post(*batch, request_key=(key := uuid4())).json()
    expression, source = first["annotations"]
    assert expression["links"] == {"nested-source": [stored["id"], source["id"]]}
    assert (
        Change.objects.get(annotation_id=expression["id"]).after == Annotation.objects.get(pk=expression["id"]).state()
    )
    assert post(*batch, request_key=key).json() == first
    assert Annotation.objects.count() == Change.objects.count() == 3
    assert post({"end": 3}, request_key=key).json()["annotations"][0]["end"] == 3


def test_one_fault_refuses_the_batch_and_each_is_named_by_index(post):
    lost = {"type": "direct-subjective", "links": {"nested-source": ["nobody"]}}
    faults = post({"ref": "a"}, {"end": 999}, {"document": 999}, lost, {"ref": "a"}).json()
    assert faults.keys() - {"detail"} == {
        f"annotations{at}" for at in ("[1].end", "[2].document", "[3].links", "[4].ref")
    }
    assert post({}, {"start": "x"}).json().keys() == {"detail", "annotations[1].start"}
    assert post(*[{}] * (MAX_BATCH + 1)).json()["annotations"] == ["Send at most 1,000 at a time."]
    assert post({}, layer="gold").status_code == 403
    assert not Annotation.objects.exists()


def test_the_largest_batch_takes_a_fixed_number_of_queries(post, django_assert_max_num_queries):
    post({})
    with django_assert_max_num_queries(14):
        assert len(post(*[{}] * MAX_BATCH).json()["annotations"]) == MAX_BATCH
