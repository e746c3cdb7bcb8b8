"""The default method for spans, through commands, pages and REST."""

import pytest
from django.core.management import CommandError

from classifiers.models import Application
from corpora.subjectivity import DIRECT, EXPRESSIVE
from tests.classifiers.test_learned_models import FINISHED

SOURCES = ("The mayor", "Critics", "Her uncle", "The union", "Voters", "A judge")
MARKS = {
    "denounced": (DIRECT, "negative", "high"),
    "welcomed": (DIRECT, "positive", "low"),
    "absurd": (EXPRESSIVE, "negative", "extreme"),
}


def record(*things, **fields):
    sentences = [
        sentence
        for source, thing in zip(SOURCES, things * 3, strict=False)
        for sentence in (f"{source} denounced the absurd {thing}.", f"{source} welcomed the {thing}.", "It is May.")
    ]
    text = " ".join(sentences)
    annotations = [
        {"type": kind, "start": at, "end": at + len(word), "attributes": {"polarity": polarity, "intensity": level}}
        for word, (kind, polarity, level) in MARKS.items()
        for at in range(len(text))
        if text.startswith(word, at)
    ]
    return {"text": text, "layers": FINISHED, "annotations": annotations, **fields}


def test_it_is_trained_evaluated_applied_and_compared(load, clues, train, command, curator, browse_as, api_as, work):
    unmarked = {"text": "It is May.", "layers": FINISHED, "split": "test"}
    missed = unmarked | {"text": "It is May. It is May.", "annotations": [{"type": DIRECT, "start": 6, "end": 9}]}
    load([record("plan", "tax"), record("law", "deal"), record("vote", split="test"), unmarked, missed])
    version, pages, api = train("finder", "spans", "news", "--lexicon", "clues"), browse_as(curator), api_as(curator)
    assert (version.scores["folds"], version.scores["instances"], version.scores["macro_f1"]) == (2, 36, 1)
    assert {"the word “absurd”", "the word “denounce”"} <= {own["name"] for own in version.features}

    scores = command("evaluate", "lab/finder", "--corpus", "news")
    assert (scores["instances"], scores["accuracy"], scores["seen_in_training"]) == (10, 0.9, 2)
    assert scores["baseline"] == pytest.approx(3 / 13)  # "absurd" thrice as each type, and seven misses
    assert scores["summary"].startswith("Overlap F1 0.923 on 7 direct-subjective spans and 1.000 on 3 expressive")
    assert "Proportional F1" in pages.get(version.get_absolute_url()).text
    [error] = api.get(f"/api/v1/models/{version.pk}/cases/?answer=nothing").json()["results"]
    assert (error["text"], error["truth"]) == ("May", DIRECT)

    text = "😀 Critics denounced the absurd tax."
    [sentence] = api.post(f"/api/v1/models/{version.pk}/classify/", {"text": text}).json()["sentences"]
    found = {text[m["start"] : m["end"]]: (m["label"], m["polarity"], m["intensity"]) for m in sentence["marks"]}
    assert found == {word: MARKS[word] for word in ("denounced", "absurd")}
    assert "extreme intensity" in pages.post("/projects/lab/classify/", {"text": text, "model": "finder@1"}).text

    applied = command("classify", "lab/finder", "--corpus", "news")
    assert (applied[DIRECT], applied[EXPRESSIVE]) == (30, 15)
    address = Application.objects.get().get_absolute_url()
    assert "15 expressive-subjectivity" in pages.get(address).text
    pages.post(f"{address}people/", {"against": ""})
    work()
    against = version.evaluations.first()
    assert (against.data, against.scores["accuracy"]) == ("news", 0.9)  # with the miss, where it marked nothing

    train("finder", "spans", "news", "--lexicon", "clues", "--seed", "1")
    compared = command("compare", "lab/finder@1", "finder@2")
    assert (compared["instances"], compared["right"]["both"]) == (36, 36)


def test_too_few_expressions_are_refused(load, clues, train):
    load([record("plan")])
    with pytest.raises(CommandError, match="at least 10 sentences with an expression, and found 6"):
        train("finder", "spans", "news", "--lexicon", "clues")
