"""Sheets, whole campaigns and the log, uploaded and downloaded. A file's name is only ever a label."""

import asyncio
from functools import partial
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response

from rulewright.common.budget import Progress
from rulewright.common.words import id_from
from rulewright.house_rules.reading import MAX_BYTES as MAX_RULES_BYTES
from rulewright.house_rules.reading import read_upload
from rulewright.table import Actor, Campaign, rule_changes
from rulewright.transfer import campaigns as whole
from rulewright.transfer import markdown
from rulewright.transfer.sheets import FORMATS, MAX_BYTES, read_sheets
from rulewright.transfer.writing import write_sheets
from rulewright.web.auth.access import Role, host, in_turn, route, run, visitor
from rulewright.web.pages.rendering import render
from rulewright.web.routes import campaigns
from rulewright.web.routes.changing_rules import fingerprint, preview
from rulewright.web.routes.replies import download, json_reply, read_body

MAX_RESTORE_BYTES = 200_000_000


async def import_sheets(request: Request) -> Response:
    data, name = await read_body(request, MAX_BYTES), request.query_params.get("name", "sheets.csv")
    encoding = request.query_params.get("encoding", "")
    rules, taken = await run(request, lambda campaign, _: (campaign.rules, list(campaign.sheets)))
    sheets, warnings = await asyncio.to_thread(read_sheets, rules, data, name, taken, encoding)
    await run(request, lambda campaign, _: campaign.add(sheets))
    return json_reply({"sheets": list(sheets), "warnings": warnings})


async def import_rules(request: Request) -> Response:
    """Put a house-rule file in force, once the GM has seen what it changes."""
    data, name = await read_body(request, MAX_RULES_BYTES), request.query_params.get("name", "house-rules.toml")
    choice = await asyncio.to_thread(read_upload, data, name)

    def change(campaign: Campaign, actor: Actor) -> Response:
        if request.query_params.get("seen") != fingerprint(campaign.view().choice):
            return render("dialogs/rules/rules_file.html", name=choice.name, preview=preview(campaign, choice))
        with campaign.session(actor) as session:
            rule_changes.change_rules(session, choice)
        return json_reply({"name": choice.name})

    return await run(request, change)


async def import_campaign(request: Request) -> Response:
    table, name = host(request), request.query_params.get("name", "The file")
    data, path = await read_body(request, MAX_RESTORE_BYTES), table.recent.new_path("restored")
    await asyncio.to_thread(whole.restore_campaign, data, name, path)
    await asyncio.to_thread(table.recent.tell_apart, path.resolve(), "restored")
    await table.switch(path)
    return await campaigns.show(request)


def export_sheets(request: Request, campaign: Campaign, _: Actor) -> Response:
    format = request.path_params["format"]
    data = write_sheets(campaign.rules, campaign.view().exported_sheets(), format)
    return download(data, f"{id_from(campaign.title)}_sheets.{format}", FORMATS[format])


def export_campaign(request: Request, campaign: Campaign, _: Actor) -> Response:
    return download(whole.export_campaign(campaign), f"{id_from(campaign.title)}_campaign.json", "application/json")


async def export_log(request: Request) -> Response:
    players = visitor(request).role is not Role.GM or request.query_params.get("players", "0") != "0"
    path, title, asker = await run(request, lambda campaign, actor: (campaign.path, campaign.title, actor.id))
    # In a worker, so that a long log holds up nobody's roll.
    log = await host(request).workers.run(partial(_log_of, path, players), asker)
    return download(log, f"{id_from(title)}_{'players' if players else 'gm'}_log.md", "text/markdown")


def _log_of(path: Path, players: bool, _: Progress) -> bytes:
    with Campaign.open(path) as campaign:
        return markdown.export_log(campaign, players=players)


routes = [
    route("/api/import/sheets", import_sheets, Role.GM, ["POST"]),
    route("/api/import/rules", import_rules, Role.GM, ["POST"]),
    route("/api/import/campaign", import_campaign, Role.GM, ["POST"]),
    route("/api/export/sheets.{format}", in_turn(export_sheets), Role.GM),
    route("/api/export/campaign.json", in_turn(export_campaign), Role.GM),
    route("/api/export/log.md", export_log, Role.PLAYER),
]
