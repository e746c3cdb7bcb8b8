"""Times the editor on a document of 125 KB with 1,000 spans, beside doccano if it is given.

    python -m benchmarks.editor [--doccano VENV]

VENV is a virtual environment with doccano 1.8.4, which needs Python 3.10, marshmallow<4, numpy<2 and setuptools<81.
"""

import argparse
import os
import random
import secrets
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from typing import Any

import requests
from playwright.sync_api import Browser, Page

from tests.browser.chromium import chromium
from tests.browser.editing import Desk, press, saved
from tests.site import running_site, wait_until

CHARACTERS, SPANS, LOADS, EDITS = 125_000, 1000, 7, 30
WORDS = "the critics of a plan said that it was reckless and unfair but ministers hoped to pass their budget".split()  # noqa: SIM905
TYPES = ["direct-subjective", "expressive-subjectivity"]
# The time since navigation began, at the first frame after the page has a drawn span.
DRAWN = """(selector) => new Promise((done) => {
  const look = () => document.querySelector(selector)
    ? requestAnimationFrame(() => setTimeout(() => done(performance.now()))) : setTimeout(look, 5);
  look();
})"""
# The time from each press of a type's key to the end of the frame that follows it.
STOPWATCH = """window.delays = [];
addEventListener("keydown", ({ key, timeStamp }) => key === "e" &&
  requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))));"""


def document() -> dict[str, Any]:
    """Seeded paragraphs of some 80 words, with spans of one to three words that do not overlap, as doccano prefers."""
    rng, text, places = random.Random(1), "", []
    while len(text) < CHARACTERS:
        word = rng.choice(WORDS)
        places.append((len(text), len(text) + len(word)))
        text += word + rng.choices([" ", ". ", ".\n"], [75, 4, 1])[0]
    firsts = sorted(rng.sample(range(0, len(places) - 3, 3), SPANS))
    values = {"polarity": "negative", "intensity": "high"}
    spans = [(rng.choice(TYPES), places[first][0], places[first + rng.randrange(3)][1]) for first in firsts]
    return {"text": text, "annotations": [{"type": t, "start": s, "end": e, "attributes": values} for t, s, e in spans]}


def time_to_draw(page: Page, url: str, span_selector: str) -> float:
    """The median of several loads, after one that fills the browser's cache."""
    times = []
    for _ in range(LOADS + 1):
        page.goto("about:blank")
        page.goto(url, wait_until="commit")
        times.append(page.evaluate(DRAWN, span_selector))
        page.wait_for_load_state("networkidle")
    return median(times[1:])


def subjsite(browser: Browser, record: dict[str, Any]) -> None:
    with tempfile.TemporaryDirectory() as home, running_site(home) as site:
        desk, page = Desk(site, "bench", "lead"), browser.new_page()
        page.context.add_cookies(desk.cookies)
        [pk] = desk.documents(record)
        print(f"Subjsite draws it in {time_to_draw(page, desk.editor(pk, '?layer=gold'), '#text .lined'):.0f} ms")
        page.evaluate(STOPWATCH)
        for _ in range(EDITS):
            press(page, "ArrowDown Shift+ArrowRight")
            page.wait_for_timeout(100)
            press(page, "e")
            saved(page)
        assert len(desk.api.json("GET", f"documents/{pk}/")["annotations"]) == SPANS + EDITS
        delays = page.evaluate("delays")
        print(f"Subjsite shows a new span in {median(delays):.0f} ms (slowest of {EDITS}: {max(delays):.0f} ms)")


@contextmanager
def doccano_server(venv: Path, password: str) -> Iterator[str]:
    """`doccano webserver` listens on every address, so its app is served on loopback directly."""
    with tempfile.TemporaryDirectory() as home:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        variables = {"PATH": os.defpath, "HOME": home, "DOCCANO_HOME": home, "SECRET_KEY": password, "DEBUG": "False"}
        variables |= {"STANDALONE": "True", "DJANGO_SETTINGS_MODULE": "config.settings.production"}
        variables["DATABASE_URL"] = f"sqlite:///{home}/db.sqlite3"
        quietly: dict[str, Any] = {"env": variables, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        for arguments in (["init"], ["createuser", "--username", "lead", "--password", password]):
            subprocess.run([venv / "bin/doccano", *arguments], check=True, **quietly)
        backend = next(venv.glob("lib/*/site-packages/backend"))
        serve = [venv / "bin/gunicorn", "--chdir", backend, "--bind", address, "--workers", "2", "--preload"]
        with subprocess.Popen([*serve, "config.wsgi"], **quietly) as server:
            try:
                yield f"http://{address}"
            finally:
                server.send_signal(signal.SIGINT)


def doccano(browser: Browser, record: dict[str, Any], venv: Path) -> None:
    password = secrets.token_hex(12)
    with doccano_server(venv, password) as url, requests.Session() as http:
        http.trust_env = False

        def post(path: str, **body: Any) -> Any:
            answer = http.post(f"{url}/v1/{path}", json=body, timeout=60)
            answer.raise_for_status()
            return answer.json()

        def signed_in() -> Any:
            with suppress(requests.ConnectionError):
                return post("auth/login/", username="lead", password=password)
            return None

        http.headers["Authorization"] = f"Token {wait_until(signed_in)['key']}"
        cookies = [{"name": name, "value": value, "url": url} for name, value in http.cookies.items()]
        http.cookies.clear()
        kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
        project = f"projects/{post('projects', name='bench', description='bench', **kind)['id']}"
        labels = {name: post(f"{project}/span-types", text=name)["id"] for name in TYPES}
        example = post(f"{project}/examples", text=record["text"])["id"]
        for span in record["annotations"]:
            place = {"start_offset": span["start"], "end_offset": span["end"]}
            post(f"{project}/examples/{example}/spans", label=labels[span["type"]], **place)
        page = browser.new_page()
        page.context.add_cookies(cookies)  # type: ignore[arg-type]
        drawn = time_to_draw(page, f"{url}/{project}/sequence-labeling?page=1", "main svg g line")
        print(f"doccano draws it in {drawn:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--doccano", type=Path, metavar="VENV")
    venv, record = parser.parse_args().doccano, document()
    with chromium() as browser:
        subjsite(browser, record)
        if venv:
            doccano(browser, record, venv.resolve())


if __name__ == "__main__":
    main()
