"""Free rolls of dice notation, which change no sheet."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, Invalid
from rulewright.common.words import listed
from rulewright.core.run.outcomes import Outcome
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import values_of
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Kept, Random, Roller
from rulewright.dice.source import Pool
from rulewright.store import Entry, Event
from rulewright.store.changes import KIND, Body, Place
from rulewright.table.records import SHEET, Request
from rulewright.table.requests import waiting
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets

MAX_POOLS_KEPT = 100
MAX_FACES_KEPT = 1_000


def roll(
    tx: Transaction,
    text: str,
    dice: Roller,
    explode_limit: int,
    *,
    secret: bool = False,
    sheet: str | None = None,
    reveal: bool = False,
) -> Entry | Request:
    """Roll dice notation, and log it. `@feet` reads a sheet, which for a player is her own."""
    if secret or reveal:
        tx.gm_only("roll in secret" if secret else "reveal a secret")
    args: dict[str, Any] = {"notation": text, "explode_limit": explode_limit}
    if (sheet is not None or (_names(text) and not tx.actor.gm)) and (id := _sheet_read(tx, sheet)):
        args["sheet"] = id
    outcome = _roll(tx, args, dice, seen=not tx.actor.gm)
    places = [] if secret else secrets_behind(tx.state, args)
    if not places or (reveal and tx.actor.gm):
        return _log(tx, args, outcome, dice.pools, places, secret=secret)
    request = Request(
        id=waiting.new_id(), group=waiting.new_id(), action="", args=args, by=tx.actor.id, needs="approval"
    )
    request.pools, request.reveals = _worth_keeping(dice.pools), places
    request.held, request.unannounced = True, tx.actor.gm
    request.may_keep_secret = True
    return waiting.save(tx, request)


def go_on(tx: Transaction, request: Request) -> Entry:
    """Finish a roll that has waited for the GM, with the dice that it had."""
    dice = Kept(request.pools, Random())
    outcome = _roll(tx, request.args, dice, seen=False)
    places = [] if request.secret else secrets_behind(tx.state, request.args)
    roller = tx.as_player(request.by) if request.by else tx
    entry = _log(roller, request.args, outcome, dice.pools, places, secret=request.secret)
    waiting.answered(tx, request, entry.event.id)
    return entry


def secrets_behind(state: State, args: Mapping[str, Any]) -> list[Place]:
    """The secrets without which players would get other values for what a roll reads. None of them can be spared."""
    key, names = f"{SHEET}{args.get('sheet')}", _names(args["notation"])
    true, seen, fields = state.get(key), state.seen(key), state.secret_fields.get(key, [])
    if not names or KIND in fields or not fields:
        return [(key, name) for name in fields if names]

    def read(body: Body) -> list[Any]:
        return [value for name, value in _values(state, key, body).items() if name in names]

    for field in list(fields):
        others = [name for name in fields if name != field]
        if read(seen | {name: true[name] for name in others}) == read(true):
            fields = others
    return [(key, name) for name in fields]


def _roll(tx: Transaction, args: Mapping[str, Any], dice: Roller, *, seen: bool) -> Outcome:
    state, key = tx.state, f"{SHEET}{args.get('sheet')}"
    values = _values(state, key, (not seen and state.get(key)) or state.seen(key)) if "sheet" in args else None
    return roll_notation(args["notation"], dice, args["explode_limit"], values, quick=not tx.actor.gm)


def _log(
    tx: Transaction,
    args: Mapping[str, Any],
    outcome: Outcome,
    pools: Sequence[Pool],
    places: list[Place],
    *,
    secret: bool,
) -> Entry:
    state, key, disclosure = tx.state, f"{SHEET}{args.get('sheet')}", secrets.Disclosure(tx.state)
    name = (state.seen(key) or state.get(key))["name"] if "sheet" in args else ""
    disclosure.reveal(places)
    hidden = secrets.hidden_among(state, [key]) if name and _names(args["notation"]) else []
    event = Event(
        kind="roll",
        args={"notation": args["notation"]},
        pools=[replace(pool, who=hidden[0]) if hidden else pool for pool in _worth_keeping(pools)],
        story=outcome.story(),
        gist=name and f"A roll for {name}.",
        outcome=outcome.to_json(),
        revealed=disclosure.told,
        disclosed=state.seen_changes(),
        hidden=hidden,
        secret=secret,
    )
    return tx.append(event)


def _names(notation: str) -> set[str]:
    return {name.casefold() for name in re.findall(r"@(\w+)", notation)}


def roll_notation(
    text: str, dice: Roller, explode_limit: int, values: Mapping[str, Any] | None = None, *, quick: bool = False
) -> Outcome:
    from rulewright import notation  # most commands roll none

    dice.start()
    outcome: Outcome | None = notation.roll_words(text, dice)
    if outcome is None:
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
    """The id of the sheet that this person names, or of a player's only one."""
    known = tx.state.held(seen=not tx.actor.gm).values()
    if id is not None:
        sheet = tx.state.shared_records(seen=not tx.actor.gm).get(Sheet, id)
        if not tx.controls(id):
            raise Forbidden(f"{sheet.name} is not yours, so a roll of yours can't read that sheet.")
        return sheet.id
    own = [it for it in known if isinstance(it, Sheet) and tx.controls(it.id) and it.id not in tx.state.shared]
    if len(own) > 1:
        raise Invalid(f"Say which sheet the roll reads: {listed((each.id for each in own), 'or')}.")
    return own[0].id if own else ""


def _values(state: State, key: str, body: Body) -> dict[str, Any]:
    """A sheet's own fields and derived values. Its name and notes are no part of a roll."""
    values = values_of(state.game, decoded(state.game, key, body))
    return {name: value for name, value in values.items() if name not in fields_of(Sheet)}
