"""From format 1, which kept whole records, to format 2, which keeps fields."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rulewright.store.changes import difference, secrets_between

MASK = "@mask/"
"""Format 1 kept, before a record's key, the whole record as players last saw it."""


def upgraded(log: Callable[[], Iterable[dict[str, Any]]]) -> Iterator[dict[str, Any]]:
    upgrade = _Upgrade()
    return (entry | {"event": upgrade.event(entry["event"])} for entry in log())


class _Upgrade:
    """Follows the log from its start, since each event is rewritten from the records as it found them."""

    def __init__(self) -> None:
        self._records: dict[str, Any] = {}
        self._masks: dict[str, Any] = {}

    def event(self, old: dict[str, Any]) -> dict[str, Any]:
        bodies = self._bodies_after(old.get("changes", {}))
        changed = {key: body for key, body in bodies.items() if body != self._records.get(key)}
        changes = {key: difference(key, self._records.get(key), body) for key, body in changed.items()}
        self._records |= changed
        story = "" if old.get("targets") else old.get("story", "")  # an undo is told from its targets
        return old | {"hidden": old.get("veiled", []), "story": story, "changes": changes}

    def _bodies_after(self, changes: dict[str, Any]) -> dict[str, Any]:
        bodies = {key: after for key, (_, after) in changes.items() if not key.startswith(MASK)}
        for key in dict.fromkeys(key.removeprefix(MASK) for key in changes):
            bodies |= dict.fromkeys(self._secrets(key, self._records.get(key)))
            if MASK + key in changes:
                self._masks[key] = changes[MASK + key][1]
            bodies |= self._secrets(key, bodies.get(key, self._records.get(key)))
        return bodies

    def _secrets(self, key: str, true: Any) -> dict[str, Any]:
        mask = self._masks.get(key)
        return secrets_between(key, true, mask["seen"]) if mask else {}
