"""The routes behind a card of rules: its forms, its try-out, its file, and putting it in force."""

import asyncio
from collections.abc import Callable
from typing import Any

from msgspec import Struct, to_builtins
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from rulewright import protocol
from rulewright.catalog.house_rules import MAX_BYTES, read_upload
from rulewright.catalog.writing import write_house_rules
from rulewright.common.errors import NotAllowed
from rulewright.common.words import id_from
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.mechanics.converting import convert_sheet
from rulewright.reports.differences import differences
from rulewright.table import Actor, Campaign
from rulewright.web.access import Role, host, route, run
from rulewright.web.lab.editor import Editor
from rulewright.web.lab.rules_card import RulesCard
from rulewright.web.lab.scratch import Scratch, TryOut
from rulewright.web.lab.templating import templates
from rulewright.web.replies import json_reply, read_body, read_form


class CardRequest(Struct, frozen=True):
    card: RulesCard
    scratch: Scratch = Scratch()
    campaign: str = ""
    """The campaign that was open when the page was drawn."""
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
    return json_reply({"card": to_builtins(RulesCard.of(choice, choice.name[:200]))})


async def put_in_force(request: Request) -> Response:
    """Change the table's rules. A change to sheets or mechanics is first described, for the GM to agree to."""
    asked = await read_form(request, CardRequest)
    choice, table = await asyncio.to_thread(asked.card.choice), host(request)

    def change(campaign: Campaign, actor: Actor) -> dict[str, Any]:
        if asked.campaign != table.id:
            raise NotAllowed(f"The table has moved on to {campaign.title}. Reload this page to play these rules there.")
        now = campaign.view().choice
        if (now.game, now.options, now.mechanics) == (choice.game, choice.options, choice.mechanics):
            return {"said": f"{campaign.title} is already playing these rules."}
        if not asked.agreed and (now.game, now.mechanics) != (choice.game, choice.mechanics):
            return {"title": campaign.title, "changes": _changes(campaign.rules, choice.make())}
        reply = protocol.answer({"op": "options", "rules": choice.document()}, campaign, actor)
        said = "These rules are in force." if asked.agreed else reply["narration"]  # she has just read the changes
        return {"said": f"{campaign.title}: {said} You can undo it at the table.", "in_force": True}

    return json_reply(await run(request, change))


def _changes(old: Ruleset, new: Ruleset) -> list[tuple[str, str]]:
    """What changes in the rules and on each sheet, each under a heading."""
    found = [] if old.name == new.name else [("The game", f"{old.title or old.name} → {new.title or new.name}.")]
    for each in differences(old, new):
        if each.kind == "mechanic":
            found.append((each.title, each.now or f"This goes: {each.before}"))
        elif each.kind == "option" and old.name == new.name:
            found.append((each.title, f"{each.before} → {each.now}"))
    alike: dict[str, list[str]] = {}
    for sheet in old.records.all(Sheet):
        alike.setdefault(" ".join(convert_sheet(old, new, sheet).notes), []).append(sheet.name)
    return [*found, *((", ".join(names), notes) for notes, names in alike.items() if notes)]


async def _drawn(template: str, values: Callable[[], dict[str, Any]]) -> Response:
    return HTMLResponse(await asyncio.to_thread(lambda: templates.get_template(template).render(values())))


routes = [
    route("/lab/rules/mechanics", mechanics, Role.GM, ["POST"]),
    route("/lab/rules/try", try_out, Role.GM, ["POST"]),
    route("/lab/rules/save", save, Role.GM, ["POST"]),
    route("/lab/rules/load", load, Role.GM, ["POST"]),
    route("/lab/rules/play", put_in_force, Role.GM, ["POST"]),
]
