import pytest

from lexicon.clues import Clue, Word
from lexicon.editing import add_entry, add_to_set, change_entry, delete_entry, remove_from_set
from lexicon.models import Entry, EntryChange
from subjsite.errors import Conflict, Refusal

ABHOR = Clue((Word("abhor", "verb", True),), "strong", "negative")


@pytest.fixture
def own(project):
    return project.lexicons.create(name="own")


@pytest.fixture
def entry(own, curator):
    return add_entry(own, ABHOR, author=curator, origin="run 3", sets={"psych": "strong"})


def test_each_write_leaves_its_author_and_both_states(own, entry, curator):
    change_entry(entry, ABHOR._replace(strength="weak"), author=curator)
    add_to_set(entry, "feeling", strength="weak", author=curator, origin="run 4")
    remove_from_set(entry, "psych", author=curator)
    assert (entry.origin, entry.revision, entry.strength) == ("run 3", 4, "weak")
    assert list(entry.memberships.values_list("set__name", "strength", "origin")) == [("feeling", "weak", "run 4")]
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
