"""The routes behind a card of rules: its forms, its try-out, its file, and playing it."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import Struct, to_builtins
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from rulewright import protocol
from rulewright.common.errors import NotAllowed, TooBig
from rulewright.house_rules import choose
from rulewright.house_rules.reading import MAX_BYTES
from rulewright.table import Actor, Campaign
from rulewright.web.auth.access import Role, host, route, run
from rulewright.web.lab.cards.card import RulesCard, must_be_one_game
from rulewright.web.lab.cards.editor import Editor
from rulewright.web.lab.cards.files import as_file, from_file
from rulewright.web.lab.cards.naming import settle_names
from rulewright.web.lab.cards.scratch import Try, TryOut
from rulewright.web.lab.experiment import MAX_ADDRESS, Experiment
from rulewright.web.lab.templating import templates
from rulewright.web.routes.changing_rules import fingerprint, preview
from rulewright.web.routes.replies import json_reply, read_body, read_form


class CardRequest(Struct, frozen=True):
    card: RulesCard
    trying: Try = Try()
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
    return await _drawn("scratch.html", lambda: {"it": TryOut(asked.card, asked.trying)})


async def rename(request: Request) -> Response:
    """The experiment, once the names that she has typed are given."""
    experiment = Experiment.read(await read_body(request))
    await asyncio.to_thread(settle_names, experiment.sides, experiment.ask)
    return json_reply(to_builtins(experiment))


async def save(request: Request) -> Response:
    """The card as a house-rule file. It is sent as JSON, so that the page can tell it from an error."""
    card = (await read_form(request, CardRequest)).card
    name, text = await asyncio.to_thread(as_file, card)
    return json_reply({"name": name, "text": text})


async def load(request: Request) -> Response:
    """A whole game is compared with no other, so it is for a page of its own."""
    data, name = await read_body(request, MAX_BYTES), request.query_params.get("name", "The file")
    card = await asyncio.to_thread(from_file, data, name)
    if "beside" in request.query_params and not card.is_new_game:
        must_be_one_game(choose(request.query_params["beside"], files=False), choose(card.rules, files=False), name)
    alone = await asyncio.to_thread(Experiment.of_one, card)
    if len(alone.address()) > MAX_ADDRESS:
        raise TooBig(f"{name} is too long for the lab to keep in the page's address. Shorten it, or its comments.")
    return json_reply({"card": to_builtins(card), "alone": to_builtins(alone) if card.is_new_game else None})


async def start_campaign(request: Request) -> Response:
    """Switch the table to a new campaign under a card's rules, with the sheets of its demo if it has one."""
    choice, table = await asyncio.to_thread((await read_form(request, CardRequest)).card.choice), host(request)
    title = None if "demo" in choice.mechanics else choice.name or "A new campaign"
    await table.switch(await asyncio.to_thread(table.recent.start, choice, title))
    return json_reply({"campaign": table.id, "seen": fingerprint(choice)})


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
    route("/lab/rules/rename", rename, Role.GM, ["POST"]),
    route("/lab/rules/start", start_campaign, Role.GM, ["POST"]),
    route("/lab/rules/try", try_out, Role.GM, ["POST"]),
    route("/lab/rules/save", save, Role.GM, ["POST"]),
    route("/lab/rules/load", load, Role.GM, ["POST"]),
    route("/lab/rules/play", put_in_force, Role.GM, ["POST"]),
]
