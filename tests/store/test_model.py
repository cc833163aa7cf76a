"""Two players and the GM act, override, undo, redo, retry and reopen, beside a model simple enough to trust."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from rulewright import Campaign, NotAllowed
from rulewright.protocol import answer
from rulewright.table import GM
from tests.properties import examples

kids = st.sampled_from(["maya", "sam"])
people = st.sampled_from(["gm", "maya", "sam"])  # each player goes by her kid's id


@dataclass(eq=False)
class Deed:
    """An event in the model, where a kid is only her count of ticks."""

    id: int
    by: str
    kid: str
    before: int
    after: int
    amends: "Deed | None" = None
    start: int | None = None  # for a Fear check, the ticks that its first try found


class Evening(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.campaign = Campaign.create(Path(self.folder.name, "c"), "lf2", {"tick_limit": 999})
        self.campaign.add({"maya": {"age": 9}, "sam": {"age": 9}})
        self.actors = {"gm": GM}
        self.ask("gm", op="settings", values={"physical_dice": True})
        for kid in ("maya", "sam"):
            with self.campaign.session() as session:
                self.actors[kid] = session.join(kid)
            self.ask("gm", op="assign", sheet=kid, player=self.actors[kid].id)
        self.ticks = {"maya": 0, "sam": 0}
        self.in_effect, self.undone, self.sent = [], [], []

    def teardown(self):
        problems = self.campaign.check()
        self.campaign.close()
        self.folder.cleanup()
        assert problems == []

    def ask(self, who, **request):
        return answer(request, self.campaign, self.actors[who])

    def send(self, who, **request):
        request["key"] = str(len(self.sent))
        self.sent.append((who, request, self.ask(who, **request)))
        return self.sent[-1][2]["event"]["id"]

    def refused(self, who, **request):
        with pytest.raises(NotAllowed):
            self.ask(who, **request)

    def did(self, id, who, kid, after, **more):
        self.in_effect.append(Deed(id, who, kid, self.ticks[kid], after, **more))
        self.ticks[kid] = after

    def with_dependents(self, deed):
        group = [deed]
        for later in self.in_effect[self.in_effect.index(deed) + 1 :]:
            moved = any(each.before != each.after for each in group)
            if later.kid == deed.kid and (moved or later.amends in group):
                group.append(later)
        return group

    def took_back(self, who, group):
        self.in_effect = [deed for deed in self.in_effect if deed not in group]
        self.undone.append((who, group))
        self.ticks[group[0].kid] = next(
            (deed.before for deed in group if deed.before != deed.after), self.ticks[group[0].kid]
        )

    @rule(who=people, kid=kids)
    def pass_a_fear_check(self, who, kid):
        request = {"op": "play", "action": "fear-check", "args": {"kid": kid}, "dice": [6]}
        if who in ("gm", kid):
            self.did(self.send(who, **request), who, kid, self.ticks[kid] + 1, start=self.ticks[kid])
        else:
            self.refused(who, **request)

    @rule(who=people, kid=kids, ticks=st.integers(0, 3))
    def override(self, who, kid, ticks):
        request = {"op": "play", "action": "set", "args": {"sheet": kid, "values": {"ticks": ticks}}}
        if who == "gm":
            self.did(self.send(who, **request), who, kid, ticks)
        else:
            self.refused(who, **request)

    @precondition(lambda self: self.in_effect and self.in_effect[-1].start is not None)
    @rule(easier=st.integers(0, 2))
    def amend(self, easier):
        deed = self.in_effect[-1]
        id = self.send("gm", op="amend", args={"difficulty": -easier})
        self.did(id, "gm", deed.kid, deed.start + 1, amends=deed, start=deed.start)

    @precondition(lambda self: self.in_effect)
    @rule(who=people, data=st.data())
    def undo(self, who, data):
        deed = data.draw(st.sampled_from(self.in_effect))
        group = self.with_dependents(deed)
        if who == "gm" or (deed.by == who and group == [deed]):
            self.send(who, op="undo", event=deed.id, cascade=True)
            self.took_back(who, group)
        else:
            self.refused(who, op="undo", event=deed.id, cascade=True)

    @precondition(lambda self: self.in_effect)
    @rule()
    def undo_the_latest(self):
        self.send("gm", op="undo")
        self.took_back("gm", [self.in_effect[-1]])

    @rule(who=people)
    def redo(self, who):
        undoing = next((each for each in reversed(self.undone) if who in ("gm", each[0])), None)
        group = undoing[1] if undoing else []
        amended = group and group[0].amends
        orphaned = amended and (amended not in self.in_effect or any(each.amends is amended for each in self.in_effect))
        if not group or orphaned or self.ticks[group[0].kid] != group[0].before:
            self.refused(who, op="redo")
            return
        self.send(who, op="redo")
        self.undone = [each for each in self.undone if each is not undoing]
        self.in_effect += group
        self.ticks[group[0].kid] = group[-1].after

    @precondition(lambda self: self.sent)
    @rule(data=st.data())
    def retry(self, data):
        who, request, first_reply = data.draw(st.sampled_from(self.sent))
        assert self.ask(who, **request) == first_reply

    @rule()
    def reopen(self):
        self.campaign.close()
        self.campaign = Campaign.open(self.campaign.path)

    @invariant()
    def everyone_sees_what_the_model_says(self):
        for who in self.actors:
            assert {id: sheet["ticks"] for id, sheet in self.ask(who, op="show")["sheets"].items()} == self.ticks
        standing = {event.id for event in self.campaign.log() if event.in_effect and event.kind == "play"}
        assert standing == {deed.id for deed in self.in_effect}


TestEvening = Evening.TestCase
TestEvening.settings = examples(5, stateful_step_count=30)
