import io

import pytest
from django.core.management import CommandError, call_command

from classifiers.models import ModelVersion
from classifiers.versions import load as load_model
from corpora.records import text_hash
from tests.classifiers.examples import USES, O, S, record, tag, tagged_records


def test_swsd_is_cross_validated_against_a_baseline_of_one_half_for_a_balanced_word(swsd):
    assert (swsd.method, swsd.parameters) == ("paper", {"words": 1, "examples": 12})
    assert (swsd.scores["instances"], swsd.scores["accuracy"], swsd.scores["baseline"]) == (12, 1, 0.5)


def test_training_again_makes_the_next_version_with_the_same_scores(swsd, command):
    result = command("train", "lab/swsd", "--task", "sense", "--corpus", "lab/tagged", "--method", "paper")
    assert (result["version"], result["scores"]) == (2, swsd.scores)


def test_the_dev_and_test_splits_are_left_out(load, train):
    load([*tagged_records(), record("What a pain.", S, split="dev"), record("My pain eased.", O, split="test")])
    version = train("swsd", "sense", "news", "--method", "paper")
    assert load_model(version).seen == {text_hash(text) for text, _ in USES}
    assert version.scores["instances"] == 12
    assert version.notes == ["Left out, documents in the dev and test splits: 2."]


def test_copies_of_a_text_stay_in_one_fold(load, train):
    load([*tagged_records(), *tagged_records()])
    assert train("swsd", "sense", "news", "--method", "paper").scores["documents"] == 12


def test_tags_on_one_word_are_one_case_though_their_ends_differ(load, train):
    agreed = {"text": (text := "What a pain!"), "annotations": [tag(text, S), tag(text, S, "a pain")]}
    disputed = {"text": (text := "It is a pain!"), "annotations": [tag(text, S), tag(text, O, "a pain")]}
    load([*tagged_records(), agreed, disputed])
    version = train("swsd", "sense", "news", "--method", "paper")
    assert (version.scores["instances"], version.notes) == (13, ["Left out, cases that await adjudication: 1."])


def test_words_that_cannot_be_learned_or_scored_are_reported(load, train):
    text = "What a pain! The pains eased."
    load([{"text": text, "annotations": [tag(text, S), tag(text, O, "pains")]}, record("A catch.", S, "catch")])
    version = train("swsd", "sense", "news", "--method", "paper")
    assert version.scores is None
    assert "in one document: pain." in version.notes[0] and "always objective here: 1." in version.notes[1]


def test_swsd_needs_no_lexicon(tagged, project, train):
    project.lexicons.all().delete()
    assert train("swsd", "sense", "tagged").version == 1


def test_the_rules_are_scored_with_undecided_sentences_as_errors(rules):
    scores = rules.scores
    assert (scores["instances"], scores["accuracy"], scores["baseline"], scores["undecided"]) == (4, 0.5, 0.5, 1)
    assert scores["classes"][S]["answers"] == {S: 1, O: 0, "undecided": 1}
    assert (scores["classes"][S]["precision"], scores["classes"][O]["precision"]) == (0.5, 1)


def test_sense_aware_rules_are_scored_with_and_without_swsd(aware):
    assert (aware.scores["accuracy"], aware.scores["without_senses"]["accuracy"]) == (0.75, 0.5)
    assert aware.parameters["swsd"] == "swsd@1"


@pytest.mark.starter
def test_the_rules_need_no_labels_and_default_to_the_starter_lexicon(document, train):
    version = train("rules", "sentence", "news")
    assert (version.method, version.scores, version.parameters["lexicons"]) == ("rules", None, ["starter"])
    assert "no labelled sentences" in version.notes[0]


