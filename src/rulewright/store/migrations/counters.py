"""A house rule's counter may have a name that its game has since given to a field, such as `items`.

The counter becomes `items_count`, in the rules and on every sheet, and is shown under its old name.
"""

import re
from collections.abc import Collection, Iterable
from typing import Any

from rulewright.catalog import game, is_game
from rulewright.common.words import titled
from rulewright.core.described import readable_fields, sheet_kinds
from rulewright.store.changes import KIND, SECRET

RULES, SHEET = "@rules", "sheet/"

_PLAIN_WORDS = ("help", "label", "say", "choose", "among", "inputs")
_READING = re.compile(r"""'[^']*'|"[^"]*"|(@|(\w+)\.)(\w+)""")


class Counters:
    """The counters in a log of format 2 that need another name."""

    def __init__(self, log: Iterable[dict[str, Any]]) -> None:
        choices = [it for entry in log for it in entry["event"].get("changes", {}).get(RULES, ()) if it]
        counters = {name for choice in choices for name in _counters(choice)}
        self.names: dict[str, str] = {}
        for name in sorted({name for choice in choices for name in _taken(choice)}):
            self.names[name] = f"{name}_count"
            while self.names[name] in counters:
                self.names[name] += "_2"

    def entry(self, entry: dict[str, Any]) -> dict[str, Any]:
        if not self.names:
            return entry
        event = dict(entry["event"])
        changes = event.get("changes", {}).items()
        event["changes"] = {self._key(key): [self.record(key, body) for body in change] for key, change in changes}
        if event.get("action") == "set" and "values" in event.get("args", {}):
            event["args"] = event["args"] | {"values": self._keys(event["args"]["values"])}
        return entry | {"event": event}

    def record(self, key: str, body: Any) -> Any:
        """A record, or the part of it that changed."""
        if body and key.startswith(SHEET):
            return self._keys(body)
        if body and key.startswith(SECRET + SHEET) and key.endswith(f"/{KIND}"):
            return [body[0] and self._keys(body[0])]
        if body and key == RULES and (counters := _counters(body)):
            labelled = {
                name: {"label": titled(name)} | it if name in self.names else it for name, it in counters.items()
            }
            rules = {part: it for part, it in body["mechanics"].items() if part != "fields"}
            return body | {"mechanics": {"fields": self._keys(labelled), **self._reading(rules, ())}}
        return body

    def _key(self, key: str) -> str:
        sheet, _, name = key.rpartition("/")
        return f"{sheet}/{self.names.get(name, name)}" if key.startswith(SECRET + SHEET) else key

    def _keys(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {self.names.get(name, name): value for name, value in fields.items()}

    def _reading(self, value: Any, outcomes: Collection[str]) -> Any:
        """Some rules, with the new name wherever an expression reads the counter from a sheet."""

        def renamed(found: re.Match[str]) -> str:
            if found[3] not in self.names or found[2] in ("outcome", "options", *outcomes):
                return found[0]
            return found[1] + self.names[found[3]]

        if isinstance(value, list):
            outcomes = [*outcomes, *(it["as"] for it in value if isinstance(it, dict) and "as" in it)]
            return [self._reading(item, outcomes) for item in value]
        if isinstance(value, dict):
            words = {key for key, it in value.items() if key in _PLAIN_WORDS and "steps" not in _as_table(it)}
            return {key: it if key in words else self._reading(it, outcomes) for key, it in value.items()}
        return _READING.sub(renamed, value) if isinstance(value, str) else value


def _as_table(value: Any) -> dict[str, Any]:
    """An action may be called `help` or `say`, and is told from those keys by its steps."""
    return value if isinstance(value, dict) else {}


def _counters(choice: dict[str, Any]) -> dict[str, Any]:
    counters: dict[str, Any] = choice.get("mechanics", {}).get("fields", {})
    return counters


def _taken(choice: dict[str, Any]) -> Iterable[str]:
    if not _counters(choice) or not is_game(choice["game"]):
        return
    rules = game(choice["game"])
    for name, entry in _counters(choice).items():
        named = entry.get("kinds", [])
        for called, kind in sheet_kinds(rules).items():
            is_on_it = called in ([named] if isinstance(named, str) else named) if named else kind.in_everyone
            if is_on_it and name in readable_fields(rules, kind):
                yield name
