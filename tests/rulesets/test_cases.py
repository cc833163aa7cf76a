"""Requests with their right replies: some worked from the source texts, the rest from a separate implementation."""

import json
from pathlib import Path

import pytest

from rulewright.protocol import reply_to

CASES = [json.loads(line) for line in (Path(__file__).parents[1] / "cases/play.jsonl").read_bytes().splitlines()]


def cut_to(expected, actual):
    """The part of a reply that a case speaks of. Replies may carry more."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: cut_to(value, actual[key]) for key, value in expected.items() if key in actual}
    return actual


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    reply = json.loads(reply_to(json.dumps(case["request"])))
    assert json.dumps(cut_to(case["reply"], reply)) == json.dumps(case["reply"]), reply  # as text, so that true isn't 1
