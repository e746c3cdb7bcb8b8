"""The wheel, installed apart from the checkout and run from another folder."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGES = ("subjsite", "corpora", "lexicon", "classifiers")
PAGES = """
import django, subjsite
django.setup()
from django.test import Client
print(subjsite.__file__)
for path in ("/account/login/", "/static/subjsite/editor/main.js"):
    print(Client(headers={"Host": "localhost"}).get(path).status_code)
"""


@pytest.mark.long
def test_the_wheel_holds_the_packages_files_and_runs_from_any_folder(tmp_path):
    def run(*arguments, cwd=tmp_path, env=None):
        return subprocess.check_output(list(map(str, arguments)), cwd=cwd, env=env, text=True)

    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    [wheel] = tmp_path.glob("*.whl")
    names = set(zipfile.ZipFile(wheel).namelist())
    described = {name.partition("/")[2] for name in names if ".dist-info/" in name}
    assert {"licenses/LICENSE", "licenses/classifiers/algorithms/allwords/starter/NOTICE"} <= described
    files = (file.relative_to(ROOT) for package in PACKAGES for file in (ROOT / package).rglob("*") if file.is_file())
    assert {name for name in names if ".dist-info/" not in name} == {
        str(file) for file in files if "__pycache__" not in file.parts
    }

    target = tmp_path / "target"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", target, wheel)
    environment = os.environ | {
        "PYTHONPATH": str(target),
        "DJANGO_SETTINGS_MODULE": "subjsite.settings",
        "SUBJSITE_HOME": str(tmp_path / "home"),
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }

    def subjsite(*arguments):
        return json.loads(run(target / "bin" / "subjsite", *arguments, "--json", env=environment))

    (tmp_path / "wire.txt").write_text("Critics denounced the terrible plan with fury. It passed on Monday.")
    assert subjsite("import_corpus", "lab/news", "wire.txt", "--no-analyse")["documents"] == 1
    assert subjsite("export_lexicon", "lab/starter", "--output", "starter.tff")["entries"] > 1000
    assert run(sys.executable, "-c", PAGES, env=environment).split() == [f"{target}/subjsite/__init__.py", "200", "200"]
