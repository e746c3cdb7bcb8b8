import io
import json
from zipfile import ZipFile

import pytest


@pytest.fixture(autouse=True)
def stored(settings, tmp_path):
    """The files in a storage of the test's own, since ids start again with each test."""
    settings.MEDIA_ROOT = tmp_path / "files"
    return lambda: [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


class Download:
    def __init__(self, pk, content):
        self.pk, self.content = pk, content
        with ZipFile(io.BytesIO(content)) as archive:
            self.files = {name: archive.read(name).decode() for name in archive.namelist()}
        self.card, self.readme = json.loads(self.files["card.json"]), self.files["README.md"]
        self.records = [json.loads(line) for line in self.files["records.jsonl"].split("\n")[:-1]]


@pytest.fixture
def freeze(command, tmp_path):
    def frozen(*options, name="v1"):
        made = command("snapshot", "lab/news", name, "--output", tmp_path / "out.zip", *options)
        return Download(made["snapshot"], (tmp_path / "out.zip").read_bytes())

    return frozen
