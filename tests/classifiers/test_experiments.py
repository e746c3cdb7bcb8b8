"""Running the papers' experiments by command, page and REST."""

import csv
import io

import pytest
from django.core.management import CommandError, call_command

from classifiers.experiments.running import PAPERS
from classifiers.leakage import texts_behind
from classifiers.models import Experiment
from lexicon.models import BootstrapRun
from subjsite.tables import Cell, Table
from tests.classifiers.examples import JOINTS, PEOPLE, USES, O, S

RILOFF = ("experiment", "lab", "riloff2003", "--corpus", "labelled", "--lexicon", "clues")
AKKAYA = ("experiment", "lab", "akkaya2009", "--lexicon", "clues", "--folds", 2)


def sentence(text, label, **fields):
    span = {"type": "sentence", "start": 0, "end": len(text), "attributes": {"subjectivity": label}}
    return {"name": text, "text": text, "annotations": [span], **fields}


@pytest.fixture
def labelled(load, clues):
    """Twelve labelled documents, of which eight are `reported`; one in the test split; and one without a label."""
    records = [sentence(text, label, subsets=["reported"] * (n % 3 > 0)) for n, (text, label) in enumerate(USES)]
    return load([*records, sentence("It is absurd.", S, split="test"), {"name": "bare", "text": "No."}], "labelled")


@pytest.fixture
def given(monkeypatch):
    """The inputs of each run, with a paper that only counts them."""
    runs = []

    def tables(inputs):
        runs.append(inputs)
        yield Table("texts", "Texts <b>", ["What", "Count"], [[Cell("texts"), Cell(len(inputs.texts))]])

    for name in PAPERS:
        monkeypatch.setattr(f"classifiers.experiments.{name}.tables", tables)
    return runs


def test_the_command_stores_prints_and_writes_the_2003_tables(labelled, command, tmp_path):
    result = command(*RILOFF, "--folds", 3, "--output", tmp_path / "t.CSV", "--output", tmp_path / "t.tex")
    stored = Experiment.objects.get()
    assert result["tables"] == stored.tables
    assert (stored.parameters["folds"], stored.parameters["documents"], stored.data) == (3, 12, "labelled")
    lines = list(csv.DictReader(io.StringIO((tmp_path / "t.CSV").read_text("utf-8-sig"))))
    assert {line["count"] for line in lines if line["measure"] == "Accuracy"} == {"12"}
    assert r"\begin{tabular}" in (tmp_path / "t.tex").read_text()


def test_a_table_that_lacks_its_input_says_so_and_the_others_run(labelled, tagged):
    call_command(*map(str, AKKAYA), "--corpus", "tagged", stdout=(printed := io.StringIO()))
    tables = Experiment.objects.get().laid_out()
    assert tables[0].rows
    assert (lacking := [table for table in tables if table.missing])
    assert all(table.missing in printed.getvalue() and not table.rows for table in lacking)


@pytest.mark.parametrize("labels", [[], [S], [O] * 12], ids=["no labels", "one document", "one class"])
def test_too_little_data_is_explained_and_nothing_is_stored(load, clues, command, labels):
    texts = [f"The {noun} came." for noun in (*PEOPLE, *JOINTS)]
    load([{"text": "No."}, *(sentence(text, label) for text, label in zip(texts, labels, strict=False))], "labelled")
    with pytest.raises(CommandError, match=r"No table can be made\. .*[Ll]abel"):
        command(*RILOFF)
    assert not Experiment.objects.exists()


def test_only_labelled_documents_outside_dev_and_test_are_parsed_and_read(labelled, given, command):
    result = command(*RILOFF, "--scored-subset", "reported", "--features", "Manual, WBO", "--seed", 4)
    [inputs] = given
    assert [text.scored for text in inputs.texts] == [False, True, True] * 4
    assert (inputs.features, inputs.seed, inputs.folds) == (["wbo", "manual"], 4, None)
    assert labelled.documents.filter(analysis__isnull=False).count() == 12
    assert result["warnings"] == [
        "Learned from but not scored, documents outside reported: 4.",
        "Left out, documents in the dev and test splits: 1.",
        "Left out, documents without labels: 1.",
    ]
    command(*RILOFF, "--split", "test")
    assert [text.parse.text for text in given[1].texts] == ["It is absurd."]


