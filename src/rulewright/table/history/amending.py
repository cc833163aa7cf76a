"""The GM's second thoughts: other inputs with the same dice, or the result that she wants."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.choices import Answers, Choice, KeptChoices
from rulewright.core.fields import Word, read_at
from rulewright.dice.forcing import nudges
from rulewright.dice.rollers import Kept, Random, Roller
from rulewright.dice.source import Pool
from rulewright.store import Entry
from rulewright.store.changes import KIND, SECRET, difference, places
from rulewright.table.actions.committing import commit
from rulewright.table.actions.plays import Defaults, Play
from rulewright.table.history import undo
from rulewright.table.records import HIDDEN
from rulewright.table.requests import waiting
from rulewright.table.state import State
from rulewright.table.transaction import Transaction

MAX_NUDGES = 4_000


def amend(
    tx: Transaction,
    number: int | None,
    dice: Roller,
    *,
    args: Mapping[str, Any],
    choices: Sequence[Any] = (),
    force: str | None = None,
    secret: bool | None = None,
    cascade: bool = False,
) -> Entry:
    """Play an event again on the records as it found them, with its dice and choices, and any more that it needs."""
    tx.gm_only("amend a roll")
    entry = undo.in_effect(tx, number)
    old, state = entry.event, tx.state
    if old.kind != "play":
        raise NotAllowed(f"Event {old.id} is not an action, so it can't be amended. Undo it instead.")
    if entry.amended:
        raise NotAllowed(f"Event {old.id} has been amended. Amend its latest version instead.")
    if secret and not old.secret:
        raise NotAllowed(f"The players have seen event {old.id}. Undo it, and roll again in secret.")

    tries = undo.tries(tx.store, entry)
    merged = {name: value for name, value in (old.args | dict(args)).items() if value is not None}
    hidden = any(key.startswith(HIDDEN) and after for each in tries for key, (_, after) in each.event.changes.items())
    play = Play(old.action, merged, old.each, old.secret if secret is None else secret, hidden)
    found = _as_found(tx, tries, undo.agreed(undo.dependents(tx.store, entry), cascade))
    pools = _forcing(found, play, old.pools, old.choices, force) if force else old.pools
    ran = play.run(found, Kept(pools, dice), KeptChoices(old.choices, Answers(choices)))

    bodies = {each.key: [it and it.to_json() for it in (each.before, each.after)] for each in ran[1].changes}
    changing = places({key: difference(key, *both) for key, both in bodies.items()})
    if later := undo.agreed(undo.dependents(tx.store, entry, changing), cascade):
        undo.take_back(tx, later)
    for each in tries:
        state.apply(each.event.changes, backward=True)
    played = commit(
        tx,
        play,
        ran,
        found=found,
        also_read=[place for each in tries for place in places(each.event.changes)],
        amends=old.id,
        notice=f"The GM forces {force}." if force else "Amended by the GM.",
    )
    waiting.tidy(tx)
    return played


def _as_found(tx: Transaction, tries: Sequence[Entry], dependents: Sequence[Entry]) -> State:
    """The records before an action's first try. Sheets and rules that have come or gone since stay as they are."""
    first, found = tries[-1], tx.state.copy()
    whole = {each.event.id for each in (*tries, *dependents)}
    for entry in reversed([first, *tx.store.in_effect_after(first.since or 0, first.event.id)]):
        changes = entry.event.changes
        if entry.event.id not in whole:
            fields = (key for key in changes if key[0] != "@" or key.startswith(SECRET))
            changes = {key: changes[key] for key in fields if entry.event.kind == "play"}
            if any(name == KIND for _, name in places(changes)):
                continue
        found.apply(changes, backward=True)
    return found


def _forcing(state: State, play: Play, pools: Sequence[Pool], made: Sequence[Choice], result: str) -> Sequence[Pool]:
    """The pools, with the least change to how one is read that gives the result. The rule then does the rest."""
    field = state.game.action(play.action).outcome.get("result")
    if not isinstance(field, Word) or play.each is not None:
        raise Invalid(f"force needs a single roll with a result, which this {play.action} is not.")
    read_at("force", field, result)
    for tried in islice(nudges(pools), MAX_NUDGES):
        with suppress(NotAllowed, LookupError):  # a reading that no die has may run off the end of a table
            if (
                getattr(play.run(state, Kept(tried, Random(0)), KeptChoices(made, Defaults()))[0], "result", None)
                == result
            ):
                return tried
    raise NotAllowed(f"No reading of the dice gives {result} here. Change the inputs, or edit the sheet.")
