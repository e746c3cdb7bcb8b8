"""A large corpus is measured by a job, and its figures say when."""

import pytest

from corpora.editing.annotating import add_annotation, writable_layer


@pytest.fixture(autouse=True)
def everything_is_large(monkeypatch):
    monkeypatch.setattr("corpora.agreement.background.MAX_AT_ONCE", 0)


def test_the_page_shows_a_jobs_figures_and_says_that_later_work_is_not_in_them(
    disputed, viewer, annotator, browse_as, work, django_assert_max_num_queries
):
    pages, address = browse_as(viewer), f"/corpora/{disputed.pk}/agreement/?attribute=intensity"
    assert "Start measuring" in pages.get(address).text and not disputed.agreement_reports.exists()
    for _ in range(2):
        assert "See the job" in pages.post(address, follow=True).text
    assert disputed.project.jobs.filter(kind="agreement").count() == 1
    work()
    assert pages.get(address, headers={"HX-Trigger": "measuring"}).headers["HX-Refresh"] == "true"
    document = disputed.documents.get()
    add_annotation(
        author=annotator, document=document, layer=writable_layer(annotator, document), type="agent", start=0, end=7
    )
    with django_assert_max_num_queries(12):
        page = pages.get(address).text
    assert "do not count later work" in page and "Krippendorff" in page
    assert "Start measuring" in pages.get(address.replace("intensity", "polarity")).text
    pages.post(unknown := address.replace("intensity", "colour"))
    work()
    assert "No annotator gave a label called “colour”" in pages.get(unknown).text


def test_a_job_gives_rest_the_figures_that_it_would_have_waited_for(disputed, viewer, api_as, work):
    api, address = api_as(viewer), f"/api/v1/corpora/{disputed.pk}/agreement/"
    job = api.post(f"{address}?attribute=intensity").json()["id"]
    work()
    kept = api.get(address, {"key": api.get(f"/api/v1/jobs/{job}/").json()["result"]["key"]}).json()
    varying = {"key": None, "computed_at": None}
    assert kept | varying == api.get(address, {"attribute": "intensity"}).json() | varying
