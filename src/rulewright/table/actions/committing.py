"""Turns a finished action, or new sheets, into an event."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import NotAllowed, TooBig
from rulewright.common.plain_data import as_json
from rulewright.common.words import in_brief
from rulewright.core.run.outcomes import Outcome, Several
from rulewright.core.sheet_data import read_sheet
from rulewright.core.sheets import Sheet
from rulewright.store import Entry, Event
from rulewright.store.changes import Changes, applied
from rulewright.store.events import Part
from rulewright.table import notes, players
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.actions.worlds import Worlds
from rulewright.table.preparing.links import forget_gone
from rulewright.table.records import HIDDEN, PLAYABLE, PORTRAIT, SHEET
from rulewright.table.state import State
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.secret_ids import make_room
from rulewright.table.visibility.secrets import hidden_among

MAX_SHEETS = 10_000


class Played(Entry, kw_only=True):
    """An action's event, with its outcome as the rule gave it."""

    outcome: Outcome


def commit(
    tx: Transaction, worlds: Worlds, revealed: Sequence[tuple[str, str]], *, starter: str, notice: str = ""
) -> Played:
    """Log an action that has run to its end on the records as they are."""
    event = carry_out(tx.state, worlds, revealed, notice)
    event.starter = "" if starter == tx.actor.id else starter
    made = [id for id in made_by(worlds.true.changes) if _is_news(tx.state, id, secret=event.secret)]
    for id in made:
        tx.state.put(PLAYABLE + id, None)
    entry = tx.append(event)
    give_owners(tx, worlds.true, made, starter, secret=event.secret)
    return Played(entry.event, entry.shown, entry.since, place=entry.place, outcome=worlds.true.outcome)


def carry_out(state: State, worlds: Worlds, revealed: Sequence[tuple[str, str]], notice: str = "") -> Event:
    """Give each world its own changes, and tell of them. Any edits so far are secrets that have come out."""
    (true, seen), disclosed = worlds, state.seen_changes()
    play, before = replace(true.play, each=true.each), state.copy()
    secret, title = play.is_secret(state), play.title(state, seen=not play.is_secret(state))
    true_changes, seen_changes = true.changes, {} if secret else seen.changes
    _change_both(state, true_changes, seen_changes)
    forget_gone(state, before, {**true_changes, **seen_changes})
    _keep_notes_apart(state, before, true)
    for id in made_by(true_changes):
        source = true.report.sources.get(id)
        if _is_news(state, id, secret=secret):
            state.put(HIDDEN + id, play.hidden or (source is not None and state.is_hidden(source)) or None)
            state.put(PORTRAIT + id, source and state.get(PORTRAIT + source))
    check_count(state, true_changes)

    effects = seen.report.effects()
    hidden = [] if secret else hidden_among(state, [*(SHEET + id for id in seen.hidden(state)), *seen_changes])
    event = Event(
        kind="play",
        action=play.action,
        args=as_json(play.args),
        each=None if play.each is None else list(play.each),
        area=play.area,
        pools=list(true.pools),
        choices=list(true.choices),
        title=title,
        **true.told,
        parts=_parts(state, seen, hidden),
        effects=effects,
        notices=[*true.notices, notice] if notice else list(true.notices),
        revealed=list(revealed),
        for_gm=[] if true is seen else in_secret(state, true.report.effects(), effects),
        fetched=sorted(seen.records.fetched),
        listed=sorted(seen.records.listed) if _reaches_as_far(seen, true) else [""],
        secret=secret,
        hidden=hidden,
        changes=state.changes(),
        disclosed=disclosed,
    )
    event.set_seen_changes(state.seen_since(before, seen_changes))
    return event


def in_secret(state: State, true: Mapping[str, str], seen: Mapping[str, str]) -> list[str]:
    """For the GM: what really became of each sheet, where players were told something else."""
    differing = (id for id in {**seen, **true} if true.get(id) != seen.get(id) and state.get(SHEET + id))
    return [f"In secret, {true.get(id) or state.get(SHEET + id)['name'] + ': no change.'}" for id in differing]


def made_by(changes: Changes) -> list[str]:
    """The ids of the new sheets."""
    return [key.removeprefix(SHEET) for key, (before, _) in changes.items() if before is None and key.startswith(SHEET)]


def give_owners(tx: Transaction, run: Run, made: Iterable[str], starter: str, *, secret: bool) -> None:
    """A new sheet is its source's player's, or if it has no source, its maker's."""
    for id in made:
        sources = run.report.sources
        players.give_new(tx, id, tx.state.owners.get(sources[id], "") if id in sources else starter, secret=secret)


