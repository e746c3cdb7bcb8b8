from playwright.sync_api import expect

from tests.browser.editing import Desk, press, saved

FRAMES = ("They voiced their {}.", "They expressed their {}.", "It was a show of {}.")


def test_words_are_judged_by_keyboard_and_a_failed_save_is_shown_and_kept(site, open_page):
    desk = Desk(site, "reviewing", "reviewer")
    text = " ".join(
        frame.format(noun) for noun in ("outrage", "dismay", "anger", "grief", "support") for frame in FRAMES
    )
    desk.api.load("reviewing", [{"text": text}])
    order = {"project": "reviewing", "corpora": ["news"], "method": "basilisk"}
    run = desk.api.finished(desk.api.json("POST", "bootstrap-runs/", json=order))["result"]["run"]

    def verdicts():
        saved(page)
        judged = desk.api.json("GET", "projects/reviewing/word-verdicts/")["results"]
        return {word["word"]: (word["outcome"], word["polarity"]) for word in judged}

    page = open_page(f"{site.url}/bootstrap-runs/{run}/review/", desk.cookies)
    expect(page.locator("#lines .keyword").first).to_have_text("anger")
    expect(page.locator("#patterns")).to_contain_text("voiced <dobj>")
    press(page, "s n k o")
    assert verdicts() == {"anger": ("strong", "negative"), "support": ("objective", "")}
    expect(page.locator("#finished")).to_be_visible()

    page.reload()
    expect(page.locator("#word")).to_have_text("grief")
    press(page, "u")
    assert verdicts() == {"anger": ("strong", "negative")}
    page.route("**/word-verdicts/", lambda route: route.abort())
    press(page, "w")
    expect(page.locator("#fault")).to_contain_text("not saved")
    page.unroute("**/word-verdicts/")
    page.locator("#retry").dispatch_event("click")
    assert verdicts()["support"] == ("weak", "")
