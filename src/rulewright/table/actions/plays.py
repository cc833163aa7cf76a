"""An action that someone wants to take."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.plain_data import strings_in
from rulewright.common.words import listed
from rulewright.core.described import action_named
from rulewright.store import Event
from rulewright.table.records import SHEET, Request
from rulewright.table.state import State


class Play(Struct, frozen=True):
    """An action to take, with sheets named by id. With no action, it is a free roll."""

    action: str
    args: dict[str, Any] = {}
    each: Sequence[str] | None = None
    """Several sheets that each take the action, in place of its first input."""
    secret: bool = False
    hidden: bool = False
    """Any sheet that it makes has its numbers hidden."""
    by: str = ""
    """The player who began it, or "" for the GM."""
    area: dict[str, Any] | None = None
    """A circle or a line on the board. Those whom it catches take the action, in place of `each`."""

    @classmethod
    def of(cls, request: Request) -> "Play":
        return cls(request.action, request.args, request.each, request.secret, request.hidden, request.by, request.area)

    @classmethod
    def behind(cls, event: Event) -> "Play":
        return cls(event.action, event.args, event.each, event.secret, by=event.starter or event.actor, area=event.area)

    @property
    def is_for_several(self) -> bool:
        return self.each is not None or self.area is not None

    def sheets(self, state: State) -> list[str]:
        """The ids of the sheets that it names, those who act first."""
        inputs = action_named(state.game, self.action).sheet_inputs if self.action else ("sheet",)
        return list(strings_in([self.each, [self.args.get(name) for name in inputs]]))

    def is_secret(self, state: State) -> bool:
        return self.secret or (bool(self.action) and action_named(state.game, self.action).secret)

    def title(self, state: State, *, seen: bool) -> str:
        """Its label and its sheets' names: as they are, or as players know them."""
        bodies = map(state.seen if seen else state.get, (SHEET + id for id in self.sheets(state)))
        names = [body["name"] if body else "something" for body in bodies]
        label = action_named(state.game, self.action).label if self.action else "Roll"
        return f"{label}: {listed(names)}" if names else label
