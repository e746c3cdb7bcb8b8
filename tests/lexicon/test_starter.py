"""The lexicon that every new project starts with, and the roles of its sets."""

import pytest
from django.core.management import CommandError

from corpora.formats.files import single_file
from corpora.formats.report import Report
from lexicon import word_classes
from lexicon.lexicons import clues_of, lexicons_named
from lexicon.starter import STARTER, starter_entries
from lexicon.tff import read_tff
from lexicon.word_classes import CLASSES, THEMES, role_of
from subjsite.accounts.projects import create_project


@pytest.mark.starter
def test_a_new_project_has_3000_lemmas_and_the_word_classes(project):
    [starter] = lexicons_named(project, [])
    clues = clues_of([starter])
    assert len({clue.text for clue in clues if len(clue.words) == 1}) >= 3000
    assert {clue.polarity for clue in clues} <= {"positive", "negative", "both", "neutral"}
    assert {entry_set.name for entry_set in starter.sets.all()} == {*THEMES, *CLASSES}
    assert "model-labelled" in starter.description.lower()

    def strength_and_sets(word):
        entry = starter.entries.get(text=word)
        return entry.strength, {member.set.name for member in entry.memberships.all()}

    assert strength_and_sets("abhor") == ("strong", {"emotion", "psych-verbs"})
    assert strength_and_sets("not") == ("", {"negators"})
    assert "not" not in {clue.text for clue in clues}


@pytest.mark.starter
def test_a_further_copy_is_whole_and_leaves_the_projects_own_alone(project, command):
    project.lexicons.get().entries.filter(text="abhor").delete()
    assert command("copy_starter", f"{project.slug}/fresh")["entries"] == len(starter_entries())
    assert [lexicon.name for lexicon in project.lexicons.filter(entries__text="abhor")] == ["fresh"]
    assert project.lexicons.get(is_default=True).name == "starter"


@pytest.mark.starter
def test_a_curator_takes_a_fresh_copy_on_the_page_or_over_rest(project, curator, api_as, browse_as):
    browse_as(curator).post("/projects/lab/lexicons/new/", {"name": "paged", "from_starter": "on"})
    made = api_as(curator).post("/api/v1/lexicons/", {"project": "lab", "name": "called", "from_starter": True}).json()
    assert made["entries"] == project.lexicons.get(name="paged").entries.count() == len(starter_entries())
    assert "Model-labelled" in made["description"]


def test_a_copy_is_never_added_to_a_lexicon_that_exists(db, command):
    create_project(name="old")
    with pytest.raises(CommandError, match="already has a lexicon “starter”"):
        command("copy_starter", "old/starter")


@pytest.mark.parametrize("name", [*THEMES, *CLASSES])
def test_each_file_reads_without_a_warning_and_says_who_labelled_it(name):
    path, report = STARTER / f"{name}.tff", Report()
    read_tff(single_file(path, path.name).lines(report), path.name, report)
    assert report.warnings() == []
    assert "# Model-labelled" in path.read_text(encoding="utf-8")


def test_the_files_agree_on_each_word_and_each_clue_has_one_theme():
    entries = starter_entries()
    assert len({clue.words for clue in entries}) == len(entries)
    assert [clue for clue, sets in entries.items() if len(sets.keys() & THEMES) != bool(clue.strength)] == []


@pytest.mark.parametrize(
    ("name", "role"),
    [
        ("negators", word_classes.NEGATORS),
        ("negation", word_classes.NEGATORS),
        ("notshifter", word_classes.NOT_NEGATING),
        ("ballmerLen2", word_classes.SPEECH_VERBS),
        ("emotion", word_classes.OTHER_MANUAL),
        ("basilisk-2000nouns-weaksubj", word_classes.BOOTSTRAPPED),
        ("politics", None),
        (word_classes.LEAKED, None),
    ],
)
def test_a_set_has_a_role_by_its_name_here_or_in_opinionfinder(name, role):
    assert role_of(name) == role
