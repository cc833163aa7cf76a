"""Fields that name another sheet, as a minion's names its master.

An id is free once its sheet has gone, so such a field must follow its sheet, or it would come to name a newcomer.
No rule meets what is offstage or prepared, and an open one may pass over a secret sheet, so the table sees to those.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from rulewright.common.plain_data import as_json
from rulewright.core.described import kind_named
from rulewright.core.schema.fields import Field
from rulewright.core.schema.hints import fields_of
from rulewright.store.changes import KIND, Body
from rulewright.table.records import OFFSTAGE, OUT_OF_PLAY, SHEET
from rulewright.table.state import State

NewIds = Mapping[str, str | None]
"""What each id becomes. None is for a sheet that has gone."""


def named_by(state: State, bodies: Iterable[Body]) -> list[str]:
    """The keys of the sheets in play that these name."""
    keys = {f"{SHEET}{body.get(field.name)}" for body in bodies for field in _links(state, body)}
    return sorted(filter(state.get, keys))


def following_ids(state: State, body: Any, ids: NewIds) -> Any:
    """A sheet that goes on naming others by their new ids, and no longer names those that have gone."""
    for field in _links(state, body) if body and ids else ():
        if isinstance(id := body.get(field.name), str) and id in ids:
            body = body | {field.name: ids[id] or (f"{id} (gone)" if field.required else as_json(field.default))}
    return body


def following_out_of_play(state: State, key: str, record: Any, true: NewIds, seen: NewIds) -> Any:
    """The same for a sheet offstage, in each world, or for a prepared set. In a set, its own ids come first."""
    if not record:
        return record
    if key.startswith(OFFSTAGE):
        worlds = (("sheet", true), ("seen", seen))
        return record | {world: following_ids(state, record[world], ids) for world, ids in worlds}
    others = {id: new for id, new in true.items() if id not in record["sheets"]}
    return record | {"sheets": {id: following_ids(state, body, others) for id, body in record["sheets"].items()}}


def follow_out_of_play(state: State, true: NewIds, seen: NewIds) -> None:
    for prefix in OUT_OF_PLAY if true or seen else ():
        for name, record in list(state.under(prefix).items()):
            state.put_json(prefix + name, following_out_of_play(state, prefix + name, record, true, seen))


def follow(state: State, true: NewIds, seen: NewIds) -> None:
    """Change these ids wherever a sheet names another, in the truth and in what players see."""
    for key in [key for key in {**state.under(""), **state.secret_fields} if key.startswith(SHEET)]:
        before = state.get(key), state.seen(key)
        if (after := (following_ids(state, before[0], true), following_ids(state, before[1], seen))) != before:
            state.put_both(key, *after)
    follow_out_of_play(state, true, seen)


def forget_gone(state: State, before: State, keys: Iterable[str]) -> None:
    """Nothing secret or out of play goes on naming those of these sheets that have gone since, from either world."""
    ids = {key: key.removeprefix(SHEET) for key in keys if key.startswith(SHEET)}
    true = {id: None for key, id in ids.items() if not state.get(key) and before.get(key)}
    seen = {id: None for key, id in ids.items() if not state.seen(key) and before.seen(key)}
    for key in list(filter(state.is_secret, state.secret_fields)) if true else ():
        state.put_both(key, following_ids(state, state.get(key), true), None)
    follow_out_of_play(state, true, seen)


def _links(state: State, body: Body) -> list[Field]:
    return [field for field in fields_of(kind_named(state.game, body[KIND])).values() if field.about.names_a_sheet]
