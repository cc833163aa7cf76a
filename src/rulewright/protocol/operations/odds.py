"""Asking for odds. The engine is slow to load and no other request needs it, so it is imported late."""

from collections.abc import Mapping
from functools import cached_property, partial
from typing import Annotated, Any

from rulewright.core.schema.fields import About, Field
from rulewright.protocol.operation import Job, Operation, slow
from rulewright.protocol.parameters import Json
from rulewright.table import View


class _OfQuery(Operation):
    """An operation whose request is a `Query`, with or without a campaign."""

    def __init__(self, name: str, description: str, needs: tuple[str, ...] = (), takes: tuple[str, ...] = ()) -> None:
        self.name, self.description, self.writes, self.slow = name, description, False, True
        self._needs, self._takes = needs, takes

    @cached_property
    def fields(self) -> dict[str, Field]:
        from rulewright.protocol.queries import query_fields

        return query_fields(self._needs, self._takes)

    def __call__(self, request: Mapping[str, Any], *context: Any) -> Job:
        from rulewright.protocol.queries import query_job

        return query_job(self, request, *context)


odds = _OfQuery("odds", "The odds of a measure after some rounds of steps.")
compare = _OfQuery("compare", "One query under several rules.", needs=("sides",), takes=("over",))
sweep = _OfQuery("sweep", "One query for every value of one or two things.", needs=("over",))
seek = _OfQuery("seek", "A sweep, and the cell whose mean is nearest a target.", needs=("over", "target"))


@slow
def outlook(
    view: View,
    files: bool,
    *,
    dials: Annotated[Json | None, About("A value for any of the reply's dials.")] = None,
    even: Annotated[str | None, About("A dial to turn until the chances are even.")] = None,
    best: Annotated[bool, About("Also work out the best play.")] = False,
    prepared: Annotated[str | None, About("A prepared set, to forecast the players against that alone.")] = None,
) -> Job:
    """The game's forecast of what lies ahead, from the sheets as they stand. GM only.

    After `even`, the reply's `apply` is the request that keeps what was found.
    """
    from rulewright.protocol.queries import outlook_reply, portable

    records, players, edits = view.out_of_play.forecast_from(prepared)
    asked = {"players": players, "dials": dials or {}, "even": even, "best": best}
    return portable(partial(outlook_reply, view.choice, records, asked, edits))
