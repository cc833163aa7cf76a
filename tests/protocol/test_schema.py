from contextlib import nullcontext

import pytest
from jsonschema import Draft202012Validator

from rulewright import Campaign, Invalid
from rulewright.protocol import answer
from rulewright.protocol.json_schema import schema


@pytest.mark.parametrize(
    ("request_", "valid"),
    [
        ({"op": "play", "action": "sleep", "args": {"kid": "maya"}, "key": "k", "brief": True}, True),
        ({"op": "play", "action": "sleep", "each": ["maya"]}, True),
        ({"op": "play", "action": "hurt", "args": {"kid": "maya", "boxes": {"roll": "1d4"}}}, True),
        ({"op": "options", "rules": {"extends": "lf2", "options": {"tick_limit": 5}}}, True),
        ({"op": "play", "action": "sleep", "args": {"kid": "maya"}, "key": ""}, False),
        ({"op": "play", "action": "sleep"}, False),
        ({"op": "play", "action": "sleep", "args": {}}, False),
        ({"op": "ask", "action": "quiz", "each": ["maya"]}, False),
        ({"op": "options", "rules": 7}, False),
    ],
)
def test_the_schema_and_the_server_agree(tmp_path, request_, valid):
    with Campaign.demo(tmp_path / "kids.rulewright", "lf2") as campaign:
        assert Draft202012Validator(schema(campaign.rules)).is_valid(request_) == valid
        with nullcontext() if valid else pytest.raises(Invalid):
            answer(request_, campaign)
