from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from rulewright import Campaign
from rulewright.catalog import load_variants
from rulewright.protocol import answer
from rulewright.table import GM

EXAMPLES = Path(__file__).parents[2] / "examples"


class Person:
    """Someone at the table, who makes protocol requests: `ana.play("quiz", kid="maya", stat="feet")`."""

    def __init__(self, campaign, actor=GM):
        self.campaign, self.actor = campaign, actor

    def __call__(self, op, **fields):
        return answer({"op": op, **fields}, self.campaign, self.actor)

    def play(self, action, dice=None, **args):
        return self("play", action=action, args=args, **({} if dice is None else {"dice": dice}))

    def secretly(self, action, dice=None, **args):
        return self("play", action=action, args=args, secret=True, **({} if dice is None else {"dice": dice}))

    def approve(self, **fields):
        (request,) = (each for each in self.requests if each["needs"] == "approval")
        return self("approve", request=request["id"], **fields)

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

    @property
    def ended(self):
        return [ending["text"] for ending in self("show")["ended"]]

    @property
    def view(self):
        return self.campaign.view(self.actor)

    def all_she_sees(self):
        """Her screen and her stream."""
        return [self("show"), self.view.events(bookkeeping=True), self.view.undoable, self.view.players]


def hosted(tmp_path, rules, sheets):
    with Campaign.create(tmp_path / "test.rulewright", rules) as campaign:
        with campaign.session(write=False) as session:
            database = session.store.database
        database.execute("PRAGMA synchronous = OFF")  # waiting for the disk is not what is being tested
        campaign.add(sheets)
        gm = Person(campaign)
        gm("settings", values={"physical_dice": True})
        yield gm
        with gm.campaign as latest:  # a test may have opened it again
            assert latest.check() == []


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
def host(tmp_path_factory):
    """Starts any number of campaigns, and gives the GM of each."""
    with ExitStack() as stack:
        yield lambda *given: stack.enter_context(contextmanager(hosted)(tmp_path_factory.mktemp("table"), *given))


@pytest.fixture
def lucky(host):
    """The GM of an Acid Age campaign in which Luck buys a second roll."""
    return host(EXAMPLES / "luck.toml", {"brakka": {"name": "Brakka", "fierce": 2}, "beast": {"name": "Beast"}})


CARELESS = """
import copy

from rulewright import action
from rulewright.rulesets.little_fears import LF2, Kid


class Careless(LF2):
    name = "careless"

    @action
    def fidget(self, kid: Kid) -> None:
        try:
            kid.ticks = int(copy.copy(kid).name, 36) % 2
        except ValueError:
            pass

    def roll(self, kid, stat, modifiers, purpose):
        return super().roll(copy.deepcopy(kid), stat, modifiers, purpose)
"""


@pytest.fixture
def careless(tmp_path):
    """The name of a Little Fears whose Python has a `try` and copies."""
    (tmp_path / "careless.py").write_text(CARELESS, "utf-8")
    load_variants(tmp_path / "careless.py")
    return "careless"


@pytest.fixture
def ana(gm):
    return gm.seat("Ana", "maya")


@pytest.fixture
def bo(gm):
    return gm.seat("Bo", "sam")