def test_sense_tags_come_from_the_sense_corpus_or_else_the_corpus(labelled, tagged, given, command):
    for options in (["labelled", "--sense-corpus", "lab/tagged"], ["labelled"], ["tagged"]):
        command(*AKKAYA, "--corpus", *options)
    assert [(len(inputs.texts), len(inputs.sense_examples)) for inputs in given] == [(12, 12), (12, 0), (0, 12)]
    # The same texts in two corpora have the same keys, which is what keeps a text's own tags out of its sense model.
    assert {text.key for text in given[0].texts} == {example.document for example in given[0].sense_examples}


def test_documents_whose_labels_suggested_seeds_are_not_scored(labelled, clues, given, command):
    run = BootstrapRun.objects.get(
        pk=command("bootstrap", "lab/labelled", "--method", "basilisk", "--seeds", "pain")["run"]
    )
    run.labels_seen = [labelled.documents.get(name=USES[0][0]).text_hash]
    run.save()
    nouns = clues.sets.create(name=f"basilisk-run-{run.pk}")
    assert texts_behind([clues]) == set()
    nouns.members.create(entry=clues.entries.first(), strength="strong")
    assert "suggested the seeds" in command(*RILOFF)["warnings"][0]
    assert [text.parse.text for text in given[0].texts if not text.scored] == [USES[0][0]]


def test_bad_options_are_refused_before_any_work(labelled, command, project):
    jobs = project.jobs.count()
    for options, message in [
        (["--folds", 1], "from 2 to 100 folds"),
        (["--seed", -1], "seed must be"),
        (["--features", "nouns"], "no feature set “nouns”"),
        (["--scored-subset", "other"], "no subset “other”"),
        (["--sense-corpus", "labelled"], "reads no sense tags"),
        (["--output", "t.pdf"], "must end in"),
    ]:
        with pytest.raises(CommandError, match=message):
            command(*RILOFF, *options)
    with pytest.raises(CommandError, match="Choose from: riloff2003, akkaya2009"):
        command("experiment", "lab", "riloff", "--corpus", "labelled")
    assert project.jobs.count() == jobs


def test_the_form_runs_an_experiment_whose_page_has_its_tables(labelled, tagged, given, browse_as, curator, work):
    browser, address = browse_as(curator), "/projects/lab/run-experiment/akkaya2009/"
    initial = browser.get(address).context["form"].initial
    assert (initial["corpora"], initial["sense_corpora"]) == (["labelled"], ["tagged"])
    browser.post(address, {"corpora": "labelled", "lexicons": "clues", "sense_corpora": "tagged", "seed": 0})
    work()
    address = Experiment.objects.get().get_absolute_url()
    assert address in browser.get("/projects/lab/experiments/").text
    page = browser.get(address).text
    assert "Texts &lt;b&gt;" in page
    assert "12 sense tags from tagged" in page


def test_rest_runs_lists_and_downloads_but_shows_a_blind_annotator_no_score(
    labelled, given, api_as, browse_as, curator, annotator, work
):
    api, body = api_as(curator), {"project": "lab", "name": "riloff2003", "corpora": ["labelled"]}
    assert "scored_subsets" in api.post("/api/v1/experiments/", body | {"scored_subsets": ["other"]}).json()
    job = api.post("/api/v1/experiments/", body).json()["id"]
    work()
    address = f"/api/v1/experiments/{api.get(f'/api/v1/jobs/{job}/').json()['result']['experiment']}/"
    assert api.get(address).json()["tables"][0]["rows"][0][1]["value"] == 12
    assert b"Texts <b>,texts,Count,12" in api.get(f"{address}tables.csv?table=texts").content
    assert "Choose from: texts" in api.get(f"{address}tables.tex?table=other").json()["detail"]
    assert api_as(annotator).get(address).status_code == 403
    assert api_as(annotator).get("/api/v1/experiments/").json()["results"][0]["parameters"] == {}
    assert "blind project" in browse_as(annotator).get("/projects/lab/experiments/").text
