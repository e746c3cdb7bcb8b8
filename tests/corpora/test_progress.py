from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from corpora.editing.annotating import add_annotation, delete_annotation
from corpora.layers import layer_of
from corpora.models import Assignment, Change, Completion, Document
from corpora.team.assigning import assign
from subjsite.accounts.members import add_member, remove_member
from subjsite.accounts.projects import change_project


@pytest.fixture
def documents(load, annotator, colleague):
    return list(load([{"name": f"d{n}", "text": f"Critics denounced plan {n}."} for n in range(4)]).documents.all())


@pytest.fixture
def rows(api_as):
    def seen_by(user, **filters):
        return {row["username"]: row for row in api_as(user).get("/api/v1/projects/lab/progress/", filters).json()}

    return seen_by


def work(user, document, spans, days_ago=0):
    """Mark some spans and finish the document."""
    layer, at = layer_of(user, document.corpus_id), timezone.now() - timedelta(days_ago)
    made = [
        add_annotation(author=user, document=document, layer=layer, type="agent", start=0, end=n) for n in range(spans)
    ]
    Change.objects.filter(document=document, layer=layer).update(at=at)
    Completion.any_work.create(document=document, layer=layer, at=at)
    return made


def test_rates_are_means_over_the_days_worked_lately(rows, documents, annotator, curator):
    work(annotator, documents[0], 5, days_ago=30)
    work(annotator, documents[1], 4, days_ago=3)
    work(annotator, documents[2], 2)
    [regretted] = work(annotator, documents[3], 1)
    delete_annotation(author=annotator, annotation=regretted, revision=1)
    row = rows(curator)["annotator"]
    assert (row["finished"], row["assigned"], row["annotations"]) == (4, 4, 11)
    assert (row["days_worked"], row["documents_a_day"], row["annotations_a_day"]) == (2, 1.5, 3)
    assert rows(curator)["colleague"]["documents_a_day"] is None


def test_work_outside_the_queue_and_in_deleted_documents_is_not_progress(rows, documents, annotator, curator):
    assign(corpus=documents[0].corpus, people=["annotator", "colleague"], per_document=1, overlap=0, seed=0)
    own, binned = (place.document for place in Assignment.objects.filter(user=annotator))
    for document in (own, binned, Assignment.objects.exclude(user=annotator).first().document):
        work(annotator, document, 1)
    Document.objects.filter(pk=binned.pk).update(deleted_at=timezone.now())
    row = rows(curator)["annotator"]
    assert (row["finished"], row["assigned"], row["also_finished"], row["annotations"]) == (1, 1, 1, 2)


def test_the_dashboard_narrows_to_one_corpus(rows, documents, load, curator):
    other = load([{"text": "More."}], corpus="blogs")
    assert (rows(curator)["annotator"]["assigned"], rows(curator, corpus=other.pk)["annotator"]["assigned"]) == (5, 1)


def test_a_blind_annotator_sees_only_their_own_row(rows, browse_as, documents, annotator, colleague, project):
    work(colleague, documents[0], 1)
    assert list(rows(annotator)) == ["annotator"]
    assert "colleague" not in browse_as(annotator).get("/projects/lab/progress/").text
    change_project(project, blind=False)
    assert list(rows(annotator)) == ["annotator", "colleague"]


def test_a_removed_members_work_still_shows(rows, documents, annotator, curator):
    work(annotator, documents[0], 2)
    remove_member(annotator.memberships.get())
    row = rows(curator)["annotator"]
    assert (row["role"], row["finished"], row["assigned"], row["annotations"]) == (None, 1, 1, 2)


def test_more_people_and_corpora_take_no_more_queries(browse_as, documents, load, curator, annotator, project):
    pages = browse_as(curator)
    work(annotator, documents[0], 1)

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert pages.get("/projects/lab/progress/").status_code == 200
        return len(made)

    few = queries()
    for name in "abc":
        user, corpus = add_member(project=project, username=name, role="annotator").user, load([{"text": name}], name)
        assign(corpus=corpus, people=[name], per_document=1, overlap=0, seed=0)
        work(user, corpus.documents.get(), 1)
    assert queries() == few <= 15


@pytest.mark.parametrize("page", ["progress", "queue"])
def test_a_project_without_documents_says_what_to_do(browse_as, curator, page):
    assert "Import some" in browse_as(curator).get(f"/projects/lab/{page}/").text
