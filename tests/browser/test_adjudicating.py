"""From two annotators' disagreement to gold, in a real browser."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.editing import Desk, press

TEXT = "🙂 Critics denounced the reckless plan. It passed on Monday."
DIRECT, EXPRESSIVE = "direct-subjective", "expressive-subjectivity"


def mark(api, document, words, type, links=None, **attributes):
    start = TEXT.index(words)
    span = {"type": type, "start": start, "end": start + len(words), "attributes": attributes, "links": links or {}}
    return api.json("POST", f"documents/{document}/annotations/", json=span)["id"]


def test_a_curator_goes_from_the_dashboard_through_the_disputes_to_a_gold_export(site, open_page):
    curator = Desk(site, "disputes", "cora", "curator")
    first, second = curator.documents({"name": "first", "text": TEXT}, {"name": "second", "text": TEXT})
    ingrid, joaquin = (site.member("disputes", name, "annotator") for name in ("ingrid", "joaquin"))
    for api, source, polarity in ((ingrid, "Critics", "negative"), (joaquin, "Critic", "positive")):
        agent = mark(api, first, source, "agent")
        mark(api, first, "denounced", DIRECT, {"nested-source": [agent]}, polarity="negative")
        mark(api, first, "reckless", EXPRESSIVE, polarity=polarity)
        mark(api, second, "reckless", EXPRESSIVE, polarity=polarity)
    mark(joaquin, first, "passed", "objective-speech-event")
    for api in (ingrid, joaquin):
        for document in (first, second):
            api.json("PUT", f"documents/{document}/completion/", json={})

    page = open_page(f"{site.url}/projects/disputes/", curator.cookies)
    page.get_by_role("navigation", name="Project").get_by_role("link", name="Agreement").click()
    page.get_by_role("rowheader").get_by_role("link").click()
    expect(page.locator("main.agreement")).to_contain_text("joaquin")
    page.get_by_role("link", name="Adjudicate", exact=True).first.click()
    expect(page.get_by_role("heading", name="2 documents await adjudication")).to_be_visible()
    page.get_by_role("link", name="Start adjudicating").click()

    case, tally = page.locator("#inspector"), page.locator("#tally")
    expect(case).to_contain_text("ingrid")
    page.get_by_label("Annotators' names").select_option("Names hidden")
    expect(case).to_contain_text("1 of 2")
    assert "ingrid" not in page.content()
    press(page, "Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Decide 3 open disputes first")

    press(page, "x e Shift+ArrowRight 3 Enter x")  # faster than the saves, which must not lose or misplace a key
    expect(case).to_contain_text("Gold lacks 1 link")
    press(page, "j")
    expect(case).to_contain_text("Rejected. Decided by cora")
    press(page, "2")
    expect(case).to_contain_text("No dispute is open")
    expect(tally).to_have_text("0 of 3 disputes open")
    press(page, "Control+Enter")

    expect(tally).to_have_text("1 of 1 dispute open")
    joaquins = joaquin.json("GET", f"documents/{second}/annotations/")[0]
    joaquin.json("PATCH", f"annotations/{joaquins['id']}/", json={"revision": 1, "attributes": {"polarity": "both"}})
    press(page, "1")
    expect(page.get_by_role("alert")).to_contain_text("This case changed")
    expect(case).to_contain_text("polarity: both")
    press(page, "2 Control+Enter")

    expect(page.get_by_text("No document awaits adjudication")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export gold").click()
    records = [json.loads(line) for line in Path(download.value.path()).read_text().splitlines()]
    assert [[(layer["name"], bool(layer["completed"])) for layer in r["layers"]] for r in records] == [
        [("gold", True)]
    ] * 2
    assert [[(TEXT[a["start"] : a["end"]], a["attributes"]) for a in r["annotations"]] for r in records] == [
        [
            ("Critics", {}),
            ("denounced", {"polarity": "negative"}),
            ("reckless plan", {"polarity": "negative", "intensity": "high"}),
        ],
        [("reckless", {"polarity": "negative"})],
    ]
    agent, denounced, _ = records[0]["annotations"]
    assert denounced["links"] == {"nested-source": [agent["id"]]}
