"""Bundles and levels give the best play that the exact solver finds on the whole graph."""

from math import inf
from random import Random

import pytest

import rulewright as rw
from rulewright.common.budget import Budget
from rulewright.core.records import Records
from rulewright.odds.engine import best_play, large_games
from rulewright.odds.engine.choosing_a_solver import Tuning
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import Query, Step
from rulewright.odds.solvers import levels
from tests.odds.support import seated
from tests.properties import seeds

SEEDS = seeds(9)
PLAIN, BUNDLES, LEVELS = Tuning(bundle_after=inf, least_group=inf), Tuning(bundle_after=0), Tuning(0, least_group=0)
TURN, GAMBLE = Step("turn", {"card": "a", "rival": "b"}), Step("gamble", {"card": "a"})


class Card(rw.Sheet, kw_only=True):
    filled: int = 0
    score: int = 0
    showing: int = 0


class Scored(rw.Outcome):
    points: int


def made_up(random, *, may_miss):
    """Roll, perhaps roll again, and score. If a turn `may_miss`, it can change nothing."""
    sides, rerolls, most = random.randint(2, 4), random.randint(0, 2), random.randint(3, 9)
    on_the_sheet, in_one_stage, wasteful = (random.random() < 0.4 for _ in range(3))
    prizes = {(box, face): random.randint(-3, 9) for box in "xy" for face in range(1, 6)}

    class Boxes(rw.Ruleset):
        kinds = (Card,)

        @rw.action
        def turn(self, card: Card, rival: Card) -> Scored:
            return self.then(self.roll, card, rival, rerolls)

        def roll(self, card, rival, left):
            face = self.dice.die(sides + (card.filled == 1), card, "Roll")
            if on_the_sheet and not may_miss:
                card.showing = face
            return (
                self.decide(card, rival, left, face)
                if in_one_stage
                else self.then(self.decide, card, rival, left, face)
            )

        def decide(self, card, rival, left, face):
            if left and self.choose(rival if face == 2 else card, "Again?", ("keep", "again")) == "again":
                return self.then(self.roll, card, rival, left - 1)
            return self.then(self.pick, card, face)

        def pick(self, card, face):
            card.showing = 0
            if may_miss and face == 1:
                return Scored(0)
            points = prizes[self.choose(card, "Box?", "xy"), face]
            card.filled += 1
            card.score = min(most, card.score + (points if wasteful else abs(points)))
            return Scored(points)

        @rw.action
        def gamble(self, card: Card) -> Scored:
            if card.score > 2:
                raise rw.NotAllowed("Too rich.")
            card.filled += 1
            card.score += (points := self.dice.die(2, card, "Gamble"))
            return Scored(points)

    query = {
        "steps": random.choice([(TURN,), (TURN, GAMBLE), (Step(one_of=(TURN, GAMBLE), by="a"),), (GAMBLE, TURN)]),
        "until": "a.filled >= 3",
        "measure": random.choice(["a.score", "a.score >= 4", "sum(outcome.points)", "a.score - 2 * rounds"]),
        "best": random.choice(["max", "min"]),
        "against": random.choice([(), ("b",)]),
    }
    query |= {"repeat": 2} if random.random() < 0.25 else {}
    return Boxes().using(records=Records([Card(id="a", name="a"), Card(id="b", name="b")])), query


@pytest.fixture
def solved_by(monkeypatch):
    """The names of the short cuts that gave an answer."""
    names = []

    def watch(module, name):
        function = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: (found := function(*args)) and (names.append(name) or found))

    watch(large_games, "solve_bundles")
    watch(best_play, "best_play_by_levels")
    watch(levels, "visits")
    return names


