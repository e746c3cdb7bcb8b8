"""Importing from doccano and Label Studio."""

import json

import pytest

from corpora.formats import jsonstream
from subjsite.errors import Refusal
from tests.corpora.test_brat import marks
from tests.corpora.test_import_text import folder_of, read, zip_of

TEXT = "Critics denounced the plan."


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def saved(tmp_path):
    def save(*records):
        return folder_of(tmp_path, {"f.json": json.dumps(records, indent=1)}) / "f.json"

    return save


def region(id, start, end, words, control="label", **value):
    return {
        "id": id,
        "from_name": control,
        "to_name": "text",
        "value": {"start": start, "end": end, "text": words} | value,
    }


def test_doccanos_files_become_layers_whatever_their_order(tmp_path):
    first, second = {"id": 1, "text": TEXT, "topic": "tax"}, {"id": 2, "text": "Bad."}
    files = {
        "admin.jsonl": lines(first | {"label": []}, second | {"label": []}),
        "all.jsonl": lines(first | {"label": [[0, 7, "agent"]]}),
        "ann.jsonl": lines(second | {"label": [[0, 3, "x"]], "Comments": ["Hm"]}, first | {"label": [[8, 17, "y"]]}),
        "idle.jsonl": "",
    }
    (one, two), warnings = read(zip_of(tmp_path / "a.zip", files))
    assert (one.name, one.metadata, list(two.layers)) == ("doccano-1", {"topic": "tax"}, ["ann"])
    assert [mark[:3] for mark in marks(one)] == [("gold", "agent", "Critics"), ("ann", "y", "denounced")]
    assert "Comments that were skipped: 1 (ann.jsonl, line 1)." in warnings


def test_doccanos_relations_become_links(saved):
    entities = [{"id": n, "label": "x", "start_offset": a, "end_offset": b} for n, a, b in [(7, 0, 7), (9, 8, 17)]]
    relations = [{"from_id": 9, "to_id": 7, "type": "source"}]
    [record], _ = read(saved({"id": 1, "text": TEXT, "entities": entities, "relations": relations}))
    assert marks(record) == [("gold", "x", "Critics", {}, {}), ("gold", "x", "denounced", {}, {"source": ["Critics"]})]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([["SUBJ"], ["objective"]], [{"subjectivity": "subjective"}, {"subjectivity": "objective"}]),
        ([["S"], ["M", "L"]], [{"label": "S"}, {"label": "L, M"}]),
    ],
)
def test_categories_are_sentence_labels_and_finish_nothing(saved, labels, expected):
    records, _ = read(saved(*({"text": TEXT, "label": label} for label in labels)))
    assert [marks(record) for record in records] == [[("gold", "sentence", TEXT, each, {})] for each in expected]
    assert (records[0].sentences, records[0].layers["gold"].completed) == ([(0, 27)], None)


def test_a_topic_does_not_make_a_text_with_spans_one_sentence(saved):
    [record], _ = read(saved({"text": TEXT, "cats": ["tax"], "entities": [[0, 7, "agent"]]}))
    assert (len(record.annotations), record.sentences) == (2, None)


@pytest.mark.parametrize(("start", "warning"), [(6, "UTF-16 units"), (4, None), (2, "graphemes")])
def test_doccanos_offsets_are_counted_so_that_they_cut_no_word(saved, start, warning):
    [record], warnings = read(saved({"text": "👩‍🔬 denounced everything", "label": [[start, start + 9, "x"]]}))
    assert marks(record)[0][2] == "denounced"
    assert warnings == [f"Texts whose offsets were converted from {warning}: 1 (f.json, line 2)."] * bool(warning)


def test_where_words_do_not_decide_the_counting_is_the_editors_and_is_reported(saved):
    [record], [warning] = read(saved({"text": "😀我爱北京。", "label": [[4, 6, "x"]]}))
    assert (marks(record)[0][2], "fit several ways" in warning) == ("北京", True)


@pytest.mark.parametrize("extra", [{"label": "good"}, {"label": [0, 1]}, {"label": ["good"], "annotations": []}])
def test_subjsites_own_records_are_not_taken_for_doccanos(jsonl, extra):
    [record], _ = read(jsonl([{"text": TEXT} | extra]))
    assert (record.metadata, record.annotations) == ({"label": extra["label"]}, [])


def test_a_label_studio_task_keeps_annotators_and_predictions_apart(saved):
    agent, verb = region("a", 0, 7, "Critics", labels=["agent"]), region("b", 8, 17, "denounced", labels=["x"])
    polarity = region("b", 8, 17, "denounced", "polarity", choices=["negative"])
    why = region("b", 8, 17, ["Strong"], "why")
    relation = {"type": "relation", "from_id": "a", "to_id": "b", "direction": "left", "labels": ["source"]}
    choice = {"from_name": "kind", "value": {"choices": ["Subjective"]}}
    annotations = [
        {"completed_by": 1, "updated_at": "2027-01-02", "result": [agent, polarity, verb, why, relation, choice]},
        {"completed_by": 1, "updated_at": "2027-01-01", "result": [agent]},
        {"completed_by": {"id": 2, "email": "bo@example.org"}, "result": [{"value": {"x": 1, "y": 2}}]},
        {"completed_by": 3, "was_cancelled": True, "result": [agent]},
    ]
    task = {"id": 5, "data": {"body": TEXT, "topic": "tax"}, "annotations": annotations, "drafts": [{}]}
    [record], warnings = read(
        saved(task | {"predictions": [{"model_version": "v1", "result": [verb | {"score": 0.5}]}]})
    )
    assert (record.name, record.metadata) == ("task-5", {"topic": "tax"})
    assert marks(record) == [
        ("predictions-v1", "x", "denounced", {"score": 0.5}, {}),
        ("annotator-1", "agent", "Critics", {}, {}),
        ("annotator-1", "x", "denounced", {"polarity": "negative", "why": "Strong"}, {"source": ["Critics"]}),
        ("annotator-1", "sentence", TEXT, {"subjectivity": "subjective"}, {}),
    ]
    assert {name: (layer.kind, bool(layer.completed)) for name, layer in record.layers.items()} == {
        "annotator-1": ("imported", True),
        "bo@example.org": ("imported", True),
        "predictions-v1": ("model", False),
    }
    assert {warning.split()[0] for warning in warnings} == {
        "Each",
        "Drafts",
        "Cancelled",
        "Tasks",
        "Results",
        "Earlier",
    }


