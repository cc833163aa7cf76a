"""The `outlook` operation: "How will this go?", for the GM."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from rulewright.common.budget import Progress
from rulewright.common.errors import Forbidden, Invalid
from rulewright.core.schema.fields import Field, Flag, TableOf, Text, read_all
from rulewright.house_rules import RulesChoice
from rulewright.odds.outlook import Json, work_out
from rulewright.odds.query.parts import Query
from rulewright.odds.query.starting_state import starting_rules, stored
from rulewright.protocol.odds import portable
from rulewright.table import View

DESCRIPTION = "The game's forecast of what lies ahead, from the sheets as they stand. GM only."
FIELDS: dict[str, Field] = {
    "dials": TableOf(name="dials", item=Field(), default={}),
    "even": Text(name="even", default=None, nullable=True),
    "best": Flag(name="best", default=False),
}


def job(request: Mapping[str, Any], view: View | None) -> Callable[..., Json]:
    """A request as a job for `Workers`."""
    if view is None:
        raise Invalid("outlook needs a campaign. Start with: rulewright -c FILE batch")
    if not view.actor.gm:
        raise Forbidden("Only the GM can ask that.")
    asked: Json = {"dials": {}} | read_all(FIELDS, request)
    players = {id for id, seen in view.sheets.items() if seen.player or seen.playable}
    return portable(partial(_reply, view.choice, stored(view.rules.records), players, asked))


def _reply(
    choice: RulesChoice, records: Json, players: Collection[str], asked: Json, progress: Progress | None = None
) -> Json:
    rules = starting_rules(choice.make(), Query(records=records))
    return work_out(rules, players, **asked, progress=progress)
