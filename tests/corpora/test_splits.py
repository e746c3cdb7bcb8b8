from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.curation.curating import delete_documents
from corpora.curation.drawing import SHARES, draw_splits

SIZES = st.dictionaries(st.text("abc", min_size=1), st.integers(1, 4), min_size=1, max_size=60)
CUTS = st.lists(st.integers(0, 100), min_size=2, max_size=2).map(sorted)


@given(SIZES, CUTS, st.integers())
def test_a_split_misses_its_share_by_at_most_one_group_whatever_the_order(sizes, cuts, seed):
    shares = {"train": cuts[0], "dev": cuts[1] - cuts[0], "test": 100 - cuts[1]}
    drawn = draw_splits(sizes, shares, seed)
    assert drawn == draw_splits(dict(reversed(sizes.items())), shares, seed)
    for split, share in shares.items():
        got = sum(size for key, size in sizes.items() if drawn[key] == split)
        assert abs(got - share * sum(sizes.values()) / 100) <= (max(sizes.values()) if share else 0)


def test_another_seed_gives_other_splits_of_the_same_sizes():
    one, two = (draw_splits({str(n): 1 for n in range(100)}, SHARES, seed) for seed in (1, 2))
    assert one != two
    assert Counter(one.values()) == Counter(two.values()) == {"train": 80, "dev": 10, "test": 10}


@pytest.fixture
def draw(api_as, curator):
    return lambda corpus, **body: api_as(curator).post(f"/api/v1/corpora/{corpus.pk}/splits/", body).json()


def splits_of(corpus):
    return dict(corpus.documents.values_list("name", "split"))


def test_copies_land_in_one_split_even_from_the_bin(load, draw):
    corpus = load([{"name": f"{n}{twin}", "text": f"{word} {n}."} for n in range(30) for twin, word in enumerate("aA")])
    delete_documents(corpus=corpus, documents=[corpus.documents.get(name="71").pk])
    assert draw(corpus, train=40, dev=30, test=30, seed=5)["changed"] == 59
    splits = splits_of(corpus)
    assert all(splits[f"{n}0"] == splits[f"{n}1"] != "" for n in range(30))


def test_existing_splits_stay_and_attract_their_copies_unless_overwritten(load, draw):
    rows = [("a", "One.", "test"), ("b", "one.", None), ("c", "Two.", None), ("d", "X", "dev"), ("e", "X", "test")]
    corpus = load([{"name": name, "text": text, "split": split} for name, text, split in rows])
    all_train = {"train": 100, "dev": 0, "test": 0}
    assert draw(corpus, **all_train)["across_splits"] == 1
    assert splits_of(corpus) == {"a": "test", "b": "test", "c": "train", "d": "dev", "e": "test"}
    assert draw(corpus, **all_train, overwrite=True) == all_train | {"train": 5, "none": 0, "changed": 4} | {
        "across_splits": 0
    }


def test_shares_that_are_no_percentages_are_refused(document, draw, browse_as, curator):
    assert "add up to 100" in draw(document.corpus, train=110, dev=-20)["detail"]
    form = {"train": 80, "dev": 20, "test": 20, "seed": 0}
    assert "add up to 100" in browse_as(curator).post(f"/corpora/{document.corpus_id}/splits/", form).text
    assert splits_of(document.corpus) == {"wire-17": ""}