def test_label_studios_quotes_mend_or_refuse_offsets(saved):
    def task(start):
        result = region("a", start, start + 6, "so\\nbad", labels=["x"])
        return {"data": {"text": "😀 so\nbad, yes"}, "annotations": [{"result": [result]}]}

    [record], [warning] = read(saved(task(3)))
    assert (marks(record)[0][2], "UTF-16" in warning) == ("so\nbad", True)
    with pytest.raises(Refusal, match=r"f\.json, line 2: The span 7 to 13 quotes"):
        read(saved(task(7)))


def test_json_min_rows_join_and_choices_without_their_spans_are_reported(saved):
    def row(annotator, **values):
        return {
            "text": TEXT,
            "topic": "tax",
            "id": 5,
            **values,
            "annotator": annotator,
            "annotation_id": 1,
            "lead_time": 1,
        }

    spans = [
        region("a", 0, 7, "Critics", labels=["x"])["value"],
        region("b", 8, 17, "denounced", labels=["x"])["value"],
    ]
    rows = row(1, label=spans[:1], tone="calm", kind="OBJ"), row(2, label=spans, tone=["calm", "harsh"])
    [record], warnings = read(saved(*rows))
    assert record.metadata == {"topic": "tax"}
    assert [mark[:4] for mark in marks(record)] == [
        ("annotator-1", "x", "Critics", {}),
        ("annotator-1", "sentence", TEXT, {"subjectivity": "objective"}),
        ("annotator-2", "x", "Critics", {}),
        ("annotator-2", "x", "denounced", {}),
    ]
    assert warnings[-1].startswith("Values of “tone” that were skipped, because their spans are not given: 2")


@pytest.mark.parametrize("chunk", [1, 7, 50])
def test_objects_are_read_across_chunks(saved, monkeypatch, chunk):
    monkeypatch.setattr(jsonstream, "CHUNK", chunk)
    texts = [f'{"😀" * n}"}}],\n' for n in range(20)]
    assert [record.text for record in read(saved(*({"data": {"text": text}} for text in texts)))[0]] == texts


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("", "line 2: The list is not closed"),
        ('{"data": {"text": "Bro', "line 2: This is not valid JSON.*truncated"),
        ('{"data":\n{text: "A text that goes on for a while."}}]', "line 3: This is not valid JSON"),
        ('{"data": {"text": "\\u0000"}}]', "line 2: .*NUL"),
        ('{"data": {"n": 1}}]', "line 2: The task has no text"),
        ('{"data": {"text": "a"}, "annotations": [{"result": [7]}]}]', "line 2: A result must be a JSON object"),
        ('{"data": ' + "[" * 100_000, "line 2: The JSON is nested too deeply"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, rest, message):
    with pytest.raises(Refusal, match=f"f.json, {message}"):
        read(folder_of(tmp_path, {"f.json": '[{"data": {"text": "Fine."}},\n' + rest}))


def test_the_tools_own_samples_import(real_data, command):
    for path, format, words in [
        ("doccano/relations.jsonl", "doccano", ["Google", "September 4, 1998", "Larry Page", "Sergey Brin"]),
        ("doccano/spans.jsonl", "doccano", ["EU", "German", "Peter Blackburn", "Obama"]),
        ("label-studio-spans.json", "label-studio", ["denounced", "reckless", "praised", "feared"]),
    ]:
        assert [mark[2] for record in read(real_data / "formats" / path)[0] for mark in marks(record)] == words
        result = command("import_corpus", "lab/samples", real_data / "formats" / path, "--no-analyse")
        assert (result["format"], result["annotations"]) == (format, 4)


@pytest.mark.parametrize("start", ["[", "[\n"])
def test_a_list_that_is_cut_off_in_its_first_task_says_so(tmp_path, start):
    with pytest.raises(Refusal, match=r"f\.json, line \d: This is not valid JSON.*truncated"):
        read(folder_of(tmp_path, {"f.json": start + '{"id": 1, "annotations": [{"result": [{"id": "s'}))


def test_a_scripts_records_keep_their_names_and_splits(saved):
    [record], _ = read(saved({"name": "wire-17", "split": "Test", "text": TEXT, "label": ["SUBJ"]}))
    assert (record.name, record.split, len(record.annotations)) == ("wire-17", "test", 1)
    [record], _ = read(saved({"data": {"text": TEXT, "split": "validation"}}))
    assert record.split == "dev"


def test_a_list_of_entities_names_is_no_label(tmp_path):
    [record], _ = read(folder_of(tmp_path, {"f.jsonl": lines({"text": TEXT, "entities": ["Critics"]})}))
    assert (record.metadata, record.annotations, record.sentences) == ({"entities": ["Critics"]}, [], None)
