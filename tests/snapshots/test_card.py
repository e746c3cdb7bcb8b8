"""What a snapshot's card says."""

import hashlib

import pytest


def label(layer, value):
    return {"layer": layer, "type": "sentence", "start": 0, "end": 4, "attributes": {"subjectivity": value}}


@pytest.mark.parametrize("options", [[], ["--pseudonyms"]])
def test_the_card_counts_the_records_and_measures_agreement(load, freeze, api_as, viewer, options):
    said = {"S": "subjective", "O": "objective"}
    records = [
        {
            "text": f"Text {n}",
            "sentences": [[0, 4], [5, 6]],
            "split": "test" if n < 3 else None,
            "subsets": ["early"] * (n < 2),
            "layers": [{"name": "rules", "kind": "model"}],
            "annotations": [label("ada", said[a]), label("bob", said[b]), label("rules", "objective")],
        }
        for n, (a, b) in enumerate(zip("SSSSSSOOOO", "SSSSOOOOOS", strict=True))
    ]
    corpus = load([*records, {"text": "Only one.", "annotations": [label("ada", "objective")]}, {"text": "Binned."}])
    corpus.documents.filter(text="Binned.").update(deleted_at=corpus.created_at)
    download = freeze(*options)
    card, agreement = download.card, download.card["agreement"]
    assert [card[n] for n in ("documents", "sentences", "documents_without_sentences", "annotations")] == [
        11,
        20,
        1,
        31,
    ]
    assert (card["splits"], card["subsets"], card["model_layers"]) == ({"test": 3, "none": 8}, {"early": 2}, ["rules"])
    assert sorted(layer["annotations"] for layer in card["layers"]) == [10, 10, 11]
    assert "| all annotators | 21 | subjective 11 (52.4%), objective 10 (47.6%) |" in download.readme
    # 3 of 10 items differ, and the 20 labels are 11 subjective and 9 objective.
    team = agreement["labels"]["team"]
    assert (agreement["documents"], team["items"], team["observed"]["value"]) == (10, 10, 0.7)
    assert team["krippendorff_alpha"]["value"] == pytest.approx(1 - 19 * 3 / (11 * 9))
    assert "| 0.424 " in download.readme
    assert card["records_sha256"] == hashlib.sha256(download.files["records.jsonl"].encode()).hexdigest()
    assert api_as(viewer).get(f"/api/v1/snapshots/{download.pk}/card/").json() == card


def test_span_agreement_counts_only_what_both_finished(load, freeze):
    spans = [
        {"layer": layer, "type": "agent", "start": start, "end": start + 2}
        for layer, start in (("ada", 0), ("bob", 0), ("bob", 4))
    ]
    unfinished = {"text": "Not done", "layers": [{"name": "ada", "completed": None}], "annotations": spans}
    load([{"text": "We, us", "annotations": spans}, unfinished])
    team = freeze().card["agreement"]["spans"]["team"]
    assert (team["documents"], team["exact_f1"]["value"]) == (1, pytest.approx(2 * 1 / (1 + 2)))


@pytest.mark.parametrize(("second", "reason"), [("ada", "takes two annotators"), ("bob", "no document in common")])
def test_undefined_agreement_says_why(load, freeze, second, reason):
    load([{"text": f"Text {n}", "annotations": [label(who, "objective")]} for n, who in enumerate(["ada", second])])
    download = freeze()
    assert reason in download.card["agreement"]["undefined"]
    assert "Agreement is undefined" in download.readme


def test_the_card_describes_the_types_in_use_and_keeps_values_apart(load, freeze):
    spans = [{"type": "sentence", "start": 0, "end": 4, "attributes": {"topic": value}} for value in ("1", "tax, war")]
    load([{"text": f"Text {n}", "annotations": [span]} for n, span in enumerate(spans)])
    readme = freeze().readme
    assert "| “1” 1 (50.0%), “tax, war” 1 (50.0%) |" in readme
    assert "topic (“1”, “tax, war”)" in readme and "| agent |" not in readme
