"""The GM's second thoughts: other inputs with the same dice, or the result that she wants."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.fields import Word, read_at
from rulewright.dice.rollers import Kept, Random, Roller
from rulewright.dice.source import Pool
from rulewright.store import Entry
from rulewright.table import undo
from rulewright.table.playing import Play, commit
from rulewright.table.state import HIDDEN, State
from rulewright.table.transaction import Transaction

MAX_NUDGES = 4_000


def amend(
    tx: Transaction,
    number: int | None,
    dice: Roller,
    *,
    args: Mapping[str, Any],
    force: str | None = None,
    secret: bool | None = None,
    cascade: bool = False,
) -> Entry:
    """Play an event again from the records as it found them. Each pool keeps its faces; `dice` gives any more."""
    tx.gm_only("amend a roll")
    entry = undo.in_effect(tx, number)
    old, state = entry.event, tx.state
    if old.kind != "play":
        raise NotAllowed(f"Event {old.id} is not an action, so it can't be amended. Undo it instead.")
    if entry.amended:
        raise NotAllowed(f"Event {old.id} has been amended. Amend its latest version instead.")
    if secret and not old.secret:
        raise NotAllowed(f"The players have seen event {old.id}. Undo it, and roll again in secret.")
    if later := undo.allowed_dependents(tx, entry, cascade):
        undo.take_back(tx, later)

    merged = {name: value for name, value in (old.args | dict(args)).items() if value is not None}
    hidden = any(key.startswith(HIDDEN) and after for key, (_, after) in old.changes.items())
    play = Play(old.action, merged, old.each, old.secret if secret is None else secret, hidden)
    base = {key: before for key, (before, _) in old.changes.items()} | old.base
    found = State(state.under(""))
    for key, body in base.items():
        state.put(key, body)
    pools = _forcing(state, play, old.pools, force) if force else old.pools
    outcome, report = play.run(state, Kept(pools, dice))
    notice = f"The GM forces {force}." if force else "Amended by the GM."
    return commit(tx, play, outcome, report, read_from=found, amends=old.id, base=base, notices=[notice])


def _forcing(state: State, play: Play, pools: Sequence[Pool], result: str) -> Sequence[Pool]:
    """The pools, with the least change to how one is read that gives the result. The rule then does the rest."""
    field = state.rules().action(play.action).outcome.get("result")
    if not isinstance(field, Word) or play.each is not None:
        raise Invalid(f"force needs a single roll with a result, which this {play.action} is not.")
    read_at("force", field, result)
    for tried in _nudges(pools):
        with suppress(NotAllowed, LookupError):  # a reading that no die has may run off the end of a table
            if getattr(play.run(state, Kept(tried, Random(0)))[0], "result", None) == result:
                return tried
    raise NotAllowed(f"No reading of the dice gives {result} here. Change the inputs, or edit the sheet.")


def _nudges(pools: Sequence[Pool]) -> Iterator[Sequence[Pool]]:
    """Nearest first, and past what the dice could show if need be: the GM outranks them."""
    yield pools
    steps = [*range(1, 200), *(2**power for power in range(8, 28))]
    tries = ((index, sign * step) for step in steps for index in range(len(pools)) for sign in (1, -1))
    for _, (index, change) in zip(range(MAX_NUDGES), tries, strict=False):
        pool = pools[index]
        if pool.reading != "successes" or pool.value + change >= 0:
            yield [*pools[:index], replace(pool, value=pool.value + change, forced=True), *pools[index + 1 :]]
