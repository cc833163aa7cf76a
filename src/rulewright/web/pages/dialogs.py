"""What opens over the table: forms, menus and the GM's panels. Each is a piece of HTML for the page's one dialog."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from rulewright import protocol
from rulewright.catalog import game, is_game
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.plain_data import as_json, strings_in
from rulewright.common.words import look_up
from rulewright.core.described import action_named, sheet_kinds
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Id, ListOf, Number
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.table import Actor, Campaign, SeenRequest, Session, View
from rulewright.table.history import amending
from rulewright.transfer.sheets import ENCODINGS
from rulewright.web.auth import joining
from rulewright.web.auth.access import host
from rulewright.web.pages import cards, forms, log
from rulewright.web.pages.controls import Control, default_of, editors
from rulewright.web.pages.rendering import Context, render
from rulewright.web.pages.screens import event_number
from rulewright.web.pages.targets import fits
from rulewright.web.routes import campaigns

EVENTS_SEARCHED_FOR_NOTES = 2_000

_SOME_IDS = ListOf(item=Id())


def menu(request: Request, view: View) -> Context:
    settings = editors(fields_of(type(view.settings)), as_json(view.settings))
    listed = (cards.table_actions if view.actor.gm else cards.makers)(view.rules, view)
    actions = [action for action in listed if forms.can_be_filled(view, action, None)]
    return {"actions": actions, "settings": settings, "encodings": ENCODINGS}


def sheet(request: Request, view: View) -> Context:
    found = cards.find(view, request.query_params.get("sheet", ""))
    return {"seen": found, "menu": forms.menu_of(view, found)}


def action(request: Request, view: View) -> Context:
    query = request.query_params
    chosen = action_named(view.rules, query.get("action", ""))
    own = cards.find(view, query["sheet"]) if "sheet" in query else None
    if own and not (chosen.subject and fits(view.rules, own, chosen.inputs[chosen.subject])):
        raise Invalid(f"{chosen.label} is not for {own.name}.")
    args = _usable(chosen, protocol.decode(query.get("args", "{}")))
    if own and not view.actor.gm and (asked := forms.answered_by(view, chosen, own, args)):
        return _answer_form(view, asked) | {"template": "dialogs/answer.html"}
    return {"form": forms.starting(view, chosen, own, args), "seen": own, "new_id": cards.new_id(chosen)}


def answer(request: Request, view: View) -> Context:
    for asked in view.requests:
        if asked.id == request.query_params.get("request") and asked.needs == "dice":
            return _answer_form(view, asked)
    raise NotAllowed("That request is no longer waiting.")


def event(request: Request, campaign: Campaign, actor: Actor) -> Response:
    """The GM's overrides for one action. Its form is as it would have been then."""
    number = event_number(request, "event")
    with campaign.session(actor, write=False) as session:
        chosen, then = amending.as_found(session, number)
        form = forms.amending(then, chosen)
        results = {} if chosen.each else form.possible_results(then.rules)
        needs = _forcible(session, chosen.id, form, {*results} - {chosen.outcome.get("result", "")})
        # Notes outlast the undo that takes their sheet away, and then there is nothing to play them again on.
        named = strings_in([chosen.args.get(name) for name in form.action.sheet_inputs])
        if not all(id in then.sheets for id in named):
            return render("dialogs/event.html", entry=log.item(chosen, then.rules), form=None)
        context = {"entry": log.item(chosen, then.rules), "form": form, "results": results, "needs": needs}
        return render("dialogs/event.html", view=session.view(), gm=True, **context)


def edit(request: Request, view: View) -> Context:
    """All of a sheet's stored fields, or only those named."""
    wanted = request.query_params.get("fields", "").split()
    found = cards.find(view, request.query_params.get("sheet", ""))
    assert found.sheet is not None, "the GM sees every sheet"
    fields = fields_of(type(found.sheet))
    chosen = {name: fields[name] for name in wanted if name in fields} or own_first(fields)
    secret = found.secret or any(each.field in wanted for each in found.secrets)
    return {"seen": found, "controls": editors(chosen, found.sheet.to_json()), "secret": secret}


