"""Counts that a process keeps stay exact. Only outside a transaction are they kept, so these tests commit."""

from datetime import timedelta

import pytest
from django.db import transaction

from corpora.adjudication.awaiting import awaiting
from corpora.curation.curating import delete_documents, restore_documents
from corpora.editing.annotating import add_annotation, delete_annotation, writable_layer
from corpora.editing.finishing import finish_document, reopen_document
from corpora.models import Corpus, Document
from corpora.tallies import tally
from corpora.team.assigning import assign, open_to_all
from corpora.team.progress import progress_of
from subjsite.paginator import Paginator
from tests.adjudication.work import record, span


@pytest.fixture
def committing(transactional_db, monkeypatch):
    monkeypatch.setattr("corpora.tallies.CLOCK_ERROR", timedelta())
    monkeypatch.setattr("corpora.updates.BEFORE_BEGIN", timedelta())


def test_kept_counts_follow_every_write(committing, load, project, manager, annotator, api_as):
    agreed = [span(name, "Critics") for name in ("ann", "bob")]
    corpus = load([record(*agreed, name="shared"), record(span("ann", "plan"), name="alone", finished=["ann"])])
    shared, alone = corpus.documents.order_by("pk")
    layer, read = writable_layer(annotator, corpus), []

    def spans(documents):
        read.append([document.name for document in documents.order_by("pk")])
        return [(d.pk, "spans", d.annotations.count()) for d in documents]

    def state():
        [person] = progress_of(project, list(Corpus.objects.select_related("plan")), seen_by=annotator)
        own = person.annotations, person.days[-1].annotations, person.finished, person.also_finished, person.assigned
        return tally([corpus], spans).totals["spans"], awaiting(corpus), own

    assert state() == state() == (3, [shared.pk], (0, 0, 0, 0, 2))
    added = add_annotation(author=annotator, document=alone, layer=layer, type="agent", start=0, end=7)
    assert state() == (4, [shared.pk], (1, 1, 0, 0, 2))
    assert read == [["shared", "alone"], ["alone"]]
    finish_document(document=alone, layer=layer)
    assert state() == (4, [shared.pk, alone.pk], (1, 1, 1, 0, 2))
    delete_documents(corpus=corpus, documents=[alone.pk])
    assert state() == (2, [shared.pk], (0, 0, 0, 0, 1))
    assign(corpus=corpus, people=["manager"], per_document=1, overlap=0, seed=0)
    restore_documents(corpus=corpus, documents=[alone.pk])
    assert state() == (4, [shared.pk, alone.pk], (1, 1, 0, 1, 0))
    open_to_all(corpus)
    assert state()[2] == (1, 1, 1, 0, 2)
    with transaction.atomic():
        delete_annotation(author=annotator, annotation=added, revision=1)
        assert state()[0] == 3
        transaction.set_rollback(True)
    reopen_document(document=alone, layer=layer)
    assert state() == (4, [shared.pk], (1, 1, 0, 0, 2))
    address, api = f"/api/v1/documents/{shared.pk}/adjudication/", api_as(manager)
    api.post(address, {"revision": api.get(address).json()["revision"], "finish": True})
    assert state()[:2] == (5, [])
    load([record(*agreed, name="later")])
    assert state()[:2] == (7, [corpus.documents.get(name="later").pk])


def test_later_pages_read_from_the_end_hold_the_same_rows(load, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr("subjsite.paginator.LONG_SKIP", 0)
    load([{"name": name, "text": name} for name in "abcdefg"])
    pages = Paginator(Document.objects.order_by("pk").values_list("name", flat=True), 2)
    assert ["".join(page) for page in pages] == ["ab", "cd", "ef", "g"]
    with django_assert_num_queries(1) as queries:
        assert list(pages.page(4)) == ["g"]
    assert "OFFSET" not in queries[0]["sql"]


def test_kept_counts_follow_a_restore_over_the_running_site(committing, load, command, tmp_path):
    agreed = [span(name, "Critics") for name in ("ann", "bob")]
    corpus = load([record(*agreed, name="early")])
    early = corpus.documents.get().pk
    command("backup", tmp_path / "backup.zip")
    load([record(*agreed, name="late")])
    delete_documents(corpus=corpus, documents=[early])
    assert awaiting(corpus) == [corpus.documents.get(name="late").pk]
    command("restore", tmp_path / "backup.zip", "--replace")
    assert awaiting(corpus) == [early]
