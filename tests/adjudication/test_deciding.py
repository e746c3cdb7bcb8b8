"""Adjudicating one document, through REST and on its page."""

import re
from csv import DictReader

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpora.editing.annotating import add_annotation, change_annotation, delete_annotation
from corpora.models import Completion
from corpora.reference import Reference
from corpora.schemes.carrying import carry
from corpora.schemes.editing import change_part, delete_part
from corpora.schemes.parts import Part
from tests.adjudication.work import TEXT, gold_of, quarrel, record, span


class Bench:
    def __init__(self, api, document):
        self.api, self.document, self.url = api, document, f"/api/v1/documents/{document.pk}"

    def board(self, **query):
        return self.api.get(f"{self.url}/adjudication/", query).json()

    def case(self, words):
        spans = [(case, case["versions"] or [case["gold"]]) for case in self.board()["cases"]]
        return next(case for case, found in spans if words in (TEXT[each["start"] : each["end"]] for each in found))

    def decide(self, case, action, expect=200, **fields):
        case = self.case(case) if isinstance(case, str) else case
        body = {"case": case["key"], "revision": case["revision"], "action": action, **fields}
        answer = self.api.post(f"{self.url}/decisions/", body)
        assert answer.status_code == expect, answer.json()
        return answer.json()

    def merge(self, expect=200, **fields):
        answer = self.api.post(f"{self.url}/adjudication/", {"revision": self.board()["revision"], **fields})
        assert answer.status_code == expect, answer.json()
        return answer.json()

    def settle_all(self):
        self.decide("Critics", "take", version=1)
        self.decide("the plan", "take", version=0)
        self.decide("passed", "reject")

    @property
    def gold(self):
        return gold_of(self.document)


@pytest.fixture
def bench_for(load, api_as, curator):
    return lambda *records: Bench(api_as(curator), load(records).documents.earliest("pk"))


@pytest.fixture
def bench(bench_for, annotator, colleague):
    bench = bench_for(quarrel(people=("annotator", "colleague")))
    for user in (annotator, colleague):
        bench.document.corpus.layers.filter(name=user.username).update(user=user)
    return bench


def test_opening_the_pages_shows_the_disputes_and_writes_nothing(bench, browse_as, curator):
    pages = browse_as(curator)
    with CaptureQueriesContext(connection) as queries:
        assert pages.get(f"/documents/{bench.document.pk}/adjudicate/").status_code == 200
        assert "1 document awaits" in pages.get(f"/corpora/{bench.document.corpus_id}/adjudication/").text
        assert [case["status"] for case in bench.board()["cases"]] == ["open", "agreed", "open", "open"]
    assert not [query for query in queries if re.match(r'(INSERT INTO|UPDATE|DELETE FROM) "corpora', query["sql"])]


def test_finishing_fills_gold_with_history_and_provenance_and_leaves_the_annotators_alone(bench, curator):
    theirs = bench.document.annotations.exclude(layer__name="gold").order_by("pk")
    before = list(theirs.values())
    bench.settle_all()
    assert bench.merge(finish=True)["finished"]
    gold = bench.gold
    assert set(gold) == {"Critics", "denounced", "the plan"}
    assert gold["denounced"].links == {"nested-source": [gold["Critics"].pk]}
    assert Completion.objects.filter(document=bench.document, layer__name="gold").exists()
    history = {change.annotation_id: (change.author, change.after) for change in bench.document.changes.all()}
    assert history == {each.pk: (curator, each.state()) for each in gold.values()}
    assert list(theirs.values()) == before
    decisions = {each["annotation"]: each for each in bench.api.get(f"{bench.url}/decisions/").json()["results"]}
    by_rule, by_hand = decisions[gold["denounced"].pk], decisions[gold["Critics"].pk]
    assert (by_rule["rule"], by_rule["taken"]["annotators"]) == ("unanimous", ["annotator", "colleague"])
    assert (by_hand["rule"], by_hand["by"], by_hand["taken"]["annotators"]) == (None, "curator", ["annotator"])
    assert {each["annotation"] for each in by_hand["sources"]} == {each.pk for each in theirs.filter(type="agent")}


def test_gold_cannot_be_finished_while_a_dispute_is_open(bench):
    assert "3 open disputes" in bench.merge(finish=True, expect=400)["detail"]
    assert bench.gold == {}


def test_nor_in_the_gold_editor_until_the_agreed_spans_are_in_gold_too(bench):
    def finish(**fields):
        return bench.api.put(f"{bench.url}/completion/", {"layer": "gold", **fields})

    assert "4 cases" in finish().json()["detail"]
    bench.settle_all()
    assert "1 case " in finish().json()["detail"]
    assert not Completion.any_work.filter(layer__name="gold").exists()
    assert finish(expressions=False).status_code == 200
    bench.merge()
    assert finish().status_code == 200


