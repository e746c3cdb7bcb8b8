"""Each zip in stored/ is a small data folder that an earlier release wrote, with that release's export of it."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.site import Site


@pytest.mark.parametrize("stored", sorted(Path(__file__).with_name("stored").glob("*.zip")), ids=lambda path: path.stem)
def test_a_data_folder_from_an_earlier_release_opens_whole(stored, tmp_path):
    shutil.unpack_archive(stored, tmp_path)
    inherited = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    site = Site(inherited | {"SUBJSITE_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "subjsite.settings"})

    site.command("export_corpus", "lab/news", "--output", tmp_path / "now.jsonl")
    now, then = ((tmp_path / name).read_text().splitlines() for name in ("now.jsonl", "export.jsonl"))
    assert list(map(json.loads, now)) == list(map(json.loads, then))
    [copy] = tmp_path.glob("backups/before-migrating-*.sqlite3")
    assert copy.stat().st_mode & 0o777 == 0o600
    with closing(sqlite3.connect(copy)) as before:
        assert before.execute("SELECT count(*) FROM corpora_annotation").fetchone() == (9,)
        assert not before.execute("SELECT name FROM sqlite_master WHERE name = 'corpora_stamp'").fetchall()
    assert site.command("evaluate", "lab/rules", "--corpus", "news")["accuracy"] == pytest.approx(2 / 3)
    with closing(sqlite3.connect(tmp_path / "subjsite.sqlite3")) as database:
        origins = database.execute("SELECT DISTINCT origin FROM lexicon_entry").fetchall()
        assert origins == [("starter lexicon, model-labelled",)]
        assert database.execute("SELECT count(*) FROM corpora_stamp").fetchone() == (1,)
