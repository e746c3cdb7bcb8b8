from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from corpora.team.sharing import share_out


@st.composite
def plans(draw):
    people = range(draw(st.integers(1, 7)))
    return {
        "documents": range(draw(st.integers(0, 120))),
        "people": people,
        "per_document": draw(st.integers(1, len(people))),
        "overlap": draw(st.sampled_from([0, 0.1, 0.25, 0.5, 1])),
        "seed": draw(st.integers(0, 1000)),
    }


def spread(counts, keys):
    return max((counts[key] for key in keys), default=0) - min((counts[key] for key in keys), default=0)


@given(plans())
def test_the_chosen_share_gets_that_many_different_people_and_the_rest_one(plan):
    sizes = sorted(len(set(team)) for team in share_out(**plan).values())
    shared = round(len(plan["documents"]) * plan["overlap"])
    assert sizes == [1] * (len(plan["documents"]) - shared) + [plan["per_document"]] * shared


@given(plans())
def test_people_and_pairs_are_balanced(plan):
    teams = share_out(**plan).values()
    assert spread(Counter(person for team in teams for person in team), plan["people"]) <= 1
    pairs = Counter(pair for team in teams for pair in combinations(sorted(team), 2))
    assert spread(pairs, list(combinations(plan["people"], 2))) <= 4


@given(plans(), st.dictionaries(st.integers(0, 30), st.sets(st.integers(0, 9), max_size=3)))
def test_kept_people_stay_and_no_team_grows_past_its_size(plan, kept):
    for document, team in share_out(**plan, kept=kept).items():
        held = kept.get(document, set())
        assert held <= set(team) <= held | set(plan["people"])
        assert 1 <= len(team) == len(set(team)) <= max(len(held), plan["per_document"])


def test_the_seed_decides_the_draw():
    first, again, other = (share_out(range(40), range(4), per_document=2, overlap=0.5, seed=s) for s in (1, 1, 2))
    assert first == again != other


def test_kept_work_counts_towards_the_load_and_the_overlap():
    kept = {0: [0, 1], 1: [0], 2: [0], 3: [0]}
    teams = share_out(range(10), range(2), per_document=2, overlap=0.1, seed=0, kept=kept)
    assert [document for document, team in teams.items() if len(team) == 2] == [0]
    assert sorted(Counter(person for team in teams.values() for person in team).values()) == [5, 6]


def test_someone_who_is_well_ahead_still_overlaps_with_everyone():
    kept = {document: [0] for document in range(60)}
    teams = share_out(range(300), range(3), per_document=2, overlap=0.2, seed=0, kept=kept).values()
    assert Counter(person for team in teams for person in team) == {0: 120, 1: 120, 2: 120}
    assert Counter(tuple(sorted(team)) for team in teams if len(team) == 2) == {(0, 1): 20, (0, 2): 20, (1, 2): 20}
