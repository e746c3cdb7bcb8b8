"""Which annotations an export holds, through REST, the command and the page."""

import html
import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpora.exporting.formats import FORMATS
from tests.conftest import TEXT
from tests.corpora.test_export_formats import docs, one_tokeniser, rows, tagged  # noqa: F401
from tests.corpora.test_reference import SENTENCES, O, S, expression, label, layer


def wire(name, *annotations, **more):
    return {"name": name, "text": TEXT, "sentences": SENTENCES, "annotations": annotations} | more


def sense(layer="gold", **attributes):
    return {"type": "sense", "start": 22, "end": 26, "layer": layer, "attributes": attributes}


@pytest.fixture
def get(api_as, curator):
    """The file and its report's warnings."""

    def exported(corpus, format, user=curator, **query):
        api, address = api_as(user), f"/api/v1/corpora/{corpus.pk}/export"
        answer = api.get(f"{address}.{format}", query)
        assert answer.status_code == 200, answer.data
        content, report = answer.getvalue(), api.get(f"{address}-report/", query | {"format": format}).json()
        return content, "\n".join(report["warnings"])

    return exported


@pytest.fixture
def team(load):
    return load(
        [
            wire("gold", expression(), expression("ann", (31, 37))),
            wire("one", expression("ann"), label(S, "ann", SENTENCES[1]), split="test"),
            wire("disputed", expression("ann"), expression("bob", (0, 7))),
            wire("begun", expression("ann"), layers=[layer("ann", None)]),
            wire("none found", layers=[layer("ann", True)]),
            wire("untouched"),
        ]
    )


def columns(content, *names):
    return [tuple(row[name] for name in names) for row in rows(content)]


def test_sentences_have_their_own_or_a_derived_label_and_missing_is_not_objective(get, team):
    content, warnings = get(team, "sentences.csv")
    assert columns(content, "document", "start", "label", "derived") == [
        ("gold", "0", S, "True"),
        ("gold", "28", O, "True"),
        ("one", "0", S, "True"),
        ("one", "28", S, "False"),
        ("none found", "0", O, "True"),
        ("none found", "28", O, "True"),
    ]
    assert "await adjudication: 2." in warnings and "no label counts: 6 (disputed; begun; untouched)" in warnings


def test_labels_are_derived_for_a_document_that_was_not_analysed(get, load):
    content, _ = get(load([wire("raw", expression(), sentences=None)]), "csv")
    assert columns(content, "text", "label") == [(TEXT[:27], S), (TEXT[28:], O)]


def test_only_finished_documents_get_o_tags(get, team):
    content, warnings = get(team, "conll")
    assert list(dict.fromkeys(re.findall(r" (\S+) \d+:", content.decode()))) == ["gold", "one", "none_found"]
    assert tagged(content)[:2] == ["Critics denounced/B-direct-subjective the plan .", "It passed on Monday ."]
    assert "expressions await adjudication: 1." in warnings and "nobody has finished: 1." in warnings
    assert "sentence labels and sense tags: 1." in warnings
    content, warnings = get(team, "docbin", layer="ann")
    assert [doc.user_data["name"] for doc in docs(content)] == ["gold", "one", "disputed", "none found"]
    assert "has not finished: 1 (begun)" in warnings


@pytest.mark.parametrize("format", ["mpqa", "brat"])
def test_a_zip_imports_again_as_the_reference(get, team, command, project, tmp_path, format):
    (path := tmp_path / "out.zip").write_bytes(get(team, format)[0])
    assert command("import_corpus", "lab/copy", path, "--no-analyse")["documents"] == 6
    spans = project.corpora.get(name="copy").layers.get(name="gold").annotations
    assert sorted(spans.values_list("document__name", "type", "start", "end")) == [
        ("gold", "direct-subjective", 8, 17),
        ("one", "direct-subjective", 8, 17),
        ("one", "sentence", 28, 48),
    ]