def test_people_get_cases_baseline_and_intervals(news, clues):
    arguments = ["lab/rules", "--task", "sentence", "--method", "rules", "--corpus", "news", "--lexicon", "clues"]
    call_command("train", *arguments, stdout=(printed := io.StringIO()))
    assert "Accuracy 0.500 on 4 cases (95% interval " in printed.getvalue()
    assert "objective, 2 cases: precision 1.000 (0.207–1.000)" in printed.getvalue()


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{"text": "What a pain."}], "There are no sense tags"),
        ([record("What a pain.", S), record("Such a pain.", S)], "No word has both"),
        ([record(text, label, split="test") for text, label in USES], "dev and test splits: 12"),
    ],
)
def test_too_little_data_is_refused_plainly(load, train, records, message):
    load(records)
    with pytest.raises(CommandError, match=message):
        train("swsd", "sense", "news", "--method", "paper")
    assert not ModelVersion.objects.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new", "mood", "news"], "no task “mood”"),
        (["new", "sense", "news", "--method", "rules"], "no method “rules”"),
        (["new", "sense", "news", "--seed", -1], "seed must be"),
        (["new", "sentence", "nowhere"], "nowhere"),
        (["new", "sentence", "news", "--swsd", "rules"], "must have the task sense"),
        (["new", "sense", "news", "--swsd", "rules"], "takes no SWSD model"),
        (["new", "polarity", "news", "--features", "wbo"], "Only the method paper for sentences"),
        (["new", "sentence", "news", "--features", "wbo,mood"], "no feature set “mood”"),
        (["new@2", "sentence", "news"], "cannot hold @"),
        (["rules", "sense", "news"], "is a sentence model"),
    ],
)
def test_a_wrong_choice_is_refused(rules, train, arguments, message):
    with pytest.raises(CommandError, match=message):
        train(*arguments)


def test_training_on_the_test_split_is_refused(load, train):
    load([record("What a pain.", S, split="test")])
    with pytest.raises(CommandError, match="Evaluate on them instead"):
        train("swsd", "sense", "news", "--split", "test")


def test_a_curator_trains_over_rest(tagged, api_as, curator, viewer, outsider, work):
    body = {"project": "lab", "name": "swsd", "task": "sense", "corpora": ["tagged"]}
    statuses = [api_as(user).post("/api/v1/models/", body).status_code for user in (outsider, viewer, curator)]
    assert statuses == [404, 403, 202]
    work()
    address = f"/api/v1/models/{ModelVersion.objects.get().pk}/"
    assert api_as(viewer).get(address).json()["scores"]["baseline"] == 0.5
    assert api_as(outsider).get(address).status_code == 404


def test_the_pages_train_both_kinds_and_show_their_scores(tagged, news, clues, browse_as, curator, work):
    pages = browse_as(curator)
    for task, form in [
        ("sense", {"name": "swsd", "method": "paper", "corpora": "tagged"}),
        ("sentence", {"name": "rules", "method": "rules", "corpora": "news", "lexicons": "clues", "swsd": "swsd@1"}),
    ]:
        assert pages.get(f"/projects/lab/train/{task}/").status_code == 200
        assert pages.post(f"/projects/lab/train/{task}/", form).status_code == 302
        work()
    rules, swsd = (pages.get(version.get_absolute_url()).text for version in ModelVersion.objects.all())
    assert "Without SWSD" in rules and "0.750" in rules
    assert "commonest label among these cases" in swsd
    assert "0.750" in pages.get("/projects/lab/models/").text


@pytest.mark.long
def test_the_rules_are_precise_on_mpqa_420_and_the_page_shows_it(real_data, command, train, browse_as, viewer):
    command("import_corpus", "lab/mpqa", real_data / "mpqa/mpqa-2.0.zip", "--no-analyse")
    command("import_lexicon", "lab/mpqa", real_data / "lexicons/subjclueslen1-HLTEMNLP05.tff")
    version = train("rules", "sentence", "mpqa", "--method=rules", "--subset=mpqaOriginalSubset", "--lexicon=mpqa")
    subjective = version.scores["classes"][S]
    assert (version.scores["instances"], subjective["support"]) == (8960, 4874)
    assert subjective["precision"] >= 0.82
    assert f"{subjective['precision']:.3f}" in browse_as(viewer).get(version.get_absolute_url()).text


def test_a_blind_annotator_gets_no_scores_or_job_results_which_rest_on_others_labels(
    swsd, project, api_as, browse_as, annotator, viewer
):
    job = project.jobs.listed().first()

    def sees(user):
        api, pages = api_as(user), browse_as(user)
        urls = [swsd.get_absolute_url(), job.get_absolute_url(), "/projects/lab/", "/projects/lab/models/"]
        return {
            *(f"{swsd.scores['accuracy']:.3f}" in pages.get(url).text for url in urls),
            *(
                bool(api.get(f"/api/v1/{kind}/").json()["results"][0][key])
                for kind, key in [("jobs", "result"), ("models", "scores")]
            ),
            bool(api.get(f"/api/v1/jobs/{job.pk}/").json()["result"]),
        }

    assert (sees(annotator), sees(viewer)) == ({False}, {True})
