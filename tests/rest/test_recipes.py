"""The recipes of docs/api.md run in order, as they stand, against a real server."""

import json
import re
import subprocess
from pathlib import Path

from tests.conftest import TEXT

BLOCKS = re.findall(r"```(sh|python)\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL)


def recipes(language):
    return "\n".join(code for kind, code in BLOCKS if kind == language)


def test_the_recipes_work(site, tmp_path, monkeypatch):
    token = site.command("add_member", "recipes", "reader", "--role", "curator", "--token")["token"]
    for name, value in {"SITE": site.url, "TOKEN": token, "PROJECT": "recipes", "NO_PROXY": "127.0.0.1"}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    Path("news.jsonl").write_text(json.dumps({"name": "wire-17", "text": TEXT}))

    script = recipes("sh") + '\necho "$CORPUS" > corpus'
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], check=True, timeout=120)
    assert [span["layer"] for span in json.loads(Path("labelled.jsonl").read_text())["annotations"]] == ["gold"]

    monkeypatch.setenv("CORPUS", Path("corpus").read_text().strip())
    made = {}
    exec(recipes("python"), made)
    assert made["spans"]["text"].tolist() == ["denounced"]
    assert made["polarities"].to_dict() == {"negative": 1}
    assert [(span.text, span.label_) for span in made["docs"][0].spans["sc"]] == [("denounced", "direct-subjective")]
    assert [record["text"] for record in made["mirror"].values()] == [TEXT]
