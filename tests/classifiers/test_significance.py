"""The tests of significance, against published values and arithmetic, and the cells that show them."""

import math

import pytest

from classifiers.algorithms.learning import Answer, Outcome
from classifiers.algorithms.significance import Significance, mcnemar, paired_t_test
from classifiers.algorithms.tasks import Case, Text
from classifiers.experiments import tabling
from subjsite.table_files import csv_of, latex_of, text_of
from subjsite.tables import Cell, Table
from tests.classifiers.examples import O, S


def paired(only_first, only_second, both=30, neither=7):
    pairs = [(True, False)] * only_first + [(False, True)] * only_second + [(True, True)] * both
    return list(zip(*pairs, *[(False, False)] * neither, strict=True))


def outcomes(*folds):
    """Each fold is one document: a string of answers, 1 for subjective, to cases that are all subjective."""
    return [
        Outcome(Text(None, key=str(fold)), Case(0, 0, 1), S, Answer(S if answer == "1" else O), fold)
        for fold, answers in enumerate(folds)
        for answer in answers
    ]


@pytest.mark.parametrize(("first", "second"), [(0, 6), (6, 16), (17, 7)])
def test_mcnemar_is_the_binomial_test_for_few_discordant_cases(first, second):
    tail = sum(math.comb(first + second, k) for k in range(min(first, second) + 1)) / 2 ** (first + second)
    assert mcnemar(*paired(first, second)) == (pytest.approx(2 * tail), first + second, "")


def test_mcnemar_is_the_corrected_chi_square_for_many():
    statistic = (abs(150 - 86) - 1) ** 2 / (150 + 86)
    assert mcnemar(*paired(150, 86)).p == pytest.approx(math.erfc(math.sqrt(statistic / 2)))


def test_a_tie_has_a_p_of_one():
    assert mcnemar(*paired(3, 3)).p == mcnemar(*paired(40, 40)).p == 1


def test_the_t_test_gives_the_value_of_students_sleep_data():
    """Student (1908): t = 4.062 with 9 degrees of freedom."""
    first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
    second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
    assert paired_t_test(first, second) == (pytest.approx(0.002833, abs=5e-7), 10, "")


@pytest.mark.parametrize(
    ("test", "first", "second", "reason"),
    [
        (mcnemar, *paired(0, 0), "same cases"),
        (mcnemar, [], [], "same cases"),
        (paired_t_test, [0.5], [0.7], "two folds"),
        (paired_t_test, [0.3, 0.8, 0.6], [0.2, 0.7, 0.5], "same in every fold"),
    ],
)
def test_an_undefined_test_says_why(test, first, second, reason):
    found = test(first, second)
    assert found.p is None
    assert reason in found.reason


def test_outcomes_are_paired_by_case_or_by_fold():
    first, second = outcomes("1111", "1111"), outcomes("0111", "0001")
    assert tabling.p_by_case(first, second).figure["value"] == pytest.approx(2 / 2**4)
    # The differences are 0.25 and 0.75, so t = 2, whose distribution with one degree of freedom is Cauchy's.
    assert tabling.p_by_fold(first, second).figure["value"] == pytest.approx(1 - 2 * math.atan(2) / math.pi)


def test_cells_have_their_counts_or_the_reason_that_they_are_undefined():
    tally = tabling.tally_of(outcomes("1110"))
    assert str(tabling.accuracy(tally)) == "0.750 [0.301, 0.954]"  # Wilson's interval for 3 of 4
    assert [*map(str, tabling.precision_recall_f(tally, S))] == ["1.000", "0.750", "0.857"]
    assert [*map(str, tabling.precision_recall_f(tally, O))] == ["0.000", "undefined", "0.000"]
    assert tabling.baseline(tally).figure == {"value": 1, "interval": None, "count": 4, "reason": ""}
    assert str(tabling.accuracy(tabling.tally_of([]))) == "undefined"


def test_a_tiny_p_is_never_printed_as_zero_and_is_stored_whole():
    row = [Cell("A"), tabling.p_value(Significance(3e-20, 90))]
    table = Table.from_data(Table("t", "T", ["Name", "p"], [row]).to_data())
    assert "< 0.001" in "".join(text_of(table))
    assert rb"\textless{} 0.001" in latex_of([table])
    assert b"T,A,p,3e-20,,,90," in csv_of([table])


def test_every_form_of_a_lacking_table_says_what_is_missing():
    table = tabling.lacking("t", "Table 1", "Tag some senses.")
    assert list(text_of(table)) == ["Table 1", "  Tag some senses.", ""]
    assert latex_of([table]) == b"Table 1. Tag some senses.\n"
    assert csv_of([table]).endswith(b"Table 1,,,,,,,Tag some senses.\r\n")


def test_latex_continues_a_long_table_and_shrinks_a_wide_one():
    long = latex_of([Table("t", "T", ["Word"], [[Cell(f"word{n}")] for n in range(80)])]).decode()
    assert (long.count("word"), long.count(r"\begin{table}"), long.count("T, continued.")) == (80, 3, 2)
    assert "resizebox" not in long
    assert rb"\resizebox{\linewidth}" in latex_of([Table("t", "T", ["Precision"] * 9, [[Cell(1)] * 9])])
