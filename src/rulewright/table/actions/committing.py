"""Turns a finished action, or new sheets, into an event."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from rulewright.common.errors import NotAllowed, RulewrightError, TooBig
from rulewright.common.words import counted, listed
from rulewright.core.choices import Choice, KeptChoices
from rulewright.core.outcomes import Outcome, Report, tell_change
from rulewright.core.records import Change
from rulewright.core.sheets import Sheet, as_json
from rulewright.dice.rollers import Kept, Random
from rulewright.dice.source import Pool
from rulewright.store import Entry
from rulewright.store.changes import KIND, Place, difference
from rulewright.table import notes, players
from rulewright.table.actions.plays import Defaults, Play, Run, touched
from rulewright.table.records import HIDDEN, PLAYABLE, RULES, SHEET
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets

MAX_SHEETS = 10_000
TRIES_FOR_A_WARNING = 24


class Played(Entry, kw_only=True):
    """An action's event, with its outcome as the rule gave it."""

    outcome: Outcome


def commit(
    tx: Transaction,
    play: Play,
    ran: Run,
    *,
    starter: str = "",
    found: State | None = None,
    also_read: Iterable[Place] = (),
    amends: int | None = None,
    notice: str = "",
) -> Played:
    """Log an action that has run on the records as they are, or as it `found` them when it was first taken."""
    (outcome, report), state = ran, tx.state
    secret, places = play.is_secret(state), touched(found or state, report.access())
    changes, diverted = notes.divert(state, starter, report)
    disclosure = secrets.Disclosure(state)
    exposed = set() if secret else play.exposes(found or state, report.access(), report.pools) - diverted
    disclosure.reveal(secrets.among(found or state, exposed))
    title = play.title(state, seen=not secret)
    effects = effects_of(state, changes, seen=not secret)
    existed = {change.key for change in changes if state.unedited().get(change.key)}
    made = _apply(state, changes, secret=secret)
    for id in made:
        source = report.sources.get(id)
        state.put(HIDDEN + id, play.hidden or (source is not None and state.is_hidden(source)) or None)
        if SHEET + id not in existed:
            state.put(PLAYABLE + id, None)
    disclosure.follow(exposed)

    read = secrets.as_read({*(places - diverted), *disclosure.places, *also_read, (RULES, KIND)})
    entry = tx.log(
        "play",
        starter="" if starter == tx.actor.id else starter,
        action=play.action,
        args=as_json(play.args),
        each=play.each and list(play.each),
        pools=list(report.pools),
        choices=list(report.choices),
        outcome=outcome.to_json(),
        title=title,
        story=outcome.forced_story() if any(pool.forced for pool in report.pools) else outcome.story(),
        gist=outcome.gist(),
        effects=effects,
        notices=[*report.notices, notice] if notice else list(report.notices),
        revealed=disclosure.told,
        read=read,
        secret=secret,
        hidden=secrets.hidden_among(state, (key for key in read if secret or not state.is_secret(key))),
        amends=amends,
    )
    for id in made:
        if SHEET + id not in existed:
            owner = state.owners.get(report.sources[id], "") if id in report.sources else starter
            players.give_new(tx, id, owner, secret=secret)
    return Played(entry.event, entry.shown, entry.since, outcome=outcome)


def effects_of(state: State, changes: Iterable[Change], *, seen: bool) -> dict[str, str]:
    """What these changes will do, in words, by sheet id. Derived values follow the sheets as they are or are `seen`."""
    told = {}
    for change in changes:
        key, before, after = change.key, change.before, change.after
        body = state.seen(key) if seen else state.get(key)
        if before is not None and body is None:
            continue
        if before is not None and after is not None and before.kind == after.kind:
            changed = difference(key, before.to_json(), after.to_json())[1]
            before, after = decoded(state.game, key, body), decoded(state.game, key, body | changed)
        told[key.partition("/")[2]] = tell_change(state.game, Change(key, before, after))
    return {id: text for id, text in told.items() if text}


def add(
    tx: Transaction, given: Mapping[str, Any], *, hidden: bool = False, secret: bool = False, playable: bool = False
) -> Entry:
    """Add sheets, given as their fields by id, all or none."""
    tx.gm_only("add sheets")
    state, rules = tx.state, tx.state.rules()
    sheets = [rules.records.add(rules.read_sheet(id, data)) for id, data in given.items()]
    if not sheets:
        raise NotAllowed("There are no sheets to add.")
    made = _apply(state, [Change(sheet.key, None, sheet) for sheet in sheets], secret=secret)
    for id in made:
        state.put(HIDDEN + id, hidden or None)
        state.put(PLAYABLE + id, playable or None)
    names = listed(sheet.name for sheet in sheets) if len(sheets) <= 12 else counted(len(sheets), "sheet")
    story = f"New in the story: {names}."
    entry = tx.log("add", story=story, gist=story, read={RULES: []}, secret=secret, hidden=made if hidden else [])
    for id in state.owners.keys() & made:
        players.give_new(tx, id, "", secret=secret)
    return entry


def would_reveal(state: State, play: Play, pools: Sequence[Pool], made: Sequence[Choice]) -> list[str]:
    """What taking an action may give away. The dice can steer what it reads, so it is tried with several rolls."""
    if play.is_secret(state) or not state.secret_fields:
        return []
    exposed = play.exposes(state, play.trace(state, pools, made))
    for seed in range(TRIES_FOR_A_WARNING):
        with suppress(RulewrightError):
            report = play.run(state, Kept(pools, Random(seed)), KeptChoices(made, Defaults()))[1]
            exposed |= play.exposes(state, report.access(), report.pools)
            if not report.pools:
                break
    disclosure = secrets.Disclosure(state.copy())
    disclosure.reveal(exposed)
    disclosure.follow(exposed)
    return [text for _, text in disclosure.told]


def approval_prompt(report: Report) -> str:
    return " ".join([f"Needs approval for {listed(report.approvals)}.", *report.effects().values()])


def _apply(state: State, changes: Sequence[Change], *, secret: bool) -> list[str]:
    """Write changes into the records, field by field. Gives the ids of the new sheets."""
    for change in changes:
        key, before, after = change.key, change.before, change.after
        true, seen = state.get(key), state.seen(key)
        if before is None or after is None or before.kind != after.kind:
            true = after.to_json() if after else None
            secrets.put(state, key, true, seen if secret else true)
            continue
        old, new = difference(key, before.to_json(), after.to_json())
        secrets.put(state, key, true | new, seen and (old | seen if secret else seen | new))
    made = [change.after.id for change in changes if change.before is None and isinstance(change.after, Sheet)]
    if made and sum(key.startswith(SHEET) for key in state.under("")) > MAX_SHEETS:
        raise TooBig(f"A campaign holds at most {MAX_SHEETS:,} sheets. Remove some first.")
    return made
