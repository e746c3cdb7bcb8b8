"""What the figures of a corpus count, and what they leave out."""

import io

import pytest
from django.core.management import CommandError, call_command
from pytest import approx

from corpora.curation.curating import delete_documents
from lexicon.models import Sense
from tests.agreement.examples import DSE, ESE, label, record, span, values

S, O = "subjective", "objective"  # noqa: E741
BABE_ORDER = "entirely factual,somewhat factual but also opinionated,expresses writer's opinion"


@pytest.mark.long
def test_babe_gives_the_published_alpha_through_the_command_and_on_the_page(
    real_data, project, command, browse_as, viewer
):
    columns = "--text-column text --label-column label_opinion --annotator-column annotator_id --no-analyse"
    command("import_corpus", "lab/babe", real_data / "agreement/babe-sg2.xlsx", *columns.split())
    page = f"/corpora/{project.corpora.get().pk}/agreement/"
    for options, alpha in (({}, "0.416"), ({"level": "interval", "order": BABE_ORDER}, "0.602")):
        result = command("agreement", "lab/babe", *(f"--{name}={value}" for name, value in options.items()))
        assert (f"{result['krippendorff_alpha']:.3f}", result["annotators"]) == (alpha, 8)
        assert f">{alpha}<" in browse_as(viewer).get(page, options).text.split("Krippendorff")[1].split("Fleiss")[0]


def test_the_2003_papers_two_tables_come_from_the_spans(measured, command):
    strong, weak = [span(0, 7, intensity="medium")], [span(0, 7, ESE, intensity="low")]
    sentences = [(strong, weak)] * 106 + [(weak, weak)] * 6 + [(strong, [])] * 9 + [(weak, [])] * 7
    sentences += [([], weak)] * 6 + [([span(0, 7, "objective-speech-event")], [])] * 44
    first = measured([record(str(i), sentences=[[0, 27]], A=a, T=t) for i, (a, t) in enumerate(sentences)])
    second = command("agreement", "lab/news", "--attribute", "sentences:no-borderline")
    assert (first["items"], second["items"]) == (178, 159)
    assert values(first["labels"]["pairs"][0], "observed", "kappa") == approx([0.876404, 0.711635], abs=1e-6)
    assert values(second["labels"]["pairs"][0], "observed", "kappa") == approx([0.943396, 0.866995], abs=1e-6)
    assert "Left out: 19 borderline sentences." in second["labels"]["notes"]


def test_finding_and_labelling_spans_are_reported_apart(disputed, command):
    result = command("agreement", "lab/news", "--attribute", "polarity")
    assert (result["items"], result["annotators"], result["observed"]) == (2, 2, 0.5)
    [pair] = result["spans"]["pairs"]
    assert values(pair, "exact_f1", "overlap_f1", "agr_first", "agr_second") == approx([2 / 5, 4 / 5, 1, 2 / 3])
    assert {row["type"]: row["overlap_f1"]["value"] for row in result["spans"]["types"]} == approx({DSE: 2 / 3, ESE: 1})


def test_unitizing_alpha_lays_the_shared_documents_end_to_end(measured):
    """Krippendorff's example, cut in two, around a document that only one person finished."""
    page, k = {"text": "x" * 150, "sentences": [[0, 150]]}, [span(30, 90, ESE)]
    first = record("first", **page, A=[span(75, 145), *k], B=[span(70, 150), *k])
    k = [span(0, 50, ESE)]
    second = record("second", **page, A=[span(70, 100), *k], B=[span(55, 75), span(100, 120), *k])
    spans = measured([first, record("alone", A=[span(0, 9)]), second])["spans"]
    rows = [spans["team"], *spans["pairs"], *spans["types"]]
    assert [row["unitizing_alpha"]["value"] for row in rows] == approx([0.858665, 0.858665, 0.728599, 1], abs=1e-6)


