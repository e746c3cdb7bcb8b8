import pytest

RECORDS = [
    {"name": "a", "text": "The café closed.", "split": "train"},
    {"name": "alone", "text": "The cafe closed."},
    {"name": "b", "text": " THE  CAFE\u0301\r\nclosed.", "split": "test"}
    | {"annotations": [{"type": "agent", "start": 1, "end": 4}]},
    *({"name": name, "text": "Word for word."} for name in "cde"),
]


@pytest.fixture
def corpus(load):
    return load(RECORDS)


def groups_for(api, corpus):
    return api.get(f"/api/v1/corpora/{corpus.pk}/duplicates/").json()["results"]


def test_copies_are_found_also_after_folding_case_and_white_space(api_as, curator, corpus):
    found = [
        ([copy["name"] for copy in group["documents"]], group["exact"], group["across_splits"])
        for group in groups_for(api_as(curator), corpus)
    ]
    assert found == [(["a", "b"], False, True), (["c", "d", "e"], True, False)]


def test_deleting_the_spare_copies_keeps_the_annotated_one_or_else_the_first(browse_as, curator, corpus):
    page = browse_as(curator).post(f"/corpora/{corpus.pk}/duplicates/", {"all": ""}, follow=True)
    assert "No two documents have the same text" in page.text
    assert sorted(corpus.documents.shown().values_list("name", flat=True)) == ["alone", "b", "c"]


def test_a_blind_annotator_cannot_tell_which_copy_was_annotated(api_as, annotator, corpus):
    copies = groups_for(api_as(annotator), corpus)[0]["documents"]
    assert [(copy["annotations"], copy["spare"]) for copy in copies] == [(0, False), (0, True)]


def test_queries_do_not_grow_with_the_groups(load, browse_as, curator, django_assert_max_num_queries):
    corpus, pages = load([{"name": f"n{n}", "text": f"Text {n // 2}."} for n in range(80)]), browse_as(curator)
    with django_assert_max_num_queries(13):
        assert "40 texts in 80 documents" in pages.get(f"/corpora/{corpus.pk}/duplicates/").text
