"""Who may ask what in a campaign, and what the schema says of it."""

import pickle

import pytest

from rulewright import Campaign, Invalid, NotAllowed, TooBig, protocol
from rulewright.common.budget import Budget
from rulewright.protocol import json_schema
from tests.odds.support import step

ASK = {"op": "odds", "steps": [step("fear-check", kid="maya")], "measure": "maya.fear"}


@pytest.fixture
def campaign(tmp_path):
    with Campaign.demo(tmp_path / "kids.rulewright", "lf2") as made:
        yield made


@pytest.mark.parametrize(
    "change",
    [
        {"effort": 2},
        {"steps": [{"one_of": [step("remove", sheet="sam"), {}]}]},
        {"op": "seek", "target": 1, "over": [{"vary": "tick_limit", "values": [1]}]},
    ],
)
def test_only_the_gm_may_ask_some_things(campaign, change):
    with campaign.session() as session:
        player = session.join("Ann")
    assert protocol.answer(ASK, campaign, player)["exact"] and protocol.answer(ASK | change, campaign)["exact"]
    with pytest.raises(NotAllowed, match="Only the GM"):
        protocol.answer(ASK | change, campaign, player)


def test_a_question_can_be_sent_to_another_process(campaign):
    job = pickle.loads(pickle.dumps(protocol.job_for(ASK, campaign)))
    assert job(None) == protocol.answer(ASK, campaign)


def test_a_campaign_has_its_own_sheets(campaign):
    with pytest.raises(Invalid, match="sheets must be left out"):
        protocol.answer(ASK | {"sheets": {}}, campaign)


def test_effort_multiplies_the_limits(campaign, monkeypatch):
    monkeypatch.setattr(
        "rulewright.odds.engine.sides_and_cells.Budget", lambda *args, **more: Budget(*args, **more, work=400)
    )
    with pytest.raises(TooBig) as refused:
        protocol.answer(ASK | {"repeat": 5, "method": "float"}, campaign)
    assert "simulate" in str(refused.value) and "float" not in str(refused.value)
    assert protocol.answer(ASK | {"repeat": 5, "effort": 100}, campaign)["exact"]


def test_the_schema_describes_questions(campaign):
    requests = {
        (it["properties"]["op"]["const"], *it["required"][1:]): it for it in json_schema.schema(campaign.rules)["oneOf"]
    }
    assert {("odds", "notation"), ("sweep", "steps", "over")} <= requests.keys()
    assert {"type": "string"} in requests["compare", "steps", "sides"]["properties"]["sides"]["items"]["anyOf"]
    fields = requests["seek", "steps", "over", "target"]["properties"]
    assert "rules" not in fields and "when" in fields["steps"]["items"]["properties"]["one_of"]["items"]["properties"]