def test_two_people_with_no_document_in_common_have_undefined_agreement(measured):
    result = measured([record("one", A=[span(0, 7)]), record("two", B=[span(0, 7)])])
    assert [result[key] for key in ("items", "annotators", "observed", "krippendorff_alpha")] == [0, 2, None, None]
    assert result["undefined"] == "No item has labels from two people."
    for row in (result["spans"]["team"], *result["spans"]["pairs"]):
        assert values(row, "overlap_f1", "agr", "unitizing_alpha") == [None] * 3
        assert "No document was finished by two" in row["overlap_f1"]["reason"]


def test_a_corpus_without_annotators_says_so(document, command):
    assert command("agreement", "lab/news")["krippendorff_alpha"] is None
    call_command("agreement", "lab/news", stdout=(printed := io.StringIO()))
    assert "undefined" in printed.getvalue()


def test_spans_count_only_where_both_finished_but_labels_wherever_both_gave_one(measured):
    both = record("both", A=[span(0, 7)], B=[span(0, 7)])
    half = record("half", unfinished=["B"], A=[span(0, 7), label(0, S)], B=[span(9, 12), label(0, O), label(1, O)])
    result = measured([both, half])
    assert (result["attribute"], result["items"], result["observed"]) == ("sentence.subjectivity", 1, 0)
    assert (result["spans"]["team"]["documents"], result["spans"]["team"]["overlap_f1"]["value"]) == (1, 1)
    assert "1 span in documents that their annotator has not finished" in result["spans"]["notes"][-1]


def test_deleted_documents_and_other_splits_count_for_nothing(load, command):
    agreed, differing = {"A": [label(0, S)], "B": [label(0, S)]}, {"A": [label(0, S)], "B": [label(0, O)]}
    corpus = load([record("dev", **agreed) | {"split": "dev"}, record("kept", **differing), record("bin", **differing)])
    delete_documents(corpus=corpus, documents=[corpus.documents.get(name="bin").pk])
    assert [command("agreement", "lab/news", *more)["observed"] for more in ([], ["--split", "dev"])] == [0.5, 1]


def test_implicit_and_empty_spans_make_a_sentence_subjective_but_are_not_spans_to_find(measured):
    ours = [span(0, 0), span(28, 30, implicit="true"), span(49, 53)]
    result = measured([record("one", A=ours, B=[span(49, 53)])])
    assert result["observed"] == approx(1 / 3)
    assert (result["spans"]["team"]["spans"], result["spans"]["team"]["exact_f1"]["value"]) == (2, 1)


def test_uncertain_polarity_is_that_polarity_and_a_missing_one_is_neutral(measured, command):
    ours = [span(0, 7, polarity="uncertain-negative", intensity="low"), span(8, 17, intensity="low")]
    theirs = [span(0, 7, polarity="negative", intensity="high"), span(8, 17, polarity="neutral")]
    polarity = measured([record("one", A=ours, B=theirs)], "--attribute", "polarity")
    assert (polarity["items"], polarity["krippendorff_alpha"], polarity["level"]) == (2, 1, "nominal")
    intensity = command("agreement", "lab/news", "--attribute", "intensity")
    assert (intensity["items"], intensity["level"]) == (1, "ordinal")
    assert "1 match where one person gave no value" in " ".join(intensity["labels"]["notes"])


def test_a_missing_polarity_is_neutral_only_for_private_states(measured):
    spans = [span(0, 7), span(8, 17, polarity="both"), span(18, 21, "agent"), span(22, 26, "agent", polarity="both")]
    result = measured([record("one", A=spans, B=spans)], "--attribute", "polarity")
    assert result["labels"]["confusions"] == [["both", "both", 2], ["neutral", "neutral", 1]]


def test_an_imported_value_with_no_place_in_the_order_makes_the_measure_nominal(measured):
    records = [record("one", A=[span(0, 7, intensity="neutral")], B=[span(0, 7, intensity="low")])]
    assert measured(records, "--attribute", "intensity")["level"] == "nominal"