def test_named_layers_are_written_side_by_side(get, team):
    content, _ = get(team, "expressions.csv", layer=["ann", "bob"], status="started")
    assert columns(content, "document", "layer", "finished") == [("begun", "ann", "False")]
    content, _ = get(team, "sentences.csv", layer=["ann", "bob"], q="disputed")
    assert columns(content, "layer", "label") == [("ann", S), ("bob", S), ("ann", O), ("bob", O)]


def test_sense_tags_count_with_a_key_alone_and_disputes_are_counted(get, load):
    corpus = load(
        [
            wire("keys", sense(key="plan%1"), sense(key="plan%2"), sense("ann", key="plan%3")),
            wire("judged", sense(key="plan%1", lemma="plan"), sense("ann", subjectivity=O)),
            wire("half", sense("ann", key="plan%1", subjectivity=S), sense("bob", key="plan%2", subjectivity=S)),
            wire("disputed", sense("ann", key="plan%1"), sense("bob", key="plan%2")),
        ]
    )
    content, warnings = get(corpus, "senses.csv")
    assert columns(content, "document", "key", "lemma", "subjectivity") == [
        ("keys", "plan%1", "", ""),
        ("keys", "plan%2", "", ""),
        ("judged", "plan%1", "plan", O),
        ("half", "", "", S),
    ]
    assert "cases that await adjudication: 1." in warnings and "keys that await adjudication: 1." in warnings


def test_choosing_types_counts_the_links_that_go_and_leaves_no_layer_falsely_finished(get, load):
    agent = expression(span=(0, 7), type="agent") | {"id": 1}
    corpus = load([wire("linked", agent, expression() | {"links": {"nested-source": [1]}})])
    for format in ("expressions.csv", "jsonl"):
        content, warnings = get(corpus, format, types="direct-subjective")
        assert b"agent" not in content and "links to annotations that are not written: 1 (linked)" in warnings
    record = json.loads(content)
    assert ([a["links"] for a in record["annotations"]], record["layers"][0]["completed"]) == ([{}], None)
    [doc] = docs(get(corpus, "docbin", types="sentence")[0])
    assert list(doc.spans) == ["sentences"]


def test_a_blind_annotator_gets_their_own_work_and_hears_of_no_other(get, load, api_as, browse_as, annotator):
    own = [expression("annotator", (31, 37)), sense("annotator", key="mine")]
    others = [expression(), expression("bob", (0, 7)), label(S), sense(key="secret"), sense("bob", key="secret")]
    layers = [layer("annotator", True, "annotator")]
    alone = load([wire("a", *own, layers=layers), wire("b")], "alone")
    among = load([wire("a", *own, *others, layers=layers), wire("b", *others)], "among")
    assert columns(get(among, "csv", annotator)[0], "document", "label") == [("a", O), ("a", S)]
    for format in FORMATS:
        reports = [
            api_as(annotator).get(f"/api/v1/corpora/{corpus.pk}/export-report/", {"format": format}).json()
            for corpus in (alone, among)
        ]
        assert reports[0] | {"bytes": 0} == reports[1] | {"bytes": 0}, format
        refused = api_as(annotator).get(f"/api/v1/corpora/{among.pk}/export.{format}", {"layer": "gold"})
        assert refused.status_code == 400 and b"bob" not in refused.content
    assert b"bob" not in browse_as(annotator).get(f"/corpora/{among.pk}/export/").content


@pytest.mark.parametrize(
    ("address", "field"), [("conll?layer=ann&layer=bob", "layer"), ("senses.csv?types=agent", "types")]
)
def test_a_choice_that_the_format_cannot_hold_is_refused_before_anything_is_sent(api_as, curator, team, address, field):
    answer = api_as(curator).get(f"/api/v1/corpora/{team.pk}/export.{address}")
    assert (answer.status_code, field in answer.json()) == (400, True)


