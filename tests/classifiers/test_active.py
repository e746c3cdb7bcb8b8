"""The queue's order, doubted labels and learning curves."""

import csv
import io

import pytest
from scipy import stats

from classifiers.algorithms.curves import Gain, gain_between, steps_of, verdict
from classifiers.algorithms.learning import Answer, Sheet
from classifiers.algorithms.tasks import Case, Text
from classifiers.algorithms.uncertainty import least_certain_first
from classifiers.cases import ScoredCase, store_cases
from classifiers.models import Application
from classifiers.versions import load as load_model
from corpora.models import Annotation, Priority
from corpora.team.assigning import next_document
from subjsite.errors import Refusal
from tests.classifiers.examples import O, S
from tests.classifiers.test_learned_models import FACTS, OPINIONS, marked

PAPER = ("--method", "paper", "--lexicon", "clues")


def test_documents_are_ordered_by_their_mean_confidence():
    predictions = [(1, 0.5), (1, 1.0), (2, 0.6), (2, 0.6), (2, 0.6), (3, None), (5, 0.7), (4, 0.7), (4, None)]
    assert least_certain_first(predictions) == [2, 4, 5, 1]


def test_a_gain_in_documents_of_one_size_has_the_paired_t_interval():
    before, after = [50, 62, 71, 40, 55], [58, 61, 80, 52, 57]
    gain = gain_between(*({n: (right, 100) for n, right in enumerate(own)} for own in (before, after)))
    low, high = stats.ttest_rel(after, before).confidence_interval()
    assert gain == pytest.approx((0.06, low / 100, high / 100))
    same = {"a": (5, 5), "b": (4, 5)}
    assert gain_between(same, same) == (0, -0.3, 0.3)


@pytest.mark.parametrize(
    ("low", "high", "words"),
    [(0.004, 0.03, "probably help"), (-0.004, 0.03, "cannot tell"), (-0.01, 0.009, "unlikely to help much")],
)
def test_the_verdict_follows_the_interval(low, high, words):
    assert words in verdict(Gain((low + high) / 2, low, high), "accuracy", 500, 1000)


def test_each_step_answers_the_same_documents_without_having_learned_from_them():
    class Remembering:
        seed = 0

        def fit(self, sheets):
            self.seen = {sheet.text.key for sheet in sheets}

        def answers(self, cases):
            return [Answer(str(case.features in self.seen)) for case in cases]

    def check(sheets):
        if len(sheets) < 8:
            raise Refusal("Too few.")

    sheets = [Sheet(Text(None, str(n)), [Case(0, 0, 1, str(n))] * 3, [S, O, None]) for n in range(40)]
    steps = list(steps_of(Remembering(), sheets, check))
    assert [step[:2] for step in steps] == [(32, 64), (16, 32), (8, 16)]
    for step in steps:
        assert sorted(int(own.text.key) for own in step.outcomes) == sorted([*range(40)] * 2)
        assert {own.answer.label for own in step.outcomes} == {"False"}


@pytest.fixture
def corpus(load, clues):
    return load([*(marked(text, "absurd") for text in OPINIONS), *map(marked, FACTS)])


def test_the_queue_follows_a_model_until_it_is_turned_off_or_deleted(
    corpus, load, train, command, curator, annotator, colleague, api_as, browse_as
):
    version = train("model", "sentence", "news", *PAPER)
    texts = [{"text": OPINIONS[0]}, {"text": "It is May.", "split": "test"}, *({"text": f"Day {n}."} for n in "123")]
    pool = load(texts, corpus="pool")
    ids = learned, held_out, a, b, c = list(pool.documents.order_by("pk").values_list("pk", flat=True))
    api, address = api_as(curator), f"/api/v1/corpora/{pool.pk}"

    def queue(user=annotator):
        return [row["id"] for row in api_as(user).get(f"{address}/queue/").json()["results"]]

    assert "Classify the corpus with it first" in api.put(f"{address}/queue-order/", {"model": "model"}).text
    command("classify", "lab/model", "--corpus", "pool")
    for pk, confidence in zip(ids, (0.5, 0.5, 0.9, 0.6, 0.7), strict=True):
        Annotation.objects.filter(document=pk).update(attributes={"subjectivity": S, "confidence": confidence})
    assert api.put(f"{address}/queue-order/", {"model": "model"}).json() == {"model": "model@1", "documents": 3}
    assert queue() == (order := [b, c, a, learned, held_out])
    assert [next_document(annotator, pool, after) for after in (0, *order)] == [*order, b]
    api.put(f"{address}/assignment/", {"people": ["annotator", "colleague"], "per_document": 1, "overlap": 0})
    assert sorted(queue() + queue(colleague)) == ids
    assert queue() == [pk for pk in order if pk in queue()]
    api.delete(f"{address}/assignment/")

    command("classify", "lab/model", "--corpus", "pool")  # which finds the three alike
    assert queue() == [a, b, c, learned, held_out]
    pages, page = browse_as(curator), f"/corpora/{pool.pk}/queue-order/"
    assert "It put 3 documents in order" in pages.get(page).text
    assert "order of import" in pages.post(page, {"stop": ""}, follow=True).text and queue() == ids
    pages.post(page, {"model": "model@1"})
    assert Priority.objects.filter(layer=Application.objects.get().layer).count() == 3
    api.delete(f"/api/v1/models/{version.pk}/")
    assert queue() == ids


