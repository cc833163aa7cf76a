from collections import Counter
from fractions import Fraction
from functools import partial
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import Invalid, Random, TooBig, notation
from rulewright.common.budget import Budget
from rulewright.dice.arithmetic import Arithmetic
from rulewright.dice.notation.grammar import read
from rulewright.dice.notation.odds import chances
from rulewright.dice.notation.rolling import Throw, roll_term
from rulewright.dice.rollers import Entered, Roller, faces_of
from tests.odds.asking import odds
from tests.properties import examples


class EveryFace(Roller):
    """Gives each sequence of faces in turn, like an odometer. A reroll is offered only the faces that end it."""

    def __init__(self):
        super().__init__()
        self.wheels, self.used = [], 0

    def fill(self, pool):
        faces = pool.kinds[0].every_face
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
    dice, ways, root = EveryFace(), Counter(), read(text)[0].root
    while True:
        total = Throw(partial(roll_term, dice.fill), explode_limit).value(root)
        ways[total, prod(size for _, size in dice.wheels)] += 1
        if not dice.turn():
            break
    found = Counter()
    for (total, out_of), count in ways.items():
        found[total] += Fraction(count, out_of)
    return found


def check(text, explode_limit=2):
    found = notation.distribution(text, explode_limit=explode_limit)
    assert dict(found) == by_every_face(text, explode_limit)
    assert sum(found.values()) == 1


KEEPS = ["kh1", "kh2", "kl1", "kl2", "dh1", "dl1", "dl2", "k0", "k9"]
OTHERS = ["ro<2", "xo1", "e3", "!!1", "min2", "max2", "min1", "max0"]


@examples(60)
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
        *("6d3dl1", "10d2dh2", "9d2dl1cs>=2"),
        *("2d40", "d40*3+d40*6", "d30-d30", "d30*1000+d30", "-2d4/d3", "d4*d4>=2d3", "d6<d4", "d6=d4", "d6<=3", "d6>9"),
    ],
)
def test_each_way_of_working_equals_trying_every_face(text):
    check(text)


@pytest.mark.parametrize(
    "text",
    [
        *("{1d4!, 1d3!}kh1", "(d4, d3, 2)kl2", "{d4, d3, d4, 2d2}dh1dl1", "{d4, d3}", "{d4-d3, d3, d2}kh2cs>=2f<=0"),
        *("{1d5 + 1d4 + 2d3}kh2", "{2d4+2d3}dl1", "{2d4+dF}cs>0f<0", "{2d3!+d4}kh2", "{3d3kh2+2d2xo}dl1", "{3d4}kh2"),
        *("{(d2)d3+d(d3)}kh2", "{d3r=1+d4min2+d2!!}dh1dl1", "{0d6+2d3}k1", "{d3,d4}k0", "{d3,d4}k5", "{d3+2}cs>3"),
        "{" + ",".join(f"d2+{n % 3}*{n}" for n in range(9)) + "}dl1",
        *("repeat(2d3kh1, 3)kh1", "repeat(2d2, 3)cs>=3", "repeat(d3, d3)dl1", "repeat(d3, 0)", "repeat(d2*999, 4)k2"),
        *("max(d4, d3+1, 2)", "min(2d3, d6)", "abs(d4-d4)", "(d3)d3", "(1+1)d4", "2d(d4)", "(d3-2)d4", "(d2)d(d3)!"),
        *("3d{0,0,1,2}", "3d{2,-1,2,5}kh2", "2d{1,3,3,2}!kh2", "2d{1,1,2,3}r=1", "3d{1..3,9}dl1", "3d{0,1000000}kh2"),
        *("3d4cs>=3f1", "3d4cs>=2df<=2", "4d3kh3cs3f1", "2d3!kh2cs3f", "2d4!1!4kh2", "2d4ro1ro2", "2d4ro!=3"),
        *("(d4 >= 3) * 2d3", "if(d4+1 >= 4, 2d3, 0)", "if(d2-1, d3, if(2d2 > 2, 7, d4))", "(d4) != 2"),
        *("let a = d3+1; 2d4cs<(a)", "let a = d3-1; if(a > 0, 6/a, a)", "let a=d3; let b=d3+a; a*b-(a)d2kh(b-2)"),
        *("let a=d3; repeat(d3+a, 2)kh1 + (let a=d2; a*a) + a", "let a=d2; {a, a, d3}dl1", "let n=d3; 2d4min(n)xo>n"),
    ],
)
def test_each_form_equals_trying_every_face(text):
    check(text)
    estimate = odds({"notation": text, "method": "float", "explode_limit": 2})["distribution"]
    exact = notation.distribution(text, explode_limit=2)
    assert {total: float(chance) for total, chance in estimate} == pytest.approx(dict(exact))


def forms(parts):
    two = st.tuples(parts, parts)
    shapes = ["{{{}, {}}}kh1", "({}, {}, d2)dl1", "{{{}, {}}}cs>1f<1", "max({}, {})", "min({}, {})", "{} - {}"]
    shapes += [
        "(({}) > {}) * 2",
        "if({}, {}, a)",
        "(let a = {}; a * {})",
        "repeat({}, 2)kl1 + {}",
        "(min({}, 2))d2 + {}",
    ]
    return st.builds(lambda shape, pair: shape.format(*pair), st.sampled_from(shapes), two)


@examples(30)
@given(st.recursive(st.sampled_from(["a", "1", "d2", "dF", "d{0,2,2}", "d2xo", "2d2kh(a)"]), forms, max_leaves=3))
def test_forms_in_any_mix_equal_trying_every_face_and_roll_alike_in_a_rule(text):
    text = f"let a = d2; {text}"
    check(text, explode_limit=1)
    dice = Random(1)
    total = dice.total_of(text, None, "Roll")
    assert notation.roll(text, Entered(faces_of(dice.pools))).total == total


def test_big_groups_agree_with_other_ways_of_working():
    assert notation.distribution("{10d6+10d6}kh7") == notation.distribution("20d6kh7")
    assert notation.distribution("{9d6+9d6}dh3dl5") == notation.distribution("18d6dh3dl5")
    assert notation.distribution("{2d6!+2d6!}kh2") == notation.distribution("4d6!kh2")
    assert notation.distribution("{60d6, 50d8}kh1") == notation.distribution("max(60d6, 50d8)")
    assert notation.distribution("repeat(60d6, 3)kh2") == notation.distribution("{60d6, 60d6+0, 0+60d6}kh2")
    assert notation.distribution("1d6r2r4r6") == notation.distribution("2*d3-1")
    assert notation.distribution("1d6rr6") == notation.distribution("d5")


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


@pytest.mark.parametrize("text", ["1d6xxx", "1d10xxxxcs", "1d10xxxxxxxxxxxx>7"])
def test_explosions_of_explosions_are_refused_before_most_of_the_work(text):
    budget = Budget(work=10_000_000)
    with pytest.raises(TooBig):
        chances(read(text)[0].root, 20, Arithmetic(budget))
    assert budget.spent < 1_000_000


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
