import pytest

from corpora.records import SENTENCE
from corpora.reference import DISPUTED, Reference
from corpora.subjectivity import DIRECT, EXPRESSIVE, Expression, sentence_labels
from tests.conftest import TEXT

S, O = "subjective", "objective"  # noqa: E741
SENTENCES = [(0, 27), (28, 48)]


def label(value, layer="gold", span=SENTENCES[0], type="sentence"):
    return {"type": type, "start": span[0], "end": span[1], "layer": layer, "attributes": {"subjectivity": value}}


def expression(layer="gold", span=(8, 17), type=DIRECT):
    return {"type": type, "start": span[0], "end": span[1], "layer": layer}


def layer(name, completed, kind=""):
    return {"name": name, "completed": completed, "kind": kind}


@pytest.fixture
def resolve(load):
    """The labels of the text's sentences, and what was left out."""

    def resolved(*annotations, layers=(), sentences=SENTENCES):
        corpus = load([{"text": TEXT, "sentences": sentences, "annotations": annotations, "layers": layers}])
        reference, document = Reference([corpus.pk]), corpus.documents.get()
        labels = reference.sentence_labels([(document, sentences)])[document.pk]
        assert reference.labelled(corpus.documents.all(), SENTENCE).exists() or not any(labels)
        return labels, dict(+reference.left_out)

    return resolved


def test_plain_text_is_unlabelled_not_objective(resolve):
    assert resolve() == ([None, None], {})


def test_labelling_one_sentence_says_nothing_about_the_next(resolve):
    assert resolve(label(S)) == ([S, None], {})


def test_gold_overrules_the_annotators(resolve):
    assert resolve(label(O), label(S, "ann"), label(S, "bob")) == ([O, None], {})


def test_annotators_count_where_they_all_agree_and_the_rest_is_counted_as_disputed(resolve):
    second = [label(value, name, SENTENCES[1]) for name, value in [("ann", S), ("bob", S), ("cy", O)]]
    assert resolve(label(S, "ann"), label(S, "bob"), *second) == ([S, None], {DISPUTED: 1})


def test_a_models_predictions_are_never_reference(resolve):
    assert resolve(label(S, "m"), expression("m"), layers=[layer("m", True, "model")]) == ([None, None], {})


def test_completed_expressions_label_every_sentence(resolve):
    assert resolve(expression()) == ([S, O], {})


def test_finding_nothing_differs_from_not_having_looked(resolve):
    assert resolve(layers=[layer("gold", True)]) == ([O, O], {})


def test_unfinished_expressions_label_nothing(resolve):
    assert resolve(expression(), layers=[layer("gold", False)]) == ([None, None], {})


def test_completed_gold_expressions_overrule_an_annotators(resolve):
    assert resolve(expression(), expression("ann", (31, 37))) == ([S, O], {})


def test_the_only_annotator_who_finished_stands_in_for_gold(resolve):
    unfinished = [layer("gold", False), layer("bob", False)]
    assert resolve(expression(), expression("bob"), expression("ann", (31, 37)), layers=unfinished) == ([O, S], {})


def test_two_finished_annotators_await_adjudication(resolve):
    assert resolve(expression("ann"), expression("bob")) == ([None, None], {DISPUTED: 2})


def test_an_explicit_label_overrules_the_derived_one(resolve):
    assert resolve(expression(), label(O)) == ([O, O], {})


def test_a_corpus_that_marks_only_names_says_nothing_about_subjectivity(resolve):
    assert resolve(expression(type="person")) == ([None, None], {})


def test_a_blank_sentence_is_no_case(resolve):
    assert resolve(expression(), sentences=[(0, 27), (27, 28), (28, 48)]) == ([S, None, O], {})


def test_a_label_may_include_white_space_but_not_miss_its_sentence(resolve):
    labels = [label(S, span=(0, 28)), label(O, span=(31, 48))]
    assert resolve(*labels) == ([S, None], {"labels that match no sentence's boundaries": 1})


def test_sense_tags_are_resolved_one_by_one(load):
    said = {(0, 7): {"gold": O, "ann": S}, (8, 17): {"ann": S, "bob": S}, (22, 26): {"ann": S, "bob": O}}
    tags = [label(value, name, span, "sense") for span, votes in said.items() for name, value in votes.items()]
    corpus = load([{"text": TEXT, "annotations": [*tags, expression(span=(31, 37), type="sense")]}])
    reference, document = Reference([corpus.pk]), corpus.documents.get()
    tags = reference.labels([document], "sense")[document.pk]
    assert [(tag.start, tag.attributes.get("subjectivity")) for tag in tags] == [(0, O), (8, S), (31, None)]
    assert reference.left_out == {DISPUTED: 1}


@pytest.mark.parametrize(
    ("type", "attributes", "expected"),
    [
        (DIRECT, {"intensity": "medium"}, S),
        (DIRECT, {}, S),
        (DIRECT, {"intensity": "high", "expression-intensity": "neutral"}, S),
        (DIRECT, {"intensity": "low", "expression-intensity": "high"}, O),
        (DIRECT, {"intensity": "neutral"}, O),
        (DIRECT, {"intensity": "extreme", "insubstantial": "c2"}, O),
        (EXPRESSIVE, {"intensity": "medium"}, S),
        (EXPRESSIVE, {}, S),
        (EXPRESSIVE, {"intensity": "low"}, O),
        ("attitude", {"intensity": "high"}, O),
    ],
)
def test_mpqas_definition_of_a_subjective_sentence(type, attributes, expected):
    assert sentence_labels([(0, 10)], [Expression(type, 2, 5, attributes)]) == [expected]


@pytest.mark.parametrize(
    ("span", "expected"),
    [((0, 10), [S, O]), ((5, 15), [O, O]), ((0, 0), [S, O]), ((10, 10), [O, S]), ((20, 20), [O, S])],
)
def test_an_expression_counts_for_the_one_sentence_that_holds_all_of_it(span, expected):
    assert sentence_labels([(0, 10), (10, 20)], [Expression(DIRECT, *span, {})]) == expected
