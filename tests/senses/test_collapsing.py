import pytest

from classifiers.models import ModelVersion
from classifiers.versions import load as load_model
from lexicon.senses import collapsing
from lexicon.senses.collapsing import Fate, Label, Tag, collapse, without_unambiguous
from lexicon.senses.names import Name

S, O = "subjective", "objective"  # noqa: E741
VALUES = {"s": Label("S"), "o": Label("O"), "b": Label("B"), "d": Label(None), "m": Label("S", by_model=True)}
LABELS = {Name("word", key): label for key, label in VALUES.items()}


@pytest.mark.parametrize(
    ("attributes", "fate"),
    [
        ({"key": "o"}, Fate(O)),
        ({"key": "s P"}, Fate(S)),
        ({"key": "s m"}, Fate(S, by_model=True)),
        ({"key": "m", "subjectivity": O}, Fate(O)),
        ({"key": "s o"}, Fate(reason=collapsing.MIXED)),
        ({"key": "s b"}, Fate(reason=collapsing.BOTH)),
        ({"key": "s d"}, Fate(reason=collapsing.DISPUTED)),
        ({"key": "s new"}, Fate(reason=collapsing.UNLABELLED)),
        ({"key": "s", "lemma": "another"}, Fate(reason=collapsing.UNLABELLED)),
        ({"key": "P U"}, Fate(reason=collapsing.NO_SENSE)),
    ],
)
def test_a_tag_takes_the_one_label_of_its_senses(attributes, fate):
    assert collapse(Tag.of(attributes, "word"), LABELS) == fate


def test_a_word_that_only_its_part_of_speech_disambiguates_is_left_out():
    fates = {Tag("fine", "adj", (), S): Fate(S), Tag("fine", "noun", (), O): Fate(O)}
    assert set(without_unambiguous(fates).values()) == {Fate(reason=collapsing.UNAMBIGUOUS)}
    fates[Tag("fine", "", (), S)] = Fate(S)
    assert without_unambiguous(fates) == fates


def tagged(text, word, key, lemma):
    span = {"type": "sense", "start": text.index(word), "end": text.index(word) + len(word)}
    return {"name": text, "text": text, "annotations": [span | {"attributes": {"key": key, "lemma": lemma}}]}


@pytest.fixture
def sample(load):
    """In the starter, HARD1 (difficult) is subjective and HARD3 (solid) objective."""
    return load(
        [
            tagged("It is hard to say.", "hard", "HARD1", "hard"),
            tagged("This one is harder to read.", "harder", "HARD1", "hard"),
            tagged("They sat on the hard floor.", "hard", "HARD3", "hard"),
            tagged("The bank pays interest.", "interest", "interest_6", "interest"),
            tagged("She cut the line.", "line", "cord", "line"),
        ]
    )


def test_training_parses_only_what_it_uses_and_declares_the_models_labels(sample, command, import_labels):
    import_labels("key,label\nHARD3,O\n")
    notes = command("train", "lab/swsd", "--task", "sense", "--method", "paper", "--corpus", "news")["warnings"]
    assert notes[0].startswith("2 of the 3 labels are model-labelled")
    assert set(notes[1:]) == {f"Left out, {why}: 1." for why in (collapsing.UNAMBIGUOUS, collapsing.UNLABELLED)}
    assert list(load_model(ModelVersion.objects.get())[0].words) == ["hard"]
    assert sample.documents.filter(analysis__isnull=False).count() == 3


def test_the_counts_follow_a_new_tag(sample, curator, api_as):
    api, floor = api_as(curator), sample.documents.get(name__contains="floor")
    assert api.get(path := f"/api/v1/corpora/{sample.pk}/senses/").json()["model_labelled"] == 3
    tag = {"type": "sense", "start": 16, "end": 20, "attributes": {"subjectivity": O}}
    api.post(f"/api/v1/documents/{floor.pk}/annotations/", tag)
    assert api.get(path).json()["model_labelled"] == 2


def test_a_corpus_shows_its_counts_and_offers_its_senses(sample, curator, api_as, browse_as, label):
    counts = api_as(curator).get(path := f"/api/v1/corpora/{sample.pk}/senses/").json()
    assert [counts[name] for name in ("ambiguous_words", S, O, "model_labelled")] == [1, 2, 1, 3]
    assert counts["left_out"] == {collapsing.UNAMBIGUOUS: 1, collapsing.UNLABELLED: 1}
    page = browse_as(curator).post(f"/corpora/{sample.pk}/senses/", {"word": "line"}, follow=True)
    assert "She cut the line." in page.text
    label(curator, "cord", "B", word="line")
    assert api_as(curator).get(path, {"q": "lin"}).json()["words"][0]["left_out"] == {collapsing.BOTH: 1}
