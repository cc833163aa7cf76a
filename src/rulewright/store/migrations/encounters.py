"""An encounter begun under format 1 didn't say who had had a turn, or who was being defended outside its order."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from rulewright.store.changes import SECRET, applied, as_seen, difference, record_of, secrets_between

KEY = "encounter/current"


def completed(log: Callable[[], Iterable[dict[str, Any]]]) -> Iterator[dict[str, Any]]:
    """A log in format 2, with those two fields worked out at each event, in the truth and in what players saw."""
    records: dict[str, Any] = {}
    secrets: dict[str, Any] = {}
    was: dict[str, Any] = {}
    for entry in log():
        changes = entry["event"].get("changes", {})
        for key, change in changes.items():
            group, name = (secrets, key.removeprefix(SECRET)) if key.startswith(SECRET) else (records, key)
            group[name] = applied(key, group.get(name), *change)
            if group[name] is None:
                del group[name]
        true, seen = _filled(records, {}), _filled(records, secrets)
        now = {KEY: true, **secrets_between(KEY, true, seen)}
        own = {
            key: difference(key, was.get(key), now.get(key)) for key in {**was, **now} if was.get(key) != now.get(key)
        }
        was, others = now, {key: change for key, change in changes.items() if record_of(key) != KEY}
        yield entry | {"event": entry["event"] | {"changes": others | own}}


def _filled(records: dict[str, Any], secrets: dict[str, Any]) -> Any:
    body = as_seen(KEY, records.get(KEY), secrets)
    if not body or body.keys() - {"acted", "bled", "bystanders"} != {"kind", "order", "turn", "round"}:
        return body  # there is none, or it is another game's
    if None not in (body.get("acted"), body.get("bystanders")):
        return body
    ids = [place["id"] for place in body["order"]]
    sheets = {key.partition("/")[2]: as_seen(key, it, secrets) for key, it in records.items() if key[0] != "@"}
    defended = [id for id, sheet in sheets.items() if sheet and sheet.get("defended_by") and id not in ids]
    found = {"acted": ids[: ids.index(body["turn"])], "bled": False, "bystanders": defended}
    return body | {name: value for name, value in found.items() if body.get(name) is None}
