import pytest

from corpora.analysis import analysis_order
from corpora.facets import facet_values
from corpora.models import Analysis, Annotation, Document
from subjsite.jobs.foreground import run_now
from subjsite.jobs.queueing import enqueue

SPAN = {"type": "agent", "start": 0, "end": 4}
METADATA = {"topic": "war", "year": 2019, "code": "17", "note": "two\nlines", "tags": ["a", "b"]}


@pytest.fixture
def corpus(load):
    return load(
        [
            {"name": "a", "text": "They fear it.", "subsets": ["x"], "metadata": METADATA, "annotations": [SPAN]},
            {"name": "b", "text": "We fear it too.", "split": "dev"},
        ]
    )


@pytest.fixture
def first(corpus):
    return corpus.documents.get(name="a")


@pytest.fixture
def api(api_as, curator):
    return api_as(curator)


@pytest.fixture
def find(api, corpus):
    def names(**query):
        return [row["name"] for row in api.get(f"/api/v1/corpora/{corpus.pk}/documents/", query).json()["results"]]

    return names


def test_filters_follow_an_edit(api, first, find):
    changes = {"metadata": {"topic": "oil"}, "subsets": ["y", "y"], "split": "test"}
    assert api.patch(f"/api/v1/documents/{first.pk}/", changes).json()["subsets"] == ["y"]
    assert find(key="topic", value="oil", subset="y", split="test") == ["a"]
    assert find(key="topic", value="war") == []
    assert "subset" in api.get(f"/api/v1/corpora/{first.corpus_id}/documents/", {"subset": "x"}).json()


def test_an_edit_keeps_what_it_does_not_name(api, first):
    api.patch(f"/api/v1/documents/{first.pk}/", {"split": "dev"})
    record = api.patch(f"/api/v1/documents/{first.pk}/", {"split": None}).json()
    assert (record["split"], record["subsets"], record["metadata"]) == (None, ["x"], METADATA)


def test_an_edit_refuses_what_an_import_would(api, first):
    nested = {}
    for _ in range(200):
        nested = {"in": nested}
    for changes in ({"metadata": nested}, {"metadata": []}, {"subsets": ["x" * 101]}, {"split": "later"}):
        assert api.patch(f"/api/v1/documents/{first.pk}/", changes).status_code == 400


def test_the_form_keeps_the_kinds_of_values(browse_as, curator, first):
    rows = {"year": "2020", "code": "18", "note": "two\r\nlines", "tags": '["a","b"]', "new": '["c", "d"]'}
    form = {"key": list(rows), "value": list(rows.values()), "subsets": "x\r\ny, z"}
    browse_as(curator).post(f"/documents/{first.pk}/edit/", form)
    first.refresh_from_db()
    assert first.metadata == {"year": 2020, "code": "18", "note": "two\nlines", "tags": ["a", "b"], "new": ["c", "d"]}
    assert first.subsets == ["x", "y, z"]


def test_the_form_refuses_a_repeated_name_and_keeps_what_was_typed(browse_as, curator, first):
    page = browse_as(curator).post(f"/documents/{first.pk}/edit/", {"key": ["k", "k"], "value": ["one", "typed"]})
    assert "is there twice" in page.text and "typed</textarea>" in page.text


def test_a_deleted_document_vanishes_everywhere(api, corpus, first, find, project, browse_as, curator):
    assert api.delete(f"/api/v1/documents/{first.pk}/").status_code == 204
    assert find() == find(q="fear") == ["b"]
    assert list(facet_values([corpus])) == []
    assert api.get(f"/api/v1/documents/{first.pk}/").status_code == 404
    assert api.get(f"/api/v1/annotations/{first.annotations.get().pk}/").status_code == 404
    assert b"They" not in b"".join(api.get(f"/api/v1/corpora/{corpus.pk}/export.jsonl").streaming_content)
    assert api.get("/api/v1/projects/lab/concordance/", {"q": "fear"}).json()["count"] == 1
    assert api.get("/api/v1/projects/lab/concordance/", {"find": "annotations"}).json()["count"] == 0
    assert api.get(f"/api/v1/corpora/{corpus.pk}/splits/").json() == {"train": 0, "dev": 1, "test": 0, "none": 0}
    assert browse_as(curator).get(project.get_absolute_url()).context["corpora"][0].size == 1
    run_now(analysis_order(corpus), project=project)
    assert Analysis.objects.get().document.name == "b"


def test_restoring_brings_back_annotations_and_facets_once(api, corpus, first, find):
    url, chosen = f"/api/v1/corpora/{corpus.pk}/bin/", {"documents": [first.pk]}
    assert [api.post(url, chosen).json()["documents"] for _ in range(2)] == [1, 0]
    assert [row["name"] for row in api.get(url).json()["results"]] == ["a"]
    assert [api.post(f"{url}restore/", chosen).json()["documents"] for _ in range(2)] == [1, 0]
    assert find(subset="x", key="topic", value="war", type="agent") == ["a"]
    assert first.facets.filter(key="topic").count() == 1


def test_another_corpus_is_out_of_a_bins_reach(api, corpus, load):
    other = load([{"text": "Elsewhere."}], corpus="other").documents.get()
    assert api.post(f"/api/v1/corpora/{corpus.pk}/bin/", {"documents": [other.pk]}).json() == {"documents": 0}


def test_the_page_deletes_all_matches_only_if_they_are_as_many_as_it_showed(browse_as, curator, corpus, find):
    pages, url = browse_as(curator), f"/corpora/{corpus.pk}/delete-documents/?split=dev"
    assert "nothing was deleted" in pages.post(url, {"all": 2}, follow=True).text
    assert "Moved 1 document" in pages.post(url, {"all": 1}, follow=True).text
    assert find() == ["a"]
    assert "Restored 1 document" in pages.post(f"/corpora/{corpus.pk}/bin/", {"all": ""}, follow=True).text


def test_emptying_the_bin_waits_for_jobs_and_then_deletes_for_good(api_as, manager, corpus, first, project, work):
    api, url = api_as(manager), f"/api/v1/corpora/{corpus.pk}/bin/"
    api.post(url, {"documents": [first.pk]})
    enqueue(analysis_order(corpus), project=project, user=manager)
    assert api.delete(url).status_code == 400
    work()
    assert api.delete(url).json() == {"documents": 1}
    assert (Document.objects.get().name, Annotation.objects.count()) == ("b", 0)
