"""A rule that is run on symbols has the odds that it has on plain numbers, whatever it does with them."""

import math
import random
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import inf
from typing import Annotated

import pytest

import rulewright as rw
from rulewright.common.budget import Budget
from rulewright.common.errors import TooBig
from rulewright.odds.engine.choosing_a_solver import Tuning
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import read_query
from tests.odds.support import brute_force, seated, step
from tests.properties import seeds


class Fighter(rw.Sheet, kw_only=True):
    hp: Annotated[int, rw.About(low=0, high=14)] = 9
    gold: Annotated[int, rw.About(low=-99, high=99)] = 0
    mark: int | None = None
    bag: tuple[int, ...] = ()


class Rolled(rw.Outcome):
    value: int


class Base(rw.Ruleset):
    name = "symbols"
    kinds = (Fighter,)

    @rw.derived
    def weak(self, fighter: Fighter) -> bool:
        return fighter.hp < 4

    @rw.derived
    def spare(self, fighter: Fighter) -> int:
        return 14 - fighter.hp


LINEAR = [
    "d = roll(3)",
    "d = d - 1",
    "d = 2 if roll(6) + d > 4 else 0",
    "d = int(roll(4) == 2) + (roll(3) >= 3)",
    "d = self.dice.successes(2, 6, 4, p, 'Pool')",
    "d = min(self.dice.total(2, 3, p, 'Sum'), 4)",
    "o.hp = max(0, o.hp - abs(d))",
    "p.hp += min(max(d, 0), self.spare(p))",
    "p.gold = max(-9, min(9, 1 - 2 * p.gold))",
    "p.gold = max(-9, min(9, p.gold + d))",
    "p.gold = o.hp - 3",
    "p.gold = 3",
    "if p.hp > o.hp + d: d = 0",
    "p.gold = max(-9, min(9, 2 * o.gold - p.hp - (o.gold - p.gold)))",
    "p.gold = math.floor(p.hp) - 1",
    "o.hp = o.hp",
    "p.mark = None if p.gold < 0 else p.hp",
    "if p.mark is not None and p.mark != 7: d = 1",
    "if self.weak(o): d = 3",
    "if p.gold: d = -d",
    "if 3 * p.hp <= 20 < 4 * p.hp: d = 0",
    "if p.hp in (2, 5): p, o = o, p",
    "if isinstance(p.gold, int) and -p.gold > 2: d = 2",
]
CLOSER = [
    "d = p.hp % 3",
    "d = (0, 1, 2)[min(p.hp, 2)]",
    "d = len(f'{p.hp}')",
    "d = len(range(p.hp)) > 5",
    "d = {1: 2}.get(p.gold, 0)",
    "d = (p.hp + o.gold) % 2",
    "d = int(p.hp > 6.5)",
    "d = int(p.hp * 0.25)",
    "d = p.gold.bit_length()",
    "d = int(Fraction(p.hp) > 4)",
    "p.bag = (p.hp,)",
    "d = self.dice.successes(min(p.hp, 2), 2, 2, p, 'Pool')",
    "d = self.choose(p, 'Which?', (1, 2))",
    "if p.hp == 3: raise rw.NotAllowed('Not now.')",
    "if type(p.hp) is int: d = 1",
    "if p.hp is o.hp: d = 0",
]


