"""The templates, and the few filters that they share."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from rulewright.table import View
from rulewright.web.access import host, run

as_text = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


def dialog(name: str, /, **query: Any) -> str:
    """The address of a dialog. Anything but text goes as JSON."""
    given = {key: value if isinstance(value, str) else as_text(value) for key, value in query.items() if value}
    return f"/dialog/{name}?{urlencode(given)}"


def look_of(view: View) -> str | None:
    rules = view.rules
    return f"/look/{quote(rules.name, safe='')}/look.css" if rules.look else None


_TEMPLATES = Environment(
    loader=PackageLoader("rulewright.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {"json": as_text, "slug": lambda text: re.sub(r"\W+", "-", text.lower())}
_TEMPLATES.globals |= {"dialog": dialog, "look_of": look_of}


def render(template: str, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(template).render(context))


async def render_view(request: Request, template: str, context: Callable[[View], dict[str, Any]]) -> HTMLResponse:
    """A template, drawn from the campaign as the asker may see it."""

    def draw(view: View) -> HTMLResponse:
        return render(template, view=view, gm=view.actor.gm, table=host(request).id, **context(view))

    return await run(request, lambda campaign, actor: draw(campaign.view(actor)))
