"""The recorded requests, and their right replies."""

import json
from pathlib import Path

import pytest

from rulewright import RulewrightError, notation
from rulewright.dice.rollers import Entered
from tests.odds.asking import odds

LINES = (Path(__file__).parents[2] / "cases" / "notation.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in LINES]


def answer(op, **request):
    if op == "odds":
        return odds(request)
    dice = Entered(request.get("dice", []))
    outcome = notation.roll(request["notation"], dice)
    dice.finish()
    return outcome.to_json()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    try:
        reply = answer(**case["request"])
    except RulewrightError as error:
        reply = error.to_json()
    expected = case["reply"].get("error") or case["reply"].get("outcome") or case["reply"]
    assert {key: reply.get(key) for key in expected} == expected