def game(seed, choosing=()):
    pick = random.Random(seed)
    first, second = (
        [pick.choice(CLOSER if pick.random() < 0.15 else LINEAR) for _ in range(pick.randint(2, 3))] for _ in "12"
    )
    first.insert(pick.randint(0, 2), "o.hp = max(0, o.hp - roll(3))")
    first[:0] = choosing
    onward = pick.choice(["self.then(self.rest, p, o, +d)", "self.rest(p, o, +d)"])
    lines = ["class Game(Base):", "  @rw.action", "  def act(self, p: Fighter, o: Fighter) -> Rolled:"]
    roll = "roll = lambda n: self.dice.die(n, p, 'Roll')"
    lines += [f"    {it}" for it in [roll, "d = 1", *first, f"return {onward}"]]
    lines += ["  def rest(self, p, o, d):", *[f"    {it}" for it in [roll, *second, "return Rolled(+d)"]]]
    names = {"Base": Base, "Fighter": Fighter, "Rolled": Rolled, "rw": rw}
    names |= {"math": math, "Fraction": Fraction, "__name__": "made"}
    exec("\n".join(lines), names)
    return seated(names["Game"](), {"a": {}, "b": {"hp": 12, "gold": 2}}), "\n".join(lines)


STEPS = [step("act", p="a", o="b"), step("act", p="b", o="a")]
FIELDS = [(id, name) for id in "ab" for name in ("hp", "gold", "mark")]


def asked(rules, few, **ask):
    found = answer(rules, read_query({"steps": STEPS, **ask}), Budget(), tuning=Tuning(few=few))
    return dict(found), [each["step"] for each in found.skipped], found.questions


@pytest.mark.parametrize("more", [[], ["outcome.value"]], ids=["sheets", "outcome"])
def test_generated_rules_have_the_same_odds_on_symbols(more):
    for seed in seeds(15):
        (rules, text), ask = game(seed), {"repeat": 2, "measure": [*map(".".join, FIELDS), *more]}
        assert asked(rules, 0, **ask) == asked(rules, inf, **ask), text


def test_and_those_of_real_play():
    for seed in seeds(3):
        rules, text = game(seed)
        if "choose" not in text:
            played, _ = brute_force(rules, STEPS, 1, lambda sheets, _: tuple(sheets[id][name] for id, name in FIELDS))
            assert asked(rules, 0, measure=[*map(".".join, FIELDS)])[0] == played, text


def test_and_the_same_best_play():
    for seed in seeds(3):
        rules, text = game(seed, ["d = self.choose(p, 'How many?', (0, 3))", "p.gold = (p.gold + d) % 4"])
        ask = {"repeat": 2, "measure": "a.hp - b.hp + a.gold", "best": "max", "against": ["b"][: seed % 2]}
        exact = answer(rules, read_query({"steps": STEPS, **ask}), Budget(), tuning=Tuning(few=inf))
        assert asked(rules, 0, **ask)[0] == dict(exact), text
        in_floats = read_query({"steps": STEPS, **ask, "method": "float"})
        by_layers = answer(rules, in_floats, Budget(), tuning=Tuning(few=0, least_group=0))
        assert abs(by_layers.mean - exact.mean) <= by_layers.mean_error < 1e-6, text


class Counting(Base):
    runs = Counter()  # noqa: RUF012

    @rw.action
    def earn(self, fighter: Fighter) -> None:
        self.runs["earn"] += 1
        if self.dice.die(100, fighter, "Luck") > 75:
            fighter.gold += 1

    def validate(self, sheet):
        if sheet.gold > 80:
            raise rw.Invalid("It is too much gold.")


def test_a_few_runs_serve_a_whole_range_of_a_field_and_of_a_die():
    rules = seated(Counting(), {"a": {}})
    rules.runs.clear()
    query = read_query({"steps": [step("earn", fighter="a")], "repeat": 80, "measure": "a.gold"})
    assert answer(rules, query, Budget()).mean == 20
    assert rules.runs["earn"] < 500  # of 80 times 100


class Halving(Counting):
    @rw.action
    def earn(self, fighter: Fighter) -> None:
        if self.dice.die(2, fighter, "Luck") == 1:
            fighter.gold += 1
        elif fighter.gold > 3:
            fighter.gold = 8 / 2


def test_a_value_that_is_no_change_in_one_state_is_still_set_in_others():
    query = read_query({"steps": [step("earn", fighter="a")], "repeat": 9, "measure": "a.gold"})
    found = [answer(seated(Halving(), {"a": {}}), query, Budget(), tuning=Tuning(few=few)) for few in (0, inf)]
    assert found[0] == found[1]


