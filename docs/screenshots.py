"""Redraws docs/images by working through a small project in a real browser: python -m docs.screenshots"""

import tempfile
from pathlib import Path

from playwright.sync_api import Page

from tests.browser.chromium import chromium
from tests.browser.editing import Desk, click_on, drag_over, press, saved
from tests.site import running_site

IMAGES = Path(__file__).with_name("images")
STORY = """Council approves harbour plan

The city council approved the harbour plan on Monday by nine votes to four. Building will start in May.

Critics fiercely denounced the decision. The fishing union said that the mayor had promised a fair hearing, and called the vote a shabby betrayal of the town.

"They have let us down badly," its secretary told reporters. She fears that the new quay will ruin the old market.

The mayor welcomed the result. He believes the plan is a bold and sensible answer to years of decline. A second vote, on the budget, is set for June."""  # noqa: E501
WORK = [
    ("Critics", "a"),
    ("the decision", "t"),
    ("The fishing union", "a"),
    ("said", "d n 3 5"),
    ("promised", "d p 2 7"),
    ("a fair hearing", "e p 1"),
    ("a shabby betrayal of the town", "e n 4"),
    ("have let", "e n 3"),
    ("down badly", "f"),
    ("fears", "d n 2 7"),
    ("fears that the new quay will ruin", "u n 3"),
    ("the new quay will ruin the old market", "t"),
    ("welcomed", "d p 2 7"),
    ("bold and sensible", "e p 3"),
    ("fiercely denounced", "d n 3 8 s"),
]


def shoot(page: Page, name: str) -> None:
    page.wait_for_load_state("networkidle")
    page.screenshot(path=IMAGES / f"{name}.png")


def annotate(page: Page) -> None:
    press(page, "ArrowDown ArrowDown . o s w")
    for words, keys in WORK:
        drag_over(page, words)
        press(page, keys)
    click_on(page, "Critics")
    saved(page)


def main() -> None:
    with tempfile.TemporaryDirectory() as home, running_site(home) as site, chromium() as browser:
        lead, annotator = Desk(site, "harbour", "lead"), Desk(site, "harbour", "annotator-1", "annotator")
        stories = [{"name": f"story-{n}", "text": STORY} for n in range(1, 9)]
        corpus = lead.api.load("harbour", stories, analyse=True)
        lead.api.finished(lead.api.json("POST", f"corpora/{corpus}/analyses/"))
        first, second, *_ = (row["id"] for row in lead.api.json("GET", f"corpora/{corpus}/documents/")["results"])

        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.context.add_cookies(annotator.cookies)
        page.goto(annotator.editor(first))
        annotate(page)
        shoot(page, "editor")
        press(page, "?")
        shoot(page, "keys")
        page.goto(annotator.editor(second, "?mode=sentences"))
        press(page, "o o o s s")
        saved(page)
        shoot(page, "sentences")
        press(page, "Control+Enter")
        page.wait_for_url(lambda url: f"/{second}/" not in url)
        page.goto(f"{site.url}/projects/harbour/queue/")
        shoot(page, "queue")

        page.context.add_cookies(lead.cookies)
        page.goto(f"{site.url}/corpora/{corpus}/assignment/")
        shoot(page, "assignment")
        for name in ("scheme", "members", "progress"):
            page.goto(f"{site.url}/projects/harbour/{name}/")
            shoot(page, name)
        page.goto(f"{site.url}/projects/harbour/concordance/?q=plan")
        shoot(page, "concordance")


if __name__ == "__main__":
    main()
