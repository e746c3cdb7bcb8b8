"""Merging a whole corpus as a job."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpora.adjudication import whole_corpus
from corpora.adjudication.awaiting import awaiting
from corpora.adjudication.loading import sheet_of
from corpora.editing.annotating import change_annotation, delete_annotation
from corpora.editing.finishing import finish_document, reopen_document
from corpora.editing.history import revert
from corpora.models import Annotation, Change, Completion, Decision
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import cancel_job
from subjsite.jobs.recovery import worker_gone
from subjsite.jobs.running import worker_name
from tests.adjudication.work import TEXT, gold_of, quarrel, record, span

THREE = ("ann", "bob", "cy")


def two_to_one(name):
    spans = [span("ann", "Critics", id=1), span("bob", "Critics", id=1), span("cy", "the plan", "target")]
    spans += [span(layer, "denounced", "direct-subjective", links={"nested-source": [1]}) for layer in THREE[:2]]
    return record(*spans, name=name, finished=THREE)


def label(layer, value, words=TEXT[:27]):
    return span(layer, words, "sentence", subjectivity=value)


def finished(corpus):
    return set(
        Completion.objects.filter(layer__corpus=corpus, layer__name="gold").values_list("document__name", flat=True)
    )


@pytest.fixture
def merge(api_as, curator, work):
    def run(corpus, **body):
        job = api_as(curator).post(f"/api/v1/corpora/{corpus.pk}/adjudication/", body).json()
        work()
        return Job.objects.get(pk=job["id"])

    return run


@pytest.fixture
def after_one_document(monkeypatch):
    """Make each document a batch, and do something once, when the second has been read."""

    def arrange(event):
        read, calls = whole_corpus.sheets_of, []

        def reading(corpus, ids):
            calls.append(sheets := read(corpus, ids))
            if len(calls) == 2:
                event()
            return sheets

        monkeypatch.setattr(whole_corpus, "BATCH_SPANS", 1)
        monkeypatch.setattr(whole_corpus, "sheets_of", reading)

    return arrange


def test_the_majority_goes_to_gold_and_ties_stay_open_and_are_counted(load, merge, api_as, curator):
    corpus = load([two_to_one("clear"), quarrel("tied")])
    result = merge(corpus).result
    assert [result[key] for key in ("documents", "finished", "merged", "rejected", "disputes")] == [2, 1, 3, 1, 3]
    gold = gold_of(corpus.documents.get(name="clear"))
    assert {words: each.links for words, each in gold.items()} == {
        "Critics": {},
        "denounced": {"nested-source": [gold["Critics"].pk]},
    }
    assert finished(corpus) == {"clear"}
    assert set(Decision.objects.values_list("rule", "author")) == {("majority", curator.pk)}
    [row] = api_as(curator).get(f"/api/v1/corpora/{corpus.pk}/adjudication/").json()["results"]
    assert (row["name"], row["annotators"], row["cases"], row["disputes"]) == ("tied", 2, 4, 3)


def test_the_page_starts_a_merge_by_unanimity_which_leaves_two_to_one_open(load, browse_as, curator, work):
    corpus = load([two_to_one("clear")])
    pages = browse_as(curator)
    job_page = pages.post(f"/corpora/{corpus.pk}/adjudication/", {"rule": "unanimous"}).url
    work()
    assert "3 disputes stay open" in pages.get(job_page).text
    assert finished(corpus) == set()


def test_running_it_twice_adds_nothing(load, merge):
    corpus = load([two_to_one("clear"), quarrel("tied")])
    merge(corpus)
    before = [list(model.objects.order_by("pk").values()) for model in (Annotation, Change, Decision, Completion)]
    assert merge(corpus).result["merged"] == 0
    assert [
        list(model.objects.order_by("pk").values()) for model in (Annotation, Change, Decision, Completion)
    ] == before


def test_finished_gold_binned_documents_and_one_persons_work_are_left_alone(load, merge):
    both = [span("ann", "Critics"), span("bob", "Critics"), label("ann", "objective"), label("bob", "objective")]
    done = record(*both, name="done", finished=["ann", "bob", "gold"])
    corpus = load([done, record(*both, name="binned"), record(*both[:3], name="early", finished=["ann"])])
    corpus.documents.filter(name="binned").update(deleted_at="2027-01-02T10:00:00Z")
    assert merge(corpus).result["left_alone"] == 1
    assert not Annotation.objects.filter(layer__name="gold").exists()


def test_labels_that_arrive_after_a_merge_bring_the_document_back(load, merge):
    corpus = load(
        [record(label("ann", "subjective"), label("bob", "subjective"), label("cy", "objective"), finished=[])]
    )
    merge(corpus)
    document = corpus.documents.get()
    assert gold_of(document)[TEXT[:27]].attributes == {"subjectivity": "subjective"}
    assert (awaiting(corpus), finished(corpus)) == ([], set())
    document.annotations.create(layer=corpus.layers.get(name="ann"), type="sentence", start=28, end=48)
    assert awaiting(corpus) == [document.pk]


def test_merging_again_restores_what_was_reverted_but_not_what_a_curator_deleted(load, merge, curator):
    corpus = load([two_to_one("clear")])
    document = corpus.documents.get()
    merge(corpus)
    revert(author=curator, change=document.changes.earliest("pk"), and_later=True)
    assert (gold_of(document), finished(corpus), awaiting(corpus)) == ({}, set(), [document.pk])
    merge(corpus)
    gold = gold_of(document)
    assert (gold["denounced"].links, finished(corpus)) == ({"nested-source": [gold["Critics"].pk]}, {"clear"})
    delete_annotation(author=curator, annotation=gold["denounced"], revision=1)
    reopen_document(document=document, layer=corpus.layers.get(name="gold"))
    merge(corpus)
    assert set(gold_of(document)) == {"Critics"}
    assert [case.ruling.action for case in sheet_of(document).board.cases] == ["take", "reject", "reject"]


def test_an_agreed_attribute_is_added_to_golds_label_and_again_after_a_revert(load, merge, curator):
    labels = [label("ann", "objective"), label("bob", "objective"), span("gold", TEXT[:27], "sentence")]
    corpus = load([record(*labels, finished=[])])
    document = corpus.documents.get()
    merge(corpus)
    revert(author=curator, change=document.changes.get())
    assert gold_of(document)[TEXT[:27]].attributes == {}
    merge(corpus)
    assert gold_of(document)[TEXT[:27]].attributes == {"subjectivity": "objective"}


def test_reopened_cases_bring_a_document_back_and_the_job_leaves_its_gold_alone(load, merge, annotator):
    both = [span("ann", "Critics"), span("bob", "Critics")]
    corpus = load(
        [
            record(label("ann", "subjective"), label("bob", "subjective"), name="relabelled", finished=[]),
            record(*both, span("cy", "the plan"), name="contested"),
            record(span("cy", "the plan"), name="empty"),
            record(*both, span("cy", "Critics"), name="confirmed"),
        ]
    )
    Completion.objects.update(at="2020-01-01T00:00:00Z")
    merge(corpus)
    assert awaiting(corpus) == []
    relabelled, *others = corpus.documents.order_by("pk")
    corpus.layers.filter(name="ann").update(user=annotator)
    theirs = relabelled.annotations.get(layer__name="ann")
    change_annotation(author=annotator, annotation=theirs, revision=1, attributes={"subjectivity": "objective"})
    for document in others:
        finish_document(document=document, layer=corpus.layers.get(name="cy"))
    assert [corpus.documents.get(pk=pk).name for pk in awaiting(corpus)] == ["relabelled", "contested", "empty"]
    before = [list(model.objects.order_by("pk").values()) for model in (Annotation, Decision, Completion)]
    assert merge(corpus).result["left_alone"] == 3
    assert [list(model.objects.order_by("pk").values()) for model in (Annotation, Decision, Completion)] == before


def test_a_killed_merge_goes_on_and_counts_each_document_once(load, merge, after_one_document):
    corpus = load([quarrel("a"), two_to_one("b"), two_to_one("c")])
    after_one_document(lambda: worker_gone(worker_name(), killed=True))
    job = merge(corpus)
    assert (job.state, job.recoveries, job.result["documents"], job.result["merged"]) == ("done", 1, 3, 5)
    assert Annotation.objects.filter(layer__name="gold").count() == Change.objects.count() == 5


def test_a_cancelled_merge_leaves_whole_documents(load, merge, after_one_document):
    corpus = load([two_to_one(name) for name in "abc"])
    after_one_document(lambda: cancel_job(Job.objects.active().get()))
    assert merge(corpus).state == "cancelled"
    assert [len(gold_of(document)) for document in corpus.documents.order_by("name")] == [2, 0, 0]
    assert finished(corpus) == {"a"}


def test_a_span_put_into_gold_while_the_job_runs_is_not_doubled(load, merge, after_one_document):
    corpus = load([two_to_one(name) for name in "ab"])
    second, gold = corpus.documents.get(name="b"), corpus.layers.get(name="gold")
    after_one_document(lambda: second.annotations.create(layer=gold, type="agent", start=0, end=7))
    assert merge(corpus).result["kept"] == 1
    assert set(gold_of(second)) == {"Critics", "denounced"}


def test_the_number_of_queries_does_not_grow_with_the_documents(load, merge):
    corpus = load([two_to_one(str(number)) for number in range(100)])
    with CaptureQueriesContext(connection) as queries:
        merge(corpus)
    assert len(finished(corpus)) == 100
    assert len(queries) < 100
