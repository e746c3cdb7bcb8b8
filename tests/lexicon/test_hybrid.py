import io

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge

from lexicon.algorithms import hybrid as method
from lexicon.algorithms.extractions import PatternTable
from lexicon.algorithms.hybrid import company, hybrid, ranking_of
from lexicon.algorithms.hybrid_ranking import RIDGE, Ranking
from lexicon.algorithms.patterns import Reading

SEEDS = {"outrage", "hatred", "delight", "twit"}
FEELINGS = ["anger", "grief", "joy", "scorn"]
FOOD, VEHICLES = ["apple", "banana", "peach", "pear"], ["bus", "car", "train", "truck"]


def table(patterns):
    words = [word for own in patterns.values() for word in own]
    return PatternTable.of([Reading(words, [pattern for pattern, own in patterns.items() for _ in own], words)])


TABLES = {
    "noun": table({"voiced <dobj>": [*FEELINGS, "outrage"], "saw <dobj>": [*FOOD, *VEHICLES, "anger"]}),
    "adj": table({"very <adj>": ["hateful", "wooden", "annual", "digital", "northern"]}),
    "verb": table({"they <verb>": ["despise", "install", "walk", "measure", "print"]}),
}


@pytest.fixture(scope="module")
def ranking():
    return ranking_of(TABLES, SEEDS)


def proposed(ranking, pos="noun"):
    return [proposal.word for proposal in hybrid(ranking, TABLES, SEEDS) if proposal.pos == pos]


def test_noun_seeds_find_subjective_words_of_each_part_of_speech_and_are_not_proposed(ranking):
    assert sorted(proposed(ranking)[:4]) == FEELINGS
    assert sorted(proposed(ranking)[4:]) == sorted(FOOD + VEHICLES)
    assert (proposed(ranking, "adj")[0], proposed(ranking, "verb")[0]) == ("hateful", "despise")


def test_a_words_best_evidence_is_the_pattern_that_it_shares_with_other_feelings(ranking):
    [anger] = [proposal for proposal in hybrid(ranking, TABLES, SEEDS) if proposal.word == "anger"]
    assert anger.patterns == ["voiced <dobj>", "saw <dobj>"]


@pytest.mark.parametrize(("lifted", "other"), [("apple", "truck"), ("truck", "apple")])
def test_the_same_word_scores_higher_in_the_company_of_feelings(lifted, other):
    def score(beside_feelings, beside_things):
        things = sorted({*FOOD, *VEHICLES} - {lifted, other})
        nouns = table({"a": [*FEELINGS, beside_feelings], "b": [*things, beside_things]})
        ranking = ranking_of({"noun": nouns}, SEEDS)
        return ranking.scores()[ranking.places[lifted, "noun"]]

    assert score(lifted, other) > score(other, lifted)


def test_company_is_the_shrunk_mean_of_the_other_words():
    """The patterns hold {a, b} and {a, b, c}, so their words count 1/4 and 1/5. No pattern extracts d."""
    found = company(csr_array([[1.0, 1, 0, 0], [1, 1, 1, 0]]), np.array([1.0, 2, -3, 9]))
    both = 1 / 4 + 2 / 5 + 2
    assert found == pytest.approx([(2 / 4 - 1 / 5) / both, (1 / 4 - 2 / 5) / both, (3 / 5) / (2 / 5 + 2), 0])


def test_verdicts_are_learnt_as_scikit_learns_ridge_learns_them(ranking):
    verdicts = {("apple", "noun"): True, ("joy", "noun"): False, ("walk", "verb"): True}
    judged, features = [ranking.places[word] for word in verdicts], ranking.features.astype(float)
    ridge = Ridge(RIDGE, fit_intercept=False).fit(features[judged], [1, 0, 1] - ranking.prior[judged])
    taught = ranking.taught(verdicts | {("unseen", "noun"): True})
    assert taught.scores() == pytest.approx(ranking.prior + ridge.predict(features), abs=1e-8)
    assert "joy" not in proposed(taught)


def test_a_run_is_repeatable_and_its_stored_form_ranks_alike(ranking):
    again = ranking_of(dict(reversed(TABLES.items())), sorted(SEEDS, reverse=True)).taught({("bus", "noun"): False})
    stored = Ranking.read(io.BytesIO(ranking.taught({("bus", "noun"): False}).to_bytes()))
    assert list(hybrid(again, TABLES, SEEDS)) == list(hybrid(stored, TABLES, SEEDS))


def test_past_the_limit_the_most_used_words_are_kept(monkeypatch):
    monkeypatch.setattr(method, "MAX_VOCABULARY", 1)
    tables = {"noun": TABLES["noun"], "verb": table({})}
    [only] = hybrid(ranking_of(tables, SEEDS), tables, SEEDS)
    assert only.word == "anger" and np.isfinite(only.score)
