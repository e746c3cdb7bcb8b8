"""Figures that others have published."""

import pytest
from pytest import approx

from corpora.agreement.measures.labels import label_agreement
from corpora.agreement.measures.unitizing import disagreement, unitizing_alpha
from tests.agreement.examples import from_coders, from_items, from_table, values

FLEISS_1971 = """444444 222555 233335 555555 222444 113333 333355 113334 114444 555555
144444 124444 222333 144444 224445 333335 111455 111112 224444 133555
555555 244444 224555 114444 144445 222224 111155 224444 133333 555555"""
HAYES_KRIPPENDORFF_2007 = """112.2 1101. 2333. .00.0 000.0 000.0 102.1 1.20. 222.2 2111. .100. 0000. 1222. 33223
111.1 111.1 212.2 1233. 1101. 000.0 0011. 00.00 2333. 0000. 12.22 0111. 00010 1212. 1122. 112.2 110.0 2121. 22.22
3222. 222.2 223.2 222.2 22.12 2222. 111.1"""


def exactly(value):
    return approx(value, abs=5e-7)


@pytest.mark.parametrize(
    ("table", "observed", "kappa"),
    [
        pytest.param([[88, 14, 18], [10, 40, 10], [2, 6, 12]], 0.70, 0.491525, id="Cohen 1960"),
        pytest.param([[25, 12, 3], [13, 2, 15], [12, 16, 2]], 0.29, -0.092308, id="Cohen 1960, below chance"),
        pytest.param(
            [[123, 14, 24, 0], [16, 73, 5, 2], [14, 2, 167, 1], [0, 3, 0, 3]], 0.818792, 0.722006, id="Wilson 2005"
        ),
        pytest.param([[112, 16], [6, 44]], 0.876404, 0.711635, id="Riloff 2003, table 1"),
        pytest.param([[106, 9], [0, 44]], 0.943396, 0.866995, id="Riloff 2003, table 2"),
    ],
)
def test_cohens_kappa(table, observed, kappa):
    [pair] = label_agreement(from_table(table))["pairs"]
    assert values(pair, "observed", "kappa") == exactly([observed, kappa])


def test_fleiss_kappa_and_alpha_of_the_psychiatric_diagnoses():
    team = label_agreement(from_items(FLEISS_1971))["team"]
    assert values(team, "fleiss_kappa", "krippendorff_alpha") == exactly([0.430245, 0.433410])


def test_alpha_of_binary_data():
    team = label_agreement(from_coders("1100000000", "0110010100"))["team"]
    assert team["krippendorff_alpha"]["value"] == exactly(0.095238)


@pytest.mark.parametrize(
    ("level", "alpha"), [("nominal", 0.743421), ("ordinal", 0.815388), ("interval", 0.849107), ("ratio", 0.797403)]
)
def test_alpha_with_missing_values_drops_the_item_that_has_one_label(level, alpha):
    ratings = from_coders("123321412...", "1233224125.3", ".3332342251.", "12332441251.")
    figure = label_agreement(ratings, level=level)["team"]["krippendorff_alpha"]
    assert (figure["value"], figure["count"]) == (exactly(alpha), 11)


def test_ordinal_alpha_of_hayes_and_krippendorff():
    team = label_agreement(from_items(HAYES_KRIPPENDORFF_2007), level="ordinal")["team"]
    assert team["krippendorff_alpha"]["value"] == approx(0.7598, abs=5e-5)


def test_unitizing_alpha_of_krippendorff_2004():
    def category(*raters):
        return disagreement([[(start - 150, start - 150 + size) for start, size in units] for units in raters], 300)

    c = category([(225, 70), (370, 30)], [(220, 80), (355, 20), (400, 20)])
    k = category([(180, 60), (300, 50)], [(180, 60), (300, 50)])
    assert [c.observed, c.expected, k.observed, k.expected] == exactly([0.014444, 0.053222, 0, 0.048979])
    assert [unitizing_alpha(each)["value"] for each in ([c], [k], [c, k])] == exactly([0.728599, 1, 0.858665])
