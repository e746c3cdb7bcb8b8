"""R1 to R4, each on every combination of sense, answer, confidence and company, as the paper has them."""

from itertools import product

from classifiers.algorithms.contextual.features import ClueUse
from classifiers.algorithms.contextual.sense_rules import R2, Trial, overruled
from classifiers.algorithms.learning import Answer
from tests.classifiers.examples import O, S

UNSURE, SURE = 0.6, 0.9
ALONE, ACCOMPANIED = False, True


def changes(rule, labels):
    found = {}
    for sense, label, confidence, company in product((S, O, None), labels, (UNSURE, SURE), (ALONE, ACCOMPANIED)):
        answer = overruled(ClueUse((), (), company, sense), old := Answer(label, confidence), {rule: 0.7})
        if answer != old:
            assert (answer.without_senses, answer.rule) == (label, rule)
            found[sense, label, confidence, company] = answer.label
    return found


def test_r1_trusts_a_subjective_sense_whatever_the_classifier_says():
    assert changes("R1", (S, O)) == {(S, O, sure, near): S for sure in (UNSURE, SURE) for near in (ALONE, ACCOMPANIED)}


def test_r2_trusts_an_objective_sense_only_if_the_classifier_is_unsure_and_the_clue_alone():
    assert changes("R2", (S, O)) == {(O, S, UNSURE, ALONE): O}


def test_r3_makes_a_subjective_sense_polar_only_if_the_classifier_is_unsure():
    expected = {(S, "neutral", UNSURE, near): "polar" for near in (ALONE, ACCOMPANIED)}
    assert changes("R3", ("neutral", "polar")) == expected


def test_r4_makes_an_objective_sense_neutral_only_if_the_classifier_is_unsure_and_the_clue_alone():
    assert changes("R4", ("neutral", "polar")) == {(O, "polar", UNSURE, ALONE): "neutral"}


def test_the_threshold_is_the_lowest_that_leaves_the_most_trials_right():
    def threshold(*pairs):
        return R2.threshold([Trial(ClueUse((), (), ALONE, O), truth, Answer(S, sure)) for sure, truth in pairs])

    assert threshold((0.52, O), (0.62, S), (0.68, O), (0.72, O), (0.88, S), (0.93, O)) == 0.75
    assert threshold((0.52, S)) == threshold() == 0.5
