"""The protocol's operations about odds, each as a function of its request."""

from functools import partial

from msgspec.structs import replace

from rulewright.core.records import Records
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import read_query
from rulewright.odds.query.starting_state import stored
from rulewright.protocol import answer
from rulewright.protocol.queries import look_up


def ask(op, request, rules=None, **how):
    """`rules` stand for a game that no request could name, with the records that it holds."""
    if rules is None:
        return answer({"op": op, **request}, **how)
    query = replace(read_query(request), rules=rules.using(records=Records()), records=stored(rules.records))
    return evaluate(look_up(query), **how).to_json()


odds, compare, sweep, seek = (partial(ask, op) for op in ("odds", "compare", "sweep", "seek"))
