"""Labelling senses by keyboard, and settling a dispute, in a real browser."""

from playwright.sync_api import expect

from tests.browser.editing import Desk, press


def test_keys_label_senses_and_gold_settles_a_dispute(site, open_page):
    curator, colleague = Desk(site, "senses", "cleo", "curator"), site.member("senses", "ivo", "annotator")
    colleague.json(
        "POST", "projects/senses/senses/labels/", json={"key": "interest_1", "word": "interest", "label": "B"}
    )
    page = open_page(f"{site.url}/projects/senses/senses/word/?word=interest", curator.cookies)
    first, second, third = (page.locator(f'.sense[aria-label="interest_{n}"]') for n in (1, 2, 3))
    expect(page.locator(".sense.current")).to_be_visible()
    expect(page.locator("main")).not_to_contain_text("ivo")

    press(page, "o k s b k x j o")
    expect(first).to_contain_text("cleo: S")
    expect(first).to_contain_text("model-labelled")
    expect(first.get_by_role("button", pressed=True)).to_have_text("S")
    expect(third).to_contain_text("cleo: O")
    page.wait_for_load_state("networkidle")
    expect(second).not_to_contain_text("cleo")

    page.route("**/labels/", lambda route: route.abort(), times=1)
    second.get_by_role("button", name="both").click()
    expect(page.locator("#fault")).to_contain_text("Not saved yet")
    expect(second).to_contain_text("cleo: B")
    expect(page.locator("#fault")).to_be_hidden()
    press(page, "s n")
    expect(page.get_by_role("heading", level=1)).not_to_contain_text("interest")

    page.goto(f"{site.url}/projects/senses/senses/agreement/")
    expect(page.locator(".sense.current")).to_contain_text("disputed")
    press(page, "o")
    expect(page.locator(".sense")).to_contain_text("gold: O")
