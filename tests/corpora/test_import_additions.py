"""Adding annotations to documents that are already there."""

import pytest
from django.core.management import CommandError
from django.utils import timezone

from corpora.additions import DANGLING, OTHER_LABEL, OTHER_PASS, TAKEN_BACK, Held, plan_addition
from corpora.adjudication.awaiting import awaiting
from corpora.editing.annotating import add_annotation, delete_annotation, writable_layer
from corpora.editing.finishing import finish_document
from corpora.editing.history import revert
from corpora.models import Annotation, Change, Completion, Document, Layer
from corpora.records import Draft
from corpora.updates import changed_since
from tests.conftest import TEXT

AGENT = {"id": "a", "type": "agent", "start": 0, "end": 7}
SPEECH = {"type": "direct-subjective", "start": 8, "end": 17, "links": {"nested-source": ["a"]}}


def wire(*annotations, **fields):
    return {"name": "wire-17", "text": TEXT, "annotations": list(annotations)} | fields


def label(value, start=0, end=27, name="subjectivity"):
    return {"type": "sentence", "start": start, "end": end, "attributes": {name: value}}


@pytest.fixture
def bring(command, project, jsonl):
    return lambda records, *options: command("import_corpus", "lab/news", jsonl(records), "--no-analyse", *options)


def counts(result):
    return result["documents"], result["updated"], result["annotations"]


def warned(result, words):
    return any(words in warning for warning in result["warnings"])


A, B = Draft("agent", 0, 7, id=1), Draft("agent", 8, 17, id=2)
S, OBJ = (Draft(**label(value), id=3) for value in ("subjective", "objective"))


@pytest.mark.parametrize(
    ("held", "offered", "new", "finish", "refused"),
    [
        (Held([S], text=TEXT), [A, A], [A, A], True, []),
        (Held([A]), [A, A, B], [A, B], True, []),
        (Held([A], finished=True), [A], [], False, []),
        (Held([A], finished=True), [A, B], [], False, [OTHER_PASS]),
        (Held(finished=True), [A, S], [S], False, [OTHER_PASS]),
        (Held([A]), [B], [], False, [OTHER_PASS]),
        (Held([A, B]), [A], [], False, [OTHER_PASS]),
        (Held(former=[A]), [A], [], False, [OTHER_PASS]),
        (Held([S], finished=True, text=TEXT), [OBJ], [], False, [OTHER_LABEL]),
        (Held([S], finished=True, text=TEXT), [Draft(**label("objective", 0, 28))], [], False, [OTHER_LABEL]),
        (Held([S], finished=True, text=TEXT), [Draft(**label("subjective", 0, 28))], [], False, []),
        (Held([S], finished=True, text=TEXT), [Draft(**label("objective", 8, 48))], [], False, [OTHER_LABEL]),
        (Held([S], finished=True, text=TEXT), [late := Draft(**label("objective", 27, 48))], [late], False, []),
        (Held(former=[S], finished=True), [S], [], False, [TAKEN_BACK]),
        (
            Held(finished=True),
            [A, Draft("sense", 0, 7, links={"of": [1]})],
            [Draft("sense", 0, 7)],
            False,
            [OTHER_PASS, DANGLING],
        ),
    ],
)
def test_what_a_finished_pass_adds_to_a_layer(held, offered, new, finish, refused):
    plan = plan_addition(held, offered, finished=True)
    assert (plan.new, plan.finish, list(plan.refused)) == (new, finish, refused)


@pytest.mark.parametrize("options", [(), ("--layer", "ann")])
def test_a_known_document_gains_spans_links_and_a_completion_once(bring, document, options):
    since, records = timezone.now(), [wire(AGENT, SPEECH, SPEECH | {"id": [1]}), {"text": "New."}]
    first = bring(records, *options)
    assert counts(first) == (1, 1, 3)
    assert "1 new document and 3 annotations. 1 document that the corpus already had gained" in first["summary"]
    assert counts(bring(records, *options)) == (0, 0, 0)
    agent, *speeches = document.annotations.order_by("pk")
    assert [speech.links for speech in speeches] == [{"nested-source": [agent.pk]}] * 2
    assert document.completions.get().layer.name == agent.layer.name == (options[-1] if options else "gold")
    assert document in Document.objects.filter(changed_since(document.corpus, None, since))


def test_two_peoples_files_can_be_measured_and_adjudicated(bring, command, document):
    def work(second):
        return [wire(label("subjective"), label(second, 28, 48))]

    bring(work("objective"), "--layer", "ann")
    bring(work("objective"), "--layer", "bob")
    assert command("agreement", "lab/news")["observed"] == 1
    bring(work("subjective"), "--layer", "cy")
    assert command("agreement", "lab/news")["observed"] == pytest.approx((1 + 1 / 3) / 2)
    assert awaiting(document.corpus) == [document.pk]


