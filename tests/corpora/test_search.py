import pytest

from corpora.analysis import analysis_order
from subjsite.jobs.foreground import run_now

RECORDS = [
    {"name": "a", "text": "They don't fear it. It is not very good.", "subsets": ["x"], "metadata": {"topic": "war"}},
    {"name": "b", "text": "Critics feared the CAFÉ: good, but very late.", "split": "dev", "metadata": {"year": 2019}},
    {
        "name": "wire-17",
        "text": "See example.org/fearless.",
        "subsets": ["x", "y"],
        "metadata": {"topic": ["war", "oil"]},
    },
]


@pytest.fixture
def find(load, api_as, viewer):
    corpus, api = load(RECORDS), api_as(viewer)

    def names(**query):
        answer = api.get(f"/api/v1/corpora/{corpus.pk}/documents/", query).json()
        return [document["name"] for document in answer["results"]]

    return names


def test_search_finds_words_phrases_prefixes_and_names(find):
    expected = {
        "not": ["a"],
        "don't": ["a"],
        "feared": ["b"],
        "Café": ["b"],
        "good very": ["a", "b"],
        '"very good"': ["a"],
        "fear*": ["a", "b", "wire-17"],
        "example": ["wire-17"],
        "wire-17": ["wire-17"],
        "good OR example": [],
        "\"(*')": [],
        "": ["a", "b", "wire-17"],
    }
    assert {query: find(q=query) for query in expected} == expected


def test_search_finds_lemmas_once_the_text_is_analysed(find, project):
    run_now(analysis_order(project.corpora.get()), project=project)
    assert find(q="lemma:fear") == ["a", "b"]


def test_documents_are_filtered_by_subset_split_and_metadata(find):
    assert find(subset="x") == ["a", "wire-17"]
    assert find(split="dev") == ["b"]
    assert find(key="topic", value="war", subset="y") == ["wire-17"]
    assert find(key="year", value="2019") == ["b"]
    assert find(page=2, page_size=2) == ["wire-17"]


def test_the_page_marks_the_hit_and_keeps_users_text_as_text(load, browse_as, viewer):
    corpus = load([{"name": "<b>x</b>", "text": "</script><i>They fear it.", "metadata": {"items": "<u>"}}])
    pages = browse_as(viewer)
    listing = pages.get(corpus.get_absolute_url(), {"q": "fear"}).text
    assert "&lt;i&gt;They <mark>fear</mark>" in listing
    reader = pages.get(corpus.documents.get().get_absolute_url()).text
    assert not any(markup in listing + reader for markup in ("<b>", "<i>", "<u>"))


def test_a_page_of_documents_takes_six_queries(load, api_as, viewer, django_assert_max_num_queries):
    corpus, api = load([{"text": f"Text {n}."} for n in range(60)]), api_as(viewer)
    with django_assert_max_num_queries(6):
        assert len(api.get(f"/api/v1/corpora/{corpus.pk}/documents/").json()["results"]) == 50
