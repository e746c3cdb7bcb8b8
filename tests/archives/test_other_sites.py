"""Archives that another release or another database made. `store.py` adds those of a new release."""

import os
import shutil

import pytest

from corpora.models import Stamp
from subjsite.accounts.models import Project
from tests.archives.store import STORED
from tests.archives.world import command, exported, without_ids
from tests.site import Site

DAYS = sorted(STORED.iterdir())
pytestmark = pytest.mark.long


@pytest.mark.parametrize("day", DAYS, ids=lambda day: day.name)
def test_a_stored_backup_restores_with_the_same_export_on_either_database(day, db, tmp_path):
    command("restore", day / "backup.zip")
    assert exported(tmp_path) == (day / "export.jsonl").read_bytes()
    assert command("evaluate", "lab/rules", "--corpus", "news")["accuracy"] == 1


@pytest.mark.parametrize("day", DAYS, ids=lambda day: day.name)
def test_a_stored_project_archive_imports(day, db, tmp_path):
    command("import_project", day / "project.zip")
    assert without_ids(exported(tmp_path)) == without_ids((day / "export.jsonl").read_bytes())
    assert command("evaluate", "lab/rules", "--corpus", "news")["accuracy"] == 1


def test_a_backup_of_the_first_releases_unmigrated_database_is_migrated_as_it_is_restored(db, tmp_path):
    shutil.unpack_archive(STORED.parent / "2027-01-02.zip", tmp_path)
    inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    old = Site(inherited | {"SUBJSITE_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "subjsite.settings"})
    old.command("backup", tmp_path / "old.zip")
    assert not (tmp_path / "backups").exists()

    command("restore", tmp_path / "old.zip")
    assert without_ids(exported(tmp_path)) == without_ids((tmp_path / "export.jsonl").read_bytes())
    project = Project.objects.get()
    assert set(project.lexicons.values_list("entries__origin", flat=True)) == {"starter lexicon, model-labelled"}
    assert project.corpora.get().stamps.exclude(layer_id=Stamp.RESTORED).count() == 1
