"""Best play, against published answers and against trying every policy."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import numpy as np
import pytest

from rulewright import Endless, Invalid, Move, Outcome, Ruleset, Sheet, action
from rulewright.common.budget import Budget
from rulewright.core.records import Records
from rulewright.odds.engine.choosing_a_solver import Tuning
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import Query, Step
from rulewright.odds.solvers.edges import by_level, components
from rulewright.protocol import answer as reply_to
from tests.odds.reference import absorbed, game, holds, tree
from tests.properties import seeds


class Player(Sheet, kw_only=True):
    score: int = 0
    pot: int = 0
    luck: int = 1
    rolling: bool = False


class Throw(Outcome):
    face: int
    ends_turn: bool = False


class Dicing(Ruleset):
    kinds = (Player,)

    @action
    def attempt(self, hero: Player) -> Throw:
        face = self.dice.die(6, hero, "Attempt")
        if hero.luck and self.choose(hero, "Reroll?", ("keep", "reroll")) == "reroll":
            hero.luck -= 1
            face = self.dice.die(6, hero, "Reroll")
        return Throw(face)

    @action
    def pig(self, one: Player, other: Player, goal: int) -> Throw:
        player, waiting = (one, other) if one.rolling else (other, one)
        face = self.dice.die(6, player, "Throw")
        player.pot = 0 if face == 1 else player.pot + face
        if face > 1 and player.score + player.pot < goal and self.choose(player, "Again?", ("roll", "hold")) == "roll":
            return Throw(face)
        player.score, player.pot = min(goal, player.score + player.pot), 0
        player.rolling, waiting.rolling = False, True
        return Throw(face, ends_turn=True)


def ask(*steps, **query):
    rules = Dicing().using(records=Records([Player(id="a", name="a", rolling=True), Player(id="b", name="b")]))
    return answer(rules, Query(steps=steps, **query), Budget())


ATTEMPT = Step("attempt", {"hero": "a"})


def test_a_die_with_one_reroll():
    plain = ask(ATTEMPT, measure="outcome.face")
    assert (plain.mean, plain.advice) == (Fraction(7, 2), None)
    assert plain.questions == ({"who": "a", "question": "Reroll?", "options": ["keep", "reroll"]},)
    assert ask(ATTEMPT, measure="a.luck", choices={"Reroll?": "reroll"}).mean == 0
    assert ask(ATTEMPT, measure="outcome.face", best="min").mean == Fraction(11, 4)
    assert ask(ATTEMPT, measure="outcome.face", best="max", against=("a",)).mean == Fraction(11, 4)
    best = ask(ATTEMPT, measure="outcome.face", best="max").to_json()
    assert best["mean"] == "17/4"
    assert best["distribution"] == [[face, "1/12" if face < 4 else "1/4"] for face in range(1, 7)]
    (policy,) = best["advice"]["policy"]
    assert (policy["fields"], policy["rows"]) == (["dice"], [[n, "reroll" if n < 4 else "keep"] for n in range(1, 7)])
    first = best["advice"]["first"][1]
    assert (first["situation"], first["chance"], first["best"]) == ({"dice": 2}, "1/6", "reroll")
    assert first["options"] == [{"option": "keep", "value": "2"}, {"option": "reroll", "value": "7/2"}]


def test_luck_is_saved_for_later_rounds():
    best = ask(ATTEMPT, repeat=2, measure="sum(outcome.face)", best="max")
    assert best.mean == Fraction(2, 6) * 7 + Fraction(4, 6) * (Fraction(9, 2) + Fraction(17, 4))  # reroll a 1 or 2


def test_pig_alone_takes_the_published_number_of_turns():
    throw = Step("pig", {"one": "a", "other": "a", "goal": 100})
    best = ask(throw, until="a.score >= 100", measure="count(outcome.ends_turn)", best="min", method="float")
    assert (round(float(best.mean), 3), len(best)) == (12.545, 0)
    assert set(best.advice["policy"][0]["fields"]) == {"a.score", "a.pot", "dice"}


def test_pig_for_two():
    query = {"until": "max(*.score) >= 20", "measure": "a.score >= 20", "best": "max", "against": ("b",)}
    throw = Step("pig", {"one": "a", "other": "b", "goal": 20})
    exact, rough = ask(throw, **query), ask(throw, **query, method="float")
    wins = {(i, j, k): 0.0 for i, j in product(range(20), repeat=2) for k in range(20 - i)}
    for total in range(38, -1, -1):  # value iteration, as its authors did it
        states = [state for state in reversed(wins) if sum(state[:2]) == total]
        for _ in range(40):
            for i, j, k in states:
                after = [
                    1 if i + pot >= 20 else max(wins[i, j, pot], 1 - wins[j, i + pot, 0]) for pot in range(k + 2, k + 7)
                ]
                wins[i, j, k] = (1 - wins[j, i, 0] + sum(after)) / 6
    assert float(exact.mean) == pytest.approx(wins[0, 0, 0], abs=1e-6)
    assert abs(rough.mean - exact.mean) <= rough.mean_error < 1e-6


def test_floats_agree_with_fractions_on_a_game_of_several_blocks():
    def attack(attacker, target):
        return {"action": "attack", "args": {"attacker": attacker, "target": target}}

    enemies = {"brute": {"fierce": 3, "primal": 1, "max_health": 14}, "runt": {"fierce": 2, "max_health": 14}}
    request = {
        "op": "odds",
        "rules": "acid-age",
        "sheets": {"hero": {"fierce": 4, "primal": 1, "max_health": 28}} | enemies,
        "steps": [
            {"one_of": [attack("hero", id) for id in enemies], "by": "hero"},
            *(attack(id, "hero") for id in enemies),
        ],
        "until": "hero.down or brute.down and runt.down",
        "measure": "not hero.down",
        "best": "max",
    }
    exact, rough = (Fraction(reply_to(request | {"method": it}, None)["mean"]) for it in ("exact", "float"))
    assert 0.5 < rough < 1
    assert abs(rough - exact) < 1e-10


@pytest.mark.parametrize("most_levels", [0, 2, 100])
def test_components_by_level_stay_whole_and_in_order(most_levels):
    for seed in range(30):
        sources, targets = np.random.default_rng(seed).integers(40, size=(2, 20 + 2 * seed))
        before = components(40, sources, targets)
        after = by_level(before, sources, targets, most_levels)
        assert len(set(zip(before, after, strict=True))) == len(set(before)) == len(set(after)) == after.max() + 1
        assert (after[sources] <= after[targets]).all()
        entered = set(after[targets[after[sources] != after[targets]]])
        assert entered == set(range(after.max() + 1 - len(entered), after.max() + 1))  # the first level comes first


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"given": "a.luck == 1"}, "Leave out best or given"),
        ({"measure": ["a.luck", "a.pot"]}, "not a list"),
        ({"measure": "a.name"}, "needs a number"),
        ({"measure": "1 / a.luck"}, "always a number"),
        ({"method": "simulate"}, "can't be simulated"),
        ({"against": ("c",)}, "no sheet 'c'"),
        ({"best": None, "against": ("a",)}, "against needs .* Give best"),
    ],
)
def test_what_has_no_best(change, message):
    with pytest.raises(Invalid, match=message):
        ask(ATTEMPT, **{"measure": "a.luck", "best": "max"} | change)


def test_a_tie_goes_to_the_earliest_option_that_ends():
    rules = game([[], ["p.x = 2"], ["p.x += 1"]])
    steps = (Step(one_of=tuple(Step(f"act{number}", {"p": "a"}) for number in (0, 2, 1))),)
    best = answer(rules, Query(steps=steps, until="a.x >= 2", measure="a.y", best="max"), Budget())
    assert (best.rounds, best.advice["policy"][0]["rows"]) == (2, [["act2"]])
    with pytest.raises(Endless, match="without limit"):
        answer(rules, Query(steps=steps, until="a.x >= 2", measure="1 - rounds", best="min"), Budget())
    assert dict(
        answer(rules, Query(steps=steps, until="a.x >= 2", measure="5 * a.x - rounds", best="max"), Budget())
    ) == {9: 1}


SHORT_CUTS = Tuning(least_group=0), Tuning(bundle_after=0)
OPTIONS = [
    "pass",
    "d = 1",
    "d = -1",
    "p.x = 2",
    "p.x += 1; d = 1",
    "p.x = min(2, p.x + roll(2))",
    "d = roll(3); p.x = d",
    "p.y = 1 - p.y",
    "p.x, p.y = 2, roll(2)",
    "p.x = 0; d = roll(2)",
    "if roll(2): raise NotAllowed('No.')\np.x = 2; p.y = 1",
]


def made_up(random, two_sides):
    def choice(who, options):
        bodies = [body.replace("\n", "\n    ") for body in random.sample(OPTIONS, 3)]
        lines = [f"if pick == {at}:\n    {body}" for at, body in enumerate(bodies)]
        return [f"pick = self.choose({who}, 'Which?', {options})", *lines]

    first = ["face = roll(2)", *choice("p", "(0, 1 + face)")] if random.random() < 0.4 else choice("p", "(0, 1)")
    if two_sides:
        first = [
            "if p.y:",
            *(f"    {line}" for each in choice("o", "(0, 1)") for line in each.splitlines()),
            "    return Rolled(d)",
            *first,
        ]
    return game([first])


@pytest.mark.parametrize("seed", seeds(60))
def test_the_optimum_is_the_best_of_all_policies(seed):
    random = Random(seed)
    two_sides, sign = random.random() < 0.4, random.choice([1, -1])
    rules, measure = (
        made_up(random, two_sides),
        "a.y" if two_sides else random.choice(["a.y", "sum(outcome.value)", "rounds"]),
    )
    states = [((x, y, 0), (0, 0, 0)) for x in range(2) for y in range(2)]
    trees = {values: tree(rules, values, Move("act0", {"p": "a", "o": "b"})) for values in states}
    options = {node[1]: list(node[2]) for each in trees.values() for node in _walk(each) if node[0] == "choice"}

    def played(policy, start=states[0]):
        """The mean and the chance of each `a.y`, or None if it may not end."""
        ways = {values: list(_follow(trees[values], policy)) for values in states}
        solved = absorbed(
            start, lambda it: sum((Counter({to: p}) for to, _, p in ways[it]), Counter()) if it in ways else None
        )
        if solved is None:
            return None
        ends = sum((Counter({holds("a.y", end): chance}) for end, chance in solved[0].items()), Counter())
        gain = {it: sum(p * (1 if measure == "rounds" else value) for _, value, p in ways[it]) for it in ways}
        return ends[1] if measure == "a.y" else sum(times * gain.get(it, 0) for it, times in solved[1].items()), ends

    def policies(who):
        keys = [key for key in options if key[0].who == who]
        return [dict(zip(keys, picks, strict=True)) for picks in product(*map(options.get, keys))]

    assert prod(map(len, options.values())) <= 256
    table = [
        [(found := played(ours | theirs)) and sign * found[0] for theirs in policies("b")] for ours in policies("a")
    ]
    ours = [min(row) for row in table if None not in row]
    theirs = [max(column) for column in zip(*table, strict=True) if None not in column]
    query = {"steps": (Step("act0", {"p": "a", "o": "b"}),), "until": "a.x >= 2", "measure": measure}
    query |= {"best": "max" if sign == 1 else "min", "against": ("b",) if two_sides else ()}
    if (
        not ours
        or (two_sides and (not theirs or max(ours) != min(theirs)))
        or _unbounded(trees, options, measure, sign, played)
    ):
        for method, tuning in [("exact", Tuning()), *(("float", each) for each in SHORT_CUTS)]:
            with pytest.raises(Endless):
                answer(rules, Query(**query, method=method), Budget(), tuning=tuning)
        return
    best, rough = (answer(rules, Query(**query, method=method), Budget()) for method in ("exact", "float"))
    assert sign * best.mean == max(ours)
    assert abs(rough.mean - best.mean) <= rough.mean_error < 1e-6
    for tuning in SHORT_CUTS:
        rough = answer(rules, Query(**query, method="float"), Budget(), tuning=tuning)
        assert abs(rough.mean - best.mean) <= rough.mean_error < 1e-6
    advised = {key: _advised(best.advice, *key) for key in options}
    mean, ends = played(advised)
    assert mean == best.mean
    assert measure != "a.y" or dict(best) == ends


def _walk(node):
    yield node
    for each in node[1] if node[0] == "dice" else node[2].values() if node[0] == "choice" else ():
        yield from _walk(each)


def _follow(node, policy, chance=Fraction(1)):
    if node[0] == "end":
        yield node[1], node[2], chance
    for each in node[1] if node[0] == "dice" else [node[2][policy[node[1]]]] if node[0] == "choice" else ():
        yield from _follow(each, policy, chance / len(node[1]) if node[0] == "dice" else chance)


def _unbounded(trees, options, measure, sign, played):
    """Whether a policy can get into a loop that gains on average, keeping to states that can be sure to end."""
    policies = (
        [dict(zip(options, picks, strict=True)) for picks in product(*options.values())] if measure != "a.y" else []
    )
    safe = {state for state in trees if any(played(policy, state) for policy in policies)}
    for policy in policies:
        ways, met = {it: list(_follow(trees[it], policy)) for it in trees}, [next(iter(trees))]
        for state in met:
            met += [to for to, _, _ in ways.get(state, ()) if to not in met]
        for home in (
            [state for state in met if state in trees] if all(it in safe or it not in trees for it in met) else ()
        ):
            solved = absorbed(home, lambda it, ways=ways, home=home: _one_lap(ways, home, it))
            if solved and solved[0].get("home") == 1:
                gains = [
                    times * p * (1 if measure == "rounds" else value)
                    for it, times in solved[1].items()
                    for _, value, p in ways.get(it, ())
                ]
                if sign * sum(gains) > 0:
                    return True
    return False


def _one_lap(ways, home, state):
    return (
        sum((Counter({"home" if to == home else to: p}) for to, _, p in ways[state]), Counter())
        if state in ways
        else None
    )


def _advised(advice, choice, values, dice):
    known = {"a.x": values[0][0], "a.y": values[0][1], "dice": dice[0] if dice else ()}
    for table in advice["policy"]:
        for *situation, option in table["rows"] if table["who"] == choice.who else ():
            if situation == [known[name] for name in table["fields"]] and option in choice.options:
                return option
    return choice.options[0]
