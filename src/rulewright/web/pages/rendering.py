"""The templates, and the few filters that they share."""

import json
import re
from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.table import Actor, Campaign, View
from rulewright.web.auth.access import Handler, host, in_turn

Context = dict[str, Any]

_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def in_reading_order(html: str) -> str:
    """Without the invisible characters by which a name could reverse the sentence around it."""
    return _DIRECTION_CONTROLS.sub("", html)


def as_text(value: Any) -> str:
    """JSON for an attribute. It is escaped to ASCII, so that `in_reading_order` leaves the value whole."""
    return json.dumps(value, separators=(",", ":"))


def dialog(name: str, /, **query: Any) -> str:
    """The address of a dialog. Anything but text goes as JSON."""
    given = {key: value if isinstance(value, str) else as_text(value) for key, value in query.items() if value}
    return f"/dialog/{name}?{urlencode(given)}"


def look_of(view: View) -> str | None:
    rules = view.rules
    return f"/look/{quote(rules.name, safe='')}/look.css" if rules.look else None


def has_outlook(view: View) -> bool:
    return type(view.rules).outlook is not Ruleset.outlook


def takes_real_dice(view: View) -> bool:
    return view.actor.gm or view.settings.physical_dice


_TEMPLATES = Environment(
    loader=ChoiceLoader(
        [PackageLoader("rulewright.web"), PrefixLoader({"board": PackageLoader("rulewright.web.board")})]
    ),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {"json": as_text, "slug": lambda text: re.sub(r"\W+", "-", text.lower())}
_TEMPLATES.globals |= {
    "dialog": dialog,
    "has_outlook": has_outlook,
    "in_words": in_words,
    "look_of": look_of,
    "sheet_kinds": sheet_kinds,
    "takes_real_dice": takes_real_dice,
}


@cache
def macro(template: str, name: str) -> Callable[..., str]:
    found: Callable[..., str] = getattr(_TEMPLATES.get_template(template).module, name)
    return found


def render(template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    return HTMLResponse(in_reading_order(_TEMPLATES.get_template(template).render(context)), status)


def drawing(template: str, context: Callable[[Request, View], Context] = lambda *_: {}) -> Handler:
    """A handler that draws a template from the campaign as the asker may see it. The context may name another."""

    def draw(request: Request, campaign: Campaign, actor: Actor) -> HTMLResponse:
        view = campaign.view(actor)
        found = context(request, view)
        return render(found.pop("template", template), view=view, gm=actor.gm, table=host(request).id, **found)

    return in_turn(draw)
