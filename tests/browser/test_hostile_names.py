"""Names that hold HTML, in the pages that scripts draw."""

from playwright.sync_api import expect

from tests.browser.editing import Desk, click_on, press

EVIL = """<evil>"'><evil>"""
TEXT = f"Critics denounced {EVIL}</script><evil>"


def test_names_stay_text_in_the_reader_the_editor_and_adjudication(site, open_page):
    desk = Desk(site, "markup", "mallory")
    names = [f"{EVIL} 1", f"{EVIL} 2", "gold"]
    spans = [
        {"id": 1, "layer": name, "type": EVIL, "start": 0, "end": 7, "attributes": {EVIL: name}, "links": {EVIL: [1]}}
        for name in names
    ]
    inherited = {"attributes": {"toString": "x"}, "links": {"constructor": [2]}}  # every object of a script has these
    spans.append({"id": 2, "layer": "gold", "type": EVIL, "start": 8, "end": 17, **inherited})
    for disputed in spans[:2]:
        disputed |= {"start": 18, "end": 24}
    unfinished = [{"name": "gold", "completed": None}]
    [document] = desk.documents({"name": EVIL, "text": TEXT, "annotations": spans, "layers": unfinished})
    desk.api.json("POST", f"documents/{document}/comments/", json={"text": EVIL})

    def shows_text(selector, words):
        expect(page.locator(selector)).to_contain_text(words)
        assert page.locator("#text").text_content() == TEXT
        assert page.locator("evil").count() == 0

    page = open_page(f"{site.url}/documents/{document}/#2", desk.cookies)
    shows_text("#details", f"{EVIL}: gold")
    page.goto(desk.editor(document, "?layer=gold"))
    click_on(page, "Critics")
    shows_text("#inspector", "constructor")
    assert page.locator("#inspector").get_by_label("toString").count() == 0  # it is not set, so it stays folded
    press(page, "q")
    shows_text("#comments", EVIL)
    page.goto(f"{site.url}/documents/{document}/adjudicate/")
    shows_text("#inspector", f"{EVIL}: {EVIL} 2")
