"""`--to SET`, which sends a new sheet to a prepared set in place of the table."""

from collections.abc import Mapping
from typing import Any

from rulewright.cli.invocation import Invocation
from rulewright.cli.parse.names import whole_matches
from rulewright.common.errors import Invalid


def add_to_set(invocation: Invocation, typed: str, given: Mapping[str, Any], *, for_play: bool) -> None:
    """A set that isn't there yet is made. `for_play` says that there were options that only make sense in play."""
    if for_play:
        raise Invalid("--to keeps it out of play, so leave out the options for dice and for who sees it.")
    with invocation.campaign.session():  # both or neither
        sets = invocation.campaign.view().out_of_play.prepared
        name = next(iter(whole_matches(typed, sets)), typed)
        if name not in sets:
            invocation.ask({"op": "prepare", "name": name, "replace": False})
        reply = invocation.ask({"op": "add-to-set", "name": name, **given})
    invocation.print(reply)
