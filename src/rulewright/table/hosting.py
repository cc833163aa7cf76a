"""What the GM sets for the whole table: the rules in force, the scene, her settings, notes and evenings."""

from collections.abc import Mapping
from typing import Any

from msgspec import ValidationError
from msgspec.structs import asdict, replace

from rulewright.catalog import RulesChoice
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.fields import Field, read_some
from rulewright.core.hints import fields_of
from rulewright.core.outcomes import in_words, tell_change
from rulewright.core.records import Change
from rulewright.core.ruleset import Ruleset
from rulewright.store import Entry, backups
from rulewright.table import secrets
from rulewright.table.state import EVENING, RULES, SCENE, SETTINGS, Settings, decoded
from rulewright.table.transaction import Transaction, now


def change_rules(tx: Transaction, choice: RulesChoice) -> Entry:
    """Put other options, or another version of the game, in force. The sheets must still fit."""
    tx.gm_only("change the rules")
    state = tx.state
    old = state.rules()
    state.put(RULES, choice)
    try:
        if choice.make().kinds != old.kinds:
            raise ValidationError("its sheets are of other kinds. Start a new campaign, and import them.")
        new = state.rules()
        for record in new.records.held.values():
            new.check_sheet(record)
    except (ValidationError, Invalid) as error:
        raise NotAllowed(f"This campaign's sheets don't fit {choice.name or choice.game}: {error}") from None
    if new.name != old.name and state.requests:
        raise NotAllowed(f"Requests made under {old.name} are still waiting. Finish or cancel them first.")
    before, after = asdict(old.options), asdict(new.options)
    told = [_tell_option(name, before.get(name), value) for name, value in after.items() if before.get(name) != value]
    if new.name != old.name:
        told.insert(0, f"{old.name} → {new.name}")
    return tx.log("options", story=f"The rules change: {', '.join(told)}." if told else "The rules stay the same.")


def scene_inputs(rules: Ruleset) -> dict[str, Field]:
    """The inputs that the GM can set once for a scene."""
    inputs = (field for action in rules.actions().values() for field in action.inputs.values())
    return {field.name: field for field in inputs if field.about.scene}


def set_scene(tx: Transaction, values: Mapping[str, Any]) -> Entry:
    """Replace the scene. It applies to the rolls that players start themselves."""
    tx.gm_only("set the scene")
    fields = scene_inputs(tx.state.rules())
    read = read_some(fields, values, "part of a scene")
    scene = {name: value for name, value in read.items() if value != fields[name].default}
    tx.state.put(SCENE, scene or None)
    return tx.log("scene", story=f"The scene: {_tell_values(fields, scene) or 'nothing special'}.")


def change_settings(tx: Transaction, values: Mapping[str, Any]) -> Entry:
    tx.gm_only("change the table's settings")
    changes = read_some(fields_of(Settings), values, "setting")
    tx.state.put(SETTINGS, replace(tx.state.settings, **changes))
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
    state.put(EVENING, {"number": last["number"] + 1, "since": now(), "records": state.game_records(masked=True)})
    backups.back_up_after_commit(tx.store)
    return tx.log("evening", story=f"Evening {last['number'] + 1} begins.")


def end_evening(tx: Transaction) -> Entry:
    """End the evening with a recap of what changed. It is for everyone, so secret changes stay out of it."""
    tx.gm_only("end the evening")
    state, evening = tx.state, tx.state.get(EVENING) or {}
    if "since" not in evening:
        raise NotAllowed("No evening is under way. Start one first.")
    rules = state.rules(masked=True)
    before, after = {each.key: each for each in decoded(rules, evening["records"])}, rules.records.held
    told = {key: tell_change(rules, Change(key, before.get(key), after.get(key))) for key in before | after}
    effects = {key.partition("/")[2]: text for key, text in told.items() if text}
    state.put(EVENING, {"number": evening["number"]})
    story = f"Evening {evening['number']} ends." + ("\nRecap:" if effects else " No sheet has changed.")
    hidden = sorted(secrets.hidden_sheets(state, told))
    return tx.log("evening", story=story, gist=story, effects=effects, hidden=hidden)


def _tell_option(name: str, before: Any, after: Any) -> str:
    """Tables are only named: they are long, and may hold an enemy's numbers."""
    return name if isinstance(after, dict | tuple) else f"{name} {in_words(before)} → {in_words(after)}"


def _tell_values(fields: Mapping[str, Field], values: Mapping[str, Any]) -> str:
    words = {name: ("on" if it else "off") if isinstance(it, bool) else in_words(it) for name, it in values.items()}
    return ", ".join(f"{fields[name].label} {word}" for name, word in words.items())
