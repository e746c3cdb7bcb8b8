"""Alignment and merging on plain data."""

import random
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.adjudication.merging import MAJORITY, REJECT, RULES, TAKE, UNANIMOUS, Board, Choice
from corpora.records import GOLD, Draft

TEXT = "Critics denounced the plan. It passed on Monday."
NAMES = ("ann", "bob", "cy", "di")
IDS = count(1000)


def draft(layer, start, end, type="agent", *, id=None, links=None, **attributes):
    return Draft(type, start, end, attributes, [], links or {}, layer, id or next(IDS))


def board_of(*drafts, finished=NAMES[:2]):
    return Board(TEXT, drafts, finished)


def apply(board, choices):
    for case, choice in choices.items():
        board.settle(case, choice)
        if case.gold and case.gold.id is None:
            case.gold.id = next(IDS)
    list(board.carry_links(choices))
    return [case.gold for case in board.cases if case.gold]


def merged(board, rule=UNANIMOUS):
    return apply(board, board.proposals(rule))


def shapes(layer):
    """Each span with all that its links lead to and come from, two steps deep, without ids."""
    by_id = {each.id: each for each in layer}

    def shape(span, depth):
        own = (span.type, span.start, span.end, sorted(span.attributes.items()), list(span.fragments))
        if not depth:
            return own
        out = sorted((slot, [shape(by_id[pk], depth - 1) for pk in ids]) for slot, ids in span.links.items())
        back = [shape(other, depth - 1) for other in layer for ids in other.links.values() if span.id in ids]
        return own, out, sorted(back)

    return sorted(shape(span, 2) for span in layer)


def copy_of(layer, name, shuffler):
    """The same work under other ids, made in another order."""
    order = shuffler.sample(layer, len(layer))
    ids = {span.id: next(IDS) for span in order}
    links = [{slot: [ids[pk] for pk in targets] for slot, targets in span.links.items()} for span in order]
    return [replace(span, layer=name, id=ids[span.id], links=own) for span, own in zip(order, links, strict=True)]


@st.composite
def layers(draw):
    """Few places and values, so that stacks are common."""
    size = draw(st.integers(0, 9))
    spans = []
    for pk in range(size):
        start, end = draw(st.sampled_from([(0, 0), (0, 7), (0, 7), (0, 8), (5, 17)]))
        span = Draft(draw(st.sampled_from(["agent", "agent", "target", "sentence"])), start, end, id=pk)
        span.attributes = draw(st.sampled_from([{}, {}, {"polarity": "negative"}]))
        span.fragments = draw(st.sampled_from([[], [], [], [[22, 26]]]))
        targets = st.lists(st.integers(0, size - 1), min_size=1, max_size=2)
        span.links = draw(st.dictionaries(st.sampled_from(["source", "about"]), targets, max_size=2))
        spans.append(span)
    return spans


@settings(max_examples=200)
@given(layers(), st.integers(2, 4), st.sampled_from(RULES), st.integers(0, 99))
def test_merging_identical_layers_changes_nothing(layer, people, rule, seed):
    shuffler = random.Random(seed)
    copies = [span for name in NAMES[:people] for span in copy_of(layer, name, shuffler)]
    board = board_of(*copies, finished=NAMES[:people])
    assert board.disputes(rule) == []
    assert shapes(merged(board, rule)) == shapes(layer)


@given(layers(), layers(), st.integers(0, 99))
def test_two_identical_layers_outvote_a_third_on_expressions(layer, other, seed):
    shuffler = random.Random(seed)
    layer, other = ([replace(span, type="agent", links={}) for span in spans] for spans in (layer, other))
    drafts = [*copy_of(other, "ann", shuffler), *copy_of(layer, "bob", shuffler), *copy_of(layer, "cy", shuffler)]
    assert shapes(merged(board_of(*drafts, finished=NAMES[:3]), MAJORITY)) == shapes(layer)


