"""axe-core and a narrow window, on every page of tests/routes.txt and on the states that scripts draw."""

from itertools import chain, cycle

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.browser.editing import Desk, click_on, press
from tests.browser.furnishing import furnish
from tests.test_access import LEAST, path_of

NARROW = {"width": 390, "height": 844}
# Parts of other pages, and routes that only redirect.
NO_PAGES = ("healthz", "sign-in/", "oidc/", "/next/", "export/report/", "/uses/", "/verdicts/", "/panel/", "/said/")
NO_PAGES += ("documents/<int:pk>/history/", "/comments/")
FOR_VISITORS = ("account/login/", "join/<str:secret>/")
QUERIES = {
    "concordance/": "?q=anger",
    "scheme/part/": "?type=direct-subjective",
    "model-comparison/": "?first=bayes@1&second=bayes@2",
    "lexicons/<int:pk>/comparison/": "?other=copy",
    "chart/cases/": "?by=source&group=a&show=subjective",
    "agreement/cases/": "?of=spans",
    "senses/word/": "?word=interest",
}
# `preload` would have the page fetch its styles again. `region` is slow, and its findings are never serious.
FAULTS = """async () => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const options = { resultTypes: ["violations"], preload: false, rules: { region: { enabled: false } } };
  const serious = (await axe.run(options)).violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const { scrollWidth, clientWidth } = document.documentElement;
  const sideways = scrollWidth > clientWidth ? ["scrolls sideways"] : [];
  return [...serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), ...sideways];
}"""


def pages(page, url, ids, routes):
    for route in routes:
        query = next((query for end, query in QUERIES.items() if route.endswith(end)), "")
        assert page.goto(url + path_of(route, ids) + query).ok, route
        yield route


def states(page, url, ids):
    def shown(selector):
        expect(page.locator(selector).first).to_be_visible()
        return f"{selector} on {page.url}"

    document = f"{url}/documents/{ids['documents']}"
    page.goto(f"{document}/?comments=1#12")
    shown("#comment-form")
    yield shown("#details .detail")
    page.goto(f"{document}/annotate/?layer=gold")
    click_on(page, "anger")
    yield shown("#inspector [aria-pressed=true]")
    press(page, "h")
    yield shown("#history > *")
    press(page, "?")
    yield shown("dialog[open]")
    page.goto(f"{url}/documents/{ids['suggested']}/annotate/")
    yield shown(".chip.suggested")
    page.goto(f"{url}/documents/{ids['disputed']}/adjudicate/")
    yield shown(".option")
    press(page, "e")
    yield shown("#inspector :text('Editing')")
    page.goto(f"{url}/bootstrap-runs/{ids['bootstrap-runs']}/review/?first=1")
    shown("#lines tr")
    press(page, "s")
    yield shown("#polarities button:enabled")
    page.goto(f"{url}/projects/{ids['projects']}/concordance/?q=anger")
    page.locator("[data-tick]").first.check()
    yield shown(".labelling")
    page.get_by_role("link", name="Tag uses").click()
    shown("#use mark")
    press(page, "s")
    yield shown("#decided tr")
    page.get_by_role("button", name="Menu").click()
    yield shown("#sections")
    page.goto(f"{url}/api/v1/docs/")
    yield shown(".opblock")
    page.goto(f"{url}/nowhere/")
    yield shown("h1")


def upload(page, url, project):
    page.goto(f"{url}/projects/{project}/import/")
    table = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"text,label\nThey voiced anger.,subjective\n"}
    page.locator("[type=file]").set_input_files(table)
    page.get_by_role("button", name="Upload").click()
    page.wait_for_url("**/uploads/*/")
    return page.url.split("/")[-2]


@pytest.mark.long
def test_no_page_has_a_serious_finding_or_scrolls_sideways(site, open_page):
    desk = Desk(site, "looks", "owner")
    ids = furnish(desk, site.member("looks", "margarethe.lindqvist", "annotator"))
    page, visitor = open_page(site.url, desk.cookies), open_page(site.url)
    ids["uploads"] = upload(page, site.url, desk.project)
    routes = [
        route
        for route, methods in LEAST.items()
        if "get" in methods and not route.startswith(("api/", *FOR_VISITORS)) and not any(map(route.count, NO_PAGES))
    ]
    tours = {
        page: chain(pages(page, site.url, ids, routes), states(page, site.url, ids)),
        visitor: pages(visitor, site.url, ids, FOR_VISITORS),
    }
    faults = []
    for window, tour in tours.items():
        window.set_viewport_size(NARROW)
        window.add_init_script(AXE_SCRIPT)  # the browser runs it outside the content policy, which stays in force
        for name, theme in zip(tour, cycle(["light", "dark"])):
            window.emulate_media(color_scheme=theme)
            faults += [f"{name} ({theme}): {fault}" for fault in window.evaluate(FAULTS)]
    assert not faults, "\n".join(faults)
