import pytest

from rulewright import Campaign
from rulewright.protocol import answer
from rulewright.table import GM


class Person:
    """Someone at the table, who makes protocol requests: `ana.play("quiz", kid="maya", stat="feet")`."""

    def __init__(self, campaign, actor=GM):
        self.campaign, self.actor = campaign, actor

    def __call__(self, op, **fields):
        return answer({"op": op, **fields}, self.campaign, self.actor)

    def play(self, action, dice=None, **args):
        return self("play", action=action, args=args, **({} if dice is None else {"dice": dice}))

    def seat(self, name, *sheets):
        with self.campaign.session() as session:
            player = Person(self.campaign, session.join(name))
        for sheet in sheets:
            self("assign", sheet=sheet, player=player.actor.id)
        return player

    @property
    def sheets(self):
        return self("show")["sheets"]

    @property
    def requests(self):
        return self("show")["requests"]

    @property
    def log(self):
        return self("log")["events"]


def hosted(tmp_path, rules, sheets):
    with Campaign.create(tmp_path / "test.rulewright", rules) as campaign:
        campaign.add(sheets)
        gm = Person(campaign)
        gm("settings", values={"physical_dice": True})
        yield gm
        assert campaign.check() == []


@pytest.fixture
def gm(tmp_path):
    maya = {"name": "Maya", "age": 9, "feet": 3, "spirit": 3, "positive": ["Brave"]}
    yield from hosted(tmp_path, "lf2", {"maya": maya, "sam": {"name": "Sam", "age": 7, "positive": ["Quick"]}})


@pytest.fixture
def warlord(tmp_path):
    """The GM of an Acid Age campaign."""
    beast = {"name": "Beast", "fierce": 2, "max_health": 7717, "defense": 9, "notes": "fears fire"}
    yield from hosted(tmp_path, "acid-age", {"brakka": {"name": "Brakka", "fierce": 3}, "beast": beast})


@pytest.fixture
def ana(gm):
    return gm.seat("Ana", "maya")


@pytest.fixture
def bo(gm):
    return gm.seat("Bo", "sam")
