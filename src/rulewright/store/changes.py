"""Changes to records, field by field.

A game's record is a JSON object, and a change to it holds only the fields that differ: `({"ticks": 3}, {"ticks": 0})`.
The table's own records, whose keys start with @, change whole. None means that there is no such record.
"""

from collections.abc import Mapping
from typing import Any

from msgspec import json

KIND = "kind"
"""As a field: whether a record exists, and of what kind."""
SECRET = "@secret/"
"""Before a record's key, a slash and a field: `[value]`, which players see in place of the true one."""

Body = dict[str, Any]
Change = tuple[Any, Any]
Changes = dict[str, Change]
Place = tuple[str, str]
"""A record's key, and one of its fields."""


def difference(key: str, before: Any, after: Any) -> Change:
    """The change from one body to another."""
    if key[0] == "@" or before is None or after is None:
        return before, after
    return _differing(before, after), _differing(after, before)


def applied(key: str, body: Any, before: Any, after: Any) -> Any:
    """A body with a change made to it. Swap `before` and `after` to take the change back."""
    if key[0] == "@" or before is None or after is None or body is None:
        return after
    return {name: value for name, value in body.items() if name in after or name not in before} | after


def holds(key: str, body: Any, before: Any, after: Any) -> bool:
    """Whether a body is one that this change could start from."""
    if key[0] == "@" or before is None or after is None or body is None:
        return bool(body == before)
    return not _differing(before, body)


def secret_key(key: str, name: str) -> str:
    return f"{SECRET}{key}/{name}"


def secrets_between(key: str, true: Body | None, seen: Body | None) -> dict[str, list[Any]]:
    """The records that let players go on seeing a record as it was. Under `KIND` they hold all of it, or None."""
    if true is None or seen is None or true.keys() != seen.keys() or true.get(KIND) != seen.get(KIND):
        return {} if true == seen else {secret_key(key, KIND): [seen]}
    return {secret_key(key, name): [value] for name, value in _differing(seen, true).items()}


def as_seen(key: str, body: Any, secrets: Mapping[str, Any]) -> Any:
    """A game's record as players think it is. `secrets` are the records under `SECRET`, by the rest of their keys."""
    if whole := secrets.get(f"{key}/{KIND}"):
        return whole[0]
    if body is None or not secrets:
        return body
    return {name: secrets.get(f"{key}/{name}", [value])[0] for name, value in body.items()}


def record_of(key: str) -> str:
    """The key of the record that a secret is about. Any other key is its own."""
    return key.removeprefix(SECRET).rpartition("/")[0] if key.startswith(SECRET) else key


def digest(value: Any) -> str:
    from hashlib import blake2b  # it loads OpenSSL, which few commands need

    return blake2b(json.encode(value, order="sorted"), digest_size=12).hexdigest()


def _differing(body: Body, other: Body) -> Body:
    return {name: value for name, value in body.items() if name not in other or other[name] != value}
