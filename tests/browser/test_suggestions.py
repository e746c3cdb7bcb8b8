import re

from playwright.sync_api import expect

from tests.browser.editing import press, saved

DIRECT, EXPRESSIVE = "direct-subjective", "expressive-subjectivity"
LESSON = "Critics denounced the absurd plan. Voters praised the vote on {}."
MARKED = {"denounced": (DIRECT, "negative"), "absurd": (EXPRESSIVE, "negative"), "praised": (DIRECT, "positive")}


def lesson():
    """One document, so that no time goes on folds."""
    text = " ".join(LESSON.format(day) for day in ("Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"))
    spans = [
        {"type": kind, "start": found.start(), "end": found.end(), "attributes": {"polarity": sign}}
        for word, (kind, sign) in MARKED.items()
        for found in re.finditer(word, text)
    ]
    return {"text": text, "annotations": spans}


def test_one_key_accepts_and_one_rejects_and_both_can_be_undone(edit, desk):
    api, text = desk.api, f"😀\r\n\r\n{LESSON.format('Monday')}"
    api.load(desk.project, [lesson()], corpus="taught")
    desk.site.command("train", f"{desk.project}/finder", "--task", "spans", "--corpus", "taught")
    corpus = api.load(desk.project, [{"text": text}], corpus="suggested")
    api.json("PUT", f"corpora/{corpus}/suggestions/", json={"model": "finder", "despite_agreement": True})
    page, document = edit(api.json("GET", f"corpora/{corpus}/documents/")["results"][0]["id"])
    quote, waiting = page.locator("#inspector q"), page.locator("#text .chip.suggested")

    expect(quote).to_have_text("denounced")
    expect(waiting).to_have_count(3)
    for keys, current in [("Enter", "absurd"), ("Delete", "praised"), ("Control+z", "absurd"), ("j Delete", "absurd")]:
        press(page, keys)
        expect(quote).to_have_text(current)
    press(page, "Shift+Enter 3")
    expect(page.locator("#suggestions")).to_contain_text("No suggestions left")
    saved(page)
    assert [(span["words"], span["attributes"], span["suggested_by"]) for span in desk.spans(document)] == [
        ("denounced", {"polarity": "negative"}, "finder@1"),
        ("absurd", {"polarity": "negative", "intensity": "high"}, "finder@1"),
    ]
    press(page, "Control+z Control+z")
    expect(page.locator("#inspector")).to_contain_text(f"Suggested: {EXPRESSIVE}")
    saved(page)

    page.reload()
    expect(quote).to_have_text("absurd")
    expect(waiting).to_have_count(1)
    press(page, "Escape k Delete")
    saved(page)
    press(page, "Control+z")
    saved(page)
    assert [(span["words"], span["suggested_by"]) for span in desk.spans(document)] == [("denounced", "finder@1")]
