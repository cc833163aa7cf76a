"""The odds of one action just before it is rolled, quickly enough for a form."""

from collections.abc import Mapping, Sequence
from typing import Any

from rulewright.common.budget import Budget
from rulewright.common.errors import NotAllowed, TooBig
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.choices import Choice
from rulewright.core.run.performing import main_measure
from rulewright.dice.source import Pool
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import Query, Step
from rulewright.odds.results.odds import Odds

PREVIEW_WORK = 40_000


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
