from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright.dice.digits import percent
from rulewright.reports.numbers import change, number, one_in, with_error
from tests.properties import examples


@pytest.mark.parametrize(
    ("chance", "as_percent", "as_one_in"),
    [
        (F(0), "0%", "never"),
        (F(1), "100%", "always"),
        (F(1, 12), "8.33%", "1 in 12"),
        (F(11, 12), "91.67%", "11 in 12"),
        (F(7, 36), "19.44%", "1 in 5.1"),
        (F(27, 40), "67.50%", "about 2 in 3"),
        (F(1, 1296), "0.077%", "1 in 1,296"),
        (F(99_999, 100_000), "99.999%", "all but 1 in 100,000"),
        (F(1, 10**5000), "1e-4998%", "1 in 1e+5000"),
        (1 - F(1, 10**50), ">99.9999%", "all but 1 in 1e+50"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_chances(chance, as_percent, as_one_in):
    assert (percent(chance), one_in(chance)) == (as_percent, as_one_in)


@examples(50)
@given(st.integers(2, 10**9))
def test_a_possibility_never_looks_certain(size):
    assert float(percent(F(1, size))[:-1]) == pytest.approx(100 / size, rel=0.06)
    assert float(percent(1 - F(1, size)).strip(">%")) < 100


@pytest.mark.parametrize("places", [None, 0, 2])
def test_a_chance_and_its_opposite_add_up_to_100(places):
    for chance in (F(top, bottom) for bottom in (3, 8, 32, 40, 160) for top in range(1, bottom)):
        assert F(percent(chance, places)[:-1]) + F(percent(1 - chance, places)[:-1]) == 100
    assert [percent(F(1, 1296)), percent(F(1295, 1296))] == ["0.077%", "99.923%"]


def test_whole_percentages():
    chances = 0, F(1, 300), F(1, 8), F(7, 8), F(299, 300), 1
    assert [percent(each, 0) for each in chances] == ["0%", "<1%", "12%", "88%", ">99%", "100%"]


def test_an_error_still_holds_once_it_and_its_mean_are_rounded():
    assert with_error(F(31449, 10000), 0.001) == "3.1449 ± 0.0010"
    assert with_error(F(22, 7), 0.121) == "3.14 ± 0.13"
    assert with_error(F(123_456, 10), 250.0) == "12,346 ± 260"
    assert with_error(F(3), 0.0) == "3 ± 0"


def test_means_and_changes():
    assert [number(each) for each in (F(7, 2), 1750, F(1, 300), F(-1, 3))] == ["3.50", "1,750", "0.0033", "-0.33"]
    assert [change(F(-1, 6), chance=True), change(F(1, 2), chance=False)] == ["−16.67 pts", "+0.50"]
    assert change(0, chance=True) == "same"
