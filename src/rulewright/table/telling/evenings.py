"""Starting an evening, and ending it with a recap. A recap is for everyone, so it is made from what players see."""

from collections import Counter
from collections.abc import Iterable

from rulewright.common.errors import NotAllowed
from rulewright.common.words import listed
from rulewright.core.records import Change
from rulewright.core.run.effects import tell_change
from rulewright.core.sheets import Record, Sheet
from rulewright.store import Entry, Store, backups
from rulewright.table.records import EVENING, SHEET
from rulewright.table.rule_changes import fitted
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction, now
from rulewright.table.visibility import secrets

MAX_RECAP = 50_000
_MOST_NOTES, _LONGEST_NOTE = 60, 400


def start_evening(tx: Transaction, recap: str | None = None) -> Entry:
    """Remember how the sheets stand. With a `recap`, players are reminded of the story so far."""
    tx.gm_only("start the evening")
    state = tx.state
    last = state.get(EVENING) or {"number": 0}
    if "since" in last:
        raise NotAllowed(f"Evening {last['number']} is under way. End it first.")
    records = {key: record.to_json() for key, record in state.held(seen=True).items() if isinstance(record, Sheet)}
    records = {key: body | {"notes": ""} for key, body in records.items()}
    state.put(EVENING, last | {"number": last["number"] + 1, "since": now(), "records": records})
    backups.back_up_after_commit(tx.store)
    story = f"Evening {last['number'] + 1} begins."
    return tx.log("evening", story=f"{story}\nPreviously:\n{recap.strip()}" if recap and recap.strip() else story)


def end_evening(tx: Transaction, recap: str | None = None) -> Entry:
    """End the evening with the GM's own `recap`, or else with the one that `draft` gives."""
    tx.gm_only("end the evening")
    state, made = tx.state, _Recap(tx.store, tx.state)
    backups.back_up_after_commit(tx.store)
    text = made.text if recap is None else recap.strip()
    lines, effects = (made.lines, made.effects) if recap is None else ([text] if text else [], {})
    state.put(EVENING, {"number": made.number, "recap": text})
    nothing = " No sheet has changed." if recap is None else ""
    story = f"Evening {made.number} ends." + ("\n".join(["\nRecap:", *lines]) if lines or effects else nothing)
    return tx.log("evening", story=story, gist=story, effects=effects, hidden=made.hidden if effects else [])


def draft(tx: Transaction) -> str:
    """For the GM to edit: the recap of the evening under way, or between evenings, that of the last one."""
    tx.gm_only("see a recap before it is shown")
    evening = tx.state.get(EVENING) or {}
    return _Recap(tx.store, tx.state).text if "since" in evening else str(evening.get("recap", ""))


class _Recap:
    def __init__(self, store: Store, state: State) -> None:
        evening = state.get(EVENING) or {}
        if "since" not in evening:
            raise NotAllowed("No evening is under way. Start one first.")
        rules, after = state.game, state.held(seen=True)
        sheets = {key: body for key, body in evening["records"].items() if key.startswith(SHEET)}
        before = {key: decoded(rules, key, fitted(rules, body)) for key, body in sheets.items()}
        changes = {key: Change(key, before.get(key), after.get(key)) for key in before | after}
        told = {key: text for key, change in changes.items() if (text := tell_change(rules, change))}

        self.number: int = evening["number"]
        # Players don't get a hidden sheet's effects, but that it has come or gone gives no number away.
        came_or_went = secrets.hidden_among(state, before.keys() ^ after.keys())
        self.effects = {key.removeprefix(SHEET): text for key, text in told.items()}
        self.lines = [*_notes(store), *_loot(state, before.values(), after.values())]
        self.lines += [self.effects.pop(id) for id in came_or_went if id in self.effects]
        self.hidden = secrets.hidden_among(state, (SHEET + id for id in self.effects))
        shown = [text for id, text in self.effects.items() if id not in self.hidden]
        self.text = "\n".join([*self.lines, *shown])[:MAX_RECAP]


def _notes(store: Store) -> list[str]:
    """The evening's latest open notes, oldest first."""
    found: list[str] = []
    for entry in store.entries(bookkeeping=False, newest_first=True, sieve=_may_be_note_or_evening):
        event, in_effect = entry.event, entry.since is not None
        if (event.kind == "evening" and in_effect) or len(found) == _MOST_NOTES:
            break
        if event.kind == "note" and in_effect and not event.secret:
            text = event.story if len(event.story) <= _LONGEST_NOTE else event.story[:_LONGEST_NOTE] + "…"
            found.append(f"{event.by}: {text}" if event.actor else text)
    return found[::-1]


def _may_be_note_or_evening(stored: str) -> bool:
    return '"kind":"note"' in stored or '"kind":"evening"' in stored


def _loot(state: State, before: Iterable[Record], after: Iterable[Record]) -> list[str]:
    """What the sheets that began the evening carry now, and didn't. What only changed hands among them is not loot."""
    then, later = ({it.id: it for it in each if isinstance(it, Sheet)} for each in (before, after))
    ids = [id for id in then if id in later and not state.is_hidden(id)]
    had, has = (
        Counter(name for id in ids for name in state.game.carried_names(sheets[id])) for sheets in (then, later)
    )
    gained = [name if count == 1 else f"{name} ×{count}" for name, count in (has - had).items()]
    return [f"Loot: {listed(gained)}."] if gained else []
