import pytest
from django.core.management import CommandError

from lexicon.senses.collapsing import Label
from lexicon.senses.labelling import labels_in
from tests.senses.dictionary import DEVICE, FEELING, VERB

API = "/api/v1/projects/lab/senses/"
PAGES = "/projects/lab/senses/"
INTEREST = ("interest", "interest_6")  # money paid for a loan, which the starter calls objective


def test_people_settle_a_sense_by_agreeing_or_by_gold(project, annotator, colleague, curator, label, wordnet):
    for user, values in ((annotator, "SO"), (colleague, "SB")):
        for key, value in zip((FEELING, DEVICE), values, strict=True):
            label(user, key, value)
    assert [labels_in(project)["zorp", key] for key in (FEELING, DEVICE)] == [Label("S"), Label(None)]
    assert label(annotator, DEVICE, "O", gold=True).status_code == 403
    assert label(curator, DEVICE, "O", gold=True).json()["settled"] == "O"
    assert label(curator, DEVICE, "", gold=True).json()["settled"] is None


def test_the_starter_is_hidden_until_ones_own_label_and_yields_to_people(project, curator, colleague, label, api_as):
    def shown():
        senses = api_as(curator).get(API, {"word": "Interest"}).json()["results"]
        return {sense["key"]: sense["model_label"] for sense in senses if sense["model_label"]}

    assert (shown(), labels_in(project)[INTEREST]) == ({}, Label("O", by_model=True))
    label(curator, "interest_6", "S", word="interest")
    assert (shown(), labels_in(project)[INTEREST]) == ({"interest_6": "O"}, Label("S"))
    assert api_as(curator).get("/api/v1/projects/lab/judgements/agreement/").json()["people"] == ["curator"]
    label(colleague, "interest_6", "O", word="interest")
    assert labels_in(project)[INTEREST] == Label(None)


def test_a_blind_annotator_sees_no_other_label(annotator, colleague, curator, label, api_as, browse_as, wordnet):
    label(colleague, FEELING, "O")
    label(curator, FEELING, "B", gold=True)
    own = label(annotator, FEELING, "S").json()
    assert (own["labels"], own["gold"], own["settled"]) == ({"annotator": "S"}, None, "S")
    for path in (f"{PAGES}word/?word=zorp&gold=1", f"{PAGES}panel/?word=zorp", f"{API}labels.csv"):
        text = browse_as(annotator).get(path).text
        assert FEELING in text and "colleague" not in text and "gold" not in text.replace("gold=", "")
    assert api_as(annotator).get(f"{API}labels.csv?settled=true").status_code == 403
    [row] = api_as(annotator).get(f"{API}words/?q=zorp").json()["results"]
    assert row == {"word": "zorp", "senses": 3, "mine": 1, "settled": 1, "disputed": 0, "model_labelled": 0}


def test_the_agreement_page_has_kappa_and_the_disputes(import_labels, curator, browse_as):
    """Observed 3/4, and expected 1/2 × 1/4 + 1/2 × 3/4 = 1/2, so kappa is 0.5."""
    said = {"a": "SSOO", "b": "SOOO", "gold": "B"}
    rows = [f"k{n},word{n},{value},{rater}" for rater, values in said.items() for n, value in enumerate(values)]
    import_labels("\n".join(["key,lemma,label,rater", *rows]))
    page = browse_as(curator).get(f"{PAGES}agreement/")
    assert "0.500" in page.text and [sense.name.key for sense in page.context["senses"]] == ["k1"]


def test_without_wordnet_a_word_has_two_senses(annotator, label, browse_as):
    assert "just two senses" in browse_as(annotator).get(f"{PAGES}word/?word=zorp").text
    assert "Add WordNet" in label(annotator, FEELING, "S").json()["detail"]


def test_the_panel_shows_one_part_of_speech(viewer, browse_as, wordnet):
    text = browse_as(viewer).get(f"{PAGES}panel/?word=zorp&pos=verb").text
    assert VERB in text and FEELING not in text


@pytest.mark.parametrize("settled", [[], ["--settled"]])
def test_an_export_imports_as_it_was_without_the_models_labels(project, import_labels, command, tmp_path, settled):
    import_labels(f"key,label\n{FEELING},S\nhard1,both\n")
    before = labels_in(project)
    command("export_sense_labels", "lab", "--output", tmp_path / "out.csv", *settled)
    project.senses.all().delete()
    assert import_labels((tmp_path / "out.csv").read_bytes())["labels"] == 2
    assert labels_in(project) == before and before["hard", "HARD1"] == Label("B")


def test_an_imported_rater_in_any_case_is_the_member_and_replacing_is_reported(
    annotator, label, import_labels, wordnet
):
    label(annotator, FEELING, "S")
    result = import_labels(
        f"\ufeffOur labels\r\n\r\nSense Key;Label;Rater\r\n{FEELING.upper()};objective;Annotator\r\n"
    )
    assert annotator.judgements.get().value == "O" and "replaced" in result["warnings"][0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (f"{DEVICE},maybe,a", "line 3: There is no label “maybe”"),
        (f"{FEELING},O,A", "line 3: Line 2 gives"),
        (f"{DEVICE},O,", "line 3: Other rows name a rater"),
        ("cord,O,a", "line 3: “cord” is no WordNet sense key"),
        ("zorp%1:12,O,a", "line 3: “zorp%1:12” is not one sense's key"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(project, import_labels, rows, message):
    with pytest.raises(CommandError, match=message):
        import_labels(f"key,label,rater\n{FEELING},S,a\n{rows}\n")
    assert not project.senses.exists()
