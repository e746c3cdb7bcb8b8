import numpy as np
import pytest

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.sentences.batch import Batch
from classifiers.algorithms.sentences.features import Norms, cases_of, levels_of
from classifiers.algorithms.sentences.sets import WordSets
from tests.classifiers.sentences.examples import ABSURD, RESOURCES, STRONG, clue, parse_of

NORMS = Norms(frozenset({"fool", "rubbish"}), frozenset({"tonne"}), {"length": 4, "subjective": 0.5, "objective": 0.25})


def values(feature_set, *texts, resources=RESOURCES):
    sets = WordSets(resources)
    columns = NORMS.columns(Batch(cases_of(parse_of(*text), sets, resources) for text in texts), sets)[feature_set]
    return {name: [names[code] for code in codes] for name, names, codes in columns}


def test_nouns_count_in_every_set_that_has_them():
    assert values("subjnoun", ["outrage fool fool worry", "fool/VB worry"]) == {
        "BA-Strong nouns": ["two or more", "none"],
        "BA-Weak nouns": ["one", "one"],
        "MB-Strong nouns": ["one", "none"],
    }


def test_runs_of_one_method_are_pooled_and_a_run_for_adjectives_is_no_noun_set():
    sets = {"hybrid-run-1": STRONG, "hybrid-run-2": STRONG[:1], "basilisk-run-3": [ABSURD]}
    resources, text = Resources([*STRONG, ABSURD], sets), ["outrage absurd/JJ"]
    assert values("subjnoun", text, resources=resources) == {"Hybrid-Strong nouns": ["one"]}
    assert values("manual", text, resources=resources) == {"other strong clues": ["one"]}


def test_manual_sets_hold_phrases_and_words_that_are_no_clues():
    sets = {"speech-verbs": [clue("say", "", "verb")], "jwman": [clue("at all", "strong", "anypos")]}
    resources = Resources([], sets | {"negators": [clue("not", "", "anypos")]})
    assert values("manual", ["say/VB not at all", "say at"], resources=resources) == {
        "strong words of jwman": ["one", "none"],
        "weak words of speech-verbs": ["one", "none"],
    }


def test_wbo_leaves_out_will_and_not():
    assert values("wbo", ["she/PRP may/MD often/RB fool rubbish big/JJ", "will/MD not/RB two/CD tonne"]) == {
        "subjective stems": ["two or more", "none"],
        "objective stems": ["none", "one"],
        "pronouns": ["some", "none"],
        "adjectives": ["some", "none"],
        "numbers": ["none", "some"],
        "modals other than “will”": ["some", "none"],
        "adverbs other than “not”": ["some", "none"],
    }


def test_discourse_skips_blank_sentences_stays_in_its_text_and_counts_a_word_once():
    # "fool" is a noun of a set and a subjective stem. The subjective rates are 2/4, 0/2 and 6/6.
    text, none = ["fool rubbish tonne x", "", "tonne x", "worry " * 6], "no such sentence"
    assert values("discourse", text, ["x"]) == {
        "sentence length": ["medium", "low", "high", "low"],
        "subjective clues in the previous sentence": [none, "medium", "low", none],
        "subjective clues in the next sentence": ["low", "high", none, none],
        "objective clues in the previous sentence": [none, "medium", "high", none],
        "objective clues in the next sentence": ["high", "low", none, none],
    }


def test_the_bounds_of_high_and_low_are_inclusive():
    assert levels_of(np.array([10 / 1.3, 7.7, 12.9, 13]), 10).tolist() == [0, 1, 1, 2]


def test_stems_and_means_come_from_labelled_sentences_by_the_papers_thresholds():
    # Half of the 64 words are in the subjective sentence, so a subjective stem needs a precision of 5/8.
    uses = {"edge": (5, 3), "under": (6, 4), "seven": (7, 0), "six": (6, 0), "half": (4, 4), "plain": (4, 21)}
    labelled = ["".join(f"{word} " * own[side] for word, own in uses.items()) for side in (0, 1)]
    batch = Batch([cases_of(parse_of(*labelled, "six " * 9), WordSets(RESOURCES), RESOURCES)])
    norms = Norms.train(batch, np.array([True, False, False]), np.array([False, True, False]))
    assert (norms.subjective_stems, norms.objective_stems) == ({"edge", "seven"}, {"half", "plain"})
    assert norms.means == pytest.approx({"length": 32, "subjective": 15 / 64, "objective": 33 / 64})
