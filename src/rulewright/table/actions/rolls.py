"""Free rolls of dice notation, which change no sheet."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, Invalid
from rulewright.common.words import listed
from rulewright.core.hints import fields_of
from rulewright.core.outcomes import Outcome
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Roller
from rulewright.dice.source import Pool
from rulewright.store import Entry
from rulewright.store.changes import KIND, Body
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets

MAX_POOLS_KEPT = 100
MAX_FACES_KEPT = 1_000


def roll(
    tx: Transaction, text: str, dice: Roller, explode_limit: int, *, secret: bool = False, sheet: str | None = None
) -> Entry:
    """Roll dice notation, and log it. `@feet` reads a sheet, which for a player is her own."""
    if secret:
        tx.gm_only("roll in secret")
    state, disclosure = tx.state, secrets.Disclosure(tx.state)
    names = {name.casefold() for name in re.findall(r"@(\w+)", text)}
    key = _sheet_read(tx, sheet) if sheet is not None or (names and not tx.actor.gm) else ""
    values = _values(state, key, state.get(key) or state.seen(key)) if key else None
    if key and names and not secret:
        disclosure.reveal((key, name) for name in _secrets_behind(state, key, names))
        disclosure.follow()
    outcome = roll_notation(text, dice, explode_limit, values, quick=not tx.actor.gm)
    pools = _worth_keeping(dice.pools)
    hidden = secrets.hidden_among(state, [key]) if names else []
    return tx.log(
        "roll",
        args={"notation": text},
        pools=[replace(pool, who=hidden[0]) for pool in pools] if hidden else pools,
        story=outcome.story(),
        gist=f"A roll for {(state.seen(key) or state.get(key))['name']}." if key else "",
        outcome=outcome.to_json(),
        revealed=disclosure.told,
        read=secrets.as_read(disclosure.places),
        hidden=hidden,
        secret=secret,
    )


def roll_notation(
    text: str, dice: Roller, explode_limit: int, values: Mapping[str, Any] | None = None, *, quick: bool = False
) -> Outcome:
    from rulewright import notation  # most commands roll none

    dice.start()
    outcome = notation.roll(text, dice, explode_limit=explode_limit, values=values, quick=quick)
    dice.finish()
    return outcome


def _worth_keeping(pools: Sequence[Pool]) -> list[Pool]:
    """Every screen is sent the event, so a huge roll keeps only its first pools and faces."""
    kept, room = [], MAX_FACES_KEPT
    for pool in pools[:MAX_POOLS_KEPT]:
        fits = len(pool.faces) <= room
        kept.append(pool if fits else replace(pool, faces=(), uncounted=()))
        room -= len(pool.faces) if fits else 0
    return kept


def _sheet_read(tx: Transaction, id: str | None) -> str:
    """The key of the sheet that this person names, or of a player's only one."""
    known = tx.state.held(seen=not tx.actor.gm).values()
    if id is not None:
        sheet = tx.state.rules(known).records.get(Sheet, id)
        if not tx.controls(id):
            raise Forbidden(f"{sheet.name} is not yours, so a roll of yours can't read that sheet.")
        return sheet.key
    own = [each for each in known if isinstance(each, Sheet) and tx.controls(each.id)]
    if len(own) > 1:
        raise Invalid(f"Say which sheet the roll reads: {listed((each.id for each in own), 'or')}.")
    return own[0].key if own else ""


def _values(state: State, key: str, body: Body) -> dict[str, Any]:
    """A sheet's own fields and derived values. Its name and notes are no part of a roll."""
    values = state.game.values(decoded(state.game, key, body))
    return {name: value for name, value in values.items() if name not in fields_of(Sheet)}


def _secrets_behind(state: State, key: str, names: set[str]) -> list[str]:
    """The secret fields on which these values depend."""
    true, seen, fields = state.get(key), state.seen(key), state.secret_fields.get(key, [])
    if KIND in fields or not fields:
        return fields

    def read(body: Body) -> list[Any]:
        return [value for name, value in _values(state, key, body).items() if name in names]

    found = [name for name in fields if read(seen | {name: true[name]}) != read(seen)]
    return found if read(seen | {name: true[name] for name in found}) == read(true) else fields
