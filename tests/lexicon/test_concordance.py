import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.analysis import parses_of
from corpora.text.parse import Parse
from lexicon.clues import Clue, Matcher, Word
from lexicon.concordance.finding import ClueFinder
from lexicon.concordance.searching import Query, search
from lexicon.lexicons import add_entries

URL = "/api/v1/projects/lab/concordance"
NEGATIVE = {"type": "direct-subjective", "start": 10, "end": 16, "attributes": {"polarity": "negative"}}
RECORDS = [
    {"name": "a", "text": "😀 Critics feared the plan. Their fear is\r\nvery  real.", "annotations": [NEGATIVE]},
    {"name": "b", "text": "We fear anti-war hope, and they don't. A fearless man gave up.", "split": "dev"},
]


@pytest.fixture
def corpus(load):
    return load(RECORDS)


@pytest.fixture
def analysed(corpus):
    parses_of(list(corpus.documents.values_list("pk", flat=True)))


@pytest.fixture
def find(corpus, api_as, viewer):
    api, texts = api_as(viewer), dict(corpus.documents.values_list("pk", "text"))

    def matches(**query):
        hits = api.get(f"{URL}/", query).json()["results"]
        assert all(texts[hit["document"]][hit["start"] : hit["end"]].split() == hit["match"].split() for hit in hits)
        return [f"{hit['name']}:{hit['match']}" for hit in hits]

    return matches


def test_words_and_phrases_are_found_in_unanalysed_text(find):
    assert find(q="FEAR") == ["a:fear", "b:fear"]
    assert find(q="fear*") == ["a:feared", "a:fear", "b:fear", "b:fearless"]
    assert find(q="is very real") == ["a:is very real"]
    assert find(q="don't") == ["b:don't"]
    assert find(q="fear", split="dev") == ["b:fear"]


def test_lemmas_and_parts_of_speech_are_found(find, analysed):
    assert find(find="lemmas", q="fear") == ["a:feared", "a:fear", "b:fear"]
    assert find(find="lemmas", q="fear", pos="verb") == ["a:feared", "b:fear"]
    assert find(find="lemmas", q="give up") == ["b:gave up"]
    assert find(find="lemmas", q="plan . their") == []
    assert find(q="fear", pos="noun") == ["a:fear"]
    assert find(pos="adverb", corpus="news")[0] == "a:very"


def test_a_class_of_the_lexicon_is_found(find, analysed, project):
    entries = {
        Clue((Word("fear", "verb", True),), "strong", "negative"): {"feelings": ""},
        Clue((Word("hope"),), "weak", "positive"): {"feelings": ""},
        Clue((Word("anti-war"),), "weak", "negative"): {},
        Clue((Word("n't"),)): {"negators": ""},
    }
    add_entries(project.lexicons.create(name="own"), entries, origin="test")
    own = {"find": "clues", "lexicon": "own"}
    assert find(**own, set="feelings") == ["a:feared", "b:fear", "b:hope"]
    assert find(**own, strength="weak", polarity="negative") == ["b:anti-war"]
    assert find(**own, set="negators") == ["b:n't"]
    assert find(**own, polarity="both") == []


FORMS = st.sampled_from(["a", "b", "-", "ab"])
CLUES = st.lists(
    st.builds(Word, st.sampled_from(["a", "b", "ab", "a-b", "aba"]), st.just("anypos"), st.booleans()),
    min_size=1,
    max_size=3,
)


@given(st.lists(st.tuples(FORMS, FORMS, st.sampled_from(["", " ", "\n"])), min_size=8), st.lists(CLUES, min_size=1))
def test_skipping_tokens_changes_no_match(tokens, entries):
    parse = Parse("")
    for word, lemma, gap in tokens:
        parse.starts.append(len(parse.text))
        parse.ends.append(len(parse.text + word))
        parse.lemmas.append(lemma)
        parse.tags.append("NN")
        parse.text += word + gap
        if gap == "\n" or len(parse) == len(tokens):
            parse.breaks.append(len(parse))
    clues = [Clue(tuple(words), "weak") for words in entries]
    drafts = [match.as_draft(parse) for sentence in Matcher(clues).matches(parse) for match in sentence]
    assert list(ClueFinder(clues).spans(parse)) == [(draft.start, draft.end) for draft in drafts]


def test_annotations_are_found_only_in_layers_that_the_user_may_see(find, api_as, annotator, browse_as):
    query = {"find": "annotations", "type": "direct-subjective", "attribute": "polarity"}
    assert find(**query, label="negative") == ["a:feared"]
    assert find(**query, label="positive") == []
    assert api_as(annotator).get(f"{URL}/", query).json()["count"] == 0
    assert b"feared" not in api_as(annotator).get(f"{URL}.csv", query).content
    assert "gold" not in browse_as(annotator).get("/projects/lab/concordance/", {"q": "feared"}).text


def test_hits_are_sorted_from_the_keyword_outwards(load, api_as, viewer):
    load([{"text": "a z, KEY b. z A key, c. m m key A."}])
    api = api_as(viewer)
    starts = {
        sort: [hit["start"] for hit in api.get(f"{URL}/", {"q": "key", "sort": sort}).json()["results"]]
        for sort in ("left", "right")
    }
    assert starts == {"left": [16, 28, 5], "right": [28, 5, 16]}


def test_the_page_says_how_many_documents_are_unanalysed_only_when_that_matters(corpus, browse_as, curator):
    pages = browse_as(curator)
    assert "could not be searched" not in pages.get("/projects/lab/concordance/", {"q": "fear"}).text
    page = pages.get("/projects/lab/concordance/", {"find": "lemmas", "q": "fear"}).text
    assert "2 documents could not be searched" in page and "Analyse news" in page


def test_a_cap_keeps_the_first_hits_and_is_reported(corpus, project, viewer):
    found = search(project, viewer, Query(q="fear*"), limit=3)
    assert ([hit.match for hit in found.hits], found.capped) == (["feared", "fear", "fear"], True)
    assert not search(project, viewer, Query(q="fear*"), limit=4).capped


def test_a_search_that_cannot_be_run_says_why(corpus, api_as, viewer):
    queries = {
        "q": {"q": "?!"},
        "corpus": {"q": "fear", "corpus": "none"},
        "set": {"find": "clues", "set": "none"},
        "attribute": {"find": "annotations", "label": "negative"},
    }
    for field, query in queries.items():
        answer = api_as(viewer).get(f"{URL}/", query)
        assert answer.status_code == 400 and field in answer.json()


def test_the_download_keeps_formulas_as_text(load, api_as, viewer):
    load([{"name": "@name", "text": '=SUM(1,2) café -1, "so"'}])
    content = api_as(viewer).get(f"{URL}.csv", {"q": "café"}).content
    [row] = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    assert [row[name] for name in ("name", "start", "left", "match", "right")] == [
        *("'@name", "10", "'=SUM(1,2)", "café", '\'-1, "so"'),
    ]


def test_a_page_of_hits_links_to_the_reader_in_a_fixed_number_of_queries(
    load, browse_as, curator, django_assert_max_num_queries
):
    corpus = load(
        [{"text": f"<b>We fear {n}.", "annotations": [NEGATIVE | {"start": 6, "end": 10}]} for n in range(60)]
    )
    pages = browse_as(curator)
    with django_assert_max_num_queries(16):
        page = pages.get("/projects/lab/concordance/", {"q": "fear"}).text
    assert f'href="{corpus.documents.first().get_absolute_url()}#6"' in page
    assert "60 hits in 60 documents" in page and "<b>" not in page
