import pytest
from django.utils import timezone

from corpora.layers import layer_of
from corpora.models import Assignment, Completion, Document
from subjsite.accounts.members import remove_member

BOTH = {"people": ["annotator", "colleague"], "per_document": 2, "overlap": 0.2}


@pytest.fixture
def corpus(load, annotator, colleague):
    return load([{"name": f"d{n}", "text": f"Critics denounced plan {n}."} for n in range(10)])


@pytest.fixture
def ids(corpus):
    return list(corpus.documents.order_by("pk").values_list("pk", flat=True))


@pytest.fixture
def assign(api_as, curator, corpus):
    return lambda **plan: api_as(curator).put(f"/api/v1/corpora/{corpus.pk}/assignment/", BOTH | plan)


@pytest.fixture
def queue(api_as, corpus):
    def of(user, **filters):
        return [row["id"] for row in api_as(user).get(f"/api/v1/corpora/{corpus.pk}/queue/", filters).json()["results"]]

    return of


def finish(user, corpus, pk, **options):
    Completion.any_work.create(document_id=pk, layer=layer_of(user, corpus.pk), at=timezone.now(), **options)


def start(user, corpus, pk):
    layer_of(user, corpus.pk).annotations.create(document_id=pk, type="agent", start=0, end=7)


def test_a_corpus_is_open_to_all_until_it_is_shared_out(
    assign, queue, api_as, annotator, colleague, curator, corpus, ids
):
    assert queue(annotator) == ids
    spread = assign().json()
    assert spread["loads"] == {"annotator": 6, "colleague": 6}
    assert spread["pairs"] == [{"people": ["annotator", "colleague"], "documents": 2}]
    assert spread["plan"] == BOTH | {"seed": 0}
    assert len(set(queue(annotator)) & set(queue(colleague))) == 2
    assert queue(curator) == []
    api_as(curator).delete(f"/api/v1/corpora/{corpus.pk}/assignment/")
    assert queue(annotator) == ids


def test_the_page_offers_the_annotators_and_takes_the_overlap_in_percent(browse_as, curator, corpus):
    pages, url = browse_as(curator), f"/corpora/{corpus.pk}/assignment/"
    page = pages.post(url, pages.get(url).context["form"].initial | {"overlap": 50}, follow=True)
    assert "2 annotators on 50% of the documents" in page.text
    assert Assignment.objects.count() == 15
    assert "open to all" in pages.post(url, {"open": ""}, follow=True).text


@pytest.mark.parametrize(
    ("plan", "field"),
    [
        ({"people": ["annotator", "viewer"]}, "people"),
        ({"people": ["annotator", "outsider"]}, "people"),
        ({"people": ["annotator", "annotator"]}, "per_document"),
        ({"overlap": 20}, "overlap"),
        ({"overlap": "nan"}, "overlap"),
    ],
)
def test_a_plan_that_cannot_work_is_refused_and_the_old_one_stays(assign, viewer, outsider, plan, field):
    assign()
    assert field in assign(**plan).json()
    assert Assignment.objects.count() == 12


def test_assigning_again_keeps_started_and_finished_work(assign, queue, annotator, colleague, corpus, ids):
    start(annotator, corpus, ids[0])
    finish(annotator, corpus, ids[1], expressions=False)
    assign(people=["colleague"], per_document=1)
    assert (queue(annotator), queue(colleague)) == (ids[:2], ids[2:])
    assert queue(annotator, finished=False) == [ids[0]]


def test_what_a_removed_member_left_unfinished_goes_to_others(
    assign, queue, api_as, annotator, colleague, curator, corpus, ids
):
    assign(overlap=1)
    finish(annotator, corpus, ids[0])
    start(annotator, corpus, ids[1])
    remove_member(annotator.memberships.get())
    assert api_as(curator).get(f"/api/v1/corpora/{corpus.pk}/assignment/").json()["stranded"] == 9
    assert assign(people=["colleague"], per_document=1).json()["stranded"] == 0
    assert queue(colleague) == ids[1:]


def test_documents_imported_later_are_reported_as_unassigned(assign, load, browse_as, curator, corpus):
    assign()
    load([{"text": "A late arrival."}])
    assert "No one has 1 document" in browse_as(curator).get(f"/corpora/{corpus.pk}/assignment/").text


def test_next_skips_finished_and_deleted_documents_and_goes_round(browse_as, annotator, colleague, corpus, ids):
    finish(annotator, corpus, ids[1], expressions=False)
    finish(colleague, corpus, ids[3])
    Document.objects.filter(pk=ids[2]).update(deleted_at=timezone.now())
    pages, url = browse_as(annotator), f"/corpora/{corpus.pk}/next/"
    assert pages.get(url, {"after": ids[0], "mode": "sentences"}).url.endswith(f"/{ids[3]}/annotate/?mode=sentences")
    for after in (ids[-1], "", "x", "9" * 30):
        assert pages.get(url, {"after": after}).url.endswith(f"/{ids[0]}/annotate/")


def test_the_end_of_the_queue_leads_to_the_queue_page_with_the_reason(
    assign, browse_as, annotator, curator, corpus, ids
):
    assign(overlap=1)
    pages, url = browse_as(annotator), f"/corpora/{corpus.pk}/next/"
    for pk in ids[1:]:
        finish(annotator, corpus, pk)
    assert "only unfinished document" in pages.get(url, {"after": ids[0]}, follow=True).text
    finish(annotator, corpus, ids[0])
    assert "You have finished all" in pages.get(url, follow=True).text
    assert "is assigned to you" in browse_as(curator).get(url, follow=True).text


def test_the_queue_page_marks_only_the_annotators_own_start(browse_as, annotator, colleague, corpus, ids):
    start(annotator, corpus, ids[0])
    start(colleague, corpus, ids[1])
    finish(annotator, corpus, ids[2])
    page = browse_as(annotator).get("/projects/lab/queue/")
    assert "1 of 10 documents" in page.text
    assert [document.name for document in page.context["page"] if document.started] == ["d0"]
