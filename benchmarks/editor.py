"""Times the editor on a document of 125 KB with 1,000 spans, beside doccano if it is given.

    python -m benchmarks.editor [--doccano]

`python -m benchmarks.peers --help` says how to install doccano.
"""

import argparse
import random
import shutil
import tempfile
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Page

from benchmarks.peers.doccano import Doccano
from tests.browser.chromium import chromium
from tests.browser.editing import Desk, press, saved
from tests.site import running_site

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


def doccano(browser: Browser, record: dict[str, Any]) -> None:
    peer, page = Doccano(), browser.new_page()
    try:
        peer.start()
        peer.login()
        peer.create_project()
        example = peer.call("POST", f"{peer.base}/examples", json={"text": record["text"]}).json()
        for span in record["annotations"]:
            peer.save(example, span | {"label": span["type"]})
        page.context.add_cookies(peer.cookies)
        drawn = time_to_draw(page, f"{peer.url}/projects/{peer.pid}/sequence-labeling?page=1", "main svg g line")
        print(f"doccano draws it in {drawn:.0f} ms")
    finally:
        peer.stop()
        shutil.rmtree(peer.dir)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--doccano", action="store_true")
    beside, record = parser.parse_args().doccano, document()
    with chromium() as browser:
        subjsite(browser, record)
        if beside:
            doccano(browser, record)


if __name__ == "__main__":
    main()
