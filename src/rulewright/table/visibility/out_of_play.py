"""What is prepared or offstage. Only the GM sees any of it."""

from typing import Any, NamedTuple, cast

from msgspec import convert

from rulewright.common.errors import Forbidden
from rulewright.core.sheets import Sheet
from rulewright.table.records import OFFSTAGE, PREPARED, SHEET, Actor, PreparedSet
from rulewright.table.state import State, decoded


class OutOfPlay(NamedTuple):
    state: State
    actor: Actor

    @property
    def prepared(self) -> dict[str, PreparedSet]:
        """The prepared sets, by name."""
        return convert(self.state.under(PREPARED), dict[str, PreparedSet]) if self.actor.gm else {}

    @property
    def offstage(self) -> dict[str, Sheet]:
        """The sheets that are offstage, by the ids that they have there."""
        away = self.state.under(OFFSTAGE).items() if self.actor.gm else ()
        return {id: cast(Sheet, decoded(self.state.game, SHEET + id, each["sheet"])) for id, each in away}

    def forecast_from(self, prepared: str | None) -> tuple[dict[str, Any], set[str], dict[str, Any]]:
        """See `forecasts.starting_point`."""
        from rulewright.table.preparing import forecasts

        if not self.actor.gm:
            raise Forbidden("Only the GM can ask that.")
        return forecasts.starting_point(self.state, prepared)
