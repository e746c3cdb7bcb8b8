from playwright.sync_api import expect

from tests.browser.editing import Desk, drag_over, press, saved

TEXT = "Critics denounced the plan."


def lose_the_answer(route):
    route.fetch()
    route.abort()


def test_two_tabs_keep_both_spans(edit, desk):
    one, document = edit(TEXT)
    two, _ = edit(document)
    for page, words in ((one, "Critics"), (two, "the plan")):
        drag_over(page, words)
        press(page, "t")
        saved(page)
    assert [span["words"] for span in desk.spans(document)] == ["Critics", "the plan"]


def test_a_stale_edit_shows_both_versions_and_either_can_be_kept(edit, desk):
    one, document = edit(TEXT)
    press(one, "ArrowRight e")
    saved(one)
    two, _ = edit(document)
    press(one, "n")
    saved(one)
    press(two, "j p")
    expect(two.locator("#mine")).to_contain_text("polarity: positive")
    expect(two.locator("#theirs")).to_contain_text("polarity: negative")
    two.get_by_role("button", name="Keep this one").click()
    saved(two)
    press(one, "b")
    one.get_by_role("button", name="Take that one").click()
    saved(one)
    expect(one.locator("#text .chip")).to_have_attribute("data-label", "ES +")
    assert desk.spans(document)[0]["attributes"] == {"polarity": "positive"}


def test_a_failed_save_is_shown_warns_before_leaving_and_is_retried_without_a_duplicate(edit, desk):
    page, document = edit(TEXT)
    page.route("**/api/v1/**", lose_the_answer)
    press(page, "ArrowRight e n")
    expect(page.locator("#save-state")).to_contain_text("1 unsaved change. The server cannot be reached.")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    page.unroute_all(behavior="ignoreErrors")
    saved(page)

    page.route("**/api/v1/**", lose_the_answer)
    press(page, "p")
    expect(page.locator("#save-state")).to_contain_text("unsaved")
    press(page, "3")
    page.unroute_all(behavior="ignoreErrors")
    saved(page)
    assert [span["attributes"] for span in desk.spans(document)] == [{"polarity": "positive", "intensity": "high"}]


def test_a_blind_annotator_sees_only_their_own_work_and_a_curator_sees_all(edit, desk, site, open_page):
    [document] = desk.documents({"text": TEXT, "annotations": [{"type": "target", "start": 18, "end": 26}]})
    desk.api.json("POST", f"documents/{document}/annotations/", json={"type": "agent", "start": 0, "end": 7})
    annotator = Desk(site, "editing", "al", "annotator")
    page = open_page(annotator.editor(document), annotator.cookies)
    expect(page.locator("#text .chip")).to_have_count(0)
    press(page, "ArrowRight ArrowRight d")
    saved(page)
    reader = f"{site.url}/documents/{document}/"
    page.goto(reader)
    expect(page.locator("#layers label")).to_have_text(["alannotator"])
    expect(open_page(reader, desk.cookies).locator("#layers label")).to_have_count(3)


def test_a_span_that_the_server_refuses_says_why_and_does_not_hold_up_the_others(site, open_page):
    desk = Desk(site, "changing", "cy")
    [document] = desk.documents({"text": TEXT})
    page = open_page(desk.editor(document), desk.cookies)
    desk.api.json("PATCH", "projects/changing/scheme/part/", json={"type": "agent", "name": "source"})
    press(page, "ArrowRight a")
    expect(page.locator("#inspector")).to_contain_text("Not saved. The scheme has no type “agent”.")
    press(page, "ArrowRight t k Delete")
    saved(page)
    assert [span["words"] for span in desk.spans(document)] == ["denounced"]
