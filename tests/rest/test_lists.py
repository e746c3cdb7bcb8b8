import pytest

SPANS = [
    {"type": "agent", "start": 2, "end": 9, "layer": "ana"},
    {"type": "direct-subjective", "start": 10, "end": 16, "attributes": {"polarity": "negative"}},
]


@pytest.fixture
def corpus(load):
    records = ({"name": str(n), "text": f"😀 Critics feared {n}.", "annotations": SPANS} for n in range(5))
    return load(record | {"subsets": ["odd"] * (n % 2)} for n, record in enumerate(records))


def test_a_walk_by_id_skips_nothing_while_rows_go(api_as, curator, corpus):
    api, url, seen = api_as(curator), f"/api/v1/corpora/{corpus.pk}/documents/?after=0&page_size=2", []
    while url:
        page = api.get(url).json()
        seen, url = seen + [row["name"] for row in page["results"]], page["next"]
        api.delete(f"/api/v1/documents/{page['results'][0]['id']}/")
    assert seen == list("01234")


def test_a_corpus_lists_its_annotations_layers_and_subsets(api_as, viewer, annotator, corpus):
    def listed(what, field, user=viewer):
        return [row[field] for row in api_as(user).get(f"/api/v1/corpora/{corpus.pk}/{what}").json()["results"]]

    assert listed("annotations/?subset=odd", "text") == ["Critics", "feared"] * 2
    assert listed("annotations/?layer=ana", "text") == ["Critics"] * 5
    assert listed("annotations/?attribute=polarity&label=negative", "text") == ["feared"] * 5
    assert listed("annotations/?attribute=polarity&label=positive", "text") == []
    assert listed("annotations/", "text", annotator) == listed("layers/", "name", annotator) == []
    assert (listed("layers/", "name"), listed("facets/", "documents")) == (["ana", "gold"], [2])


def test_an_unknown_or_malformed_filter_is_refused(api_as, viewer, corpus):
    api, documents = api_as(viewer), f"corpora/{corpus.pk}/documents/?"
    wrong = ["subset=x", "type=x", "attribute=x", "attribute=polarity&label=x", "by=x", "value=1&key=x", "page=x"]
    wrong += ["page_size=0", "updated_since=yesterday", "page=1&after=0"]
    for query in [*(documents + part for part in wrong), "jobs/?state=x", "jobs/?kind=x", "models/?project=x"]:
        answer = api.get(f"/api/v1/{query}")
        field = query.replace("?", "&").split("&")[-1].split("=")[0]
        assert (answer.status_code, answer.json().keys()) == (400, {"detail", field}), query
    assert "updated_since" in api.get(f"/api/v1/{documents}updated_after=2020-01-01").json()["detail"]
    assert [
        api.get(f"/api/v1/jobs/?kind=import-corpus&state={state}").json()["count"] for state in ("done", "failed")
    ] == [
        1,
        0,
    ]
