"""Turns a finished action into an event."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import NotAllowed, TooBig
from rulewright.common.words import counted, listed
from rulewright.core.outcomes import Outcome, Report
from rulewright.core.records import Change
from rulewright.core.running import perform
from rulewright.core.sheets import Sheet, as_json
from rulewright.dice.rollers import Roller
from rulewright.store import Entry
from rulewright.table import players, secrets
from rulewright.table.state import HIDDEN, RULES, SHEET, State
from rulewright.table.transaction import Transaction, digests

MAX_SHEETS = 10_000


class Play(Struct, frozen=True):
    """An action to take, with sheets named by id."""

    action: str
    args: dict[str, Any] = {}
    each: Sequence[str] | None = None
    """Several sheets that each take the action, in place of its first input."""
    secret: bool = False
    hidden: bool = False
    """Any sheet that it makes has its numbers hidden."""

    def sheets(self, state: State) -> list[str]:
        """The ids of the sheets that it names, those who act first."""
        ids = list(self.each or ())
        for name in state.rules().action(self.action).sheet_inputs:
            value = self.args.get(name)
            ids += [id for id in (value if isinstance(value, list | tuple) else [value]) if isinstance(id, str)]
        return ids

    def run(self, state: State, dice: Roller, *, masked: bool = False) -> tuple[Outcome, Report]:
        """Try it on a copy of the records."""
        return perform(state.rules(masked=masked).using(dice), self.action, self.args, self.each)


def play_now(tx: Transaction, play: Play, dice: Roller) -> tuple[Outcome, Entry]:
    """The GM takes an action, and rolls everyone's dice."""
    tx.gm_only("roll for everyone")
    outcome, report = play.run(tx.state, dice)
    return outcome, commit(tx, play, outcome, report)


def commit(
    tx: Transaction,
    play: Play,
    outcome: Outcome,
    report: Report,
    *,
    maker: str = "",
    read_from: State | None = None,
    **more: Any,
) -> Entry:
    """Log an action that has run. A new sheet goes to the player who made it, and is hidden if its source was."""
    state, action = tx.state, report.rules.action(play.action)
    named, secret = play.sheets(state), play.secret or action.secret
    title = f"{action.label}: {listed(state.get(SHEET + id)['name'] for id in named)}" if named else action.label
    read = digests(read_from or state, [*report.read, RULES])
    source = named[0] if named else ""
    if not secret:
        secrets.bring_on(state, [*named, *(pool.who for pool in report.pools)])
    made = _apply(state, report.changes, secret, hidden=play.hidden or bool(state.get(HIDDEN + source)))
    entry = tx.log(
        "play",
        action=action.name,
        args=as_json(play.args),
        each=play.each and list(play.each),
        pools=list(report.pools),
        outcome=outcome.to_json(),
        title=title,
        story=outcome.story(),
        gist=outcome.gist(),
        effects=report.effects(),
        notices=[*report.notices, *more.pop("notices", ())],
        read=read,
        secret=secret,
        hidden=sorted(secrets.hidden_sheets(state, [*read, *(change.key for change in report.changes)])),
        **more,
    )
    for id in made if "amends" not in more else ():
        players.hand_over(tx, id, state.owners.get(source, maker), secret=secret)
    return entry


def add(tx: Transaction, given: Mapping[str, Any], *, hidden: bool = False, secret: bool = False) -> Entry:
    """Add sheets, given as their fields by id, all or none."""
    tx.gm_only("add sheets")
    state, rules = tx.state, tx.state.rules()
    sheets = [rules.read_sheet(id, data) for id, data in given.items()]
    changes = [Change(sheet.key, None, rules.records.add(sheet)) for sheet in sheets]
    if not changes:
        raise NotAllowed("There are no sheets to add.")
    read = digests(state, [RULES])
    made = _apply(state, changes, secret, hidden=hidden)
    names = listed(sheet.name for sheet in sheets) if len(sheets) <= 12 else counted(len(sheets), "sheet")
    story = f"New in the story: {names}."
    entry = tx.log("add", story=story, gist=story, read=read, secret=secret, hidden=made if hidden else [])
    for id in state.owners.keys() & made:
        players.hand_over(tx, id, "", secret=secret)
    return entry


def roll(tx: Transaction, text: str, dice: Roller, explode_limit: int, *, secret: bool = False) -> Entry:
    """Roll dice notation, which changes nothing."""
    if secret:
        tx.gm_only("roll in secret")
    outcome = roll_notation(text, dice, explode_limit)
    pools = [replace(pool, faces=()) if pool.count > 1_000 else pool for pool in dice.pools[:1_000]]
    told = {"story": outcome.story(), "outcome": outcome.to_json()}
    return tx.log("roll", args={"notation": text}, pools=pools, secret=secret, **told)


def roll_notation(text: str, dice: Roller, explode_limit: int) -> Outcome:
    from rulewright import notation  # most commands roll none

    dice.start()
    outcome = notation.roll(text, dice, explode_limit=explode_limit)
    dice.finish()
    return outcome


def _apply(state: State, changes: Sequence[Change], secret: bool, *, hidden: bool) -> list[str]:
    """Write an action's changes into the records. Gives the ids of the new sheets."""
    made = []
    for change in changes:
        (secrets.put_secretly if secret else secrets.put_openly)(state, change.key, change.after)
        if change.before is None and isinstance(change.after, Sheet):
            made.append(change.after.id)
            state.put(HIDDEN + change.after.id, hidden or None)
    if made and len(state.under(SHEET)) > MAX_SHEETS:
        raise TooBig(f"A campaign holds at most {MAX_SHEETS:,} sheets. Remove some first.")
    return made
