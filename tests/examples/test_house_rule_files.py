"""The example files conform, and those that restate one of our games have the same odds as it."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from rulewright import RulewrightError, load
from rulewright.core.described import actions_of, sheet_kinds
from rulewright.core.run.performing import perform
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules import choose
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import read_query
from rulewright.testing import check_ruleset
from tests.house_rules.support import seated
from tests.properties import TIMES

EXAMPLES = Path(__file__).parents[2] / "examples"
STATS = ("hands", "feet", "muscle", "smarts", "spirit")
ROLLS = {
    "quiz": ["result", "kept", "target", "total"],
    "test": ["result", "opponent_result"],
    "fear-check": ["result", "row", "reaction", "extras", "fear_gained"],
    "belief": ["result", "kept", "target", "innocence_lost"],
    "sleep": [],
}


@cache
def rules_in(name):
    return choose(EXAMPLES / name if name.endswith(".toml") else name).make()


def odds(name, **question):
    return evaluate(replace(read_query(question), rules=rules_in(name))).answers[0].cells[0].odds


@pytest.mark.parametrize(
    ("name", "only"),
    [
        ("lf2.toml", [*ROLLS, "create", "spend"]),
        ("reactions.toml", ["react", "treat", "end-turn"]),
        ("night_watch.toml", []),
        ("luck.toml", ["check", "attack", "react", "treat", "award-luck", "create", "summon", "split"]),
    ],
)
def test_it_conforms(name, only):
    assert check_ruleset(EXAMPLES / name, scenes=3, only=only) == []


def test_the_small_game_is_small():
    assert len((EXAMPLES / "night_watch.toml").read_text(encoding="utf-8").splitlines()) < 60


def test_lf2_from_a_file_takes_the_same_fields_and_inputs():
    def described(rules):
        kinds = {name: dict(fields_of(kind)) for name, kind in sheet_kinds(rules).items()}
        inputs = {name: action.inputs for name, action in actions_of(rules).items()}
        return {
            (owner, name): (field.expects, field.default, field.nullable, field.about.gm, field.about.scene)
            for owner, fields in (kinds | inputs).items()
            for name, field in fields.items()
        }

    assert described(rules_in("lf2.toml")) == described(load("lf2"))


def a_kid(random):
    counts = {"ticks": 11, "fear": 11, "damage": 25, "innocence": 3, "innocence_boxes": 10}
    return {
        "age": random.randint(6, 12),
        **{stat: random.randint(1, 6) for stat in random.sample(STATS, 4)},
        **{name: random.randint(0, most) for name, most in counts.items() if random.random() < 0.7},
        "positive": ["Brave", "Quick"],
        "negative": ["Clumsy", *random.sample(["screamer", "Bed Wetter"], random.randint(0, 2))],
        "just_failed_fear": random.random() < 0.3,
    }


def a_roll(random):
    action, pick = random.choice(list(ROLLS)), random.choice
    qualities = [random.choices(["brave", "Quick", "Clumsy"], k=random.randint(0, 3)) for _ in "ab"]
    inputs = {"qualities": qualities[0], "positive": pick([0, 2]), "negative": 1, "difficulty": random.randint(-3, 3)}
    inputs |= {"high_stakes": True, "partial_discharge": pick([True, False]), "unsafe": True, "against": "it"}
    inputs |= {"opponent_positive": 1, "opponent_negative": 2}
    args = {name: it for name, it in inputs.items() if name in actions_of(rules_in("lf2"))[action].inputs}
    args = {"kid": "a"} | {name: it for name, it in args.items() if random.random() < 0.5}
    if action in ("quiz", "test"):
        args["stat"] = pick(STATS)
    if action == "test":
        other = {"opponent": "b", "opponent_stat": pick([None, *STATS]), "opponent_qualities": qualities[1]}
        args |= pick([other, other, {"opponent": "it"}, {"rating": random.randint(0, 6)}])
    return {"action": action, "args": args}


@pytest.mark.parametrize("batch", range(2 * TIMES))
def test_lf2_from_a_file_has_the_same_odds(batch):
    for seed in range(batch * 25, batch * 25 + 25):
        random = Random(seed)
        options = {"tick_limit": 3, "die": 4, "partial_discharge": True, "costly_tests": True, "cost_margin": 1}
        options |= {"fear_per_tick_limit": 2, "belief_bonus": 2, "quiz_target": 6, "fear_limit": 4}
        steps = [a_roll(random) for _ in range(random.randint(1, 3))]
        fields = ("ticks", "fear", "innocence", "innocence_boxes", "just_failed_fear", "feeling", "boxes")
        question = {
            "options": dict(random.sample(sorted(options.items()), random.randint(0, 4))),
            "sheets": {"a": a_kid(random), "b": a_kid(random), "it": {"kind": "threat", "difficulty": 1, "fright": 2}},
            "steps": steps,
            "repeat": random.randint(1, 3),
            "measure": [
                *(f"a.{name}" for name in fields),
                "b.just_failed_fear",
                *(f"outcome.{name}" for name in ROLLS[steps[-1]["action"]]),
            ],
        }
        assert dict(odds("lf2.toml", **question)) == dict(odds("lf2", **question)), question


@pytest.mark.parametrize(
    "args", [{}, {"opponent": "a"}, {"rating": 2, "opponent_stat": "feet"}, {"rating": 2, "qualities": ["Tall"]}]
)
def test_lf2_from_a_file_refuses_the_same_tests(args):
    for rules in (rules_in("lf2"), rules_in("lf2.toml")):
        with pytest.raises(RulewrightError):
            perform(seated(rules, {"a": {"age": 9}}), "test", {"kid": "a", "stat": "feet", **args})


def test_lf2_from_a_file_makes_the_same_kids():
    def after(name, moves):
        rules, kids = seated(rules_in(name), {}), []
        for move in moves:
            with suppress(RulewrightError):
                perform(rules, *move)
            kids.append([sheet.to_json() for sheet in rules.records.held.values()])
        return kids

    made = 0
    for random in map(Random, range(300)):
        bought = [{stat: random.choice([2, 3, 4, 6, 7]) for stat in random.sample(STATS, at)} for at in (2, 1)]
        traded = {"fear": random.choice([0, 0, 2, 3]), "give_up_innocence": random.random() < 0.3}
        new = {"kid": "a", "age": random.choice([5, 6, 9, 12, 12]), "negative": ["Shy"], **traded, **bought[0]}
        moves = [("create", new), ("birthday", {"kid": "a"}), ("spend", {"kid": "a", **bought[1]})]
        kids = after("lf2", moves)
        assert after("lf2.toml", moves) == kids, moves
        made += bool(kids[0])
    assert 30 < made < 270


@pytest.mark.parametrize("batch", range(TIMES))
def test_reactions_from_a_file_have_the_same_odds_as_acid_age(batch):
    for seed in range(batch * 25, batch * 25 + 25):
        random = Random(seed)
        stats = {"fierce": random.randint(0, 2), "primal": random.randint(0, 3)}
        state = {"damage": random.randint(0, 5), "wounds": random.choices([1, 2, 3], k=random.randint(0, 2))}
        count = random.choice([0, 1, 3, 4])
        ours = {"kind": "mob", "members": [{"count": count, **stats}]} if count else stats
        files = {"kind": "mob", "count": count, **stats} if count else stats
        check = {"stat": "primal", "difficulty": random.randint(1, 3), "increment": random.randint(0, 2)}
        check |= random.choice([{}, {"wound": 2}]) | {"bonus": random.randint(-2, 1)}
        moves = [random.choice([("react", check), ("treat", {}), ("end-turn", {})]) for _ in "abc"] + [("react", check)]
        measure = ["x.health", "x.size", "x.down", "x.bleeding"]
        measure += [f"outcome.{name}" for name in ("result", "successes", "damage", "passed")]
        found = [
            dict(
                odds(
                    name,
                    sheets={"x": sheet | state},
                    steps=[{"action": action, "args": {subject: "x", **args}} for action, args in moves],
                    measure=measure,
                )
            )
            for name, sheet, subject in (("acid-age", ours, "target"), ("reactions.toml", files, "who"))
        ]
        assert found[0] == found[1], (ours, state, moves)


def test_luck_is_best_spent_on_a_miss():
    check = {"action": "check", "args": {"target": "hero", "stat": "fierce"}}
    question = {"sheets": {"hero": {"fierce": 1}}, "steps": [check], "measure": "outcome.successes"}
    chance = Fraction(odds("acid-age", **question).mean)
    assert odds("luck.toml", **question).mean == chance
    assert odds("luck.toml", **question, best="max").mean == 1 - (1 - chance) ** 2
