"""Whom a token could attack from where it stands, and its exact chance of hurting each."""

from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from rulewright import protocol
from rulewright.common.errors import Forbidden, RulewrightError
from rulewright.core.board.geometry import Circle, gap
from rulewright.core.described import action_named
from rulewright.core.presentation.board import Aim
from rulewright.dice.digits import percent
from rulewright.table import Actor, Campaign, View
from rulewright.table.visibility.seen_board import SeenToken
from rulewright.web.auth.access import run
from rulewright.web.pages import cards
from rulewright.web.pages.rendering import dialog
from rulewright.web.pages.targets import targets
from rulewright.web.routes.api import while_connected
from rulewright.web.routes.replies import json_reply

MOST_CHANCES = 40
"""Only the nearest foes get a chance worked out. The form of any other shows its own."""


class Attack(Struct):
    action: str
    args: dict[str, Any]
    form: str


class Foe(Struct):
    inches: float
    attacks: list[Attack]
    """Those that reach it, or with none, the one that comes nearest."""
    in_range: bool


async def foes(request: Request) -> Response:
    """Each foe, with the form that a tap on it opens: that of the attack most likely to hurt it."""
    id = request.query_params.get("sheet", "")
    found = await run(request, lambda campaign, actor: _foes(campaign.view(actor), id))
    shown: dict[str, dict[str, Any]] = {
        other: {"form": foe.attacks[0].form, "in_range": foe.in_range} for other, foe in found.items()
    }

    async def add_chances() -> None:
        nearest = sorted((foe.inches, other) for other, foe in found.items() if foe.in_range)
        for _, other in nearest[:MOST_CHANCES]:
            # Each is a job of its own, so that nobody's roll waits for them all.
            shown[other] |= await run(request, partial(_likeliest, found[other].attacks))

    await while_connected(request, add_chances())
    return json_reply({"foes": shown})


def _foes(view: View, id: str) -> dict[str, Foe]:
    own = cards.find(view, id)
    if not own.mine:
        raise Forbidden("That is for the GM, or for the character's own player.")
    tokens = view.board.tokens if view.board else {}
    if id not in tokens:
        return {}
    aims: dict[str, list[tuple[Aim, Attack]]] = {}
    for aim in view.rules.token_aims(own.sheet):
        action = action_named(view.rules, aim.action)
        if action.foe is None or not cards.can_take(view, view, action, own):
            continue
        for other in targets(view, action, action.foe, own):
            if other.id in tokens and other.in_the_party != own.in_the_party:
                args = aim.args | {action.foe: other.id}
                form = dialog("action", action=action.name, sheet=id, args=args)
                attack = Attack(action.name, args | {action.subject or "": id}, form)
                aims.setdefault(other.id, []).append((aim, attack))
    return {other: _foe(gap(_circle(tokens[id]), _circle(tokens[other])), each) for other, each in aims.items()}


def _foe(inches: float, aims: list[tuple[Aim, Attack]]) -> Foe:
    reaching = [attack for aim, attack in aims if aim.range is not None and inches <= aim.range]
    return Foe(inches, reaching or [max(aims, key=lambda it: it[0].range or 0)[1]], bool(reaching))


def _circle(token: SeenToken) -> Circle:
    return Circle(token.x, token.y, token.base / 2)


def _likeliest(attacks: list[Attack], campaign: Campaign, actor: Actor) -> dict[str, Any]:
    """The chances are those of `preview`, which gives none that the asker may not know."""
    chances = []
    for attack in attacks:
        with suppress(RulewrightError):  # its form says why
            odds = protocol.answer({"op": "preview", "action": attack.action, "args": attack.args}, campaign, actor)
            outcomes = odds["odds"]["distribution"] if odds["odds"] else []
            if outcomes and all(isinstance(value, int | float) for value, _ in outcomes):
                chances.append((sum((Fraction(each) for value, each in outcomes if value > 0), Fraction()), attack))
    if not chances:
        return {}
    chance, best = max(chances, key=lambda it: it[0])
    return {"form": best.form, "chance": percent(chance, 0), "exactly": str(chance)}
