"""Hybrid runs from start to finish, and the order in which their words are reviewed."""

import pytest
from django.core.files.storage import default_storage

from lexicon.bootstrapping.reranking import reranked
from lexicon.models import BootstrapRun

FOOD, VEHICLES = ["apple", "banana", "peach", "pear"], ["bus", "car", "train", "truck"]


@pytest.fixture
def bootstrap(load, command):
    feelings = "They voiced their outrage. They voiced their grief. They voiced their anger. We despise hateful people."
    load([{"text": feelings}, {"text": " ".join(f"We saw the {thing}." for thing in FOOD + VEHICLES)}])

    def run(*options):
        command("bootstrap", "lab/news", *options)
        return BootstrapRun.objects.latest("pk")

    return run


def words(run):
    return list(run.candidates.values_list("word", "pos"))


def test_hybrid_is_the_default_and_proposes_only_the_parts_of_speech_asked_for(bootstrap):
    run = bootstrap()
    assert (run.method, {pos for _, pos in words(run)}) == ("hybrid", {"noun"})
    assert {word for word, _ in words(run)[:2]} == {"anger", "grief"}
    others = words(bootstrap("--pos", "verb", "--pos", "adj"))
    assert sorted(others) == [("despise", "verb"), ("hateful", "adj"), ("see", "verb"), ("voice", "verb")]


def test_verdicts_lift_the_words_like_the_accepted_ones(bootstrap, django_assert_num_queries):
    run = bootstrap()
    with django_assert_num_queries(1):
        unjudged = reranked(run, {})
    assert unjudged == words(run)
    for liked, disliked in ((FOOD, VEHICLES), (VEHICLES, FOOD)):
        verdicts = {(word, "noun"): "weak" for word in liked[1:]} | {(w, "noun"): "objective" for w in disliked[1:]}
        order = reranked(run, verdicts)
        assert set(order) == set(words(run)) - set(verdicts)
        assert order.index((liked[0], "noun")) < order.index((disliked[0], "noun"))


def test_the_papers_methods_keep_their_order(bootstrap):
    run = bootstrap("--method", "basilisk", "--min-patterns", 1)
    assert reranked(run, {("anger", "noun"): "strong"}) == [("grief", "noun")]


def test_a_text_without_the_part_of_speech_gives_an_empty_run(load, command):
    load([{"text": "They voiced their outrage."}])
    assert command("bootstrap", "lab/news", "--pos", "adj")["candidates"] == []
    assert reranked(BootstrapRun.objects.get(), {}) == []


def test_the_stored_ranking_goes_with_its_project(bootstrap, project, django_capture_on_commit_callbacks):
    name = bootstrap().ranking.name
    assert default_storage.exists(name)
    with django_capture_on_commit_callbacks(execute=True):
        project.delete()
    assert not default_storage.exists(name)
