"""No name leaves in a snapshot with pseudonyms, and nothing else changes."""

import re

import pytest
from django.core.management import CommandError

from corpora.snapshots.names import Names
from corpora.snapshots.pseudonyms import draw_pseudonyms
from subjsite.accounts.members import add_member


def span(layer, **attributes):
    return {"layer": layer, "type": "direct-subjective", "start": 0, "end": 4, "attributes": attributes}


def test_no_name_is_left_and_the_key_says_who_is_who(load, freeze, project, curator, viewer, api_as, browse_as):
    lead = add_member(project=project, username="lead7", role="curator").user
    lead.first_name = "Quentin"
    lead.save()
    project.guidelines.create(author=lead, text="Ask Quentin (lead7) or Zoë.")
    record = {
        "name": "batches/xavier_1",
        "text": "Good news.",
        "subsets": ["for XAVIER"],
        "metadata": {"note_xavier": "see zoe\u0308 Young", "all": ["xavier", "Zoë Young"]},
        "layers": [{"name": "trained on xavier", "kind": "model"}],
        "annotations": [
            span("xavier", author="Xavier", polarity="positive"),
            span("Zoë Young", author="Zoë Young", polarity="negative"),
            span("trained on xavier"),
        ],
    }
    load([record])
    download = freeze("--pseudonyms")
    assert not re.search("xavier|zo[eë]|young|quentin|lead7", str(download.files), re.IGNORECASE)
    key = api_as(curator).get(f"/api/v1/snapshots/{download.pk}/pseudonyms/").json()
    xavier, zoe = (next(row["pseudonym"] for row in key if row["name"] == name) for name in ("xavier", "Zoë Young"))
    [frozen] = download.records
    assert frozen["name"] == f"batches/{xavier}_1"
    assert frozen["metadata"] == {f"note_{xavier}": f"see {zoe}", "all": ["[name]", "[name]"]}
    assert {a["layer"]: a["attributes"] for a in frozen["annotations"]} == {
        xavier: {"author": xavier, "polarity": "positive"},
        zoe: {"author": zoe, "polarity": "negative"},
        "trained on [name]": {},
    }
    assert download.files["guidelines.md"] == "Ask [name] ([name]) or [name]."
    page = f"/snapshots/{download.pk}/"
    assert ["xavier" in browse_as(user).get(page).text for user in (curator, viewer)] == [True, False]


def test_a_model_keeps_its_credit(load, freeze, project):
    project.description = "Xavier checked the model-labelled tags, in the layers model-labelled A and B."
    project.save()
    layers = ["model-labelled", "model-labelled A", "model-labelled by Zoë", "xavier"]
    load([{"name": "one", "text": "Good", "annotations": list(map(span, layers))}])
    download = freeze("--pseudonyms")
    assert "checked the model-labelled tags, in the layers model-labelled A and B." in download.readme
    assert [a["layer"] for a in download.records[0]["annotations"]] == [*layers[:2], "person-1", "person-2"]


def test_ids_times_and_orders_follow_the_pseudonyms(load, freeze):
    people = [f"rater{letter}" for letter in "abcdefgh"]
    metadata = {f"by {who}": 1 for who in people}
    load(
        [{"name": who, "text": "Good", "metadata": metadata, "annotations": list(map(span, people))} for who in people]
    )
    download, pseudonyms = freeze("--pseudonyms"), [f"person-{n}" for n in range(1, 9)]
    first = download.records[0]
    assert [record["name"] for record in download.records] == download.card["annotators"] == pseudonyms
    assert [(a["id"], a["layer"]) for a in first["annotations"]] == list(enumerate(pseudonyms, 1))
    assert first["layers"] == [{"name": name, "kind": "imported", "completed": True} for name in pseudonyms]
    assert list(first["metadata"]) == [f"by {name}" for name in pseudonyms]


def test_names_that_are_also_labels_leave_the_labels_alone(load, freeze):
    load([{"text": "Good", "annotations": [span("1", rating="1", annotator="1"), span("Low", intensity="low")]}])
    annotations = freeze("--pseudonyms").records[0]["annotations"]
    rated, low = sorted(annotations, key=lambda a: "intensity" in a["attributes"])
    assert (rated["attributes"], low["attributes"]) == (
        {"rating": "1", "annotator": rated["layer"]},
        {"intensity": "low"},
    )


def test_a_field_for_the_annotator_names_someone_without_a_layer_and_a_sense_key_is_no_name(load, freeze):
    tag = {"layer": "bill", "type": "sense", "start": 0, "end": 4, "attributes": {"key": "bill%1:10:00::"}}
    load([{"name": "A3QX-1", "text": "Bill", "metadata": {"Worker ID": "A3QX", "annotators": 2}, "annotations": [tag]}])
    [record] = freeze("--pseudonyms").records
    [worker] = {"person-1", "person-2"} - {record["layers"][0]["name"]}
    assert (record["name"], record["metadata"]) == (f"{worker}-1", {"Worker ID": worker, "annotators": 2})
    assert record["annotations"][0]["attributes"] == tag["attributes"]


def test_a_name_in_a_text_is_reported_and_one_in_the_snapshots_name_refused(load, command):
    load([{"text": "Ask Xavier.", "annotations": [span("xavier")]}])
    assert "text of 1 document" in command("snapshot", "lab/news", "v1", "--pseudonyms")["warnings"][0]
    with pytest.raises(CommandError, match="holds a person's name"):
        command("snapshot", "lab/news", "xavier-final", "--pseudonyms")


def test_only_whole_names_are_replaced():
    names = Names([("ann", "person-1"), ("Ann Lee", "person-2"), ("annotator", "person-3")])
    assert names.replaced("Anna, the annotator, met ann_lee.") == "Anna, the annotator, met person-2."


def test_pseudonyms_are_drawn_afresh_and_are_no_ones_name():
    people = [f"person-{n:02}" for n in range(1, 21)]
    first, second = draw_pseudonyms(people, people), draw_pseudonyms(people, people)
    assert first != second
    assert len(set(first.values()) - set(people)) == 20


def test_a_name_is_found_without_its_domain_run_together_and_in_a_list_of_annotators(load, freeze):
    metadata = {"annotators": ["Zora Quill"], "note": "ask xavier.young", "checked": "Young", "encoder": "bert"}
    load([{"name": "XavierYoung_1", "text": "Good", "metadata": metadata, "annotations": [span("xavier.young@a.org")]}])
    download = freeze("--pseudonyms")
    assert not re.search("xavier|young|zora|quill", str(download.files), re.IGNORECASE)
    assert download.records[0]["metadata"]["encoder"] == "bert"
