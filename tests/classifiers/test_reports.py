"""A model's results and errors, comparing two, and deleting one. The verdicts on `news` are in its docstring."""

import csv
import io

import pytest
from django.core.files.storage import default_storage

from classifiers.cases import ScoredCase, store_cases
from classifiers.evaluating import evaluation_order
from classifiers.models import ModelVersion
from classifiers.reports.comparing import compare
from corpora.models import Annotation, Layer
from subjsite.errors import Refusal
from subjsite.jobs.queueing import enqueue

S, O = "subjective", "objective"  # noqa: E741
KNEE = "The pain in her knee and the pain in her hip eased after surgery."


@pytest.fixture
def scored(project):
    """A cross-validated model with these (truth, answer) pairs, each in a document of its own."""

    def made(name, pairs, *, first_document=1, seed=0, task="sentence"):
        cases = [ScoredCase(first_document + n, 0, 5, *pair) for n, pair in enumerate(pairs)]
        scores = {"folds": 10, "undecided": 0, "instances": len(cases)}
        fields = {"task": task, "method": "paper", "seed": seed, "scores": scores, "cases": store_cases(cases)}
        return project.model_versions.create(name=name, version=1, **fields)

    return made


def test_a_result_has_its_matrix_its_errors_and_its_files(rules, news, viewer, api_as, browse_as):
    api, pages, address = api_as(viewer), browse_as(viewer), f"/api/v1/models/{rules.pk}"
    tables = {table["name"]: table for table in api.get(f"{address}/report/").json()}
    assert [[cell["value"] for cell in row] for row in tables["confusion"]["rows"]] == [
        [S, 1, 0, 1, 2],
        [O, 1, 1, 0, 2],
    ]
    assert [case["text"] for case in api.get(f"{address}/cases/").json()["results"]] == ["It is absurd.", KNEE]
    cell = f"/models/{rules.pk}/cases/?evaluation=0&truth=objective&answer=subjective"
    assert cell.replace("&", "&amp;") in pages.get(rules.get_absolute_url()).text
    assert KNEE in (shown := pages.get(cell).text) and "absurd" not in shown
    lines = csv.DictReader(io.StringIO(api.get(f"{address}/report.csv?table=scores").content.decode("utf-8-sig")))
    assert {line["measure"]: line["value"] for line in lines}.items() >= {("Accuracy", "0.5"), ("Cases", "4")}
    assert r"objective & 1 & 1 & 0 & 2 \\" in api.get(f"{address}/report.tex").text
    assert "has no evaluation 99" in api.get(f"{address}/report/?evaluation=99").text

    news.documents.filter(text=KNEE).update(deleted_at="2027-01-01T00:00Z")
    assert "has been deleted" in (shown := pages.get(cell).text) and KNEE not in shown

    ModelVersion.objects.update(cases="")
    assert "stored without their cases" in (shown := pages.get(rules.get_absolute_url()).text) and "0.500" in shown
    assert "/cases/" not in shown


def test_a_word_is_shown_in_its_sentence(swsd, tagged, viewer, api_as):
    case = api_as(viewer).get(f"/api/v1/models/{swsd.pk}/cases/?truth=objective").json()["results"][0]
    assert case["text"] == "pain"
    assert case["before"] and case["before"] + "pain" + case["after"] in tagged.documents.get(pk=case["document"]).text


def test_two_models_are_compared_on_the_cases_that_they_share(project, scored, command, viewer, api_as, browse_as):
    scored("a", [(S, S)] * 9 + [(S, O), (O, O), (O, S), (O, O), (O, O)])
    scored("b", [(S, O)] * 9 + [(S, S), (O, O), (O, S), (S, S)])
    result = command("compare", "lab/a", "b")
    assert result["right"] == {"first": 9, "second": 1, "both": 1, "neither": 1}
    assert result["p"] == pytest.approx(2 * (1 + 10) / 2**10)  # at most one head in ten tosses, either way
    assert (result["first"]["accuracy"], result["second"]["accuracy"]) == (10 / 12, 2 / 12)
    assert "a@1 is more accurate than b@1, by 0.667" in result["summary"]
    only, relabelled, folds = result["warnings"]
    assert only.endswith("only a@1 was scored on: 1.") and "true label differs" in relabelled
    assert folds.startswith("Their folds differ")
    api, address = api_as(viewer), "/projects/lab/model-comparison/"
    assert "a@1 is more accurate" in api.get(f"/api/v1{address}?first=b&second=a").json()["summary"]
    assert api.get(f"/api/v1{address}cases/?first=a&second=b").json()["count"] == 10
    assert "1 case that only b@1 got right" in browse_as(viewer).get(f"{address}?first=a&second=b&right=second").text


def test_a_comparison_says_when_folds_differ_and_when_there_is_nothing_to_compare(project, scored):
    pairs = [(S, S), (O, S)]
    for name, options in {"a": {}, "same": {}, "seeded": {"seed": 1}, "far": {"first_document": 9}}.items():
        scored(name, pairs, **options)
    scored("words", pairs, task="sense")
    assert compare(project, "a", "same").warnings() == []
    assert "right on exactly the same ones" in compare(project, "a", "same").summary()
    assert "folds differ" in compare(project, "a", "seeded").warnings()[0]
    for other, cause in {"far": "any of the same cases", "words": "the task sense", "a@1": "Both are a@1"}.items():
        with pytest.raises(Refusal, match=cause):
            compare(project, "a", other)


def test_deleting_a_model_takes_its_layers_and_files_but_waits_for_what_uses_it(
    project, aware, swsd, command, curator, api_as, browse_as, work, django_capture_on_commit_callbacks
):
    api, people = api_as(curator), Annotation.objects.count()
    command("classify", "lab/aware", "--corpus", "news")
    assert "SWSD model of aware@1" in api.delete(f"/api/v1/models/{swsd.pk}/").text
    enqueue(evaluation_order(aware, corpora=["news"]), project=project, user=curator)
    assert "A job is using" in api.delete(f"/api/v1/models/{aware.pk}/").text
    work()
    files = [aware.file.name, aware.cases.name, aware.evaluations.get().cases.name]
    with django_capture_on_commit_callbacks(execute=True):
        assert browse_as(curator).post(f"/models/{aware.pk}/delete/").url == "/projects/lab/models/"
    assert list(ModelVersion.objects.all()) == [swsd] and not Layer.objects.filter(kind="model")
    assert Annotation.objects.count() == people and not any(map(default_storage.exists, files))
