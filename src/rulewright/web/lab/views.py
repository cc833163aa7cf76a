"""The lab's routes. Each takes the whole experiment, so the server keeps nothing between them."""

import asyncio
import json
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

from jinja2 import UndefinedError
from msgspec.structs import replace
from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from rulewright.catalog import Blank
from rulewright.common.errors import Invalid, RulewrightError
from rulewright.house_rules import choose
from rulewright.protocol.queries import portable
from rulewright.reports.differences import same_game
from rulewright.table import Actor, Campaign
from rulewright.web.auth.access import Role, host, route, run
from rulewright.web.lab import findings, plot
from rulewright.web.lab.cards import views as cards
from rulewright.web.lab.cards.options import card_forms
from rulewright.web.lab.experiment import DAMAGED_LINK, MAX_SIDES, Experiment
from rulewright.web.lab.forms import Forms
from rulewright.web.lab.from_table import other_records, party, with_named_records
from rulewright.web.lab.messages import on_screen
from rulewright.web.lab.templating import templates
from rulewright.web.routes.api import while_connected
from rulewright.web.routes.campaigns import rulesets
from rulewright.web.routes.changing_rules import fingerprint
from rulewright.web.routes.replies import download, read_body

_ASKER = "the lab"
_FILES = {"advice.csv": "text/csv", "odds.csv": "text/csv", "odds.svg": "image/svg+xml"}


async def page(request: Request) -> Response:
    """The forms, filled in from the address. If it has none, the first question of `rules` or of the campaign."""

    def look(campaign: Campaign, _: Actor) -> dict[str, Any]:
        return {
            "id": host(request).id,
            "title": campaign.title,
            "choice": campaign.view().choice,
            "rules": campaign.rules,
            "party": party(campaign.sheets.values()),
        }

    table, query = await run(request, look), request.query_params
    if request.method == "POST":  # a redraw, which may hold more than an address can
        experiment = Experiment.read(await read_body(request))
    elif "q" in query or "z" in query:
        experiment = Experiment.from_address(query)
    elif "new" in query:
        experiment = Experiment.start(choose(Blank.name), "")
    elif query.get("rules", table["choice"].game) == table["choice"].game:
        experiment = replace(Experiment.start(table["choice"], "At the table"), seen=fingerprint(table["choice"]))
    else:
        experiment = Experiment.start(choose(query["rules"], files=False), "As written")
    try:
        return HTMLResponse(await asyncio.to_thread(_page, experiment, table))
    except (AttributeError, LookupError, TypeError, UndefinedError):  # a question may be half made, so it isn't checked
        raise Invalid(DAMAGED_LINK) from None


async def answer(request: Request) -> Response:
    """A stream of progress, and then the findings or an error. Hanging up stops the work."""
    body, progress = await read_body(request), asyncio.Queue[Any]()
    saved = await run(request, lambda campaign, _: other_records(campaign.rules))

    async def last_message() -> dict[str, Any]:
        try:
            experiment = Experiment.read(body).tidied()
            if experiment.tab != "dice" and not experiment.standard_question():
                experiment = replace(experiment, ask=with_named_records(experiment.ask, saved))
            job = portable(partial(findings.for_page, experiment))
            found = await host(request).workers.run(job, _ASKER, lambda *said: progress.put_nowait(said))
        except RulewrightError as error:
            return {"error": error.to_json() | {"message": error.worded(on_screen)}}
        finally:
            progress.put_nowait(None)
        blocks = [(type(block).__name__, block) for block in found.blocks]
        html = templates.get_template("findings.html").render(
            found=found,
            blocks=blocks,
            plot=plot.plot(found.chart),
            frame=plot,
            fixed=experiment.ask.get("choices", {}),
            query=experiment.address(),
        )
        return {"html": html}

    async def messages() -> AsyncIterator[str]:
        work = asyncio.create_task(last_message())
        try:
            while said := await progress.get():
                yield json.dumps({"stage": said[0], "share": said[1]})
            yield json.dumps(await work)
        finally:
            work.cancel()

    return EventSourceResponse(messages(), sep="\n")


async def file(name: str, request: Request) -> Response:
    job = portable(partial(findings.as_file, name, Experiment.from_address(request.query_params)))
    return download(await while_connected(request, host(request).workers.run(job, _ASKER)), name, _FILES[name])


def _page(experiment: Experiment, table: dict[str, Any]) -> str:
    game, known = experiment.sides[0].game(), rulesets()
    alike = same_game(table["rules"], game)
    records = other_records(table["rules"]) if alike else {}
    forms = Forms(experiment, records)
    return templates.get_template("lab.html").render(
        experiment=experiment,
        forms=forms,
        cards=[card_forms(card, forms, table["rules"]) for card in experiment.sides],
        game=game,
        blank=Blank.name,
        rulesets=known,
        versions={each.name: title for title, each in known if same_game(each, game)},
        table=table,
        moved_on=alike and experiment.seen not in ("", fingerprint(table["choice"])),
        party=table["party"] if alike else {},
        records=records,
        max_sides=MAX_SIDES,
    )


routes = [
    route("/lab", page, Role.GM, ["GET", "POST"]),
    route("/lab/answer", answer, Role.GM, ["POST"]),
    *(route(f"/lab/{name}", partial(file, name), Role.GM) for name in _FILES),
    *cards.routes,
]