@given(st.lists(layers(), min_size=2, max_size=4), st.integers(0, 99))
def test_every_span_is_in_one_case_and_no_link_is_lost_in_any_order_of_deciding(work, seed):
    shuffler = random.Random(seed)
    drafts = [span for name, layer in zip(NAMES, work, strict=False) for span in copy_of(layer, name, shuffler)]
    board = board_of(*drafts, finished=NAMES[: len(work)])
    assert sorted(span.id for case in board.cases for span in case.group.drafts) == sorted(s.id for s in drafts)
    assert all(len({span.layer for span in case.group.drafts}) == len(case.group.drafts) for case in board.cases)
    taken = {case: shuffler.choice([None, *case.group.versions]) for case in board.cases}
    for case in shuffler.sample(board.cases, len(board.cases)):
        apply(board, {case: Choice(TAKE, taken[case]) if taken[case] else Choice(REJECT)})
    gold_of = {case.group: case.gold for case in board.cases}
    for case in filter(taken.get, board.cases):
        for slot, targets in taken[case].links.items():
            kept = [gold_of[target].id for target in targets if gold_of[target]]
            assert case.gold.links.get(slot, []) == kept
            assert board.lost_links(case, UNANIMOUS).count(slot) == len(targets) - len(kept)


def test_identical_stacks_that_differ_only_in_how_they_are_wired_still_agree():
    def wired(name, first, crossed):
        targets = [draft(name, 18, 26, "target", id=first + n) for n in range(2)]
        return targets + [draft(name, 8, 17, "attitude", links={"about": [first + (n ^ crossed)]}) for n in range(2)]

    ann = wired("ann", 1, crossed=0)
    assert shapes(merged(board_of(*ann, *wired("bob", 3, crossed=1)))) == shapes(ann)


@pytest.mark.parametrize(
    ("ends", "unanimous", "majority"),
    [
        ([7, 7, 7], TAKE, TAKE),
        ([7, 7, 6], None, TAKE),
        ([7, 7, None], None, TAKE),
        ([7, None, None], None, REJECT),
        ([7, 6, None], None, None),
        ([7, None], None, None),
        ([7, 7, 6, 6], None, None),
        ([7, 7, 6, None], None, None),
    ],
)
def test_an_absent_span_is_a_vote_against_and_ties_stay_open(ends, unanimous, majority):
    drafts = [draft(name, 0, end) for name, end in zip(NAMES, ends, strict=False) if end]
    board = board_of(*drafts, finished=NAMES[: len(ends)])
    [case] = board.cases
    assert [(choice := board.proposal(case, rule)) and choice.action for rule in RULES] == [unanimous, majority]


def test_expressions_of_someone_who_has_not_finished_do_not_count():
    board = board_of(draft("ann", 0, 7), draft("bob", 0, 7), draft("cy", 0, 6), draft("cy", 8, 17))
    assert [(span.start, span.end) for span in merged(board)] == [(0, 7)]


def test_labels_are_voted_on_by_those_who_gave_one_whatever_the_white_space():
    board = board_of(
        draft("ann", 0, 27, "sentence", subjectivity="subjective"),
        draft("cy", 0, 28, "sentence", subjectivity="subjective"),
        draft("ann", 28, 48, "sentence", subjectivity="subjective"),
        draft("bob", 28, 48, "sentence", subjectivity="objective"),
        draft("di", 20, 48, "sentence", subjectivity="objective"),
    )
    assert [(case.group.voters, board.status(case, MAJORITY)) for case in board.cases] == [
        (["ann", "cy"], "agreed"),
        (["di"], "agreed"),
        (["ann", "bob"], "open"),
    ]


def test_spans_that_differ_only_in_a_link_are_disputed():
    agents = [draft(name, 0, 7, id=pk) for pk, name in enumerate(NAMES[:2], 1)]
    board = board_of(*agents, draft("ann", 8, 17, "attitude", links={"source": [1]}), draft("bob", 8, 17, "attitude"))
    assert [len(case.group.versions) for case in board.disputes(MAJORITY)] == [2]


def test_a_span_that_gold_has_is_neither_doubled_nor_replaced():
    own = draft(GOLD, 0, 6, polarity="positive")
    assert merged(board_of(draft("ann", 0, 7), draft("bob", 0, 7), own)) == [own]


def test_nothing_is_merged_into_completed_gold_unasked():
    board = board_of(draft("ann", 0, 7), draft("bob", 0, 7), finished=["ann", "bob", GOLD])
    assert merged(board) == []
    assert len(board.disputes(UNANIMOUS)) == 1
