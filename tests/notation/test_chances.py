from collections import Counter
from fractions import Fraction
from math import prod

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright import Invalid, TooBig, notation
from rulewright.dice.rollers import Roller
from rulewright.protocol.odds import odds


class EveryFace(Roller):
    """Gives each sequence of faces in turn, like an odometer. A reroll is offered only the faces that end it."""

    def __init__(self):
        super().__init__()
        self.wheels, self.used = [], 0

    def fill(self, pool):
        faces = range(pool.first_face, pool.first_face + pool.sides)
        if pool.purpose.endswith("reroll") and "r=1" in pool.purpose:
            faces = [face for face in faces if face != 1]
        while len(self.wheels) < self.used + pool.count:
            self.wheels.append([0, len(faces)])
        pool.faces = tuple(faces[at] for at, _ in self.wheels[self.used : self.used + pool.count])
        self.used += pool.count

    def turn(self):
        self.start()
        self.used = 0
        while self.wheels and self.wheels[-1][0] == self.wheels[-1][1] - 1:
            self.wheels.pop()
        if self.wheels:
            self.wheels[-1][0] += 1
        return bool(self.wheels)


def by_every_face(text, explode_limit):
    dice, chances = EveryFace(), Counter()
    while True:
        total = notation.roll(text, dice, explode_limit=explode_limit).total
        chances[total] += Fraction(1, prod(size for _, size in dice.wheels))
        if not dice.turn():
            return chances


def check(text, explode_limit=2):
    found = notation.distribution(text, explode_limit=explode_limit)
    assert dict(found) == by_every_face(text, explode_limit)
    assert sum(found.values()) == 1


KEEPS = ["kh1", "kh2", "kl1", "kl2", "dh1", "dl1", "dl2", "k0", "k9"]
OTHERS = ["ro<2", "xo1", "e3", "!!1", "min2", "max2", "min1", "max0"]


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    st.sampled_from(["1d3", "2d3", "3d2", "2dF", "4d2"]),
    st.lists(st.sampled_from(KEEPS), max_size=2),
    st.lists(st.sampled_from(OTHERS), max_size=2),
    st.sampled_from(["", "", "cs", "cs>=2"]),
    st.data(),
)
def test_modifiers_in_any_order_equal_trying_every_face(dice, keeps, others, counting, data):
    modifiers = data.draw(st.permutations(keeps + others))
    check(dice + "".join(modifiers) + counting, explode_limit=1 if dice == "4d2" else 2)


@pytest.mark.parametrize(
    "text",
    [
        *("5d4dh1dl1", "6d3dh2dl1", "5d3dl2dh1ro1", "5d4kh3kl1", "5d4kl3", "4dFkh2", "4d3kh2!", "4d3dl1dh1cs2"),
        *("3d4r=1kh2", "3d4kl2r=1", "3d3kh2r=1kl1", "2d3!!r=1", "3d3!kh2", "3d3!dl1dh1", "3d3kh2!kh2", "2d3xo>0k3"),
        *("2d4!>=3kh2", "2d4!<3dl1", "2d4!1kl2cs2", "3d3xokh2ro1", "2d4!>2dh1dl1", "2d3e2kh2", "2d3!k0"),
        *("5d5kh2", "5d2kh4", "4d6kl2", "6d3kh5", "3d6min2kh2", "3d6r=1kl2", "3d2max1kh2"),
        *("3d3r=1!kh2", "3d3ro1!kl2", "2d3e2kh3", "2d3e2xokh99", "2d3xo!!kh2", "2d3e2kh2!cs", "3dFe0kl2", "2d3e2k1"),
        *("8d3dl1", "10d2dh2", "8d3dl1cs>=2"),
        *("2d40", "d40*3+d40*6", "d30-d30", "d30*1000+d30", "-2d4/d3", "d4*d4>=2d3", "d6<d4", "d6=d4", "d6<=3", "d6>9"),
    ],
)
def test_each_way_of_working_equals_trying_every_face(text):
    check(text)


