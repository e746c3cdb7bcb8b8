import pytest
from playwright.sync_api import expect

from tests.browser.editing import click
from tests.site import running_site


@pytest.mark.long
def test_the_demo_really_runs_and_stays_deleted(tmp_path, open_page):
    with running_site(tmp_path, "--demo") as site:
        page = open_page(site.owner_link)
        click(page, "Demo")
        expect(page.get_by_role("progressbar").first).to_be_visible()
        expect(page.get_by_role("link", name="rules@1 on addresses")).to_be_visible(timeout=240_000)
        expect(page.get_by_role("link", name="Hybrid on addresses")).to_be_visible()
        expect(page.get_by_role("link", name="swsd@1", exact=True)).to_be_visible()

        for link in ("Setup", "Project", "Delete the project…"):
            click(page, link)
        page.get_by_role("textbox").fill("Demo")
        click(page, "Delete the project", "button")
        expect(page.get_by_text("You belong to no project yet.")).to_be_visible()
        assert not list((tmp_path / "files" / "models").iterdir())
        assert site.command("load_demo", "--first-time") == {"job": None}
