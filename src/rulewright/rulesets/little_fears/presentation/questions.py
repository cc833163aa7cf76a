"""The standard questions. Each uses only what both editions have, so that they can be compared."""

from typing import Any

from rulewright import Question

_QUIZ = ("quiz", "roll_quiz", "judge", "keep_die", "die", "quiz_target", "quiz_inclusive", "passes")
_TEST = ("test", "roll_side", "judge", "die", "both_miss_wins", "costly_tests")
_FEAR = (
    *("fear_check", "pass_fear_check", "fail_fear_check", "roll_fear_table", "gain_tick", "gain_fear"),
    *("fear_table", "fear_limit", "tick_limit", "fear_per_tick_limit", "partial_discharge"),
)
_BELIEF = ("belief", "belief_modifiers", "belief_divisor", "innocence_at_birth")
_HEALTH = ("health_rows", "max_row_width", "row_width", "health_row", "boxes", "penalty", "hurt_stat", "roll")


def _maya(**fields: int) -> dict[str, Any]:
    return {"maya": {"age": 9, "feet": 3, "muscle": 3, "spirit": 3, **fields}}


def _step(action: str, **args: Any) -> dict[str, Any]:
    return {"action": action, "args": {"kid": "maya", **args}}


def _passes(title: str, sheets: dict[str, Any], step: dict[str, Any], about: tuple[str, ...]) -> Question:
    return Question(title, {"sheets": sheets, "steps": [step], "measure": "outcome.result == success"}, about)


def _fear(title: str, *steps: dict[str, Any], about: tuple[str, ...] = (), **ask: Any) -> Question:
    return Question(title, {"sheets": _maya(), "steps": list(steps or [_step("fear-check")]), **ask}, _FEAR + about)


QUESTIONS = (
    _passes("Passing a Quiz with a stat of 3", _maya(), _step("quiz", stat="feet"), _QUIZ),
    _passes(
        "Passing a Quiz with a stat of 3 and a Quality",
        _maya(),
        _step("quiz", stat="feet", positive=1),
        (*_QUIZ, "modifiers", "quality"),
    ),
    Question(
        "Who wins a Test, Feet 4 against Feet 3",
        {
            "sheets": _maya(feet=4) | {"sam": {"age": 9, "feet": 3}},
            "steps": [_step("test", stat="feet", opponent="sam")],
            "measure": ["outcome.result", "outcome.opponent_result"],
        },
        _TEST,
    ),
    _fear("Fear after 20 checks at Spirit 3", repeat=20, measure="maya.fear"),
    _fear(
        "Fear after 20 checks, with a night's sleep every five",
        _step("fear-check") | {"repeat": 5},
        _step("sleep"),
        about=("sleep",),
        repeat=4,
        measure="maya.fear",
    ),
    _fear("Failed Fear checks in an evening of eight", repeat=8, measure="count(outcome.result == failure)"),
    _fear("Checks until the first Fear, out of 40", until="maya.fear >= 1", repeat=40, measure="rounds"),
    *(_passes(f"Belief at age {age}, with Spirit 3", _maya(age=age), _step("belief"), _BELIEF) for age in (6, 9, 12)),
    Question(
        "Innocence boxes from 5 Fear checks, trying Belief after each failure",
        {
            "sheets": _maya(),
            "steps": [_step("fear-check"), _step("belief") | {"when": "outcome.result == failure"}],
            "repeat": 5,
            "measure": "maya.innocence_boxes",
        },
        (*_BELIEF, "belief_bonus", "settle_belief", "fill_innocence_box", "boxes_per_innocence"),
    ),
    _passes("Passing a Quiz with 7 boxes filled, at Muscle 3", _maya(damage=7), _step("quiz", stat="feet"), _HEALTH),
    Question(
        "Hurts of 2 boxes that fill the health track, at Muscle 3",
        {
            "sheets": _maya(),
            "steps": [_step("hurt", boxes=2)],
            "until": "maya.damage >= maya.boxes",
            "measure": "rounds",
        },
        ("hurt", *_HEALTH),
    ),
    Question(
        "When to risk her last Innocence box on one Belief roll, in four Fear checks at age 8",
        {
            "sheets": _maya(age=8, innocence_boxes=9),
            "steps": [_step("fear-check"), {"one_of": [{}, _step("belief")], "by": "maya"}],
            "repeat": 4,
            "until": "count(outcome.innocence_lost >= 0) >= 1",
            "measure": "count(outcome.result == success and outcome.innocence_lost == 0) >= 1",
            "best": "max",
        },
        (*_BELIEF, "belief_bonus"),
    ),
)