@pytest.mark.parametrize("kind", ["sentence", "sense"])
@pytest.mark.parametrize("how", ["rejected", "deleted from gold"])
def test_training_and_exports_leave_out_a_rejected_label_that_all_agreed_on(bench_for, curator, kind, how):
    first, second = "Critics denounced the plan.", "It passed on Monday."
    labels = [span(who, words, kind, subjectivity="subjective") for who in ("ann", "bob") for words in (first, second)]
    bench = bench_for(record(*labels))
    if how == "rejected":
        bench.decide(first, "reject")
    bench.merge(finish=True)
    if how != "rejected":
        delete_annotation(author=curator, annotation=bench.gold[first], revision=1)

    def exported(**query):
        answer = bench.api.get(f"/api/v1/corpora/{bench.document.corpus_id}/export.{kind}s.csv", query)
        return [int(row["start"]) for row in DictReader(answer.getvalue().decode("utf-8-sig").splitlines())]

    reference = Reference([bench.document.corpus_id])
    if kind == "sentence":
        read = reference.sentence_labels([(bench.document, [(0, 27), (28, 48)])])
        assert read[bench.document.pk] == [None, "subjective"]
    else:
        assert [tag.start for tag in reference.labels([bench.document], kind)[bench.document.pk]] == [28]
    assert +reference.left_out == {"labels that were rejected in adjudication": 1}
    assert (exported(), exported(layer="ann")) == ([28], [0, 28])
    bench.decide(first, "take", version=0)
    assert exported() == [0, 28]


def test_finishing_names_the_next_document_that_awaits_and_skips_the_bin(bench_for):
    bench = bench_for(record(name="a"), quarrel("binned"), quarrel("c"))
    documents = bench.document.corpus.documents
    documents.filter(name="binned").update(deleted_at="2027-01-02T10:00:00Z")
    assert bench.merge(finish=True)["next"] == documents.get(name="c").pk


def test_a_link_follows_its_target_through_a_later_decision_a_rejection_and_a_change_of_mind(bench):
    bench.merge()
    assert bench.gold["denounced"].links == {}
    bench.decide("Critics", "take", version=0)
    assert bench.gold["denounced"].links == {"nested-source": [bench.gold["Critic"].pk]}
    bench.decide("Critics", "reject")
    assert (bench.gold["denounced"].links, bench.case("denounced")["lost_links"]) == ({}, ["nested-source"])
    bench.decide("Critics", "take", version=1)
    assert bench.gold["denounced"].links == {"nested-source": [bench.gold["Critics"].pk]}
    assert bench.case("denounced")["lost_links"] == []


def test_a_changed_decision_edits_the_same_span_and_can_be_reverted(bench):
    bench.decide("the plan", "take", version=0)
    first = bench.gold["the plan"]
    bench.decide("the plan", "edit", start=22, attributes={"polarity": "both"})
    assert (bench.gold["plan"].pk, bench.gold["plan"].attributes) == (first.pk, {"polarity": "both"})
    assert bench.document.decisions.count() == 1
    bench.api.post(f"/api/v1/changes/{bench.document.changes.latest('pk').pk}/revert/")
    assert bench.gold["the plan"].state() == first.state()


@pytest.mark.parametrize(
    ("action", "fields", "field"),
    [
        ("take", {}, "version"),
        ("take", {"version": 2}, "version"),
        ("take", {"version": -1}, "version"),
        ("take", {"version": 0, "end": 20}, "action"),
        ("keep", {}, "version"),
        ("edit", {"version": 0, "end": 99}, "end"),
        ("edit", {"version": 0, "attributes": {"polarity": "sour"}}, "attributes"),
        ("toss", {}, "action"),
    ],
)
def test_a_decision_that_makes_no_sense_is_refused_by_field(bench, action, fields, field):
    assert field in bench.decide("the plan", action, expect=400, **fields)
    assert not bench.document.decisions.exists()


def test_a_stale_decision_or_merge_gets_409_and_the_board_as_it_stands(bench, colleague):
    plan, passed, board = bench.case("the plan"), bench.case("passed"), bench.board()
    bench.decide(plan, "take", version=0)
    assert bench.decide(plan, "take", version=1, expect=409)["current"] == bench.board()
    theirs = bench.document.annotations.get(type="objective-speech-event")
    change_annotation(author=colleague, annotation=theirs, revision=1, end=40)
    bench.decide(passed, "take", version=0, expect=409)
    bench.merge(revision=board["revision"], expect=409)


def test_a_decision_is_reopened_when_an_annotator_changes_what_it_rested_on(bench, annotator):
    bench.settle_all()
    theirs = bench.document.annotations.get(layer__user=annotator, type="expressive-subjectivity")
    change_annotation(author=annotator, annotation=theirs, revision=1, attributes={"polarity": "both"})
    assert bench.case("the plan")["status"] == "changed"
    bench.merge(finish=True, expect=400)
    bench.decide("the plan", "keep")
    bench.merge(finish=True)
    assert bench.gold["the plan"].attributes == {"polarity": "negative"}


def test_a_late_annotator_reopens_only_what_they_do_not_agree_with(bench_for):
    both = [span(name, words) for name in ("ann", "bob") for words in ("Critics", "the plan")]
    bench = bench_for(record(*both, span("cy", "Critics")))
    bench.merge()
    bench.document.completions.create(layer=bench.document.corpus.layers.get(name="cy"), at="2027-01-03T10:00:00Z")
    assert [case["status"] for case in bench.board()["cases"]] == ["agreed", "changed"]
    assert [case["decision"]["voters"] for case in bench.merge()["cases"]] == [3, 2]
    assert bench.document.changes.count() == 2


