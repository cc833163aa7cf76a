"""The GM's "How will this go?" dialog. Its chart is worked out by a worker, so the table never waits for it."""

from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from rulewright import protocol
from rulewright.table import View
from rulewright.web.auth.access import Role, host, route, run
from rulewright.web.pages.controls import Control, worded
from rulewright.web.pages.rendering import Context, drawing, render
from rulewright.web.routes.api import while_connected


def dialog(request: Request, _: View) -> Context:
    return {"prepared": request.query_params.get("prepared")}


async def chart(request: Request) -> Response:
    asked = {**protocol.decode(request.query_params.get("request", "{}")), "op": "outlook"}
    asker, job = await run(request, lambda campaign, actor: (actor.id, protocol.job_for(asked, campaign, actor)))
    assert job is not None
    reply = await while_connected(request, host(request).workers.run(job, asker))
    groups: dict[str, list[Any]] = {}
    for bar in reply["bars"]:
        groups.setdefault(bar["heading"], []).append(bar)
    numbers = [(dial, _control(dial)) for dial in reply["dials"] if not dial["words"]]
    words = [_control(dial) for dial in reply["dials"] if dial["words"]]
    return render(
        "dialogs/outlook/chart.html",
        groups=groups,
        numbers=numbers,
        words=words,
        prepared=asked.get("prepared"),
        **reply,
    )


def _control(dial: dict[str, Any]) -> Control:
    return Control(
        kind="one" if dial["words"] else "number",
        choices=[(word, worded(word)) for word in dial["words"]],
        required=True,
        **{name: dial[name] for name in ("name", "label", "value", "low", "high")},
    )


routes = [
    route("/dialog/outlook", drawing("dialogs/outlook/panel.html", dialog), Role.GM),
    route("/dialog/outlook/chart", chart, Role.GM),
]