def test_a_model_without_confidences_orders_and_doubts_nothing(rules, news, command, curator, api_as):
    command("classify", "lab/rules", "--corpus", "news")
    api = api_as(curator)
    assert "gives no confidence" in api.put(f"/api/v1/corpora/{news.pk}/queue-order/", {"model": "rules"}).text
    assert "gives no confidences" in api.get(f"/api/v1/models/{rules.pk}/doubts/").text
    assert "learns from no labels" in api.post(f"/api/v1/models/{rules.pk}/curve/", {"corpora": ["news"]}).text


@pytest.mark.parametrize(
    ("task", "place", "truth", "answer", "mode"),
    [
        ("sentence", (0, 19), O, S, "sentences"),
        ("polarity", (12, 18), "neutral", "negative", "spans"),
        ("spans", (12, 18), "nothing", "expressive-subjectivity", "spans"),
    ],
)
def test_doubts_come_surest_first_and_are_marked_once_corrected(
    project, load, curator, api_as, browse_as, task, place, truth, answer, mode
):
    news = load([marked(f"The {noun} is absurd.") for noun in ("plan", "bill", "vote", "rule", "deal")])
    a, b, right, binned, unsure = news.documents.order_by("pk").values_list("pk", flat=True)
    found = {a: (answer, 0.7), b: (answer, 0.9), right: (truth, 1), binned: (answer, 1), unsure: (answer, None)}
    cases = store_cases([ScoredCase(pk, *place, truth, *own) for pk, own in found.items()])
    version = project.model_versions.create(name="m", version=1, task=task, seed=0, scores={"folds": 5}, cases=cases)
    news.documents.filter(pk=binned).update(deleted_at="2027-01-01T00:00Z")
    api, address = api_as(curator), f"/models/{version.pk}/doubts/"
    span = {"type": "expressive-subjectivity", "start": 12, "end": 18, "layer": "gold"}
    span["attributes"] = {"intensity": "high", "polarity": "negative"}
    assert api.post(f"/api/v1/documents/{a}/annotations/", span).status_code == 201
    doubts = api.get(f"/api/v1{address}").json()["results"]
    assert [(own["document"], own["now"], own["changed"]) for own in doubts] == [(b, truth, False), (a, answer, True)]
    assert doubts[0]["correct_at"] == f"/documents/{b}/annotate/?layer=gold&mode={mode}#{place[0]}-{place[1]}"
    assert browse_as(curator).get(address).text.count(f"Since changed to {answer}.") == 1


def test_a_curve_is_drawn_by_command_and_page(corpus, load, train, command, curator, api_as, browse_as, work, tmp_path):
    load([marked(f"On day {n} it was absurd.", "absurd") for n in range(8)] + [marked("It is May.", split="test")])
    load([marked(f"Perhaps it rained on day {n}.") for n in range(8)])
    version, size = train("model", "sentence", "news", *PAPER), len(OPINIONS) + len(FACTS) + 16
    api, pages, address = api_as(curator), browse_as(curator), f"/models/{version.pk}/curve"
    assert "no learning curve yet" in api.get(f"/api/v1{address}/").text
    before = load_model(version).predictor.learned()
    result = command("learning_curve", "lab/model", "--corpus", "news", "--csv", tmp_path / "curve.csv")
    assert load_model(version).predictor.learned() == before
    assert {point["cases"] for point in result["points"]} == {size}
    assert (result["points"][-1]["labels"], result["points"][-1]["score"]) == (round(0.8 * size), 1)
    assert "cannot tell" in result["summary"] and "dev and test splits: 1." in result["notes"][0]
    table = api.get(f"/api/v1{address}.csv").content
    assert table == (tmp_path / "curve.csv").read_bytes()
    assert [*csv.DictReader(io.StringIO(table.decode("utf-8-sig")))][-1]["value"] == "1.0"
    assert "Labels learned from" in api.get(f"/api/v1{address}.svg").text

    version.curve.delete()
    pages.post(f"{address}/", {"corpora": ["news"]})
    work()
    assert api.get(f"/api/v1{address}/").json()["points"] == result["points"]
    assert result["summary"] in pages.get(f"{address}/").text
    load([*(marked(text, "absurd") for text in OPINIONS[:6]), *map(marked, FACTS[:6])], corpus="few")
    job = api.post(f"/api/v1{address}/", {"corpora": ["few"]}).json()
    work()
    assert "too few labels are left" in api.get(f"/api/v1/jobs/{job['id']}/").text