def test_a_gold_span_whose_only_source_was_deleted_comes_up_again(bench, colleague):
    bench.decide("passed", "take", version=0)
    theirs = bench.document.annotations.get(layer__user=colleague, type="objective-speech-event")
    delete_annotation(author=colleague, annotation=theirs, revision=1)
    assert (bench.case("passed")["status"], bench.case("passed")["versions"]) == ("changed", [])
    bench.decide("passed", "reject")
    assert bench.gold == {}


def test_renaming_a_type_reopens_nothing(bench, project):
    bench.settle_all()
    carry(project, "agent", lambda state: state | {"type": "target"})
    assert bench.board()["disputes"] == 0


@pytest.mark.parametrize("slot", ["source", None])
def test_a_link_that_waits_for_its_target_follows_its_slot_when_that_is_renamed_or_deleted(bench, project, slot):
    bench.merge()
    part = Part("direct-subjective", slot="nested-source")
    if slot:
        change_part(project=project, part=part, name=slot)
    else:
        delete_part(project=project, part=part, affected=2)
    bench.decide("Critics", "take", version=1)
    assert bench.gold["denounced"].links == ({slot: [bench.gold["Critics"].pk]} if slot else {})


def test_a_gold_label_on_another_attribute_hides_no_dispute_and_survives_the_decision(bench_for):
    values = {"ann": "subjective", "bob": "objective"}
    labels = [span(name, TEXT[:27], "sentence", subjectivity=value) for name, value in values.items()]
    bench = bench_for(record(*labels, span("gold", TEXT[:27], "sentence"), finished=[]))
    bench.document.annotations.filter(layer__name="gold").update(attributes={"label": "politics"})
    assert bench.merge()["disputes"] == 1
    for version, value in enumerate(["objective", "subjective"]):
        bench.decide(TEXT[:27], "take", version=version)
        assert bench.gold[TEXT[:27]].attributes == {"label": "politics", "subjectivity": value}


def test_what_a_curator_did_in_the_gold_editor_stands(bench, curator):
    layer = bench.document.corpus.layers.get(name="gold")
    add_annotation(author=curator, document=bench.document, layer=layer, type="agent", start=0, end=4)
    bench.merge()
    assert set(bench.gold) == {"Crit", "denounced"}
    change_annotation(author=curator, annotation=bench.gold["denounced"], revision=1, links={})
    bench.decide("the plan", "reject")
    bench.decide("passed", "reject")
    bench.merge(finish=True)
    assert {words: each.links for words, each in bench.gold.items()} == {"Crit": {}, "denounced": {}}


def test_adjudicating_labels_says_nothing_about_expressions(bench_for):
    labels = [span(name, TEXT[:27], "sentence", subjectivity="subjective") for name in ("ann", "bob")]
    bench = bench_for(record(*labels, span("ann", "Critics"), finished=["ann"]))
    bench.merge(finish=True)
    assert list(bench.gold) == [TEXT[:27]]
    assert not Completion.any_work.get(layer__name="gold").expressions


def test_a_document_that_one_person_finished_cannot_be_closed_as_empty(bench_for):
    bench_for(record(span("ann", "Critics"), finished=["ann"])).merge(finish=True, expect=400)


def test_hidden_names_are_in_no_answer_and_the_order_of_versions_does_not_depend_on_them(load, api_as, curator):
    people = ("zelda", "yorick")
    documents = load([quarrel("a", people), quarrel("b", people[::-1])]).documents.all()
    one, other = (Bench(api_as(curator), document) for document in documents)
    answers = [one.decide("the plan", "take", version=0, hide_names=True), one.merge(hide_names=True)]
    answers.append(one.api.get(f"{one.url}/decisions/?hide_names=1").json())
    one.api.force_login(curator)
    answers.append(one.api.get(f"/documents/{one.document.pk}/adjudicate/?hide_names=1").text)
    assert not re.search("zelda|yorick|sources", str(answers))
    assert [[(v["end"], v["attributes"]) for v in case["versions"]] for case in one.board()["cases"]] == [
        [(v["end"], v["attributes"]) for v in case["versions"]] for case in other.board()["cases"]
    ]


def test_only_the_projects_curators_adjudicate(bench, api_as, browse_as, annotator, outsider):
    corpus = f"/corpora/{bench.document.corpus_id}/adjudication/"
    for user, status in ((annotator, 403), (outsider, 404)):
        api, pages = api_as(user), browse_as(user)
        for url in (f"{bench.url}/adjudication/", f"{bench.url}/decisions/", f"/api/v1{corpus}"):
            assert api.get(url).status_code == api.post(url).status_code == status
        assert pages.get(corpus).status_code == pages.post(corpus).status_code == status
        assert pages.get(f"/documents/{bench.document.pk}/adjudicate/").status_code == status