def test_types_are_compared_where_the_boundaries_are_the_same(measured):
    ours, theirs = [span(0, 7), span(8, 17), span(22, 26)], [span(0, 7), span(8, 17, ESE), span(18, 26, ESE)]
    result = measured([record("one", A=ours, B=theirs)], "--attribute", "spans:type")
    assert result["labels"]["pairs"][0]["confusions"] == [[DSE, DSE, 1], [DSE, ESE, 1]]


def test_conflicting_labels_of_one_person_are_left_out_and_named(measured):
    padded = span(27, 48, "sentence", subjectivity=O)
    result = measured([record("one", A=[label(0, S), label(0, O), label(1, O), padded], B=[label(0, S), label(1, O)])])
    assert (result["items"], result["observed"]) == (1, 1)
    assert "different labels, 1 time (A in one)" in result["labels"]["notes"][-1]


def test_gold_and_a_model_are_compared_but_never_enter_the_figures_between_people(load, command):
    people = {"A": [span(0, 7)], "B": [span(0, 7), span(28, 30)], "C": [span(0, 7)]}
    others = {"gold": [span(49, 53)], "robot": [label(0, S), label(1, S), label(2, O)]}
    load([record("one", **people)], "alone"), load([record("one", **people, **others)])
    alone = command("agreement", "lab/alone", "--attribute", "sentences:mpqa")
    result = command("agreement", "lab/news", "--attribute", "sentences:mpqa", "--against", "robot")
    for section in ("labels", "spans"):
        assert all(result[section][part] == alone[section][part] for part in ("team", "pairs", "rest", "notes"))
    observed = {(row["first"], row["second"]): row["observed"]["value"] for row in result["labels"]["references"]}
    assert [observed["A", "gold"], observed["B", "robot"], observed["gold", "robot"]] == approx([1 / 3, 1, 0])
    assert [row["observed"]["value"] for row in result["labels"]["rest"]] == approx([5 / 6, 2 / 3, 5 / 6])
    assert [row["overlap_f1"]["value"] for row in result["spans"]["references"]] == [0, 0, 0]


def test_the_command_names_the_choices_when_no_attribute_is_obvious(load, command):
    labels = [span(0, 27, "sentence", tone="calm", bias="none")]
    load([record("one", A=labels, B=labels)])
    for options in ([], ["--attribute", "colour"]):
        with pytest.raises(CommandError, match=r"Choose from: sentence\.tone, sentence\.bias"):
            command("agreement", "lab/news", *options)
    assert command("agreement", "lab/news", "--attribute", "bias")["items"] == 1


def test_a_crowd_is_measured_whole_and_only_its_pairs_are_cut_short(measured):
    result = measured([record("one", **{f"w{i}": [label(0, S if i else O)] for i in range(25)})])
    assert (result["annotators"], len(result["labels"]["pairs"]), len(result["warnings"])) == (25, 190, 1)
    assert result["observed"] == approx(23 / 25)


def test_sense_labels_and_word_verdicts_are_measured_apart(project, api_as, annotator, colleague, viewer):
    senses = [Sense.objects.create(project=project, inventory="wn", key=f"a%{i}", lemma="a") for i in range(4)]
    for rater, given in ((annotator, "SSOO"), (colleague, "SOOO")):
        project.judgements.create(rater=rater, word="gloom", value="strong")
        for sense, value in zip(senses, given, strict=True):
            project.judgements.create(rater=rater, sense=sense, value=value)
    address = "/api/v1/projects/lab/judgements/agreement/"
    assert values(api_as(viewer).get(address).json()["pairs"][0], "observed", "kappa") == [0.75, 0.5]
    assert api_as(viewer).get(address, {"on": "words"}).json()["team"]["items"] == 1
    assert api_as(annotator).get(address).status_code == 403


def test_derived_labels_without_sentences_say_that_the_corpus_needs_analysing(measured):
    result = measured([record("one", sentences=[], A=[span(0, 7)], B=[span(0, 7)])])
    assert (result["annotators"], result["krippendorff_alpha"]) == (2, None)
    assert "Analyse the corpus" in result["undefined"]
