"""What the GM sets for the whole table: its title, the scene and her settings."""

from collections.abc import Mapping
from typing import Any

from rulewright.core.described import actions_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Field, Text, read_at, read_some
from rulewright.core.schema.hints import fields_of
from rulewright.store import Entry
from rulewright.table.records import SCENE, SETTINGS, TITLE, Settings
from rulewright.table.transaction import Transaction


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


def _tell_values(fields: Mapping[str, Field], values: Mapping[str, Any]) -> str:
    words = {name: ("on" if it else "off") if isinstance(it, bool) else in_words(it) for name, it in values.items()}
    return ", ".join(f"{fields[name].label} {word}" for name, word in words.items())
