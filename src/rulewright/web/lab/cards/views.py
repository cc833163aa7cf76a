"""The routes behind a card of rules: its forms, its try-out, its file, and putting it in force."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import Struct, to_builtins
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from rulewright import protocol
from rulewright.common.errors import NotAllowed
from rulewright.common.words import id_from
from rulewright.house_rules import choose
from rulewright.house_rules.reading import MAX_BYTES, read_upload
from rulewright.house_rules.writing import write_house_rules
from rulewright.table import Actor, Campaign
from rulewright.web.auth.access import Role, host, route, run
from rulewright.web.lab.cards.card import RulesCard, must_be_one_game
from rulewright.web.lab.cards.editor import Editor
from rulewright.web.lab.cards.scratch import Scratch, TryOut
from rulewright.web.lab.templating import templates
from rulewright.web.routes.changing_rules import fingerprint, preview
from rulewright.web.routes.replies import json_reply, read_body, read_form


class CardRequest(Struct, frozen=True):
    card: RulesCard
    scratch: Scratch = Scratch()
    campaign: str = ""
    """The campaign that was open when the page was drawn."""
    seen: str = ""
    """The fingerprint of the table's rules, as the GM last knew them."""
    agreed: bool = False
    """The GM has seen what the change does to her campaign."""


async def mechanics(request: Request) -> Response:
    card = (await read_form(request, CardRequest)).card
    return await _drawn("mechanics.html", lambda: {"editor": Editor(card)})


async def try_out(request: Request) -> Response:
    asked = await read_form(request, CardRequest)
    card = asked.card
    return await _drawn("scratch.html", lambda: {"it": TryOut(card.choice().make(), card.mechanics, asked.scratch)})


async def save(request: Request) -> Response:
    """The card as a house-rule file. It is sent as JSON, so that the page can tell it from an error."""
    card = (await read_form(request, CardRequest)).card
    name, text = await asyncio.to_thread(as_file, card)
    return json_reply({"name": name, "text": text})


def as_file(card: RulesCard) -> tuple[str, str]:
    return f"{id_from(card.label or 'house rules')}.toml", write_house_rules(card.choice())


async def load(request: Request) -> Response:
    data, name = await read_body(request, MAX_BYTES), request.query_params.get("name", "The file")
    choice = await asyncio.to_thread(read_upload, data, name)
    if "beside" in request.query_params:
        must_be_one_game(choose(request.query_params["beside"], files=False), choice, name)
    return json_reply({"card": to_builtins(RulesCard.of(choice, choice.name[:200]))})


async def put_in_force(request: Request) -> Response:
    """Change the table's rules. The GM is first shown what that does, unless it only changes options as she expects."""
    asked = await read_form(request, CardRequest)
    choice, table = await asyncio.to_thread(asked.card.choice), host(request)

    def change(campaign: Campaign, actor: Actor) -> dict[str, Any]:
        if asked.campaign != table.id:
            raise NotAllowed(f"The table has moved on to {campaign.title}. Reload this page to play these rules there.")
        now = campaign.view().choice
        if fingerprint(now) == fingerprint(choice):
            return {"said": f"{campaign.title} is already playing these rules."}
        moved_on = asked.seen != fingerprint(now)
        if moved_on or (not asked.agreed and (now.game, now.mechanics) != (choice.game, choice.mechanics)):
            return {"preview": to_builtins(preview(campaign, choice)), "moved_on": moved_on and bool(asked.seen)}
        reply = protocol.answer({"op": "options", "rules": choice.document()}, campaign, actor)
        said = "These rules are in force." if asked.agreed else reply["narration"]  # she has just read the changes
        in_force = fingerprint(campaign.view().choice)
        return {"said": f"{campaign.title}: {said} You can undo it at the table.", "in_force": in_force}

    return json_reply(await run(request, change))


async def _drawn(template: str, values: Callable[[], dict[str, Any]]) -> Response:
    return HTMLResponse(await asyncio.to_thread(lambda: templates.get_template(template).render(values())))


routes = [
    route("/lab/rules/mechanics", mechanics, Role.GM, ["POST"]),
    route("/lab/rules/try", try_out, Role.GM, ["POST"]),
    route("/lab/rules/save", save, Role.GM, ["POST"]),
    route("/lab/rules/load", load, Role.GM, ["POST"]),
    route("/lab/rules/play", put_in_force, Role.GM, ["POST"]),
]
