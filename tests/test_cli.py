"""The `subjsite` command itself: its list of commands, and what it loads before one runs."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

from tests.site import MANAGE

ROOT = Path(__file__).parent.parent
HEAVY = {
    *("celery", "huggingface_hub", "joblib", "kombu", "matplotlib", "nltk", "onnxruntime", "openpyxl", "pandas"),
    *("rattler", "rest_framework.serializers", "scipy", "sklearn", "spacy", "statsmodels", "subjsite.urls", "torch"),
}


def test_help_gives_each_own_command_a_line_and_imports_no_heavy_library(tmp_path):
    """Help loads every command, so a heavy import at the top of any of them shows here."""
    environment = os.environ | {"SUBJSITE_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "subjsite.settings"}
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", MANAGE[1]], env=environment, capture_output=True, text=True, check=True
    )
    lines = [line for line in ran.stdout.splitlines() if line.startswith("  ")]
    described = dict(line.split(maxsplit=1) for line in lines)
    files = (file for app in ("subjsite", "corpora", "lexicon", "classifiers") for file in (ROOT / app).rglob("*.py"))
    assert set(described) == {file.stem for file in files if file.parent.name == "commands"} - {"__init__"}
    assert [line for line in lines if len(line) > 110] == []
    imported = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "django.db" in imported
    assert {name for name in HEAVY for module in imported if f"{module}.".startswith(f"{name}.")} == set()


def test_version_is_subjsites_own():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert subprocess.check_output([*MANAGE, "--version"], text=True) == f"Subjsite {version}\n"


def test_an_unreadable_url_gets_one_line_without_its_password(tmp_path):
    own = {"SUBJSITE_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "subjsite.settings"}
    environment = os.environ | own | {"DATABASE_URL": "postgres://lab:hunter/two@127.0.0.1/lab"}
    ran = subprocess.run([*MANAGE, "doctor"], env=environment, capture_output=True, text=True)
    [line] = ran.stderr.splitlines()
    assert ran.returncode == 1
    assert "percent-encode" in line
    assert "hunter" not in line
