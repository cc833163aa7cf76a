"""Whole pages: the join page, and sheets to print."""

from functools import partial
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from rulewright.common.errors import Forbidden, Invalid
from rulewright.common.words import look_up
from rulewright.core.described import sheet_kinds
from rulewright.core.schema.fields import Field, Flag, ListOf, Number, Text, Word
from rulewright.core.schema.hints import fields_of
from rulewright.table import Actor, Campaign, SeenSheet, View
from rulewright.table.records import ONLOOKER
from rulewright.web.auth.access import Role, host, run, token_of, visitor
from rulewright.web.pages import cards, live
from rulewright.web.pages.rendering import look_of, render


async def home(request: Request) -> Response:
    role, table = visitor(request).role, host(request)
    if role is Role.STRANGER:
        return render("stranger.html")
    if role is Role.GUEST:
        return await table.run(lambda campaign: _join_page(request, campaign))
    return await run(request, partial(live.whole_page, request))


def printout(request: Request, campaign: Campaign, actor: Actor) -> Response:
    """One sheet, a blank of one kind, or with neither, all of the asker's sheets.

    What the GM prints gets handed round, so a player's sheet is as that player sees it, unless she asks for her `own`.
    """
    id, kind, own = request.query_params.get("sheet"), request.query_params.get("blank"), "own" in request.query_params
    draw = partial(render, "printout.html", view=(view := campaign.view(actor)), own=own, only=id)
    if kind is not None:
        return draw(blank=_blank(view, kind), sheets=[], for_players=False)
    chosen = [cards.find(view, id)] if id else [each for each in view.sheets.values() if each.mine]
    if not all(each.mine for each in chosen):
        raise Forbidden("You can print only your own characters.")
    readers = [_reader(each) if actor.gm else None for each in chosen]
    views = {None: view} | {reader: view if own else campaign.view(reader) for reader in {*readers} if reader}
    printed = [(views[reader], views[reader].sheets[each.id]) for each, reader in zip(chosen, readers, strict=True)]
    sheets = [(seen, cards.parts_of(its.rules, seen.sheet)) for its, seen in printed]
    return draw(blank=None, sheets=sheets, for_players=any(readers))


def event_number(request: Request, name: str) -> int | None:
    text = request.query_params.get(name)
    if text is not None and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise Invalid(f"{name} must be the number of an event.")
    return None if text is None else int(text)


def _join_page(request: Request, campaign: Campaign) -> Response:
    """A guest has no view of her own yet, so the template gets the title, the look and the players, and no more."""
    view, status = campaign.view(), host(request).seats.status(token_of(request, Role.PLAYER))
    return render("join.html", title=view.title, look=look_of(view), players=view.players, status=status)


def _reader(seen: SeenSheet) -> Actor | None:
    """The player whom a printed sheet is for, or anyone if it is playable. None if it is the GM's."""
    if seen.secret:
        return None
    if seen.player:
        return Actor(seen.player.id, seen.player.name)
    return ONLOOKER if seen.playable and not seen.hidden else None


def _blank(view: View, name: str) -> Any:
    """The layout of any sheet of a kind. The page leaves its values out."""
    kind = look_up("kind of sheet", name, sheet_kinds(view.rules))
    sheet = view.rules.sheet("blank", kind=name, **_required_values(fields_of(kind)))
    return cards.parts_of(view.rules, view.rules.blank(sheet))


def _required_values(fields: dict[str, Field]) -> dict[str, Any]:
    return {name: _any_value(field) for name, field in fields.items() if field.required}


def _any_value(field: Field) -> Any:
    if isinstance(field, Number):
        return min(max(1, field.low), field.high)
    if isinstance(field, Word):
        return field.choices[0]
    if isinstance(field, Text):
        return "_" * int(field.low)
    if isinstance(field, ListOf):
        return [_any_value(field.item)] * int(field.low)
    return False if isinstance(field, Flag) else _required_values(getattr(field, "fields", {}))
