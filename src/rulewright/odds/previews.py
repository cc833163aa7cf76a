"""The odds of one action just before it is rolled, quickly enough for a form."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from rulewright.common.budget import Budget
from rulewright.common.errors import Invalid, NotAllowed, TooBig
from rulewright.core.choices import Choice
from rulewright.core.fields import Flag, Number, Word
from rulewright.core.ruleset import Ruleset
from rulewright.dice.source import Pool
from rulewright.odds.answers import Odds
from rulewright.odds.engine import answer
from rulewright.odds.query import Query, Step

PREVIEW_WORK = 40_000


def main_measure(rules: Ruleset, name: str, args: Mapping[str, Any]) -> str | None:
    """What people most want to know of an action: what its game says, or its `result`, or its first plain field."""
    action = rules.action(name)
    with suppress(Invalid):  # an earlier step may make its sheet, and any real mistake is found later
        if chosen := rules.main_measure(name, action.bind(args, rules.records)):
            return chosen
    plain = [name for name, field in action.outcome.items() if isinstance(field, Number | Flag | Word)]
    return "outcome.result" if "result" in action.outcome else f"outcome.{plain[0]}" if plain else None


def preview(
    rules: Ruleset,
    action: str,
    args: Mapping[str, Any],
    measure: str | None = None,
    rolled: Sequence[Pool] = (),
    made: Sequence[Choice] = (),
) -> Odds | None:
    """The odds of one action on `rules.records`, given the pools `rolled` and the choices `made` so far.

    None if there is nothing to measure or it would take over a few hundredths of a second. An action sure to be
    refused raises `NotAllowed`.
    """
    measure = measure or main_measure(rules, action, args)
    if measure is None:
        return None
    query = Query(steps=(Step(action, dict(args)),), measure=measure)
    budget = Budget(work=PREVIEW_WORK)
    try:
        found = answer(rules, query, budget, rolled=rolled, made=made)
    except TooBig:
        return None
    if found.skipped and list(found) == [None]:
        raise NotAllowed(found.skipped[0]["why"])
    return found
