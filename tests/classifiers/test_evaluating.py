import pytest
from django.core.management import CommandError

from tests.classifiers.examples import USES, O, S, record


def test_seen_texts_and_unknown_words_are_left_out_and_counted(swsd, load, command):
    unseen = [record(f"That {person} is such a pain!", S) for person in ("judge", "clerk")]
    unseen += [record("The pain in her foot eased.", O), record("The pain in her neck eased.", S)]
    load([*unseen, record(*USES[0], name="renamed"), record("What a catch.", S, "catch")], corpus="new")
    result = command("evaluate", "lab/swsd", "--corpus", "new")
    assert (result["instances"], result["accuracy"], result["baseline"]) == (4, 3 / 4, 3 / 4)
    assert result["macro_f1"] == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert result["seen_in_training"] == 1
    assert result["left_out"]["tags of words that the model does not cover"] == 1


def test_a_model_is_not_scored_on_its_training_data(swsd, command):
    with pytest.raises(CommandError, match="the model saw in training: 12"):
        command("evaluate", "lab/swsd", "--corpus", "tagged")
    assert not swsd.evaluations.exists()


def test_the_rules_are_not_scored_on_what_their_swsd_model_saw(aware, load, command):
    text = USES[0][0]
    label = {"type": "sentence", "start": 0, "end": len(text), "attributes": {"subjectivity": S}}
    load([{"text": text, "annotations": [label]}], corpus="more")
    result = command("evaluate", "lab/aware", "--corpus", "news", "--corpus", "more")
    assert (result["instances"], result["seen_in_training"]) == (4, 1)


def test_a_subset_narrows_the_cases_and_the_baseline(rules, command):
    result = command("evaluate", "lab/rules", "--corpus", "news", "--subset", "objective")
    assert (result["instances"], result["accuracy"], result["baseline"]) == (2, 0.5, 1)


def test_a_model_keeps_its_lexicon_and_its_swsd_model(aware, swsd, clues, command):
    clues.delete()
    swsd.delete()
    assert command("evaluate", "lab/aware@1", "--corpus", "news")["accuracy"] == 0.75


def test_a_models_own_predictions_are_not_labels(rules, load, command):
    load([{"text": "It is absurd, absurd."}], corpus="plain")
    command("classify", "lab/rules", "--corpus", "plain")
    with pytest.raises(CommandError, match="plain has no sentence labels"):
        command("evaluate", "lab/rules", "--corpus", "plain")


def test_a_missing_version_is_refused(rules, command):
    with pytest.raises(CommandError, match=r"no version 7\. Its newest is 1"):
        command("evaluate", "lab/rules@7", "--corpus", "news")


def test_rest_and_the_page_both_evaluate(rules, api_as, browse_as, curator, viewer, work):
    address, pages = f"/api/v1/models/{rules.pk}/", browse_as(curator)
    assert api_as(viewer).post(f"{address}evaluations/", {"corpora": ["news"]}).status_code == 403
    assert api_as(curator).post(f"{address}evaluations/", {"corpora": ["news"]}).status_code == 202
    pages.post(rules.get_absolute_url(), {"corpora": "news", "subsets": "objective", "evaluate": ""})
    work()
    assert [own["scores"]["instances"] for own in api_as(viewer).get(address).json()["evaluations"]] == [2, 4]
    assert "Evaluated on news (objective)" in pages.get(rules.get_absolute_url()).text
