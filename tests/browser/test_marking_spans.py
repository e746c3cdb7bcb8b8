from playwright.sync_api import expect

from tests.browser.editing import click_on, drag_over, press, saved

TEXT = "Critics said that Lee fiercely denounced the plan. It let them down badly."
AWKWARD = "😀👍🏽 Café  owners\r\n\r\nwere 𝒻urious  at\tthe 👨‍👩‍👧 naïve plan.\r\nNobody\u2028cared.".replace(
    "é", "e\u0301"
)


def test_what_is_selected_is_what_python_finds_at_the_offsets_and_is_drawn_there(edit, desk):
    page, document = edit(AWKWARD)
    assert page.evaluate("document.getElementById('text').textContent") == AWKWARD
    chosen = ["Cafe\u0301", "owners\r\n\r\nwere 𝒻urious", "👨‍👩‍👧 naïve", "cared"]
    for words in chosen:
        drag_over(page, words)
        press(page, "t")
    saved(page)
    assert [span["words"] for span in desk.spans(document)] == chosen
    page.reload()
    assert "".join(page.locator(".lined").all_text_contents()) == "".join(chosen)


def test_a_span_with_three_attributes_takes_five_actions_and_its_repeat_two(edit, desk):
    page, document = edit(TEXT)
    page.evaluate("window.actions = 0; for (const on of ['mouseup', 'keydown']) addEventListener(on, () => actions++)")
    drag_over(page, "fiercely denounced")
    press(page, "d n 3 8")
    assert page.evaluate("actions") == 5
    drag_over(page, "badly")
    press(page, "r")
    assert page.evaluate("actions") == 7
    saved(page)
    values = {"polarity": "negative", "intensity": "high", "expression-intensity": "high"}
    assert [(span["words"], span["type"], span["attributes"]) for span in desk.spans(document)] == [
        ("fiercely denounced", "direct-subjective", values),
        ("badly", "direct-subjective", values),
    ]
    expect(page.locator("#text .chip").first).to_have_attribute("data-label", "DS − •••")


def test_a_selection_snaps_to_words_unless_alt_is_held(edit, desk):
    page, document = edit(TEXT)
    drag_over(page, "tics sa")
    press(page, "t")
    page.keyboard.down("Alt")
    drag_over(page, "nounce")
    page.keyboard.up("Alt")
    press(page, "t")
    saved(page)
    assert [span["words"] for span in desk.spans(document)] == ["Critics said", "nounce"]


def test_clicks_go_through_stacked_spans_and_shift_click_moves_an_end(edit, desk):
    page, document = edit(TEXT)
    for words, key in (("Lee fiercely denounced", "u"), ("denounced", "d"), ("denounced the plan", "t")):
        drag_over(page, words)
        press(page, f"{key} Escape")
    for expected in ("direct-subjective", "target", "attitude"):
        click_on(page, "denounced")
        expect(page.get_by_label("Type")).to_have_value(expected)
    page.keyboard.down("Shift")
    click_on(page, "said")
    page.keyboard.up("Shift")
    saved(page)
    assert desk.spans(document)[0]["words"] == "said that Lee fiercely denounced"


def test_a_document_is_annotated_with_the_keyboard_alone(edit, desk):
    first, second = desk.documents({"text": TEXT, "sentences": [[0, 50], [51, 74]]}, {"text": "The next one."})
    page, _ = edit(first)
    press(page, "ArrowRight a")  # Critics
    press(page, "ArrowRight ArrowRight ArrowRight a")  # Lee
    press(page, "ArrowRight ArrowRight d n 3 Shift+ArrowUp")  # denounced, then back over "fiercely"
    press(page, "s k k Enter s k Enter")  # its source: the writer, the critics, Lee
    press(page, "l ArrowRight Shift+ArrowRight Enter")  # a new attitude
    press(page, "j n l ArrowRight ArrowRight ArrowRight Shift+ArrowRight Enter")  # and that one's target
    press(page, "ArrowDown . o s w")  # an implicit speech event of the writer's
    press(page, "ArrowRight ArrowRight e n ArrowRight ArrowRight f")  # let … down
    press(page, "?")
    expect(page.get_by_role("dialog")).to_contain_text("N negative")
    press(page, "Escape Control+Enter")
    page.wait_for_url(f"**/documents/{second}/annotate/**")

    spans = desk.spans(first)
    names = {span["id"]: span["words"] or span["attributes"].get("id") for span in spans}
    found = [
        (s["type"], s["words"], {slot: [names[pk] for pk in ids] for slot, ids in s["links"].items()}) for s in spans
    ]
    chain = {"nested-source": ["w", "Critics", "Lee"], "attitude-link": ["fiercely denounced"]}
    assert sorted(found, key=lambda span: span[:2]) == [
        ("agent", "", {}),
        ("agent", "Critics", {}),
        ("agent", "Lee", {}),
        ("attitude", "fiercely denounced", {"target-link": ["the plan"]}),
        ("direct-subjective", "fiercely denounced", chain),
        ("expressive-subjectivity", "let", {}),
        ("objective-speech-event", "", {"nested-source": ["w"]}),
        ("target", "the plan", {}),
    ]
    assert (spans[-2]["start"], spans[-2]["attributes"]) == (51, {"implicit": "true"})
    assert [TEXT[start:end] for start, end in spans[-1]["fragments"]] == ["down"]
    assert desk.api.json("GET", f"documents/{first}/")["layers"][0]["completed"]


