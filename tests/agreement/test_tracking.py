"""The chart over time, and figures that are kept but never stale."""

from datetime import UTC, datetime

import pytest

from corpora.agreement import measuring
from corpora.curation.curating import delete_documents, restore_documents
from corpora.editing.annotating import add_annotation, change_annotation, delete_annotation, writable_layer
from corpora.editing.finishing import finish_document, reopen_document
from corpora.models import Annotation, Guidelines
from corpora.records import Draft
from corpora.schemes.carrying import carry
from corpora.storing import store_annotations
from tests.agreement.examples import DSE, ESE, MONDAY, label, record, span

S, O = "subjective", "objective"  # noqa: E741
TUESDAY = "2026-03-03T10:00:00Z"


def course(result, section, figure):
    return [(period["since"], period[figure]["value"]) for period in result[section]["timeline"]["periods"]]


def test_fixes_after_finishing_change_the_figures_but_not_the_past(disputed, colleague, command, api_as, viewer):
    def figures():
        return command("agreement", "lab/news", "--attribute", "polarity")

    before, document = figures(), disputed.documents.get()
    layer = writable_layer(colleague, document)
    mess = layer.annotations.get(type=ESE)
    change_annotation(author=colleague, annotation=mess, revision=1, start=49)
    change_annotation(author=colleague, annotation=mess, revision=2, attributes={"polarity": "negative"})
    delete_annotation(author=colleague, annotation=layer.annotations.get(start=31), revision=1)
    add_annotation(author=colleague, document=document, layer=layer, type="agent", start=0, end=7)
    after = figures()
    assert (before["observed"], after["observed"]) == (0.5, 1)
    assert all(after[section]["timeline"] == before[section]["timeline"] for section in ("labels", "spans"))
    assert course(after, "spans", "exact_f1") == [("2026-03-02T00:00:00Z", 0.4)]
    period = {key: after["labels"]["timeline"]["periods"][0][key] for key in ("since", "until")}
    cases = api_as(viewer).get(f"/api/v1/corpora/{disputed.pk}/agreement/cases/", {"attribute": "polarity", **period})
    assert [answer["value"] for answer in cases.json()["results"][0]["answers"]] == ["negative", "positive"]


def test_edits_before_finishing_are_part_of_the_past(document, annotator, colleague, command):
    for author, start in ((annotator, 8), (colleague, 0)):
        layer = writable_layer(author, document)
        made = add_annotation(author=author, document=document, layer=layer, type=DSE, start=start, end=17)
        change_annotation(author=author, annotation=made, revision=1, start=8)
        finish_document(document=document, layer=layer)
    assert [value for _, value in course(command("agreement", "lab/news"), "spans", "exact_f1")] == [1]


def test_a_third_persons_later_labels_leave_the_earlier_period_alone(measured):
    at = {"A": MONDAY, "B": MONDAY, "C": TUESDAY}
    result = measured([record("one", at=at, A=[label(0, S)], B=[label(0, S)], C=[label(0, O)])])
    assert course(result, "labels", "observed") == [
        ("2026-03-02T00:00:00Z", 1),
        ("2026-03-03T00:00:00Z", pytest.approx(1 / 3)),
    ]


def test_new_guidelines_start_a_period_and_are_marked_on_the_chart(project, measured, api_as, viewer):
    project.guidelines.create(text="Mark less.")
    Guidelines.objects.update(created_at=datetime(2026, 3, 2, 12, tzinfo=UTC))
    morning = record("morning", A=[label(0, S)], B=[label(0, O)])
    evening = record("evening", at="2026-03-02T18:00:00Z", A=[label(0, S)], B=[label(0, S)])
    result = measured([morning, evening, record("undated", unfinished="AB", A=[label(0, S)], B=[label(0, O)])])
    assert course(result, "labels", "observed") == [("2026-03-02T00:00:00Z", 0), ("2026-03-02T12:00:00Z", 1)]
    assert "1 comparison without a date" in result["labels"]["timeline"]["notes"][0]
    chart = api_as(viewer).get(f"/api/v1/corpora/{project.corpora.get().pk}/agreement.svg?table=labels-timeline")
    assert ">guidelines 1<" in chart.text


