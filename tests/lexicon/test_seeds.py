import io

import pytest
from django.core.management import CommandError, call_command

from corpora.analysis import parses_of
from lexicon.algorithms.seeds import PAPER_SEEDS, seeds_in
from lexicon.models import BootstrapRun

WHERE = {"project": "lab", "corpora": ["news"]}


@pytest.mark.parametrize(
    "typed", ["dismay,love", "\ufeffLove;\tDISMAY\r\n\r\n", '["love", “dismay”]', "- love\n- dismay\n- love."]
)
def test_seeds_are_read_however_they_are_typed(typed):
    assert seeds_in(typed) == ["dismay", "love"]


@pytest.fixture
def corpus(load):
    return load([{"text": "They voiced their grievances."}, {"text": "They voiced their outrage. It was hellish."}])


@pytest.mark.parametrize("analysed", [False, True])
def test_rest_names_the_lacking_seeds_before_a_run_starts(corpus, api_as, curator, analysed):
    parses_of([document.pk for document in corpus.documents.all() if analysed])
    api, body = api_as(curator), WHERE | {"seeds": ["grievance", "hell", "Outrage", "ill-will"]}
    checked = api.post("/api/v1/bootstrap-runs/seed-check/", body).json()
    assert checked == {"found_seeds": ["grievance", "outrage"], "lacking_seeds": ["hell", "ill-will"]}
    job = api.post("/api/v1/bootstrap-runs/", body).json()
    assert (job["state"], job["lacking_seeds"]) == ("queued", ["hell", "ill-will"])


def test_the_page_and_the_command_name_the_lacking_seeds(corpus, browse_as, curator):
    form = {"corpora": "news", "seeds": "outrage twit"}
    assert "lacks 1 seed: twit." in browse_as(curator).post("/projects/lab/bootstrap/seed-check/", form).text
    options = ["--method", "basilisk", "--seeds", "outrage,twit"]
    call_command("bootstrap", "lab/news", *options, stdout=io.StringIO(), stderr=(said := io.StringIO()))
    assert said.getvalue() == "The text lacks these seeds: twit.\n"


def sentence(text, label):
    span = {"type": "sentence", "start": 0, "end": len(text), "attributes": {"subjectivity": label}}
    return {"text": text, "annotations": [span]}


@pytest.fixture
def labelled(load):
    """Outrage is in 6 subjective sentences, anger in 5, fury in 4, and the plan in those and 15 objective ones."""
    counts = {"outrage": 6, "anger": 5, "fury": 4}
    feelings = [f"They voiced {noun} at the plan in {1990 + n}." for noun in counts for n in range(counts[noun])]
    facts = [f"They printed the plan in {1990 + n}." for n in range(15)]
    records = [sentence(text, "subjective") for text in feelings] + [sentence(text, "objective") for text in facts]
    return load([*records, {"text": "They voiced their grief."}])


def test_frequent_nouns_of_subjective_sentences_are_suggested(labelled, api_as, browse_as, curator, work):
    api = api_as(curator)
    job = api.post("/api/v1/seed-suggestions/", WHERE).json()
    work()
    pk = api.get(f"/api/v1/jobs/{job['id']}/").json()["result"]["suggestion"]
    found = api.get(f"/api/v1/seed-suggestions/{pk}/").json()
    assert (found["seeds"], found["sentences"], found["subjective"]) == (["outrage", "anger"], 30, 15)
    assert found["nouns"][0]["score"] == pytest.approx(0.025 ** (1 / 6))  # Clopper and Pearson's, for 6 of 6
    assert "outrage, anger</textarea>" in browse_as(curator).get(f"/seed-suggestions/{pk}/").text


def test_a_run_records_the_labels_behind_its_seeds_even_if_they_were_retyped(labelled, command):
    def labels_seen(*options):
        result = command("bootstrap", "lab/news", "--method", "basilisk", *options)
        return set(BootstrapRun.objects.get(pk=result["run"]).labels_seen)

    read = set(labelled.documents.exclude(text__contains="grief").values_list("text_hash", flat=True))
    assert labels_seen("--seeds", "outrage") == set()
    assert labels_seen("--seeds-from", "lab/news") == labels_seen("--seeds", "outrage,grief") == read
    assert labels_seen("--seeds", "grief") == set()


def test_the_papers_seeds_owe_nothing_to_the_labels(corpus, command, project):
    project.seed_suggestions.create(sentences=1, subjective=1, nouns=[{"word": PAPER_SEEDS[0]}], labels_seen=["hash"])
    command("bootstrap", "lab/news", "--method", "basilisk")
    assert BootstrapRun.objects.get().labels_seen == []


def test_no_labels_or_too_few_are_refused(corpus, load, command):
    with pytest.raises(CommandError, match="no labelled sentences"):
        command("bootstrap", "lab/news", "--seeds-from", "news")
    load([sentence("They voiced their outrage.", "subjective")])
    with pytest.raises(CommandError, match="Label more sentences"):
        command("bootstrap", "lab/news", "--seeds-from", "news")
