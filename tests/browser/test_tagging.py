"""The concordance's keys. Each use is a document, so the link under the use says which one is on show."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.editing import press, saved


@pytest.fixture
def tagging(desk, open_page):
    """Open the tagging of a new word with this many uses. Returns the page, and a function for the stored tags."""

    def opened(count):
        word = f"w{uuid.uuid4().hex[:8]}"
        ids = desk.documents(*({"name": f"d{n}", "text": f"😀 <b>{n}</b> {word} grew."} for n in range(count)))
        page = open_page(f"{desk.site.url}/projects/{desk.project}/concordance/?q={word}", desk.cookies)
        page.get_by_role("link", name="Tag uses S or O").click()
        expect(page.locator("#use")).to_contain_text(f"</b> {word} grew.")

        def stored():
            saved(page)
            spans = [(f"d{n}", span) for n, pk in enumerate(ids) for span in desk.spans(pk)]
            assert all((span["type"], span["words"]) == ("sense", word) for _, span in spans)
            return sorted((name, span["attributes"]["subjectivity"][0]) for name, span in spans)

        return page, stored

    return opened


def decide(page, key):
    name = page.locator("#source").inner_text()
    press(page, key)
    return name


def test_one_key_tags_skips_or_undoes_and_moves_on(tagging):
    page, stored = tagging(7)
    expected = [(decide(page, key), key) for key in "so"]
    skipped, mistaken = decide(page, "j"), decide(page, "s")
    press(page, "z")
    expect(page.locator("#source")).to_have_text(mistaken)
    expected += [(decide(page, key), key) for key in "osso"]
    expect(page.locator("#use")).to_contain_text("No more uses")
    assert stored() == sorted(expected)
    page.reload()
    expect(page.locator("#progress")).to_have_text("6 of 7 tagged")
    expect(page.locator("#source")).to_have_text(skipped)


def test_a_failed_save_is_shown_and_a_lost_answer_does_not_tag_twice(tagging):
    page, stored = tagging(2)
    page.route("**/annotations/", lambda route: route.fulfill(status=404, json={"detail": "Not found."}), times=1)
    press(page, "s")
    expect(page.locator("#trouble")).to_contain_text("was not saved. Not found.")
    page.route("**/annotations/", lambda route: (route.fetch(), route.abort()), times=1)
    name = decide(page, "o")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    assert stored() == [(name, "o")]
    expect(page.locator("#progress")).to_have_text("1 of 2 tagged")
