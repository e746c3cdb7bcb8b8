import pytest

from lexicon.clues import Clue, Word
from lexicon.editing import add_entry, change_entry, delete_entry
from lexicon.entries.history import revert
from lexicon.models import Entry, EntryChange
from lexicon.storing import listings_of
from subjsite.errors import Conflict, Refusal

ABHOR = Clue((Word("abhor", "verb", True),), "strong", "negative")


@pytest.fixture
def own(project):
    return project.lexicons.create(name="own")


@pytest.fixture
def entry(own, curator):
    return add_entry(own, ABHOR, author=curator, origin="run 3", sets={"psych": "strong"})


def test_each_write_leaves_its_author_and_both_states(own, entry, curator):
    weak = ABHOR._replace(strength="weak")
    change_entry(entry, weak, author=curator)
    change_entry(entry, weak, author=curator, sets={"psych": "strong", "feeling": "weak"})
    assert entry.memberships.get(set__name="psych").origin == "run 3"
    change_entry(entry, weak, author=curator, sets={"feeling": "weak"})
    assert (entry.origin, entry.revision, entry.strength) == ("run 3", 4, "weak")
    assert list(entry.memberships.values_list("set__name", "strength", "origin")) == [("feeling", "weak", "typed in")]
    delete_entry(entry, author=curator)
    changes = list(EntryChange.objects.filter(entry_id=entry.pk, edit__author=curator))
    assert [change.before for change in changes] == [None] + [change.after for change in changes[:-1]]
    assert (len(changes), changes[-1].after, own.entries.count(), own.sets.count()) == (5, None, 0, 0)


def test_a_stale_edit_is_refused_with_how_the_entry_stands(entry, curator):
    change_entry(Entry.objects.get(pk=entry.pk), ABHOR._replace(polarity="both"), author=curator)
    with pytest.raises(Conflict) as refused:
        delete_entry(entry, author=curator)
    assert refused.value.current["polarity"] == "both"


def test_the_same_words_are_not_added_twice(own, entry, curator):
    with pytest.raises(Refusal, match="already has “abhor”"):
        add_entry(own, ABHOR._replace(strength="weak"), author=curator)


def test_rest_changes_only_what_it_is_sent_and_refuses_a_stale_revision(own, api_as, curator):
    api, body = api_as(curator), {"text": "So  Bad", "pos": "adverb adj", "memberships": [{"set": "mine"}]}
    added = api.post(f"/api/v1/lexicons/{own.pk}/entries/", body).json()
    assert (added["words"], added["strength"]) == ([["so", "adverb", True], ["bad", "adj", True]], "weak")
    path = f"/api/v1/entries/{added['id']}/"
    assert api.patch(path, added | {"strength": "strong"}).json() == added | {"strength": "strong", "revision": 2}
    assert api.patch(path, {"polarity": "both", "revision": 1}).status_code == 409
    assert [api.delete(f"{path}?revision={seen}").status_code for seen in (1, 2)] == [409, 204]


def test_the_page_saves_once_and_shows_the_change(entry, browse_as, curator):
    pages, path = browse_as(curator), entry.get_absolute_url()
    values = {"text": "abhor", "pos": "verb", "stemmed": "y", "strength": "weak", "sets": "psych:strong", "revision": 1}
    assert "strength strong → weak" in pages.post(path, values, follow=True).text
    assert "was changed after you opened it" in pages.post(path, values).text
    assert entry.memberships.get().origin == "run 3"


def test_reverting_brings_a_deleted_entry_back_but_never_over_a_later_change(own, entry, curator):
    before = listings_of(own.entries.all())
    change_entry(entry, ABHOR._replace(strength="weak"), author=curator)
    delete_entry(entry, author=curator)
    deleted, changed, _ = own.edits.all()
    with pytest.raises(Conflict, match="Revert the later edits first"):
        revert(changed, author=curator)
    revert(deleted, author=curator)
    with pytest.raises(Conflict):
        delete_entry(entry, author=curator)
    revert(changed, author=curator)
    assert listings_of(own.entries.all()) == before


def test_reverting_makes_no_second_copy_of_an_entry(own, entry, curator):
    delete_entry(entry, author=curator)
    deleted = own.edits.first()
    add_entry(own, ABHOR, author=curator)
    with pytest.raises(Refusal, match="added again since"):
        revert(deleted, author=curator)


def test_the_history_page_takes_no_more_queries_for_more_edits(
    own, entry, curator, browse_as, django_assert_max_num_queries
):
    for name in "abcdef":
        change_entry(entry, ABHOR, author=curator, sets={name: ""})
    pages = browse_as(curator)
    with django_assert_max_num_queries(9):
        assert pages.get(f"/lexicons/{own.pk}/history/").text.count(">Revert<") == 7
