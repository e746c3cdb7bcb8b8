"""Importing UIMA CAS XMI as INCEpTION exports it."""

import json
from io import BytesIO
from zipfile import ZIP_BZIP2, ZipFile

import pytest

from corpora.models import Document
from subjsite.errors import Refusal
from tests.corpora.test_import_text import folder_of, read, zip_of

DKPRO = "http:///de/tudarmstadt/ukp/dkpro/core/api"
# 😀 takes two of UIMA's units, so "We" is at 3 to 5, "fear" at 7 to 11 and "it" at 12 to 14.
SOURCE = '<my:Source xmi:id="10" sofa="1" begin="3" end="5"/>'
FEAR = '<my:Opinion xmi:id="11" sofa="1" begin="7" end="11" {}/>'
RELATION = '<my:Relation xmi:id="12" sofa="1" begin="3" end="5" Governor="11" Dependent="10" {}/>'
FEATURES = {"strength": "uima.cas.Integer", "sure": "uima.cas.Boolean", "holder": "webanno.custom.Source"}
TYPES = (
    '<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types>'
    "<typeDescription><name>webanno.custom.Opinion</name><supertypeName>my.Base</supertypeName></typeDescription>"
    "<typeDescription><name>my.Base</name><features>"
    + "".join(
        f"<featureDescription><name>{name}</name><rangeTypeName>{kind}</rangeTypeName></featureDescription>"
        for name, kind in FEATURES.items()
    )
    + "</features></typeDescription></types></typeSystemDescription>"
)


def xmi(*structures):
    return (
        '<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" '
        f'xmlns:my="http:///webanno/custom.ecore" xmlns:seg="{DKPRO}/segmentation/type.ecore" '
        f'xmlns:meta="{DKPRO}/metadata/type.ecore"><cas:NULL xmi:id="0"/>'
        '<meta:DocumentMetaData xmi:id="2" sofa="1" begin="0" end="15" documentTitle="wire.txt"/>'
        '<seg:Sentence xmi:id="3" sofa="1" begin="0" end="15"/><seg:Token xmi:id="4" sofa="1" begin="3" end="5"/>\n'
        f"{''.join(structures)}"
        '<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="&#128512; We&#13;&#10;fear it."/>'
        '<cas:View sofa="1" members="2 3 4"/></xmi:XMI>'
    )


def spans(tmp_path, *structures, **other_files):
    [record], warnings = read(folder_of(tmp_path, {"a.xmi": xmi(*structures), **other_files}))
    return {draft.type: draft for draft in record.annotations}, warnings


def test_a_document_brings_its_sentences_and_spans_but_no_tokens(tmp_path):
    [record], warnings = read(folder_of(tmp_path, {"a.xmi": xmi(SOURCE, FEAR.format(""))}) / "a.xmi")
    assert (record.name, record.text, record.sentences) == ("wire", "😀 We\r\nfear it.", [(0, 14)])
    assert [(d.layer, record.text[d.start : d.end]) for d in record.annotations] == [("gold", "We"), ("gold", "fear")]
    assert [warning.split()[0] for warning in warnings] == ["DocumentMetaData", "Token"]


def test_the_type_system_tells_numbers_from_references(tmp_path):
    structures = SOURCE, FEAR.format('strength="10" sure="true" holder="10"')
    typed = spans(tmp_path / "typed", *structures, **{"TypeSystem.xml": TYPES})[0]["Opinion"]
    assert (typed.attributes, typed.links) == ({"strength": 10, "sure": True}, {"holder": ["gold 10"]})
    found, warnings = spans(tmp_path / "bare", *structures)
    assert found["Opinion"].attributes == {"strength": "10", "sure": "true", "holder": "10"}
    assert warnings[0].startswith("Without a type system")


@pytest.mark.parametrize(("features", "slot"), [("", "Relation"), ('label="held-by"', "held-by")])
def test_a_relation_becomes_a_link_from_its_governor(tmp_path, features, slot):
    found, _ = spans(tmp_path, SOURCE, FEAR.format(""), RELATION.format(features))
    assert (list(found), found["Opinion"].links) == (["Source", "Opinion"], {slot: ["gold 10"]})


def test_a_relation_with_several_features_keeps_them(tmp_path):
    relation = spans(tmp_path, SOURCE, FEAR.format(""), RELATION.format('a="x" b="y"'))[0]["Relation"]
    assert (relation.attributes, relation.links) == (
        {"a": "x", "b": "y"},
        {"Governor": ["gold 11"], "Dependent": ["gold 10"]},
    )


def test_slots_become_links_by_their_roles(tmp_path):
    slots = '<my:Slot xmi:id="20" role="holder" target="10"/><my:Slot xmi:id="21" role="word" target="4"/>'
    found, warnings = spans(tmp_path, SOURCE, FEAR.format('parts="20 21"'), slots)
    assert (found["Opinion"].links, found["Opinion"].attributes) == ({"holder": ["gold 10"]}, {})
    assert "Links to something that was skipped, which were dropped: 1 (a.xmi)." in warnings


