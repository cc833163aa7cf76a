"""What the GM sets for the whole table: its title, the scene, her settings, notes and evenings."""

from collections.abc import Mapping
from typing import Any

from rulewright.common.errors import NotAllowed
from rulewright.core.described import actions_of
from rulewright.core.records import Change
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.effects import tell_change
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Field, Text, read_at, read_some
from rulewright.core.schema.hints import fields_of
from rulewright.store import Entry, backups
from rulewright.table.records import EVENING, SCENE, SETTINGS, TITLE, Settings
from rulewright.table.rule_changes import fitted
from rulewright.table.state import decoded
from rulewright.table.transaction import Transaction, now
from rulewright.table.visibility import secrets


def retitle(tx: Transaction, title: str) -> Entry:
    tx.gm_only("rename the campaign")
    title = read_at("title", Text(low=1, high=200), title).strip()
    tx.state.put(TITLE, title)
    return tx.log("title", story=f"The campaign is now called {title}.")


def scene_inputs(rules: Ruleset) -> dict[str, Field]:
    """The inputs that the GM can set once for a scene."""
    inputs = (field for action in actions_of(rules).values() for field in action.inputs.values())
    return {field.name: field for field in inputs if field.about.scene}


def set_scene(tx: Transaction, values: Mapping[str, Any]) -> Entry:
    """Replace the scene. It applies to the rolls that players start themselves."""
    tx.gm_only("set the scene")
    fields = scene_inputs(tx.state.game)
    read = read_some(fields, values, "part of a scene")
    scene = {name: value for name, value in read.items() if value != fields[name].default}
    tx.state.put(SCENE, scene or None)
    return tx.log("scene", story=f"The scene: {_tell_values(fields, scene) or 'nothing special'}.")


def change_settings(tx: Transaction, values: Mapping[str, Any]) -> Entry:
    tx.gm_only("change the table's settings")
    changes = read_some(fields_of(Settings), values, "setting")
    tx.state.put(SETTINGS, (tx.state.get(SETTINGS) or {}) | changes)
    return tx.log("settings", story=f"The table: {_tell_values(fields_of(Settings), changes) or 'no change'}.")


def note(tx: Transaction, text: str, *, secret: bool | None = None) -> Entry:
    """Write in the log. The GM's notes are hers alone, unless she says otherwise."""
    if secret:
        tx.gm_only("write a secret note")
    return tx.log("note", story=text, secret=tx.actor.gm if secret is None else secret)


def start_evening(tx: Transaction) -> Entry:
    """Remember how the sheets stand, for the recap."""
    tx.gm_only("start the evening")
    state = tx.state
    last = state.get(EVENING) or {"number": 0}
    if "since" in last:
        raise NotAllowed(f"Evening {last['number']} is under way. End it first.")
    records = {key: record.to_json() for key, record in state.held(seen=True).items()}
    records = {key: body | {"notes": ""} if "notes" in body else body for key, body in records.items()}
    state.put(EVENING, {"number": last["number"] + 1, "since": now(), "records": records})
    backups.back_up_after_commit(tx.store)
    return tx.log("evening", story=f"Evening {last['number'] + 1} begins.")


def end_evening(tx: Transaction) -> Entry:
    """End the evening with a recap of what changed. It is for everyone, so secret changes stay out of it."""
    tx.gm_only("end the evening")
    state, evening = tx.state, tx.state.get(EVENING) or {}
    if "since" not in evening:
        raise NotAllowed("No evening is under way. Start one first.")
    backups.back_up_after_commit(tx.store)
    rules, after = state.game, state.held(seen=True)
    before = {key: decoded(rules, key, fitted(rules, body)) for key, body in evening["records"].items()}
    told = {key: tell_change(rules, Change(key, before.get(key), after.get(key))) for key in before | after}
    effects = {key.partition("/")[2]: text for key, text in told.items() if text}
    state.put(EVENING, {"number": evening["number"]})
    story = f"Evening {evening['number']} ends." + ("\nRecap:" if effects else " No sheet has changed.")
    hidden = secrets.hidden_among(state, (key for key, text in told.items() if text))
    return tx.log("evening", story=story, gist=story, effects=effects, hidden=hidden)


def _tell_values(fields: Mapping[str, Field], values: Mapping[str, Any]) -> str:
    words = {name: ("on" if it else "off") if isinstance(it, bool) else in_words(it) for name, it in values.items()}
    return ", ".join(f"{fields[name].label} {word}" for name, word in words.items())
