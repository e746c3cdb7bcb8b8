"""A lab lead's whole job, as docs/walkthrough.md tells it: only what is visible is clicked, and no address is typed."""

import csv
import hashlib
import re
from contextlib import chdir

import pandas as pd
import pytest
from playwright.sync_api import expect

from subjsite.demo.excerpts import excerpts
from tests.browser.editing import click, drag_over, press, saved
from tests.site import running_site, wait_until

PATIENCE = 120_000  # milliseconds, for a job on a crowded machine
ENDED = re.compile("done|failed")
DIRECT, EXPRESSIVE = "direct-subjective", "expressive-subjectivity"

# Words and their keys, in Johnson's 10 sentences and Nixon's 7. Each is in a sentence of its own.
SHARED = [
    {"Unfortunately": "e n", "urge": "d p", "struggle": "e n", "cannot": "e n", "problem": "e n"},
    {"concern": "d n", "so-called": "e n", "voluntarily": "e p", "believe": "d p"},
]
OWN = {"ana": [{"despair": "e n"}, {"enough": "e n"}], "ben": [{"despair": "e p", "richest": "e p"}, {}]}
GOLD = [
    ["speeches-1", "Unfortunately", EXPRESSIVE, "negative"],
    ["speeches-1", "despair", EXPRESSIVE, "negative"],
    ["speeches-1", "urge", DIRECT, "positive"],
    ["speeches-1", "struggle", EXPRESSIVE, "negative"],
    ["speeches-1", "cannot", EXPRESSIVE, "negative"],
    ["speeches-1", "problem", EXPRESSIVE, "negative"],
    ["speeches-2", "concern", DIRECT, "negative"],
    ["speeches-2", "so-called", EXPRESSIVE, "negative"],
    ["speeches-2", "voluntarily", EXPRESSIVE, "positive"],
    ["speeches-2", "believe", DIRECT, "positive"],
    ["speeches-2", "enough", EXPRESSIVE, "negative"],
]
UNCOVERED = """chip => {
  const { x, y, width, height } = chip.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2) === chip;
}"""


@pytest.fixture
def site(tmp_path):
    """A new one, whose owner has no project and has not used the link."""
    with running_site(tmp_path / "home") as running:
        yield running


@pytest.mark.long
def test_a_lab_lead_goes_from_a_csv_to_a_corpus_its_models_and_pandas(site, open_page, tmp_path):
    def window(link):
        page = open_page(link)
        page.set_default_timeout(PATIENCE)
        return page

    lead = window(site.owner_link)
    create_a_project(lead)
    import_texts(lead, speeches(tmp_path))
    team = {name: join(window(invite(lead, name)), name) for name in OWN}
    assign_everything_to_both(lead)
    for name, page in team.items():
        annotate(page, OWN[name])
    read_agreement(lead)
    adjudicate(lead)
    bootstrap_and_review(lead)
    tag_senses(lead)
    classify_sentences(lead)
    train_spans_and_turn_on_suggestions(lead)
    accepted = accept_a_suggestion_in_a_narrow_window(team["ana"])
    freeze_a_snapshot(lead)
    load_the_exports_in_pandas(lead, tmp_path, accepted)
    read_the_rest_reference(lead)


def speeches(folder):
    """The demo's excerpts, in the columns of a Wikinews dump. The third repeats part of the first."""
    records = {record.name.split("-")[1]: record for record in excerpts()}
    johnson, nixon = records.pop("Johnson"), records.pop("Nixon")
    rows = [(record, record.text) for record in (johnson, nixon, *records.values())]
    rows.insert(2, (johnson, johnson.text[: johnson.sentences[3][1]]))
    with (path := folder / "speeches.csv").open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["url", "date", "title", "text"])
        table.writerows([f"speech/{n}", r.metadata["date"], r.name, text] for n, (r, text) in enumerate(rows))
    return path


def start_job(page, button):
    """Press the button, wait for its job, and open the result."""
    click(page, button, "button")
    expect(page.locator("#live > .card .badge").first).to_have_text(ENDED, timeout=PATIENCE)
    assert not page.get_by_role("alert").all_inner_texts()
    click(page, "See the result")


def figure(page, name):
    return page.locator(".figures > div").filter(has=page.get_by_text(name, exact=True)).locator("dd").first


def step(page, name):
    """Follow one of the steps on the project's page."""
    click(page, "Newsroom")
    click(page, name)


def create_a_project(lead):
    lead.get_by_label("Name").fill("Newsroom")
    click(lead, "Create the project", "button")


