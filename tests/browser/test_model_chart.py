"""The links lie over a picture, so only a browser shows that they lie on its bars."""

import io

from matplotlib.colors import to_hex
from matplotlib.image import imread
from playwright.sync_api import expect

from classifiers.reports.bars import INKS


def test_a_bar_leads_to_its_sentences(desk, open_page):
    texts = {"opinion": "It is absurd, dreadful and outrageous.", "wire": "It passed on Monday."}
    records = [{"text": text, "metadata": {"desk": name}} for name, text in texts.items()]
    api, chosen = desk.api, {"corpora": ["desks"]}
    api.load(desk.project, records, corpus="desks")
    training = chosen | {"project": desk.project, "name": "charted", "task": "sentence", "method": "rules"}
    model = api.finished(api.json("POST", "models/", json=training))["result"]["model"]
    api.finished(api.json("POST", f"models/{model}/applications/", json=chosen))
    page = open_page(f"{desk.site.url}/models/{model}/", desk.cookies)
    page.get_by_role("link", name="Chart by metadata").click()
    page.wait_for_load_state("networkidle")
    bar = page.locator(".bars a[href*='group=opinion'] rect")
    pixels = imread(io.BytesIO(bar.screenshot()))
    assert to_hex(pixels[len(pixels) // 2, 20]) == INKS["subjective"]
    bar.click()
    expect(page.locator(".sentence .prose")).to_have_text([f"subjective {texts['opinion']}"])