def add(
    tx: Transaction, given: Mapping[str, Any], *, hidden: bool = False, secret: bool = False, playable: bool = False
) -> Entry:
    """Add sheets, given as their fields by id, all or none."""
    tx.gm_only("add sheets")
    sheets = [read_sheet(tx.state.game, id, data) for id, data in given.items()]
    if not sheets:
        raise NotAllowed("There are no sheets to add.")
    if not secret:
        make_room(tx, [sheet.key for sheet in sheets])
    state = tx.state
    for sheet in sheets:
        if state.get(sheet.key):
            raise NotAllowed(f"The id {sheet.id!r} is in use. Choose another.")
        body = sheet.to_json()
        state.put_both(sheet.key, body, state.seen(sheet.key) if secret else body)
    ids = [sheet.id for sheet in sheets]
    return announce(tx, ids, hidden=ids if hidden else [], secret=secret, playable=playable)


def announce(
    tx: Transaction,
    ids: Sequence[str],
    *,
    hidden: Sequence[str],
    secret: bool,
    playable: bool = False,
    portraits: Mapping[str, str | None] | None = None,
    kind: str = "add",
    **told: Any,
) -> Entry:
    """Log the edits that have brought these sheets into play."""
    state = tx.state
    made, unseen = [id for id in ids if _is_news(state, id, secret=secret)], set(hidden)
    for id in made:
        state.put(HIDDEN + id, id in unseen or None)
        state.put(PLAYABLE + id, playable or None)
        state.put(PORTRAIT + id, portraits.get(id) if portraits else None)
    check_count(state, state.changes())
    names = [(state.get if secret else state.seen)(SHEET + id)["name"] for id in ids]
    story = f"New in the story: {in_brief(names, 'sheet')}." if ids else "The board is set."
    entry = tx.log(kind, story=story, gist=story, secret=secret, hidden=[id for id in made if id in unseen], **told)
    for id in state.owners.keys() & made:
        players.give_new(tx, id, "", secret=secret)
    return entry


def in_each_world(state: State, true: Play, seen: Play | None) -> Run | None:
    """Edit the records by a play with no dice in the truth, and another in what players see, whose run this gives."""
    changes = Run.again(state, true, (), (), seen=False).finished().changes
    run = Run.again(state, seen, (), (), seen=True).finished() if seen else None
    _change_both(state, changes, run.changes if run else {})
    return run


def _is_news(state: State, id: str, *, secret: bool) -> bool:
    """Not a secret sheet in place of one that was removed in secret. Players must go on seeing that one as it was."""
    return not (secret and state.seen(SHEET + id))


def _change_both(state: State, true: Changes, seen: Changes) -> None:
    for key in {**true, **seen}:
        state.put_both(key, _after(key, state.get(key), true), _after(key, state.seen(key), seen))


def _after(key: str, body: Any, changes: Changes) -> Any:
    return applied(key, body, *changes[key]) if key in changes else body


def _keep_notes_apart(state: State, before: State, run: Run) -> None:
    """A player's action ran with her own notes on the sheets, so whatever it wrote there is hers."""
    for change in run.report.changes if run.play.by else ():
        if isinstance(sheet := change.after, Sheet) and sheet.notes != getattr(change.before, "notes", ""):
            notes.write(state, sheet.id, run.play.by, sheet.notes)
            notes.write(state, sheet.id, "", notes.text_of(before, sheet.id, ""))


def _parts(state: State, run: Run, hidden: Sequence[str]) -> dict[str, Part]:
    """Each hidden sheet's own piece of the story. There are none unless every one of them kept to its own piece."""
    if not hidden or run.records.listed & {"", SHEET}:
        return {}
    outcomes, named = run.outcome.by_sheet(), replace(run.play, each=run.each).sheets(state)
    parts = {}
    for id in hidden:
        if id not in outcomes or named.count(id) != 1 or SHEET + id in run.records.looked_up:
            return {}
        if (story := outcomes[id].story()) not in run.told["story"]:
            return {}
        notices = vars(outcomes[id])["notices"] if isinstance(run.outcome, Several) else run.notices
        parts[id] = Part(story, outcomes[id].gist(), list(notices))
    return parts


def _reaches_as_far(one: Run, other: Run) -> bool:
    return one is other or (other.records.listed <= one.records.listed and all(map(one.touches, other.records.fetched)))


def check_count(state: State, changes: Changes) -> None:
    if made_by(changes) and sum(key.startswith(SHEET) for key in state.under("")) > MAX_SHEETS:
        raise TooBig(f"A campaign holds at most {MAX_SHEETS:,} sheets. Remove some first.")
