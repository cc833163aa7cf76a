"""Makes an event's changes in both worlds, or takes them back, and says which fields they reach.

Notes and what is playable are left out: they don't follow the story, so going back on it leaves them as they are.
"""

from typing import Any

from msgspec.structs import replace

from rulewright.store import Event
from rulewright.store.changes import KIND, SECRET, Change, Changes, Place, applied
from rulewright.table.preparing.links import forget_gone
from rulewright.table.records import HIDDEN, NOTES, OUT_OF_PLAY, PLAYABLE, RULES, SCENE, SETTINGS, SHEET
from rulewright.table.state import State

_APART = (NOTES, PLAYABLE, SECRET)
_BY_FIELD = (RULES, SETTINGS, SCENE)
"""The table's records whose parts are changed one at a time, as a sheet's are."""
_ABOUT_OUT_OF_PLAY = ("prepare", "offstage", "onstage", "options")
_GONE = object()


def in_story(changes: Changes) -> Changes:
    """These changes, less those that don't follow the story."""
    found = {}
    for key, (before, after) in changes.items():
        if before and after and "notes" in before and key.startswith(SHEET):
            before, after = ({name: it for name, it in each.items() if name != "notes"} for each in (before, after))
        if not key.startswith(_APART) and before != after:
            found[key] = (before, after)
    return found


def apply(state: State, event: Event, *, backward: bool = False) -> None:
    """Make its changes just as they are stored."""
    true = in_story(event.changes)
    if event.seen is None and not (event.secret or event.disclosed or state.secret_fields):
        for key, change in true.items():
            state.put_json(key, _moved(key, state.get(key), change, backward))
        return
    steps = [event.disclosed, in_story(event.seen_changes)]
    for key in {**true, **steps[0], **steps[1]}:
        body = _moved(key, state.get(key), true.get(key), backward)
        if key[0] == "@":
            state.put_json(key, body)
            continue
        seen = state.seen(key)
        for step in steps[::-1] if backward else steps:
            seen = _moved(key, seen, step.get(key), backward)
        state.put_both(key, body, seen)


def restated(state: State, event: Event, true: Changes, seen: Changes) -> Event:
    """The event as it stands if it leaves these values in each world, whatever the records hold before it."""
    disclosed = {key: _disclosing(state.seen(key), after) for key, (_, after) in event.disclosed.items()}
    before = with_disclosed(state, disclosed)
    trial = before.copy()
    true = {key: _rebased(key, state.get(key), *it) if key in _BY_FIELD else it for key, it in true.items()}
    if event.kind not in _ABOUT_OUT_OF_PLAY:  # then what it changes there follows from the sheets that it removes
        true = {key: change for key, change in true.items() if not key.startswith(OUT_OF_PLAY)}
    apply(trial, Event(kind=event.kind, changes=true, seen=seen))
    forget_gone(trial, state, {**true, **seen, **disclosed})
    apart = {key: change for key, change in event.changes.items() if key.startswith(NOTES)}
    changes = {key: change for key, change in trial.changes().items() if not key.startswith(SECRET)}
    found = replace(event, changes=changes | apart, disclosed=disclosed)
    found.set_seen_changes(trial.seen_since(before, seen))
    return found


def with_disclosed(state: State, disclosed: Changes) -> State:
    """A copy of the records, once players have learned this."""
    found = state.copy()
    apply(found, Event(kind="reveal", secret=True, disclosed=disclosed))
    return found


def values_left(event: Event, *, seen: bool) -> dict[Place, Any]:
    """What it leaves in each field that it changes, in one world. Removing a record changes only whether it exists."""
    if seen and event.secret:
        return {}
    own = {key: it for key, it in in_story(event.changes).items() if key[0] == "@" or not seen}
    found: dict[Place, Any] = {}
    for changes in (event.disclosed, in_story(event.seen_changes), own) if seen else (own,):
        for key, (before, after) in changes.items():
            if key in _BY_FIELD:
                old, new = _flat(before), _flat(after)
                found |= {(key, it): new.get(it, _GONE) for it in {*old, *new} if old.get(it) != new.get(it)}
            elif key.startswith(HIDDEN) and after and event.secret:
                continue  # it must outlast the event, in case players have since learned of the sheet
            elif key[0] == "@" or after is None:
                found[key, KIND] = after
            else:
                found |= {(key, name): after.get(name, _GONE) for name in {*(before or ()), *after} - {"notes"}}
    return found


def holds(state: State, event: Event, *, seen: bool) -> bool:
    """Whether the fields that it changes are as it found them."""
    steps = [in_story(event.disclosed), in_story(event.seen_changes)] if seen else [in_story(event.changes)]
    bodies: dict[str, Any] = {}
    for key, (before, after) in (each for step in steps for each in step.items() if each[0][0] != "@"):
        body = bodies.get(key, state.seen(key) if seen else state.get(key))
        if (before is None) != (body is None):
            return False
        if before and after and any(body.get(name, _GONE) != value for name, value in before.items()):
            return False
        bodies[key] = applied(key, body, before, after)
    return True


def _moved(key: str, body: Any, change: Change | None, backward: bool) -> Any:
    if change is None:
        return body
    before, after = change[::-1] if backward else change
    if body is None and before is not None and key[0] != "@":
        return None if after is None or KIND not in after else after  # a few fields don't make a record
    return applied(key, body, before, after)


def _disclosing(seen: Any, told: Any) -> Change:
    """What players knew already stays in it, since the event that they knew it from may yet be undone."""
    if told is None or (seen is None and KIND in told):
        return seen, told
    return told if seen is None else {name: seen[name] for name in told if name in seen}, told


def _flat(body: Any) -> dict[str, Any]:
    """One of the table's records by field, with each of the rules' options as a field."""
    fields = dict(body or {})
    options = fields.pop("options", {})
    return fields | {f"options/{name}": value for name, value in options.items()}


def _rebased(key: str, body: Any, before: Any, after: Any) -> Change:
    """The change that sets the same fields of another body."""
    old, new, fields = _flat(before), _flat(after), _flat(body)
    fields = {name: it for name, it in fields.items() if name in new or name not in old}
    fields |= {name: it for name, it in new.items() if old.get(name) != it}
    options = {name.partition("/")[2]: fields.pop(name) for name in list(fields) if name.startswith("options/")}
    if options or "options" in (after or ()):
        fields["options"] = options
    return body, fields or None
