"""Comparing two lexicons, merging them, and reverting that."""

import pytest

from lexicon.clues import Clue, Word
from lexicon.lexicons import add_entries
from lexicon.storing import listings_of


def clue(text, strength, pos="noun", stemmed=False):
    return Clue((Word(text, pos, stemmed),), strength)


OURS = {
    clue("fear", "strong"): {"a": ""},
    clue("war", "weak"): {"a": ""},
    clue("hope", "weak"): {},
    clue("joy", "weak"): {},
}
THEIRS = {
    clue("fear", "strong", stemmed=True): {"b": ""},
    clue("war", "strong"): {"b": ""},
    clue("hope", "weak", "verb"): {},
    clue("joy", "strong"): {},
    clue("joy", "weak"): {},
}


@pytest.fixture
def ours(project):
    for name, entries in (("theirs", THEIRS), ("ours", OURS)):
        add_entries(lexicon := project.lexicons.create(name=name), entries, origin=name)
    return lexicon


def state(lexicon):
    listings = listings_of(lexicon.entries.all()).values()
    return sorted((each.clue.text, each.clue.strength, "".join(each.sets), each.origin) for each in listings)


def test_words_are_compared_by_part_of_speech_strength_and_polarity(ours, api_as, browse_as, viewer):
    rows = api_as(viewer).get(f"/api/v1/lexicons/{ours.pk}/comparison/?other=theirs").json()["results"]
    assert [(row["text"], row["outcome"]) for row in rows] == [
        ("hope", "only_here"),
        ("hope", "only_there"),
        ("fear", "same"),
        ("joy", "differing"),
        ("war", "differing"),
    ]
    assert "Differing (2)" in browse_as(viewer).get(f"/lexicons/{ours.pk}/comparison/?other=theirs").text


@pytest.mark.parametrize(
    ("rule", "differing"),
    [
        ("keep", [("joy", "weak", "", "ours"), ("war", "weak", "ab", "ours")]),
        ("take", [("joy", "strong", "", "theirs"), ("joy", "weak", "", "theirs"), ("war", "strong", "ab", "theirs")]),
    ],
)
def test_a_merge_follows_its_rule_and_can_be_reverted(ours, api_as, curator, rule, differing):
    api, before = api_as(curator), listings_of(ours.entries.all())
    edit = api.post(f"/api/v1/lexicons/{ours.pk}/merges/", {"other": "theirs", "conflicts": rule}).json()
    agreed = [("fear", "strong", "ab", "ours"), ("hope", "weak", "", "ours"), ("hope", "weak", "", "theirs")]
    assert state(ours) == agreed + differing
    assert api.post(f"/api/v1/lexicon-edits/{edit['id']}/revert/").status_code == 201
    assert listings_of(ours.entries.all()) == before
    assert list(ours.sets.values_list("name", flat=True)) == ["a"]


def test_a_copy_is_alike_and_its_own(ours, api_as, curator, project):
    api = api_as(curator)
    copy = api.post(f"/api/v1/lexicons/{ours.pk}/copies/", {"name": "copy"}).json()["id"]
    expected = state(ours)
    assert api.patch(f"/api/v1/lexicons/{copy}/", {"name": "ours"}).status_code == 400
    assert api.delete(f"/api/v1/lexicons/{ours.pk}/").status_code == 204
    assert api.patch(f"/api/v1/lexicons/{copy}/", {"name": "ours"}).status_code == 200
    assert state(project.lexicons.get(name="ours")) == expected
    assert api.delete(f"/api/v1/lexicons/{project.lexicons.get(is_default=True).pk}/").status_code == 400