def test_the_page_the_command_and_rest_agree(get, team, command, browse_as, curator, tmp_path):
    query = {"split": "test", "status": "finished", "types": "direct-subjective", "layer": "ann"}
    content, warnings = get(team, "conll", **query)
    arguments = [word for name, value in query.items() for word in (f"--{name.replace('types', 'type')}", value)]
    said = command("export_corpus", "lab/news", "--format", "conll", "--output", tmp_path / "out", *arguments)
    assert (said["documents"], "\n".join(said["warnings"]), (tmp_path / "out").read_bytes()) == (1, warnings, content)

    browser = browse_as(curator)
    page = html.unescape(browser.get(f"/corpora/{team.pk}/export/", query | {"format": "conll"}).text)
    assert browser.get(re.search(r'href="([^"]+)" download', page)[1]).getvalue() == content
    report = browser.get(re.search(r'hx-get="([^"]+/report/[^"]+)"', page)[1]).text
    assert said["warnings"][0] == "Documents written without their metadata, subsets and split: 1 (one)."
    assert "Documents written without their metadata, subsets and split In one 1" in " ".join(
        re.sub("<.*?>", " ", report).split()
    )


@pytest.mark.parametrize("format", ["sentences.csv", "expressions.csv", "senses.csv"])
def test_more_documents_take_no_more_queries(api_as, curator, load, format):
    def queries(size):
        corpus = load([wire(str(n), expression(), sense(key="k")) for n in range(size)], f"of-{size}")
        chunks = api_as(curator).get(f"/api/v1/corpora/{corpus.pk}/export.{format}").streaming_content
        with CaptureQueriesContext(connection) as captured:
            assert len(rows(b"".join(chunks))) >= size
        return len(captured)

    assert queries(30) == queries(2)


def test_sentence_labels_that_are_not_about_subjectivity_are_exported_too(get, load):
    def rated(layer, sentence=0, **attributes):
        start, end = SENTENCES[sentence]
        return {"type": "sentence", "start": start, "end": end, "layer": layer, "attributes": attributes}

    corpus = load(
        [
            wire("agreed", rated("ann", mood="1"), rated("bob", mood="1")),
            wire("disputed", rated("ann", mood="1"), rated("bob", mood="0")),
            wire("half", rated("ann", mood="1", subjectivity=S), rated("bob", mood="0", subjectivity=S)),
            wire("derived", expression(), rated("gold", mood="0")),
            {"name": "short", "text": TEXT[:27], "annotations": [rated("gold", mood="0")]},
        ]
    )
    content, warnings = get(corpus, "csv")
    assert columns(content, "document", "label", "mood") == [
        ("agreed", "", "1"),
        ("half", S, ""),
        ("derived", S, "0"),
        ("derived", O, ""),
        ("short", "", "0"),
    ]
    assert "no label counts: 4 (" in warnings and "without a subjectivity" not in warnings
    for said in (warnings, get(corpus, "brat")[1]):
        assert "cases that await adjudication: 1." in said and "“mood” that await adjudication: 1." in said
    assert docs(get(corpus, "docbin")[0])[-1].cats == {}


def test_the_anchor_of_an_implicit_source_cuts_no_word(get, load):
    anchor = {"type": "objective-speech-event", "start": 0, "end": 1, "attributes": {"implicit": "true"}}
    content, warnings = get(load([wire("a", anchor, expression())]), "conll")
    assert tagged(content)[0] == "Critics denounced/B-direct-subjective the plan ."
    assert "spans that hold no word: 1 (a)" in warnings


@pytest.mark.parametrize("address", [".jsonl?spilt=train", "-report/?spilt=train", ".csv?split=train&split=dev"])
def test_a_filter_that_would_be_ignored_is_refused(api_as, curator, document, address):
    answer = api_as(curator).get(f"/api/v1/corpora/{document.corpus_id}/export{address}")
    assert answer.status_code == 400 and re.search("no filter “spilt”|one value for “split”", answer.json()["detail"])