def test_reopening_reads_the_stored_figures_in_a_few_queries(disputed, monkeypatch, django_assert_max_num_queries):
    first = measuring.measure(disputed, measuring.Options())
    monkeypatch.delattr(measuring, "Reporter")
    with django_assert_max_num_queries(9):
        assert measuring.measure(disputed, measuring.Options()) == first


def test_every_kind_of_change_makes_the_stored_figures_old(disputed, project, colleague, load):
    document = disputed.documents.get()
    layer, gold = writable_layer(colleague, document), disputed.layers.get(kind="gold")
    own, where = layer.annotations, {"document": document, "layer": layer}
    changes = {
        "addition": lambda: add_annotation(author=colleague, **where, type="agent", start=0, end=7),
        "edit": lambda: change_annotation(author=colleague, annotation=own.get(start=0), revision=1, end=6),
        "deletion": lambda: delete_annotation(author=colleague, annotation=own.get(start=0), revision=2),
        "reopening": lambda: reopen_document(**where),
        "finishing sentences": lambda: finish_document(**where, expressions=False),
        "finishing expressions": lambda: finish_document(**where),
        "import": lambda: load([record("wire-2", annotator=[span(0, 7)])]),
        "binning": lambda: delete_documents(corpus=disputed, documents=[document.pk]),
        "restoring": lambda: restore_documents(corpus=disputed, documents=[document.pk]),
        "boundaries": lambda: disputed.documents.filter(pk=document.pk).update(sentences=[[0, 61]]),
        "merged values": lambda: carry(project, ESE, lambda state: state | {"attributes": {"polarity": "both"}}),
        "adjudication": lambda: store_annotations([(document.pk, gold.pk, Draft(DSE, 8, 17))]),
        "guidelines": lambda: project.guidelines.create(text="Mark less."),
    }
    key = measuring.measure(disputed, measuring.Options())["key"]
    for name, change in changes.items():
        change()
        assert key != (key := measuring.measure(disputed, measuring.Options())["key"]), name


def test_a_models_new_predictions_make_the_comparison_with_it_old(load):
    corpus = load([record("one", A=[label(0, S)], robot=[label(0, S)])])
    options, robot = measuring.Options(against="robot"), corpus.layers.get(name="robot")
    assert measuring.measure(corpus, options)["labels"]["references"][0]["observed"]["value"] == 1
    robot.annotations.all().delete()
    store_annotations([(corpus.documents.get().pk, robot.pk, Draft("sentence", 0, 27, {"subjectivity": O}))])
    assert measuring.measure(corpus, options)["labels"]["references"][0]["observed"]["value"] == 0


def test_figures_that_an_edit_overtook_say_so_and_are_not_reused(disputed, monkeypatch):
    def edit_meanwhile(work):
        monkeypatch.undo()
        Annotation.objects.filter(start=31).delete()
        return measuring.questions_of(work)

    monkeypatch.setattr(measuring, "questions_of", edit_meanwhile)
    assert "changed while" in measuring.measure(disputed, measuring.Options())["warnings"][0]
    assert measuring.measure(disputed, measuring.Options())["spans"]["team"]["overlap_f1"]["value"] == 1


def test_finishing_the_spans_later_leaves_the_past_of_sentence_labels_alone(document, annotator, colleague, command):
    for author, value in ((annotator, S), (colleague, O)):
        layer, sentence = writable_layer(author, document), {"type": "sentence", "start": 0, "end": 27}
        made = add_annotation(
            author=author, document=document, layer=layer, attributes={"subjectivity": value}, **sentence
        )
        finish_document(document=document, layer=layer, expressions=False)
    change_annotation(author=colleague, annotation=made, revision=1, attributes={"subjectivity": S})
    finish_document(document=document, layer=layer)
    result = command("agreement", "lab/news", "--attribute", "label")
    assert (result["observed"], [value for _, value in course(result, "labels", "observed")]) == (1, [0])
