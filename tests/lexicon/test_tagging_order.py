import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.algorithms.informativeness import most_informative

URL = "/api/v1/projects/lab/concordance/"
FELT, RANG = ("to his great", "alarm", "and dismay"), ("the fire", "alarm", "went off")
MIXED = ("to his great", "alarm", "went off")
TEXTS = [" ".join(use) for use in [FELT] * 6 + [RANG] * 6 + [MIXED]]


def test_without_tags_each_context_comes_before_any_repeat():
    assert {index // 3 for index in most_informative([FELT] * 3 + [RANG] * 3, {})[:2]} == {0, 1}


def test_a_context_that_is_tagged_comes_last():
    assert most_informative([FELT, FELT, RANG, RANG], {0: True})[0] == 2


def test_the_same_tags_with_other_values_give_another_order():
    """The two untagged uses are equally far from the tagged ones, so only the model can tell them apart."""
    kinds = [(f"{word} {word}", "alarm", "") for word in "abcd"]
    uses = [*kinds * 3, ("a a", "alarm", "b b"), ("c c", "alarm", "d d")]

    def first(subjective):
        return most_informative(uses, {index: "abcd"[index % 4] in subjective for index in range(12)})[0]

    assert (first("a"), first("c")) == (12, 13)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.tuples(*[st.text("ab .é", max_size=6)] * 3), st.none() | st.booleans()), max_size=30))
def test_each_untagged_use_comes_once(rows):
    tags = {index: tag for index, (_, tag) in enumerate(rows) if tag is not None}
    order = most_informative([use for use, _ in rows], tags)
    assert sorted([*order, *tags]) == list(range(len(rows)))


@pytest.fixture
def hits(load, api_as, manager):
    load([{"name": str(number), "text": text} for number, text in enumerate(TEXTS)])
    return api_as(manager).get(URL, {"q": "alarm"}).json()["results"]


@pytest.fixture
def tag(hits, api_as):
    def post(user, numbers, subjectivity, **options):
        body = {"hits": [hits[n] for n in numbers], "type": "sense", "attributes": {"subjectivity": subjectivity}}
        assert api_as(user).post(f"{URL}labels/", body | options).json()["added"] == len(numbers)

    return post


@pytest.fixture
def order(hits, api_as):
    def get(user):
        answer = api_as(user).get(URL, {"q": "alarm", "sort": "informative"}).json()
        return answer["tagged"], [int(hit["name"]) for hit in answer["results"]]

    return get


def test_tagged_uses_are_left_out_and_their_twins_come_last(order, tag, annotator):
    tag(annotator, range(5), "subjective")
    tag(annotator, range(6, 11), "objective")
    tagged, names = order(annotator)
    assert (tagged, names[0], sorted(names)) == (10, 12, [5, 11, 12])


def test_a_blind_annotators_order_owes_nothing_to_colleagues_or_gold(
    project, order, tag, annotator, colleague, curator
):
    project.blind = True
    project.save()
    before = order(annotator)
    tag(colleague, range(5), "subjective")
    tag(curator, range(6, 11), "objective", gold=True)
    assert order(annotator) == before
    assert order(curator)[0] == 5  # gold, but not the colleague's


def test_a_viewer_gets_the_order_but_no_keys(hits, browse_as, viewer, annotator):
    pages = [browse_as(user).get("/projects/lab/concordance/?q=alarm&sort=informative") for user in (viewer, annotator)]
    assert [b"tagging.js" in page.content for page in pages] == [False, True]
    assert all(b"dismay" in page.content for page in pages)
