"""The whole product in a real browser, against the real server and real workers."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.site import running_site

FEELINGS = ["anger", "dismay", "outrage", "delight"]


def story(number):
    """Uses of "alarm" in both senses, and nouns that share patterns."""
    feeling = FEELINGS[number % len(FEELINGS)]
    text = (
        f"His alarm grew with every dreadful lie. The fire alarm rang at gate {number}. "
        f"Critics voiced {feeling}. Voters expressed {feeling}. They reacted with {feeling}."
    )
    tags = [(text.index("alarm"), "subjective"), (text.index("alarm rang"), "objective")]
    senses = [{"type": "sense", "start": at, "end": at + 5, "attributes": {"subjectivity": s}} for at, s in tags]
    return {"name": f"story-{number}", "text": text, "annotations": senses}


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).first.click()


def test_a_user_uploads_a_corpus_runs_the_three_jobs_reads_a_result_and_downloads_it(site, open_page, jsonl):
    page = open_page(site.owner_link)
    page.get_by_label("Name").fill("Newsroom")
    click(page, "Create the project", "button")

    click(page, "Import documents")
    page.get_by_label("Files").set_input_files(jsonl([story(n) for n in range(12)], "stories.jsonl"))
    click(page, "Upload and preview", "button")
    expect(page.locator(".preview .chip")).to_have_count(10)
    click(page, "Import into stories", "button")
    expect(page.get_by_text("Imported 12 documents and 24 annotations.")).to_be_visible()

    click(page, "Lexicons")
    clues = b"type=strongsubj word1=alarm pos1=noun\ntype=strongsubj word1=dreadful pos1=adj\n"
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "small.tff", "mimeType": "text/plain", "buffer": clues}
    )
    click(page, "Import", "button")
    click(page, "See the result")
    click(page, "Make it the default", "button")

    click(page, "Bootstrap")
    page.get_by_label("Seeds", exact=True).fill("anger, dismay")
    click(page, "Bootstrap", "button")
    click(page, "See the result")
    expect(page.get_by_role("row").filter(has_text="outrage").first).to_contain_text("voiced <dobj>")

    click(page, "Models")
    click(page, "Train SWSD")
    page.get_by_label("An SVM for each word").check()
    click(page, "Train", "button")
    expect(page.get_by_text("Accuracy 1.000 on 24 cases")).to_be_visible()

    click(page, "Models")
    click(page, "Build a sentence classifier")
    click(page, "Train", "button")
    click(page, "See the result")
    click(page, "Classify", "button")
    click(page, "See the result")
    click(page, "Read it in story-0")
    expect(page.locator("#verdicts")).to_contain_text("It has 2 strong clues")
    page.keyboard.press("j")
    expect(page.locator("#verdicts")).to_contain_text("alarm dropped as an objective use")

    click(page, "Try a text")
    page.get_by_label("Text").fill("Her alarm grew at the dreadful news.")
    click(page, "Classify", "button")
    expect(page.locator(".sentence .badge")).to_have_text("subjective")

    click(page, "Documents")
    click(page, "Export these")
    expect(page.locator(".figures dd").first).to_have_text("12")
    with page.expect_download() as download:
        page.locator("a[download]").click()
    records = [json.loads(line) for line in Path(download.value.path()).read_text().splitlines()]
    predicted = [a for a in records[0]["annotations"] if (a["layer"], a["type"]) == ("sentences@1", "sentence")]
    assert len(records) == 12
    assert (predicted[0]["start"], predicted[0]["end"], predicted[0]["attributes"]["subjectivity"]) == (
        0,
        39,
        "subjective",
    )

    page.goto(f"{site.url}/api/v1/docs/")
    expect(page.locator(".opblock").first).to_be_visible()


@pytest.mark.long
def test_the_demo_really_runs_and_stays_deleted(tmp_path, open_page):
    with running_site(tmp_path, "--demo") as site:
        page = open_page(site.owner_link)
        click(page, "Demo")
        expect(page.get_by_role("progressbar").first).to_be_visible()
        expect(page.get_by_role("link", name="rules@1 on addresses")).to_be_visible(timeout=240_000)
        expect(page.get_by_role("link", name="Hybrid on addresses")).to_be_visible()
        expect(page.get_by_role("link", name="swsd@1", exact=True)).to_be_visible()

        page.goto(f"{site.url}/projects/demo/delete/")
        page.get_by_role("textbox").fill("Demo")
        click(page, "Delete the project", "button")
        expect(page.get_by_text("You belong to no project yet.")).to_be_visible()
        assert not list((tmp_path / "files" / "models").iterdir())
        assert site.command("load_demo", "--first-time") == {"job": None}