def test_a_teams_own_sentence_layer_gives_labels(tmp_path):
    label = '<my:Sentence xmi:id="9" sofa="1" begin="0" end="15" subjectivity="SUBJ"><tags>a</tags><tags>b</tags>'
    found, _ = spans(tmp_path, f"{label}</my:Sentence>")
    assert found["sentence"].attributes == {"subjectivity": "subjective", "tags": "a,b"}


@pytest.mark.parametrize("paths", [("first.xmi", "second.xmi"), ("first/wire.xmi", "second/wire.xmi")])
def test_files_of_one_document_are_its_annotators_layers(tmp_path, paths):
    [record], _ = read(folder_of(tmp_path, dict.fromkeys(paths, xmi(SOURCE))))
    assert list(record.layers) == ["first", "second"]


def test_different_texts_that_share_a_folder_are_not_taken_for_annotators(tmp_path):
    files = {"annotation/train/a.xmi": xmi(SOURCE), "annotation/train/b.xmi": xmi(SOURCE).replace("fear", "love")}
    records, _ = read(folder_of(tmp_path, files))
    assert {record.name: list(record.layers) for record in records} == {"train/a": ["gold"], "train/b": ["gold"]}


def test_a_project_has_a_layer_for_each_annotator_and_curation_as_gold(command, project, tmp_path):
    def packed(*structures):
        return zip_of(tmp_path / "inner.zip", {"a.xmi": xmi(*structures), "TypeSystem.xml": TYPES}).read_bytes()

    states = {"first": "FINISHED", "second": "IN_PROGRESS", "third": "FINISHED"}
    listing = {
        "source_documents": [{"name": "wire.txt", "state": "CURATION_FINISHED"}],
        "annotation_documents": [{"name": "wire.txt", "user": user, "state": s} for user, s in states.items()],
    }
    files = {
        "exportedproject.json": json.dumps(listing),
        "source/wire.txt": "😀 We\r\nfear it.",
        "annotation/wire.txt/INITIAL_CAS.zip": packed(),
        "annotation/wire.txt/first.zip": packed(SOURCE, FEAR.format('holder="10"')),
        "annotation/wire.txt/second.xmi": xmi(SOURCE),
        "annotation/wire.txt/third.zip": packed(),
        "curation/wire.txt/CURATION_USER.zip": packed(FEAR.format("")),
    }
    command("import_corpus", "lab/team", zip_of(tmp_path / "project.zip", files), "--no-analyse")
    wire = Document.objects.get(name="wire")
    found = {(a.layer.name, wire.text[a.start : a.end]): a for a in wire.annotations.all()}
    assert found.keys() == {("gold", "fear"), ("first", "We"), ("first", "fear"), ("second", "We")}
    assert found["first", "fear"].links == {"holder": [found["first", "We"].pk]}
    assert set(wire.completions.values_list("layer__name", flat=True)) == {"gold", "first", "third"}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.xmi": xmi(SOURCE.replace('"5"', '"16"'))}, "a.xmi, line 2: The span 3 to 16 does not lie"),
        ({"a.xmi": xmi(SOURCE.replace('"3"', '"1"'))}, "a.xmi, line 2: The span 1 to 5 does not lie"),
        ({"a.xmi": xmi(SOURCE.replace('"3"', '"-3"'))}, "a.xmi, line 2: The span -3 to 5 does not lie"),
        ({"a.xmi": xmi(SOURCE, SOURCE)}, "a.xmi: Two annotations have the xmi:id"),
        ({"a.xmi": "<XMI/>"}, "a.xmi: It holds no text"),
        ({"exportedproject.json": "{}", "annotation_ser/a/first.ser": "x"}, "secondary format UIMA CAS XMI"),
        ({"exportedproject.json": "{}", "annotation/a/first.xmi": xmi()}, "does not list the documents"),
        ({"annotation/a/first.zip": "x", "annotation/a/second.xmi": xmi()}, "first.zip: The zip is truncated"),
    ],
)
def test_a_damaged_export_is_refused_with_the_place_and_the_cause(tmp_path, files, message):
    with pytest.raises(Refusal, match=message):
        read(folder_of(tmp_path, files))


def test_the_samples_have_their_spans_on_the_right_words(real_data):
    (smileys, small), _ = read(real_data / "formats/uima")
    assert [smileys.text[d.start : d.end] for d in smileys.annotations] == ["Transformers"] * 3 + [
        "PyTorch",
        "TensorFlow",
    ]
    assert [smileys.text[start] + smileys.text[end - 1] for start, end in smileys.sentences] == ["🤗."] * 3
    assert [small.text[start:end] for start, end in small.sentences] == [
        "Joe waited for the train .",
        "The train was late .",
    ]


def test_an_inner_zip_whose_size_has_no_bound_is_refused(tmp_path):
    with ZipFile(inner := BytesIO(), "w", ZIP_BZIP2) as archive:
        archive.writestr("a.xmi", xmi())
    with pytest.raises(Refusal, match="Deflate"):
        read(folder_of(tmp_path, {"annotation/a/first.zip": inner.getvalue(), "annotation/a/second.xmi": xmi()}))
