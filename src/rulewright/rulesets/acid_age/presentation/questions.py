"""The standard questions: tramples, mobs, wounds, a duel, and the best play in three dilemmas."""

from typing import Any

from rulewright import Question

_DICE = ("die", "success_on", "pool", "roll_pool")
_REACTION = ("react", "face", "roll_reaction", "judge_reaction", *_DICE)
_TRAMPLE = ("hazards", *_REACTION)
_WOUNDS = ("treat", "end_turn", "bleeding", "treatments_per_turn", "take_damage", *_DICE)
_ATTACK = ("attack", "block", "defense", "defense_base", "min_defense", "health_base", "damage_per_hit", *_DICE)


def _react(count: int, measure: str, **args: Any) -> dict[str, Any]:
    members = [{"name": "Tribal Warrior", "count": count, "fierce": 1, "primal": 1, "max_health": 2}]
    sheets = {"warriors": {"kind": "mob", "members": members}}
    return {"sheets": sheets, "steps": [_step("react", target="warriors", **args)], "measure": measure}


def _step(action: str, **args: Any) -> dict[str, Any]:
    return {"action": action, "args": args}


def _wound(health: int, difficulty: int) -> Question:
    ask = {
        "sheets": {"hero": {"max_health": health, "wounds": [difficulty]}},
        "steps": [_step("treat", target="hero"), _step("end-turn", target="hero")],
        "until": "hero.down or hero.bleeding == 0",
        "measure": "hero.down",
    }
    return Question(f"Going down from a D{difficulty} wound at Health {health}, treating it each turn", ask, _WOUNDS)


_DUEL = {
    "sheets": {"hero": {"fierce": 3, "primal": 1}, "rival": {"fierce": 2, "primal": 3}},
    "steps": [_step("attack", attacker="hero", target="rival"), _step("attack", attacker="rival", target="hero")],
    "until": "hero.down or rival.down",
}

_TWO_WOUNDS = {
    "sheets": {"hero": {"max_health": 6, "wounds": [1, 3]}},
    "steps": [
        {"one_of": [_step("treat", target="hero", wound=position) for position in (1, 2)], "by": "hero"},
        _step("end-turn", target="hero"),
    ],
    "until": "hero.down or hero.bleeding == 0",
    "measure": "not hero.down",
    "best": "max",
}
_TWO_FOES = {
    "sheets": {
        "hero": {"fierce": 4, "primal": 1},
        "brute": {"fierce": 3, "primal": 1, "max_health": 4},
        "runt": {"fierce": 2, "max_health": 3},
    },
    "steps": [
        {"one_of": [_step("attack", attacker="hero", target=foe) for foe in ("brute", "runt")], "by": "hero"},
        *(_step("attack", attacker=foe, target="hero") for foe in ("brute", "runt")),
    ],
    "until": "hero.down or brute.down and runt.down",
    "measure": "not hero.down",
    "best": "max",
}
_GUARD = {
    "sheets": {"guard": {"fierce": 3}, "champion": {"fierce": 3, "primal": 2}, "foe": {"fierce": 4}},
    "steps": [
        _step("stop-defending", defender="guard"),
        {
            "one_of": [
                _step("attack", attacker="guard", target="foe"),
                _step("defend", defender="guard", ally="champion"),
            ],
            "by": "guard",
        },
        _step("attack", attacker="champion", target="foe"),
        _step("attack", attacker="foe", target="champion"),
    ],
    "until": "champion.down or foe.down",
    "measure": "foe.down",
    "best": "max",
}

_SPEAR = {
    "sheets": {"hunter": {"fierce": 3, "items": [{"name": "spear"}]}},
    "steps": [_step("check", target="hunter", stat="fierce", item="spear")],
    "until": "hunter.item_bonus < 0",
    "repeat": 100,
    "measure": "rounds",
}


def _turn(own: str, other: str, item: str, range: int) -> list[dict[str, Any]]:
    """Close in, and attack if that took no run: with the item, or once it breaks, without."""
    armed = _step("attack", attacker=own, target=other, item=item, distance=0)
    bare = _step("attack", attacker=own, target=other, distance=0)
    within = "not outcome.ran and outcome.gap <= {}".format
    strikes = [armed | {"when": within(range)}, bare | {"when": within(1)}]
    return [_step("close-in", target=own, foe=other), {"one_of": strikes}]


_BOW = {
    "sheets": {
        "archer": {"fierce": 2, "primal": 1, "items": [{"name": "bow"}]},
        "hunter": {"fierce": 2, "primal": 1, "items": [{"name": "spear"}]},
    },
    "records": {
        "board.surface/current": {"width": 24, "height": 12},
        "board.token/archer": {"x": 5, "y": 6},
        "board.token/hunter": {"x": 18, "y": 6},
    },
    "steps": [*_turn("hunter", "archer", "spear", 1), *_turn("archer", "hunter", "bow", 18)],
    "until": "archer.down or hunter.down",
    "measure": "hunter.down",
}

QUESTIONS = (
    Question("Damage from a trample on five warriors", _react(5, "outcome.damage", hazard="trample"), _TRAMPLE),
    Question(
        "Warriors left of five after a trample, with 3 bonus dice each",
        _react(5, "warriors.size", hazard="trample", bonus=3),
        ("take_damage", "standing", *_TRAMPLE),
    ),
    Question(
        "How many of 12 warriors pass a Primal check of difficulty 2",
        _react(12, "outcome.passed", stat="primal", difficulty=2),
        _REACTION,
    ),
    Question(
        "A success with no dice in the pool",
        {"sheets": {"hero": {}}, "steps": [_step("check", target="hero", stat="dark")], "measure": "outcome.successes"},
        ("check", "empty_pool_dice", *_DICE),
    ),
    _wound(health=3, difficulty=2),
    _wound(health=10, difficulty=4),
    Question("Winning a duel, Fierce 3 against Fierce 2 with more Primal", _DUEL | {"measure": "rival.down"}, _ATTACK),
    Question("The rounds that duel lasts, up to 20", _DUEL | {"repeat": 20, "measure": "rounds"}, _ATTACK),
    Question(
        "How long does a spear last? The rolls until it breaks, up to 100",
        _SPEAR,
        ("items", "wear_on", "roll_with_item", "die"),
    ),
    Question(
        "Is a bow worth more than a spear at 12 inches? Its chance of winning, going second",
        _BOW,
        ("items", "close_in", "full_move", "run_bonus", "inches_per_speed", "speed_base"),
    ),
    Question("Which of two wounds to treat, a D1 or a D3, to stay standing", _TWO_WOUNDS, _WOUNDS),
    Question("Whom to attack first, a brute or a runt", _TWO_FOES, _ATTACK),
    Question("When defending an ally pays, against a foe who attacks only her", _GUARD, ("defend", "defending_bonus")),
)