def import_texts(lead, path):
    step(lead, "Import texts")
    lead.get_by_label("Files").set_input_files(path)
    click(lead, "Upload and preview", "button")
    expect(lead.get_by_label("Text column")).to_have_value("text")
    expect(lead.locator(".preview .text").first).to_contain_text("the outskirts of hope")
    expect(lead.get_by_role("button", name="Import into speeches")).to_be_in_viewport()
    start_job(lead, "Import into speeches")
    expect(lead.get_by_text("7 documents", exact=True)).to_be_visible()
    click(lead, "Newsroom")
    expect(lead.get_by_role("row", name="Analyse speeches")).to_contain_text("done", timeout=PATIENCE)


def invite(lead, name):
    step(lead, "Invite annotators")
    lead.get_by_label("Who it is for").fill(name)
    click(lead, "Make a link", "button")
    return lead.locator("#new-link").inner_text()


def join(page, name):
    page.get_by_label("User name").fill(name)
    for label in ("Password", "Password, again"):
        page.get_by_label(label, exact=True).fill("correct horse battery")
    click(page, "Make an account and join", "button")
    click(page, "Go to your queue")
    expect(page.get_by_role("link", name="Agreement")).to_have_count(0)  # the project is blind
    return page


def assign_everything_to_both(lead):
    step(lead, "Assign documents")
    lead.get_by_label("Overlap").fill("100")
    click(lead, "Assign", "button")
    expect(lead.get_by_role("row", name="ana and ben").get_by_role("cell").last).to_have_text("7")


def annotate(page, own):
    click(page, "Annotate the next")
    for shared, marks in zip(SHARED, own, strict=True):
        saved(page)
        expect(page.locator("#text .chip")).to_have_count(0)  # nothing of the colleague's shows
        for count, (words, keys) in enumerate((shared | marks).items(), 1):
            drag_over(page, words)
            press(page, keys)
            expect(page.locator("#text .chip")).to_have_count(count)
        with page.expect_navigation():
            click(page, "Finish and open the next", "button")
    click(page, "Annotate")
    expect(page.get_by_text("2 of 7 documents")).to_be_visible()


def read_agreement(lead):
    """Each calls 11 of the 17 sentences subjective, and they differ on 2. Of their 11 spans each, 10 coincide."""
    step(lead, "Read their agreement")
    click(lead, "speeches")
    expect(figure(lead, "Items")).to_have_text("17")
    expect(figure(lead, "Observed")).to_have_text(f"{15 / 17:.3f}")
    observed, by_chance = 2 * 2 / 34, 2 * 22 * 12 / (34 * 33)
    expect(figure(lead, "Krippendorff's α")).to_have_text(f"{1 - observed / by_chance:.3f}")
    expect(lead.get_by_role("row", name="All types").first).to_contain_text(f"{2 * 10 / 22:.3f}")


def adjudicate(lead):
    click(lead, "Adjudicate")
    click(lead, "Start adjudicating")
    tally, case = lead.locator("#tally"), lead.locator("#inspector")
    expect(tally).to_have_text("2 of 2 disputes open")

    click(lead, "Gold editor", "button")
    saved(lead)
    click(lead, "Finish gold", "button")
    expect(lead.locator("#save-state")).to_contain_text("2 cases to settle")
    click(lead, "Adjudicate")

    case.get_by_role("button").filter(has_text="polarity: negative").click()
    expect(case).to_contain_text("richest")
    press(lead, "x")
    expect(tally).to_have_text("0 of 2 disputes open")
    click(lead, "Finish and open the next", "button")
    expect(tally).to_have_text("1 of 1 dispute open")
    press(lead, "1 Control+Enter")
    expect(lead.get_by_text("No document awaits adjudication")).to_be_visible()


def bootstrap_and_review(lead):
    step(lead, "Bootstrap words")
    lead.get_by_label("Seeds", exact=True).fill("hope, despair, happiness, concern, tragedy")
    start_job(lead, "Bootstrap")
    click(lead, "Review")
    expect(lead.locator("#lines .keyword").first).to_be_visible()
    word = lead.locator("#word").inner_text()
    press(lead, "s n o")
    expect(lead.locator("#count")).to_contain_text("You have judged 2 of")
    saved(lead)
    click(lead, "Hybrid on speeches")
    for verdict, count in {"Strong": "1", "Weak": "0", "Objective": "1"}.items():
        expect(figure(lead, verdict)).to_have_text(count)
    click(lead, "starter")
    lead.get_by_role("searchbox").fill(word)
    lead.get_by_role("searchbox").press("Enter")
    expect(lead.get_by_role("row").filter(has_text="hybrid-run").filter(has_text=word)).to_have_count(1)


