"""The waiting requests, as one person may see them."""

from typing import Any

from msgspec import Struct

from rulewright.common.plain_data import strings_in
from rulewright.common.words import listed
from rulewright.core.described import action_named
from rulewright.core.run.choices import Choice, Option
from rulewright.dice.source import Pool
from rulewright.table.actions.plays import Play
from rulewright.table.records import SHEET, Actor, Request
from rulewright.table.requests import asking, permissions, waiting
from rulewright.table.state import State
from rulewright.table.visibility import secrets


class SeenRequest(Struct, kw_only=True):
    """A request, as one person may see it. It `needs` "dice", "choice", "approval", or "nothing" once it has ended."""

    id: str
    group: str
    action: str
    title: str
    roles: list[tuple[str, str]] = []
    """Who has which part: ("Attacker", "Beast")."""
    args: dict[str, Any]
    area: dict[str, Any] | None = None
    """For the GM."""
    fixed: list[str]
    open: list[str] = []
    """The inputs that the awaited player may add."""
    needs: str
    sheet: str
    side: str = ""
    """The input that names that sheet."""
    prompt: str
    pools: list[Pool]
    choices: list[Choice] = []
    question: str = ""
    options: list[Option] = []
    notices: list[str] = []
    """What the rule had to say before that question."""
    version: int = 0
    """To send with a choice, so that it answers this very question."""
    correctable: list[int] = []
    """The positions, from 1, of the pools of real dice that this person may enter again."""
    reveals: list[str] = []
    """For the GM: the secrets that come out if she approves."""
    may_keep_secret: bool = False
    by_gm: bool = False
    """The GM began it, or asked for it."""
    ended: str = ""
    mine: bool
    """It is this person's to roll, choose or approve. The GM may also answer any other."""
    can_cancel: bool
    secret: bool


def seen_request(state: State, actor: Actor, request: Request) -> SeenRequest | None:
    """A request, if this person has a part in it."""
    gm, play = actor.gm, Play.of(request)
    if not gm and actor.id not in waiting.audience(state, request):
        return None
    action, named = action_named(state.game, request.action) if request.action else None, play.sheets(state)
    inputs, sheet_inputs = (action.inputs, action.sheet_inputs) if action else ({}, ())

    def name(id: str) -> str:
        body = state.get(SHEET + id) if gm else state.seen(SHEET + id)
        return str(body["name"]) if body else "something"

    def known(value: Any) -> bool:
        return gm or all(state.seen(SHEET + id) for id in strings_in(value))

    def hidden(id: str) -> bool:
        return not gm and state.is_hidden(id) and state.owner(id) != actor.id

    def is_open(who: str) -> bool:
        return not (request.secret or request.held or hidden(who))

    discreet = not gm and (request.secret or any(map(hidden, named)))
    withheld = {name for name, field in inputs.items() if discreet and field.about.gm}
    withheld |= {name for name in sheet_inputs if not known(request.args.get(name))}
    args = {name: value for name, value in request.args.items() if name not in withheld}
    parts = {name: list(strings_in(request.args.get(name))) for name in sheet_inputs}
    waits, mine = request.needs != "nothing", waiting.awaited(state, request) == actor.id
    choice = request.choice if gm or mine or not (discreet or hidden(request.sheet)) else None
    return SeenRequest(
        id=request.id,
        group=request.group,
        action=request.action,
        title=play.title(state, seen=not gm),
        roles=[(inputs[each].label, listed(map(name, ids))) for each, ids in parts.items() if ids],
        args=args,
        area=request.area if gm else None,
        fixed=[name for name in request.fixed if name in args],
        open=permissions.open_inputs(state, request) if action and (gm or mine) else [],
        needs=request.needs,
        sheet=request.sheet if known(request.sheet) else "",
        side=next((name for name, ids in parts.items() if ids == [request.sheet]), ""),
        prompt="" if request.needs == "approval" and (discreet or (request.held and not gm)) else request.prompt,
        pools=request.pools if gm else [pool.for_players() for pool in request.pools if is_open(pool.who)],
        choices=[each for each in request.choices if gm or is_open(each.who)],
        question=choice.question if choice else "",
        options=list(choice.options) if choice else [],
        notices=request.notices if choice else [],
        version=request.version if choice else 0,
        correctable=asking.correctable(state, request, actor.id),
        reveals=[each.text for each in secrets.standing(state, request.reveals)] if gm else [],
        may_keep_secret=gm and bool(request.reveals) and request.may_keep_secret,
        by_gm=not request.by,
        ended=request.ended or ("" if waits else "answered"),
        mine=waits and mine,
        can_cancel=waits and asking.may_cancel(request, actor.id),
        secret=request.secret,
    )
