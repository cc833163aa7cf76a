import json
from pathlib import Path

import pytest

from rulewright import RulewrightError
from tests.odds.asking import odds

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/odds.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    request = {name: value for name, value in case["request"].items() if name != "op"}
    try:
        reply = odds(request)
    except RulewrightError as error:
        reply = {"error": {"code": error.code}}
    assert json.dumps({name: reply.get(name) for name in case["reply"]}) == json.dumps(case["reply"])
