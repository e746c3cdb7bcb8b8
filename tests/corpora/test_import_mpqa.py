"""Importing a small database in the layouts of MPQA 1.2, 2.0 and 3.0."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpora.models import Annotation, Document
from subjsite.errors import Refusal
from tests.corpora.test_import_text import folder_of, read, zip_of

TEXT = "Café owners\nfear it.\nIt passed.\n"
MANUAL = "man_anns/day/one/gateman.mpqa.lre.2.0"
DATABASE = {
    "docs/day/one": TEXT,
    "docs/day/two": "Nobody has read this.",
    MANUAL: (
        "# MPQA annotation file\n"
        '1\t0,0\tstring\tGATE_agent\tid="w"\n'
        '2\t0,11\tstring\tGATE_agent\tid="owners"\n'
        '3\t12,16\tstring\tGATE_direct-subjective\t nested-source="w, owners" polarity="" insubstantial="C2, c1"\n'
        "4\t30,99\tstring\tGATE_split\t\n"
    ),
    "man_anns/day/one/gatesentences.mpqa.2.0": "2\t21,31\tstring\tGATE_sentence\n1\t0,20\tstring\tGATE_sentence\n",
    "meta_anns/day/one": "1\t0,0\tstring\tmeta_title\tA new tax\n2\t0,0\tstring\tmeta_region\t\n",
    "doclist.mpqaOriginalSubset": "day/one\nday/absent\n",
    "doclist.mpqaOriginalByTopic": "topic=tax file=day/one\n",
}


def with_lines(tmp_path, *lines):
    manual = "".join(f"{n}\t{n},{n}\tstring\tGATE_{line}\n" for n, line in enumerate(lines))
    records, warnings = read(folder_of(tmp_path, DATABASE | {MANUAL: manual}))
    return records[0].annotations, warnings


@pytest.mark.parametrize("pack", [folder_of, zip_of])
def test_a_database_brings_its_spans_sentences_metadata_and_subsets(command, project, tmp_path, pack):
    result = command("import_corpus", "lab/mpqa", pack(tmp_path / "database", DATABASE), "--no-analyse")
    assert (result["documents"], result["sentences"], result["annotations"]) == (2, 2, 3)
    one, two = Document.objects.order_by("name")
    assert (one.name, one.sentences, one.subsets) == ("day/one", [[0, 20], [21, 31]], ["mpqaOriginalSubset"])
    assert one.metadata == {"title": "A new tax", "subset_topic": "tax"}
    writer, owners, fear = one.annotations.order_by("end")
    assert (one.text[fear.start : fear.end], fear.attributes) == ("fear", {"insubstantial": "c1,c2"})
    assert fear.links == {"nested-source": [writer.pk, owners.pk]}
    assert (one.completions.count(), two.completions.count()) == (1, 0)


def test_a_zip_from_the_page_can_be_filtered_by_subset(browse_as, api_as, curator, project, work, tmp_path):
    upload = SimpleUploadedFile("mpqa.zip", zip_of(tmp_path / "m.zip", DATABASE, "database.mpqa.2.0/").read_bytes())
    pages = browse_as(curator)
    pages.post(pages.post("/projects/lab/import/", {"uploads": upload}).url)
    work()
    found = api_as(curator).get(f"/api/v1/corpora/{project.corpora.get().pk}/documents/?subset=mpqaOriginalSubset")
    assert [document["name"] for document in found.json()["results"]] == ["day/one"]
    assert Annotation.objects.count() == 3


def test_links_survive_a_slip_of_case_or_a_spare_comma(tmp_path):
    spans, warnings = with_lines(tmp_path, 'agent\tid="w"', 'agent\tid="us"', 'agent\tnested-source="w,, US,"')
    assert (spans[2].links, spans[2].attributes, warnings) == ({"nested-source": [0, 1]}, {}, [])


def test_ids_that_differ_only_in_case_stay_apart(tmp_path):
    spans, _ = with_lines(
        tmp_path, 'agent\tid="us"', 'agent\tid="US"', 'agent\tnested-source="US,us"', 'agent\tnested-source="Us"'
    )
    assert [span.links for span in spans[2:]] == [{"nested-source": [1, 0]}, {}]


@pytest.mark.parametrize("bearers", [[], ['agent\tid="t"'], ['target\tid="t"', 'target\tid="t"']])
def test_a_link_that_names_no_one_annotation_stays_an_attribute(tmp_path, bearers):
    spans, [warning] = with_lines(tmp_path, 'attitude\ttarget-link="t"', *bearers)
    assert (spans[0].links, spans[0].attributes) == ({}, {"target-link": "t"})
    assert warning.endswith("kept as attributes: 1 (day/one).")


def test_a_database_that_windows_gave_crlf_keeps_its_spans_on_their_words(tmp_path):
    files = {name: content.replace("\n", "\r\n") for name, content in DATABASE.items()}
    records, warnings = read(folder_of(tmp_path, files))
    assert (records[0].text, records[0].subsets) == (TEXT, ["mpqaOriginalSubset"])
    assert any("CRLF" in warning for warning in warnings)


def test_crlf_stays_where_the_offsets_count_it(tmp_path):
    files = {"docs/a": "They\r\nfear it.", "man_anns/a/gateman.mpqa.lre.2.0": "1\t6,10\tstring\tGATE_agent\n"}
    assert read(folder_of(tmp_path, files))[0][0].text == "They\r\nfear it."


def test_an_empty_annotation_file_does_not_make_the_document_objective(tmp_path):
    records, warnings = read(folder_of(tmp_path, DATABASE | {MANUAL: ""}))
    assert records[0].layers == {}
    assert warnings == [f"Empty files that were skipped: 1 ({MANUAL})."]


def test_stray_text_between_attributes_is_reported(tmp_path):
    [span], warnings = with_lines(tmp_path, 'agent\t, id="w"')
    assert span.attributes == {"id": "w"}
    assert warnings == [f"Lines with stray text that was ignored: 1 ({MANUAL}, line 1)."]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({MANUAL: "#\n1\t5,99\tstring\tGATE_agent\n"}, f"{MANUAL}, line 2: end 99 lies outside the text"),
        ({MANUAL: '1\t0,4\tstring\tGATE_agent\tid="ow'}, f"{MANUAL}, line 1: .* truncated"),
        ({MANUAL: '1\t0,4\tstring\tGATE_agent\tid="o" nest'}, f"{MANUAL}, line 1: .* truncated"),
        ({"docs/day/two": ""}, "docs/day/two: The text is empty"),
        ({MANUAL: "1\t0,"}, f"{MANUAL}, line 1: Expected an id"),
        ({"man_anns/day/lost/gateman.mpqa.lre.2.0": "#"}, "man_anns/day/lost: These annotations have no text"),
        ({MANUAL: "1\t0,4\tstring\t"}, f"{MANUAL}, line 1: Expected an id"),
    ],
)
def test_a_damaged_database_is_refused_with_the_place_and_the_cause(tmp_path, change, message):
    with pytest.raises(Refusal, match=message):
        read(folder_of(tmp_path, DATABASE | change))


def test_version_1_2_is_read_once_in_the_newer_terms(tmp_path):
    files = {
        "docs/day/one": TEXT,
        "man_anns/day/one/gateman.mpqa.lre.1.2": "1\t12,16\tstring\tGATE_direct-subjective\t\n",
        "man_anns/day/one/gateman.mpqa.sigdial.1.2": '1\t12,16\tstring\tGATE_on\tonlyfactive="no"\n',
        "man_anns/day/one/gatesentences.mpqa.1.2": "1\t0,20\tstring\tGATE_sentence\n",
        "Release-Full-ByTopic": "topic=tax file=day/one\n",
    }
    [record], [warning] = read(folder_of(tmp_path, files))
    assert [span.type for span in record.annotations] == ["direct-subjective"]
    assert (record.sentences, record.metadata) == ([(0, 20)], {"subset_topic": "tax"})
    assert "older version" in warning


def test_version_3_0_links_an_attitude_to_its_targets(tmp_path):
    manual = (
        '1\t0,20\tsentence\tnested-source="w" \n'
        '2\t12,12\ttargetFrame\tid="tf1" sTarget-link="t1" newETarget-link="e2" \n'
        '3\t12,16\tattitude\ttargetFrame-link="tf1" \n'
        '4\t17,19\teTarget\tid="e1" \n'
        '5\t17,20\tsTarget\tid="t1" eTarget-link="e1" \n'
        '6\t24,30\teTarget\tid="e2" \n'
    )
    files = {"docs/a": TEXT.replace("\n", "\r\n"), "man_anns/a/gateman.mpqa.lre.3.0": manual}
    [record], _ = read(folder_of(tmp_path, files))
    assert record.sentences == [(0, 20)]
    assert [(record.text[span.start : span.end], span.links) for span in record.annotations] == [
        ("", {"sTarget-link": [3], "newETarget-link": [4]}),
        ("fear", {"targetFrame-link": [0]}),
        ("it", {}),
        ("it.", {"eTarget-link": [2]}),
        ("passed", {}),
    ]


@pytest.mark.parametrize(("text", "warned"), [(TEXT, False), ("A " + TEXT, True)])
def test_spans_that_were_made_for_another_text_are_pointed_out(tmp_path, text, warned):
    _, warnings = read(folder_of(tmp_path, DATABASE | {"docs/day/one": text}))
    assert any("many spans cut words" in warning and "1 (day/one)" in warning for warning in warnings) == warned
