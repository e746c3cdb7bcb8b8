"""The lexicon that every new project starts with."""

import pytest

from corpora.formats.files import single_file
from corpora.formats.report import Report
from lexicon.lexicons import lexicons_named
from lexicon.starter import STARTER
from lexicon.tff import read_tff
from subjsite.accounts.projects import create_project

pytestmark = pytest.mark.starter
THEMES = ["arguing", "emotion", "judgement", "speculation"]


def test_a_new_project_has_1500_lemmas_each_with_strength_and_polarity(project):
    [starter] = lexicons_named(project, [])
    entries = list(starter.entries.all())
    assert len({entry.text for entry in entries if " " not in entry.text}) >= 1500
    assert {entry.strength for entry in entries} == {"strong", "weak"}
    assert {entry.polarity for entry in entries} <= {"positive", "negative", "both", "neutral"}
    assert [entry_set.name for entry_set in starter.sets.all() if entry_set.members.count() > 100] == THEMES
    assert "model-labelled" in starter.description.lower()


def test_each_project_has_its_own_copy(project):
    other = create_project(name="other")
    project.lexicons.get().entries.filter(text="abhor").delete()
    assert other.lexicons.get().entries.filter(text="abhor").exists()


@pytest.mark.parametrize("theme", THEMES)
def test_each_file_reads_without_a_warning_and_says_who_labelled_it(theme):
    path, report = STARTER / f"{theme}.tff", Report()
    read_tff(single_file(path, path.name).lines(report), path.name, report)
    assert report.warnings() == []
    assert "# Model-labelled" in path.read_text(encoding="utf-8")