def check(rules, query, tuning):
    exact = answer(rules, Query(**query), Budget(), tuning=PLAIN)
    rough = answer(rules, Query(**query, method="float"), Budget(), tuning=tuning)
    assert abs(rough.mean - exact.mean) <= rough.mean_error < 1e-7
    assert abs(rough.rounds - exact.rounds) <= rough.rounds_error < 1e-7
    assert all(abs(rough.chance(value) - exact.chance(value)) <= rough.error_bound for value in rough)
    assert rough.skipped == exact.skipped
    assert {each["question"] for each in rough.questions} == {each["question"] for each in exact.questions}
    for ours, theirs in zip(rough.advice["first"], exact.advice["first"], strict=True):
        assert ours["situation"].items() >= theirs["situation"].items()  # slicing drops a field that no rule reads
        assert ours["best"] == theirs["best"]
        assert float(ours["chance"]) == pytest.approx(float(theirs["chance"]))
        assert [float(it["value"]) for it in ours["options"]] == pytest.approx(
            [float(it["value"]) for it in theirs["options"]]
        )
    return exact, rough


def tables(odds):
    return {(each["who"], each["question"]): each for each in odds.advice["policy"]}


@pytest.mark.parametrize("seed", SEEDS)
def test_bundles(seed, solved_by):
    check(*made_up(Random(seed), may_miss=False), BUNDLES)
    assert solved_by == ["solve_bundles"]


@pytest.mark.parametrize("seed", SEEDS)
def test_levels(seed):
    rules, query = made_up(Random(seed), may_miss=True)
    exact, rough = check(rules, query, LEVELS)
    assert tables(rough) == tables(exact)


@pytest.mark.parametrize("seed", SEEDS)
def test_levels_with_no_choice_to_make(seed):
    rules, query = made_up(Random(seed), may_miss=True)
    query |= {"best": None, "against": (), "repeat": None, "steps": (GAMBLE, TURN, TURN)[seed % 3 :]}
    exact = answer(rules, Query(**query), Budget(), tuning=PLAIN)
    rough = answer(rules, Query(**query, method="float"), Budget(), tuning=LEVELS)
    assert abs(rough.mean - exact.mean) <= rough.mean_error < 1e-7
    assert abs(rough.rounds - exact.rounds) <= rough.rounds_error < 1e-7


def test_a_duel_is_solved_by_levels(solved_by):
    rules = seated(rw.load("acid-age"), {"a": {"fierce": 3, "max_health": 5}, "b": {"fierce": 2, "max_health": 6}})
    steps = Step("attack", {"attacker": "a", "target": "b"}), Step("attack", {"attacker": "b", "target": "a"})
    query = {"steps": steps, "until": "a.down or b.down", "measure": "a.health"}
    exact = answer(rules, Query(**query), Budget())
    rough = answer(rules, Query(**query, method="float"), Budget(), tuning=LEVELS)
    assert solved_by == ["visits"]
    assert sum(abs(rough.chance(value) - exact.chance(value)) for value in exact) <= rough.error_bound < 1e-10


def test_levels_serve_a_one_way_game_and_leave_any_other(solved_by):
    games = [made_up(Random(seed), may_miss=True) for seed in range(8)]
    for rules, query in games:
        answer(rules, Query(**query, method="float"), Budget(), tuning=LEVELS)
    assert 2 < solved_by.count("best_play_by_levels") < len(games)


def test_a_game_that_can_come_back_to_a_state_is_left_to_the_graph(solved_by):
    rules, query = made_up(Random(1), may_miss=True)
    check(rules, query | {"repeat": None, "steps": (TURN,)}, BUNDLES)
    assert "solve_bundles" not in solved_by


def test_advice_from_the_opening_alone_says_how_much_it_leaves_out(monkeypatch):
    monkeypatch.setattr(large_games, "OPENING", 40)
    rules, query = made_up(Random(0), may_miss=False)
    _, rough = check(rules, query | {"repeat": None, "steps": (TURN,)}, BUNDLES)
    table = tables(rough)["a", "Box?"]
    assert table["more"] > 0 and {"a.filled", "a.score"} <= set(table["fields"])