class Matching(Counting):
    @rw.action
    def earn(self, fighter: Fighter) -> None:
        fighter.gold += 20 if fighter.gold is fighter.hp else self.dice.die(2, fighter, "Luck") - 1


class MatchingLocals(Counting):
    @rw.action
    def earn(self, fighter: Fighter) -> None:
        gold, hp = fighter.gold, fighter.hp
        fighter.gold += 20 if gold is hp else self.dice.die(2, fighter, "Luck") - 1


@pytest.mark.parametrize("rules", [Matching, MatchingLocals])
def test_a_rule_that_tests_numbers_with_is_gets_no_symbols(rules):
    query = read_query({"steps": [step("earn", fighter="a")], "repeat": 10, "measure": "a.gold == 29"})
    assert answer(seated(rules(), {"a": {}}), query, Budget()).mean == Fraction(1, 2**9)


class Drifting(Counting):
    @rw.action
    def earn(self, fighter: Fighter) -> None:
        self.runs["earn"] += 1
        fighter.gold += self.dice.die(2, fighter, "Luck") + (self.runs["earn"] % 2 if fighter.gold % 50 > 20 else 0)


def test_a_rule_that_stops_repeating_itself_only_later_is_refused():
    query = read_query({"steps": [step("earn", fighter="a")], "repeat": 25, "measure": "a.gold"})
    with pytest.raises(rw.Invalid, match="doesn't repeat itself"):
        answer(seated(Drifting(), {"a": {}}), query, Budget())


class Unchecked(Counting):
    validate = Base.validate


@pytest.mark.parametrize(("kind", "gold"), [(Counting, 70), (Unchecked, 90)])
def test_a_summary_stops_where_a_value_would_leave_its_range(kind, gold):
    query = read_query({"steps": [step("earn", fighter="a")], "repeat": 12, "measure": "a.gold"})
    with pytest.raises(rw.Invalid, match="On some dice and not on others"):
        answer(seated(kind(), {"a": {"gold": gold}}), query, Budget())


class Timed(Fighter, kw_only=True):
    hours: Annotated[int, rw.About(low=0, clock=True)] = 0


class Awkward(Unchecked):
    kinds = (Timed,)

    @rw.action
    def walk(self, fighter: Timed) -> None:
        fighter.hours += self.dice.die(3, fighter, "Hours")
        fighter.hp -= self.dice.die(2, fighter, "Toll") - 1

    @rw.action
    def rank(self, fighter: Timed) -> None:
        fighter.hp -= 2 if fighter.hp in range(20, 10**15) else 1

    @rw.action
    def sort(self, fighter: Timed) -> None:
        fighter.hp -= 0 if isinstance(fighter.hp, Iterable) else 1

    @rw.action
    def volley(self, fighter: Timed) -> None:
        fighter.hp -= 1
        for _ in range(30 if fighter.hp < 3 else 0):
            self.runs["volley"] += 1
            fighter.gold += self.dice.die(6, fighter, "Shot") > 3


def until_down(action, work):
    query = {"steps": [step(action, fighter="a")], "until": "a.hp == 0", "measure": "a.hp", "method": "exact"}
    return answer(seated(Awkward(), {"a": {}}), read_query(query), Budget(work=work))


@pytest.mark.parametrize("action", ["walk", "rank", "sort"], ids=["clock", "range", "iterable"])
def test_a_symbol_makes_no_small_question_endless(action):
    assert dict(until_down(action, 50_000)) == {0: 1}


def test_a_long_run_on_symbols_is_paid_for_by_its_length():
    Awkward.runs.clear()
    with pytest.raises(TooBig):
        until_down("volley", 70_000)
    assert Awkward.runs["volley"] < 55_000  # it is 71,000 if each run is priced like the first short ones
