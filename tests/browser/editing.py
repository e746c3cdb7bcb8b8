"""Driving the editor as a person would, for its tests, its benchmark and the guide's screenshots."""

import uuid

import requests
from playwright.sync_api import expect

# Finds the words by walking the page's text nodes, without any of the editor's own code.
EDGES = """(words) => {
  const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
  const units = [];
  for (let node; (node = walker.nextNode()); ) for (let at = 0; at < node.length; at++) units.push([node, at]);
  const from = document.getElementById("text").textContent.indexOf(words);
  const segments = [...new Intl.Segmenter().segment(words)];
  const box = ({ index, segment }) => {
    const [range, last] = [new Range(), units[from + index + segment.length - 1]];
    range.setStart(...units[from + index]);
    range.setEnd(last[0], last[1] + 1);
    return [...range.getClientRects()].find(({ width }) => width > 0);
  };
  const [first, last] = [box(segments[0]), box(segments.at(-1))];
  return [first.left + 1, first.top + first.height / 2, last.right - 1, last.top + last.height / 2];
}"""


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).first.click()
    page.wait_for_load_state()


def drag_over(page, words):
    left, top, right, bottom = page.evaluate(EDGES, words)
    page.mouse.move(left, top)
    page.mouse.down()
    page.mouse.move(right, bottom, steps=3)
    page.mouse.up()


def click_on(page, word):
    left, top, right, _ = page.evaluate(EDGES, word)
    page.mouse.click((left + right) / 2, top)


def press(page, keys):
    """Press keys that are given apart by spaces."""
    for key in keys.split():
        page.keyboard.press(key)


def saved(page):
    expect(page.locator("#save-state")).to_have_text("Saved")


class Desk:
    """One signed-in manager of a project on a running site."""

    def __init__(self, site, project, user, role="manager"):
        self.site, self.project, self.api = site, project, site.member(project, user, role)
        with requests.Session() as session:
            session.trust_env = False
            session.get(site.link(user), timeout=60)
            self.cookies = [{"name": name, "value": value, "url": site.url} for name, value in session.cookies.items()]

    def documents(self, *records):
        """Import records as a new corpus, and return the documents' ids."""
        corpus = self.api.load(self.project, records, corpus=uuid.uuid4().hex[:8])
        return [document["id"] for document in self.api.json("GET", f"corpora/{corpus}/documents/")["results"]]

    def editor(self, document, query=""):
        return f"{self.site.url}/documents/{document}/annotate/{query}"

    def spans(self, document):
        """The user's stored annotations, each with the `words` that Python finds at its offsets."""
        text = self.api.json("GET", f"documents/{document}/")["text"]
        stored = self.api.json("GET", f"documents/{document}/annotations/")
        return [span | {"words": text[span["start"] : span["end"]]} for span in stored]
