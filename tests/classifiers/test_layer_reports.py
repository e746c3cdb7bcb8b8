"""A model's layer by metadata, and against people's labels."""

import pytest
from statsmodels.stats.proportion import proportion_confint

from classifiers.algorithms.periods import periods_of
from classifiers.models import Application
from subjsite.errors import Refusal
from tests.classifiers.examples import tagged_records

LOUD, CALM = "It is absurd, absurd.", "It passed on Monday."


@pytest.mark.parametrize(
    ("values", "period", "expected"),
    [
        (["2002-05-9T22:12:33", "2002/5/31", "2001-12", "soon"], "auto", ["2002-05", "2002-05", "2001-12", None]),
        (["1990-01-01", "2002-05-31"], "auto", ["1990", "2002"]),
        (["31/05/2002", "01/06/2002"], "auto", ["2002-05", "2002-06"]),
        (["05/31/2002", "01/06/2002"], "month", ["2002-05", "2002-01"]),
        (["01/06/2002", "02/03/2003"], "auto", ["2002", "2003"]),
        (["2002-05-31", "sport", "2002-13"], "auto", ["2002-05-31", "sport", "2002-13"]),
    ],
)
def test_dates_are_grouped_by_month_or_year(values, period, expected):
    assert list(map(periods_of(values, period)[1].get, values)) == expected


def test_a_month_is_never_guessed():
    with pytest.raises(Refusal, match="whether the day or the month is first"):
        periods_of(["01/06/2002"], "month")


def test_a_layer_is_counted_by_metadata_and_each_count_leads_to_its_sentences(
    rules, load, command, viewer, api_as, browse_as, django_assert_max_num_queries
):
    desks = [
        (f"{LOUD} {LOUD} {LOUD}", "=a&b"),
        (f"{LOUD} {LOUD}", "=a&b"),
        (LOUD, ["x", "y"]),
        (CALM, "x"),
        (CALM, None),
    ]
    wire = load([{"name": f"d{n}", "text": t, "metadata": {"desk": d}} for n, (t, d) in enumerate(desks)], "wire")
    command("classify", "lab/rules", "--corpus", "wire")
    api, layer = api_as(viewer), Application.objects.get().layer_id
    address = f"/api/v1/predictions/{layer}/breakdown"

    def counts():
        rows = api.get(f"{address}/?by=metadata.desk").json()["results"]
        return {row["group"]: (row["predictions"], row["labels"]["subjective"]["count"]) for row in rows}, rows

    found, rows = counts()
    assert found == {"=a&b": (5, 5), "x": (2, 1), "y": (1, 1), "": (1, 0)}
    assert rows[0]["labels"]["subjective"]["interval"] == pytest.approx(proportion_confint(5, 5, method="wilson"))
    query = {"group": "=a&b", "show": "subjective", "page_size": 2}
    pages = [api.get(f"{address}/cases/", query | {"page": page}).json()["results"] for page in (1, 2, 3)]
    d0, d1 = (wire.documents.get(name=name).pk for name in ("d0", "d1"))
    expected = [[(d0, 0), (d0, 22)], [(d0, 44), (d1, 0)], [(d1, 22)]]
    assert [[(own["document"], own["start"]) for own in page] for page in pages] == expected
    assert ",'=a&b,Predictions,5," in api.get(f"{address}.csv").text
    assert "=a&amp;b" in api.get(f"{address}.svg").text
    assert "Choose from: metadata.desk" in api.get(f"{address}/?by=split").text
    browser = browse_as(viewer)
    with django_assert_max_num_queries(12):
        assert "several values counts under each" in browser.get(f"/predictions/{layer}/chart/").text


def test_a_layer_is_compared_with_people_only_on_texts_that_the_model_did_not_see(
    swsd, tagged, load, command, curator, api_as, browse_as, work
):
    def by_ann(record, ending=""):
        return {"text": record["text"] + ending, "annotations": [a | {"layer": "ann"} for a in record["annotations"]]}

    seen, new = list(tagged_records())[:3], list(tagged_records())[:1]
    mixed = load([*map(by_ann, seen), *(by_ann(record, " So it goes.") for record in new)], "mixed")
    command("classify", "lab/swsd", "--corpus", "mixed")
    api, layer, tags = api_as(curator), Application.objects.get().layer, len(new[0]["annotations"])
    assert "That is 3 of this corpus" in browse_as(curator).get(f"/predictions/{layer.pk}/people/").text
    for against in ("gold", "ann"):
        api.post(f"/api/v1/predictions/{layer.pk}/evaluations/", {"against": against})
    work()
    evaluation = swsd.evaluations.get()  # gold has no tags
    assert evaluation.data.endswith("as ann labelled it")
    assert (evaluation.scores["instances"], evaluation.scores["seen_in_training"]) == (tags, 3)
    report = api.get(f"/api/v1/corpora/{mixed.pk}/agreement/", {"against": layer.name}).json()
    assert [row["items"] for row in report["labels"]["references"] if row["second"] == layer.name] == [tags]