def test_undo_and_redo_reach_the_server_and_bring_links_back(edit, desk):
    page, document = edit(TEXT)
    press(page, "ArrowRight a ArrowRight d s k Enter k Delete")
    saved(page)
    assert [span["words"] for span in desk.spans(document)] == ["", "said"]
    press(page, "Control+z")
    saved(page)
    writer, critics, said = sorted(desk.spans(document), key=lambda span: span["end"])
    assert said["links"] == {"nested-source": [writer["id"], critics["id"]]}
    press(page, "Control+z Control+z Control+z Control+Shift+z")
    saved(page)
    assert [span["words"] for span in desk.spans(document)] == ["Critics"]


def test_sentences_take_one_key_each_and_finishing_them_completes_no_expressions(edit, desk):
    page, document = edit("😀 What a mess! It passed on Monday. Nobody knew.", "?mode=sentences")
    press(page, "s s ArrowUp o Control+Enter")
    page.wait_for_url(lambda url: "/annotate/" not in url or f"/{document}/" not in url)
    labels = [(span["words"], span["attributes"]["subjectivity"]) for span in desk.spans(document)]
    assert labels == [("😀 What a mess!", "subjective"), ("It passed on Monday.", "objective")]
    assert desk.api.json("GET", f"documents/{document}/")["layers"][0]["completed"] is None


def test_history_reverts_and_a_flagged_comment_reaches_the_discussion_page(edit, desk):
    page, _ = edit(TEXT)
    press(page, "ArrowRight e n")
    saved(page)
    press(page, "p h")
    expect(page.locator("#history .detail").first).to_contain_text("polarity: negative → positive")
    page.get_by_role("button", name="Revert").first.click()
    expect(page.locator("#text .chip")).to_have_attribute("data-label", "ES −")

    press(page, "q")
    expect(page.get_by_label("Comment", exact=True)).to_be_focused()
    page.keyboard.type("Is this <b>negative</b>?")
    press(page, "Tab Space Shift+Tab Control+Enter")
    expect(page.locator("#comments .badge")).to_have_text("flagged")
    page.goto(f"{desk.site.url}/projects/editing/discussion/")
    expect(page.locator("form.card")).to_contain_text("Critics Is this <b>negative</b>?")


def test_among_a_thousand_spans_one_more_redraws_one_line_and_the_list_reaches_the_last(edit, desk):
    spans = [{"type": "agent", "start": 75 * n, "end": 75 * n + 7} for n in range(1000)]
    [document] = desk.documents({"text": f"{TEXT}\n" * 1700, "annotations": spans})
    page, _ = edit(document, "?layer=gold")
    press(page, "ArrowRight ArrowRight")
    watch = """window.touched = new Set();
      new MutationObserver((changes) => changes.forEach(({ target }) => touched.add(target)))
        .observe(document.getElementById("text"), { childList: true, subtree: true });"""
    page.evaluate(watch)
    press(page, "o")
    saved(page)
    assert page.evaluate("touched.size") == 1
    assert page.locator("#list [role=option]").count() < 100

    page.locator("#list").evaluate("list => list.scrollTop = list.scrollHeight")
    page.locator("#list [aria-posinset='1001']").click()
    expect(page.locator("#text .chip.chosen")).to_be_in_viewport()
    press(page, "k")
    expect(page.locator("#list [aria-selected=true]")).to_have_attribute("aria-posinset", "1000")


def test_a_narrow_window_clips_nothing_in_the_inspector(edit):
    page, _ = edit(TEXT)
    page.set_viewport_size({"width": 420, "height": 700})
    drag_over(page, "fiercely denounced")
    press(page, "d")
    expect(page.locator("#inspector")).to_contain_text("intensity")
    assert page.locator("#inspector").evaluate("card => card.scrollHeight - card.clientHeight") == 0
    press(page, "h")
    expect(page.locator("#history")).to_be_in_viewport(ratio=0.9)
    press(page, "Escape ArrowRight")
    expect(page.locator("#inspector q")).to_be_in_viewport()
