"""An error that an estimate states holds: always in floats, and about 95 times in 100 in a simulation."""

import random
from collections import Counter
from fractions import Fraction as F
from itertools import product
from math import comb
from typing import Annotated

import pytest

from rulewright import About, Ruleset, Sheet, TooBig, action
from rulewright.common.intervals import Interval
from rulewright.dice.notation.bounds import bounds
from rulewright.dice.notation.grammar import read
from rulewright.dice.sampling import chance_error, mean_error, variance
from rulewright.odds import odds, step
from rulewright.odds.engine.choosing_a_solver import Solver
from rulewright.protocol import answer
from tests.odds.support import Result, chances


class Gambler(Sheet, kw_only=True):
    gold: int = 0
    purse: Annotated[int, About(low=0, high=100)] = 0
    streak: int = 0
    lost: bool = False


class Casino(Ruleset):
    name = "casino"
    kinds = (Gambler,)

    @action
    def jackpot(self, who: Gambler) -> Result:
        who.gold += 100_000 * (self.dice.successes(6, 6, 6, who, "Jackpot") == 6)
        return Result(0)

    @action
    def throw(self, who: Gambler) -> Result:
        """The fourth six in a row pays, which most runs never get near."""
        who.streak = min(who.streak + 1, 30) if self.dice.die(6, who, "Throw") == 6 else 0
        who.lost = not who.streak
        return Result(5_000 * (who.streak == 4))

    @action
    def let_it_ride(self, who: Gambler) -> Result:
        """It could go on for ever, so only a simulation can answer."""
        stake = 1
        while self.dice.die(6, who, "Ride") == 6:
            stake *= 5
        who.gold, who.purse = stake, min(stake, 100)
        return Result(0)

    @action
    def wander(self, who: Gambler) -> Result:
        """Once in 6**17 it gets lost, for 6**17 rounds."""
        rare = self.dice.successes(17, 6, 6, who, "Wander") == 17
        who.gold, who.lost = int(rare == who.lost), rare != who.lost
        return Result(0)


def play(name, **question):
    rules = Casino()
    return odds(step(getattr(rules, name), rules.sheet("a")), **question)


@pytest.mark.parametrize(
    ("name", "question", "truth", "widest"),
    [
        ("jackpot", {"measure": "a.gold"}, F(100_000, 6**6), 1_500),
        ("throw", {"measure": "sum(outcome.value)", "repeat": 4}, F(5_000, 6**4), 100),
        ("throw", {"measure": "sum(outcome.value)", "until": "a.lost"}, F(5_000, 6**4), 100),
        ("throw", {"measure": "rounds", "until": "a.lost"}, F(6, 5), 0.15),
        ("let_it_ride", {"measure": "a.purse"}, F(5, 6) + F(25, 36) + F(125, 216) + F(100, 216), 4),
    ],
)
def test_a_simulated_mean_is_within_its_error_on_a_skewed_measure(name, question, truth, widest):
    found = [play(name, **question, method="simulate", trials=200, seed=seed) for seed in range(30)]
    assert sum(abs(each.mean - truth) <= each.mean_error for each in found) >= 27
    assert max(each.mean_error for each in found) < widest


@pytest.mark.parametrize(
    ("name", "question", "truth", "widest"),
    [
        ("jackpot", {"measure": "a.gold"}, F(100_000, 6**6), 5_000),
        ("throw", {"measure": "sum(outcome.value)", "repeat": 4}, F(5_000, 6**4), 250),
        ("throw", {"measure": "sum(outcome.value)", "until": "a.lost"}, F(5_000, 6**4), 250),
        ("throw", {"measure": "rounds", "until": "a.lost"}, F(6, 5), 0.4),
    ],
)
def test_scouts_find_rare_runs_where_the_true_variance_is_out_of_reach(name, question, truth, widest, monkeypatch):
    monkeypatch.setattr(Solver, "variance", lambda _: None)
    found = [play(name, **question, method="simulate", trials=200, seed=seed) for seed in range(20)]
    stated = [each for each in found if each.mean_error is not None]
    assert sum(abs(each.mean - truth) > each.mean_error for each in stated) <= 1
    assert all(each.mean_error < widest for each in stated)


def test_a_big_simulation_of_a_field_with_a_wide_range_states_a_useful_error():
    sheets = {f"kid{n}": {"age": 8 + n, "spirit": 2} for n in range(2)}
    steps = [{"action": "fear-check", "args": {"kid": id}} for id in sheets]
    request = {"op": "odds", "rules": "lf2", "sheets": sheets, "steps": steps, "repeat": 20, "measure": "sum(*.fear)"}
    truth, rough = (answer(request | more) for more in ({}, {"method": "simulate", "trials": 3_000}))
    assert abs(F(rough["mean"]) - F(truth["mean"])) <= F(rough["mean_error"]) < 0.15