def test_big_pools_agree_with_other_ways_of_working():
    assert notation.distribution("60d6") == notation.distribution("+".join(["2d6"] * 30))
    assert notation.distribution("12d6kh5") == notation.distribution("12d6kh9min1kh5")
    assert notation.distribution("7d6!!dl1", explode_limit=1) == notation.distribution(
        "7d6!!dl1min1dl0", explode_limit=1
    )
    assert notation.distribution("9d4dh2dl3") == notation.distribution("9d4dh2min1dl3")
    assert notation.distribution("5d6!>=5kh3") == notation.distribution("5d6!>=5min1kh3")
    assert notation.distribution("9d20!kh5") == notation.distribution("9d20!min1kh5")
    assert notation.distribution("5d6r1!kh3") == notation.distribution("5d6r1!kh3min1dl0")
    assert notation.distribution("9d20r1!kh5") == notation.distribution("105-9d20r20!1kl5")
    assert notation.distribution("4d6!dl1") == notation.distribution("4d6!min1dl1")
    assert notation.distribution("40d8kh15") == notation.distribution("135-40d8kl15")
    assert notation.distribution("30d6kh12").map(lambda total: total + 12) == notation.distribution("30d7r1kh12")
    assert notation.distribution("100d1000kh10").mean == sum(
        notation.distribution(f"100d1000kh{rank}kl1").mean for rank in range(1, 11)
    )
    assert notation.distribution("12d6dl2") == notation.distribution("12d6dl1min1dl1")
    assert notation.distribution("11d3dh2xo") == notation.distribution("11d3dh1min1dh1xo")
    assert notation.distribution("1000d6dl1").mean == 3500 - notation.distribution("1000d6kl1").mean
    assert notation.distribution("100d20kh10")[10] == Fraction(1, 20**100)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("total > 2.5 and not total == 4", [[False, "3/4"], [True, "1/4"]]),
        (["total < 2", "total >= 4"], [[[False, False], "1/2"], [[False, True], "1/4"], [[True, False], "1/4"]]),
        (["total", "total > 3"], [[[1, False], "1/4"], [[2, False], "1/4"], [[3, False], "1/4"], [[4, True], "1/4"]]),
    ],
)
def test_measures(measure, expected):
    assert odds({"notation": "d4", "measure": measure})["distribution"] == expected


@pytest.mark.parametrize(
    "fields",
    [
        {"notation": "6/(d6-1)"},
        {"measure": "totl"},
        {"method": "guess"},
        {"explode_limit": True},
        {"explode_limit": -1},
        {"method": "simulate", "seed": []},
        {"repeat": 2},
    ],
)
def test_bad_requests(fields):
    with pytest.raises(Invalid):
        odds({"notation": "d6"} | fields)


@pytest.mark.parametrize(
    "text", ["100000d6", "1000d1000000", "50000d6kh25000", "1000d6r1!kh500", "d100000*d100000", "d6" + "k" * 900]
)
def test_too_big(text):
    with pytest.raises(TooBig, match="simulate"):
        odds({"notation": text})


def test_floats_reach_past_exact_odds():
    reply = odds({"notation": "20000d6", "method": "float"})
    assert not reply["exact"]
    assert float(reply["mean"]) == pytest.approx(70_000, rel=1e-10)


@pytest.mark.parametrize("method", [{"method": "float"}, {"method": "simulate", "seed": 3, "trials": 2_000}])
def test_an_estimate_is_within_its_stated_error(method):
    request = {"notation": "30d6+4d6kh3 > 115"}
    reply = odds(request | method)
    assert not reply["exact"]
    assert abs(float(reply["mean"]) - Fraction(odds(request)["mean"])) < float(reply["error_bound"]) < 0.05
    assert reply == odds(request | method)