@pytest.mark.parametrize("known", [False, True])
def test_records_of_one_import_merge_their_layers(bring, load, known):
    if known:
        load([wire()])
    result = bring([wire(AGENT | {"layer": layer, "end": end}) for layer in ("ann", "gold") for end in (7, 3)])
    assert sorted(Annotation.objects.values_list("layer__name", "end")) == [("ann", 7), ("gold", 7)]
    assert (*counts(result), result["skipped"]) == (int(not known), int(known), 2, 2)
    assert warned(result, "other work there. Name a new layer: 2 (wire-17 in ann; wire-17 in gold)")


@pytest.mark.parametrize(
    ("older", "records", "expected", "warning"),
    [
        ([wire()], [wire(AGENT, name="")], (0, 1, 1), "by their text alone, to a document with another name: 1"),
        ([wire()], [wire(name="")], (1, 0, 0), None),
        ([wire()], [wire(AGENT, name="x")], (1, 0, 1), None),
        ([wire()], [wire(AGENT, name=""), wire(AGENT)], (1, 1, 2), None),
        ([wire(split="train")], [wire(AGENT, name="", split="test")], (1, 0, 1), None),
        ([wire(), wire(name="y")], [wire(AGENT, name="")], (1, 0, 1), "several with other names"),
        ([wire()], [wire(AGENT, text=TEXT + "!")], (1, 0, 1), "the name of an older one but another text"),
        ([wire()], [wire(AGENT, sentences=[[0, 48]])], (0, 1, 1), "keep their sentence boundaries"),
        ([wire()], [wire(AGENT, metadata={"a": 1})], (0, 1, 1), "keep their metadata"),
    ],
)
def test_which_document_a_record_is(bring, load, older, records, expected, warning):
    load(older)
    result = bring(records)
    assert counts(result) == expected
    assert warned(result, warning) if warning else not result["warnings"]
    assert counts(bring(records)) == (0, 0, 0)


def test_a_label_gains_another_attribute_which_its_history_can_take_back(bring, curator):
    bring([wire(label("subjective"))])
    assert counts(bring([wire(label("budget", name="topic"))])) == (0, 1, 1)
    widened = Annotation.objects.get()
    assert (widened.attributes, widened.revision) == ({"subjectivity": "subjective", "topic": "budget"}, 2)
    revert(author=curator, change=Change.objects.get())
    assert Annotation.objects.get().attributes == {"subjectivity": "subjective"}


def test_a_deleted_label_does_not_come_back(bring, curator):
    bring([wire(label("subjective"))])
    delete_annotation(author=curator, annotation=Annotation.objects.get(), revision=1)
    assert warned(bring([wire(label("subjective"))]), TAKEN_BACK)
    assert not Annotation.objects.exists()


def test_a_members_unfinished_work_is_continued(bring, annotator, document):
    place = {"document": document, "layer": writable_layer(annotator, document)}
    agent = add_annotation(author=annotator, **place, type="agent", start=0, end=7)
    labelled = finish_document(**place, expressions=False)
    assert warned(bring([wire(AGENT, SPEECH)], "--layer", "annotator"), "members' own")
    speech = Annotation.objects.get(type="direct-subjective")
    assert speech.links == {"nested-source": [agent.pk]}
    assert Change.objects.latest("pk").after == speech.state()
    assert Completion.objects.get().labels_at == labelled.at


def test_a_layer_named_after_a_member_becomes_theirs(bring, annotator):
    bring([wire(AGENT)], "--layer", "annotator")
    assert Layer.objects.get(user=annotator).annotations.count() == 1


def test_a_file_with_several_sources_cannot_go_into_one_layer(bring):
    with pytest.raises(CommandError, match="“ann” and “bob”, which must not be mixed"):
        bring([wire(AGENT | {"layer": "ann"}), wire(AGENT | {"layer": "bob"}, name="x")], "--layer", "cy")
    assert not Document.objects.exists()


def test_a_layer_typed_in_another_letter_case_is_the_same_person(command, project, annotator, tmp_path):
    for n, layer in enumerate(["bo", "BO", "Annotator"]):
        (path := tmp_path / f"{n}.csv").write_text(f"text,label\nText {n}.,SUBJ\n")
        command("import_corpus", "lab/news", path, "--layer", layer, "--no-analyse")
    people = project.corpora.get().layers.exclude(name="gold")
    assert dict(people.values_list("name", "user")) == {"bo": None, "annotator": annotator.pk}