def test_where_no_error_can_be_given_the_answer_says_so_and_how_to_get_one():
    found = play("let_it_ride", measure="a.gold", method="simulate", trials=300)
    assert found.mean_error is None and "mean_error" not in found.to_json()
    assert "No error can be given for the mean:" in found.to_json()["note"] in repr(found)
    capped = play("let_it_ride", measure="max(0, min(a.gold, 100))", method="simulate", trials=300)
    assert capped.mean_error < 3 and "No error" not in capped.note and "±" in repr(capped)


@pytest.mark.parametrize("known", ["bounds", "variance"])
@pytest.mark.parametrize(
    "weights",
    [{0: 1, 1: 1}, dict.fromkeys(range(1, 7), 1), {2**n: 2 ** (8 - n) for n in range(8)}]
    + [{0: odds, 1: odds, 500: 2} for odds in (10, 40, 150, 1_000)],
)
def test_the_error_of_a_mean_holds_95_times_in_100(weights, known):
    truth, dice = sum(value * weight for value, weight in weights.items()) / sum(weights.values()), random.Random(1)
    limits = Interval(min(weights), max(weights)) if known == "bounds" else Interval()
    missed = 0
    for _ in range(600):
        counts = Counter(dice.choices(list(weights), list(weights.values()), k=200))
        error = mean_error(counts, limits, lambda: variance(weights) if known == "variance" else None)
        missed += error is not None and abs(sum(value * n for value, n in counts.items()) / 200 - truth) > error
    assert missed <= 600 * 0.06


def test_the_error_of_a_chance_holds_95_times_in_100_however_few_the_trials():
    for trials, chance in product([*range(2, 40), 100], [n / 50 for n in range(26)]):
        near = [n for n in range(trials + 1) if abs(n / trials - chance) <= chance_error(trials)]
        assert sum(comb(trials, n) * chance**n * (1 - chance) ** (trials - n) for n in near) >= 0.95


def test_a_jackpot_in_dice_notation():
    request = {"op": "odds", "notation": "((6d6) = 36) * 100000", "method": "simulate", "trials": 1_000}
    replies = [answer(request | {"seed": seed}) for seed in range(20)]
    assert all(abs(F(each["mean"]) - F(100_000, 6**6)) <= F(each["mean_error"]) for each in replies)


@pytest.mark.parametrize(
    "text",
    [
        *("4d6kh3", "3d6dl1", "2d4!", "2d4!!kh1", "3d4min3r3", "2d4max2!", "3dF!!", "4d6cs>4f1", "(1d4-2)d(1d3)"),
        *("1d6/(1d2-3)", "-2d{-3,5}*1d3", "{2d4+1d8}kh2", "{2d4,1d8-9}dh1", "repeat(2d4,1d3)cs>4", "abs(1d4-9)"),
        *("min(1d4,2d6)", "if(1d2=1,-1d4,7)", "(1d6)>3", "let a = 1d3; 3d4kh(a) - a"),
    ],
)
def test_no_roll_passes_its_bounds(text):
    totals = chances(answer({"op": "odds", "notation": text, "explode_limit": 2}))
    limits = bounds(read(text)[0].root, 2)
    assert -100 < limits.low <= min(totals) <= max(totals) <= limits.high < 100


@pytest.mark.parametrize("measure", ["a.lost", "rounds", "count(a.streak == 1)"])
@pytest.mark.parametrize("sixes", [8, 16, 17])
def test_floats_stay_precise_over_very_long_runs(sixes, measure):
    question = {"until": f"a.streak >= {sixes}", "measure": measure}
    exact, rough = play("throw", **question), play("throw", **question, method="float")
    assert exact.rounds == F(6 ** (sixes + 1) - 6, 5)
    assert abs(rough.rounds - exact.rounds) <= rough.rounds_error < exact.rounds * 1e-8
    assert abs(rough.mean - exact.mean) <= rough.mean_error <= exact.mean * 1e-7
    assert dict(rough) == dict(exact)


def test_runs_too_long_for_an_estimate_are_sent_to_the_method_that_answers():
    question = {"until": "a.streak >= 30"}
    for best in (None, "max"):
        with pytest.raises(TooBig, match=r'Use method "exact"\.$'):
            play("throw", **question, method="float", best=best, measure="rounds")
    assert play("throw", **question).chance() == 1


def test_floats_do_not_cut_off_a_rare_run_that_is_long_enough_to_matter():
    question = {"until": "a.gold == 1", "measure": "rounds"}
    rough = play("wander", **question, method="float")
    assert play("wander", **question).mean == 2
    assert abs(rough.mean - 2) <= rough.mean_error < 1e-6
