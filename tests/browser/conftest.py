import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, expect

from tests.browser.chromium import chromium
from tests.browser.editing import Desk

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    """By module, because Django refuses database calls in other tests while Playwright's event loop runs."""
    with ExitStack() as stack:
        try:
            launched = stack.enter_context(chromium())
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No Chromium: put it on PATH, or run `playwright install chromium`.")
        yield launched


@pytest.fixture
def open_page(browser):
    """Open a link in a new browser profile. A script error or a breach of the content policy fails the test."""
    contexts, faults = [], []

    def opened(link, cookies=()):
        contexts.append(context := browser.new_context(viewport={"width": 1280, "height": 900}))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.add_cookies(cookies)
        # Interception that begins after a page has loaded can miss the very next request.
        context.route("**/never-requested", lambda route: route.abort())
        page = context.new_page()
        page.goto(link)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def desk(site):
    return Desk(site, "editing", "eve")


@pytest.fixture
def edit(desk, open_page):
    """Open the editor on a document's id, or on a new document with this text. Returns the page and the id."""

    def opened(document, query=""):
        if isinstance(document, str):
            [document] = desk.documents({"text": document})
        return open_page(desk.editor(document, query), desk.cookies), document

    return opened
