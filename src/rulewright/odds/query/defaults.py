"""What a query means by what it leaves out. It is the same in Python, the protocol, the terminal, the lab and files."""

from collections.abc import Sequence

from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.core.described import actions_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.performing import main_measure
from rulewright.odds.query.parts import Query, actions_in
from rulewright.odds.query.starting_state import starting_rules, without_unknown


def with_defaults(query: Query, games: Sequence[Ruleset]) -> Query:
    """The measure is the `until` condition, or else the last outcome's main field. `games` has each side's rules."""
    if query.measure is not None:
        return query
    if query.until is not None:
        # With no ceiling the condition is sure to hold, which leaves nothing to seek or to play for.
        timed = query.repeat is None and (query.best or query.target is not None)
        return replace(query, measure="rounds" if timed else query.until)
    for last in actions_in(query.steps[-1:]):
        rules = next((each for each in reversed(games) if last.action in actions_of(each)), games[0])
        start = starting_rules(rules, without_unknown(rules, query)[0] if query.sides else query)
        if measure := main_measure(start, last.action, last.args):
            return replace(query, measure=measure)
    raise Invalid("It is missing, and the last step has no result.", "measure", remedy="Give a field or a condition.")