def tag_senses(lead):
    """Roosevelt's two wars are real, and Johnson's three are figures of speech."""
    step(lead, "Tag senses")
    lead.get_by_label("Lemma").fill("war")
    click(lead, "Start tagging", "button")
    for done in range(5):
        expect(lead.locator("#progress")).to_have_text(f"{done} of 5 tagged")
        press(lead, "o" if "war against" in lead.locator("#use").inner_text() else "s")
    expect(lead.locator("#progress")).to_have_text("5 of 5 tagged")
    saved(lead)


def classify_sentences(lead):
    step(lead, "Train a model")
    click(lead, "Build a sentence classifier")
    lead.get_by_label("Rules: count clues").check()
    start_job(lead, "Train")
    start_job(lead, "Classify")
    lead.get_by_role("link", name="Read it in").first.click()
    expect(lead.locator("#verdicts")).to_contain_text("strong clue")
    click(lead, "Try a text")
    lead.get_by_label("Text").fill("What a dreadful, shameful and outrageous lie.")
    click(lead, "Classify", "button")
    expect(lead.locator(".sentence .badge")).to_have_text("subjective")


def train_spans_and_turn_on_suggestions(lead):
    click(lead, "Models")
    click(lead, "Train to find spans")
    start_job(lead, "Train")
    click(lead, "Suggest in speeches")
    click(lead, "Turn on", "button")
    expect(lead.get_by_text("Nobody gets suggestions yet")).to_be_visible()
    lead.get_by_label("Also where the work counts toward agreement").check()
    click(lead, "Save", "button")
    expect(lead.get_by_role("row", name="on 5", exact=True)).to_be_visible()  # not the two that it learned from


def accept_a_suggestion_in_a_narrow_window(page):
    page.set_viewport_size({"width": 420, "height": 700})
    click(page, "Annotate the next")
    expect(page.locator("#inspector")).to_contain_text("Suggested:", timeout=PATIENCE)
    for _ in page.locator("#text .chip.suggested").all():
        wait_until(lambda: page.locator("#text .chip.suggested.chosen").evaluate(UNCOVERED))
        press(page, "j")
    words = page.locator("#inspector q").inner_text()
    press(page, "Enter")
    expect(page.locator("#text .chip:not(.suggested)")).to_have_count(1)
    saved(page)
    return words


def freeze_a_snapshot(lead):
    click(lead, "Documents")
    click(lead, "Snapshots")
    start_job(lead, "Freeze")
    with lead.expect_download() as download:
        lead.get_by_role("link", name="Download (").click()
    expect(lead.locator(".checksum")).to_have_text(hashlib.sha256(download.value.path().read_bytes()).hexdigest())


def exported(lead, folder, format, file_name):
    """Download a format, and load it with the line that the page gives."""
    lead.get_by_label("Format").select_option(label=format)
    with lead.expect_download() as download:
        lead.get_by_role("link", name=f"Download {file_name}").click()
    download.value.save_as(folder / download.value.suggested_filename)
    lead.get_by_text("Load it in pandas").click()
    with chdir(folder):
        return eval(lead.locator("#pandas").inner_text(), {"pandas": pd})


def load_the_exports_in_pandas(lead, folder, accepted):
    click(lead, "Documents")
    click(lead, "Export")
    expressions = exported(lead, folder, "CSV of expressions", "speeches-expressions.csv")
    assert expressions[["document", "text", "type", "polarity"]].to_numpy().tolist() == GOLD
    unfinished = lead.get_by_role("row", name="expressions in documents that nobody has finished")
    expect(unfinished.get_by_role("cell").last).to_have_text("1")

    sentences = exported(lead, folder, "CSV of sentences", "speeches-sentences.csv")
    assert sentences.groupby("document").size().to_dict() == {"speeches-1": 10, "speeches-2": 7}
    senses = exported(lead, folder, "CSV of sense tags", "speeches-senses.csv")
    assert senses["subjectivity"].value_counts().to_dict() == {"subjective": 3, "objective": 2}

    third = exported(lead, folder, "JSONL", "speeches.jsonl").iloc[2]
    assert third["metadata"]["title"] == "1964-Johnson-1 (excerpt)"
    [span] = [span for span in third["annotations"] if span["layer"] == "ana"]
    assert (third["text"][span["start"] : span["end"]], span["suggested_by"]) == (accepted, "spans@1")


def read_the_rest_reference(lead):
    click(lead, "owner")
    click(lead, "API reference")
    expect(lead.locator(".opblock").first).to_be_visible()