def add(request: Request, view: View) -> Context:
    """A sheet of any kind, with none of the game's limits on making one."""
    kind = request.query_params.get("kind", "")
    return {"kind": kind, "controls": blank_form(view, kind)}


def options(request: Request, view: View) -> Context:
    controls = editors(fields_of(type(view.rules.options)), as_json(view.rules.options))
    return {"controls": controls, "editions": _other_editions(view)}


def edition(request: Request, campaign: Campaign, actor: Actor) -> Response:
    """What moving to another edition would do to each sheet."""
    name = request.query_params.get("rules", "")
    view = campaign.view(actor)
    title = look_up("other edition", name, _other_editions(view))
    effects = protocol.answer({"op": "preview-rules", "rules": name}, campaign, actor)["effects"]
    return render("dialogs/rules/edition.html", view=view, name=name, title=title, effects=effects)


def notes(request: Request, view: View) -> Context:
    events = view.events(limit=EVENTS_SEARCHED_FOR_NOTES, latest=True)
    return {"notes": [each for each in events[::-1] if each.kind == "note" and each.secret and not each.undone]}


def phones(request: Request, _: View) -> Context:
    table = host(request)
    lobby = {"invitation": joining.invitation(request), "claims": table.seats.claims, "present": table.feed.present()}
    return lobby | {"own_address": table.network.url()}


async def campaign_list(request: Request) -> Response:
    return render("dialogs/campaigns.html", **await asyncio.to_thread(campaigns.listing, request))


def blank_form(view: View, kind: str) -> list[Control]:
    """The controls for a new sheet."""
    fields = own_first(fields_of(look_up("kind of sheet", kind, sheet_kinds(view.rules))))
    # A default below the field's range, such as 0, means that the game works the value out.
    worked_out = [name for name, it in fields.items() if isinstance(it, Number) and (default_of(it) or 0) < it.low]
    controls = editors(fields, dict.fromkeys(worked_out))
    controls[0].required = True
    return controls


def _forcible(session: Session, event: int, form: forms.ActionForm, results: set[str]) -> dict[str, dict[str, bool]]:
    """The results that can be forced, each with the box that must be ticked for it, if any."""
    found: dict[str, dict[str, bool]] = {}
    boxes = [{it.name: True} for it in (*form.main, *form.more) if it.kind == "flag" and not it.value]
    for args in [{}, *boxes]:
        if lacking := results - found.keys():
            with suppress(Invalid):  # the box doesn't suit this roll
                found |= dict.fromkeys(amending.forcible(session, event, lacking, args), args)
    return found


def _answer_form(view: View, asked: SeenRequest) -> Context:
    form, pools = forms.answering(view, asked), log.drawn_pools(asked.pools, labelled=True)
    return {"asked": asked, "form": form, "terms": forms.terms(view, asked), "pools": pools}


def _other_editions(view: View) -> dict[str, str]:
    """Their titles, by name."""
    editions = {name: game(name) for name in view.rules.editions if is_game(name)}
    return {name: each.title or name for name, each in editions.items() if not isinstance(view.rules, each)}


def _usable(chosen: Action, args: Mapping[str, Any]) -> dict[str, Any]:
    """A form is redrawn from what is half filled in, so a value that won't do is dropped rather than refused."""
    usable = {}
    for name in args.keys() & chosen.inputs.keys():
        with suppress(Invalid):
            if name in chosen.sheet_inputs:
                _SOME_IDS.read(args[name] if isinstance(args[name], list) else [args[name]])
            else:
                chosen.read({name: chosen.inputs[name]}, {name: args[name]}, "input")
            usable[name] = args[name]
    return usable


def own_first(fields: dict[str, Field]) -> dict[str, Field]:
    """The name, then the game's own fields, then the rest of those that every sheet has."""
    return dict(sorted(fields.items(), key=lambda item: item[0] != "name" and item[0] in fields_of(Sheet)))
