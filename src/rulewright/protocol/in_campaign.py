"""The operations on a campaign. Each is a thin wrapper: the table decides who may do what, and who sees what."""

from math import inf
from typing import Annotated, Any, Literal

from msgspec import json
from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.core.run.outcomes import narrate
from rulewright.core.schema.fields import About, Text, read_at
from rulewright.core.sheets import as_json
from rulewright.house_rules import RulesChoice
from rulewright.protocol.operations import (
    Args,
    Choices,
    Each,
    EventId,
    ExplodeLimit,
    Faces,
    Json,
    Notation,
    Operations,
    Reply,
    Rules,
    Secret,
    Seed,
    Sheets,
    chosen,
)
from rulewright.protocol.replies import result, shown_plan
from rulewright.table import Session, rule_changes
from rulewright.table.actions.plays import Play
from rulewright.table.history.amending import Amendment
from rulewright.table.records import SHEET

MAX_PAGE = 10_000
MAX_PLAYERS_PAGE, MAX_PLAYERS_PAGE_BYTES = 1_000, 2_000_000
"""Everyone waits while a page is read."""
OPERATIONS = Operations()

Hidden = Annotated[bool, About("Players don't see the numbers of the sheets that this makes.")]
Playable = Annotated[bool, About("Pages offer it to the players.")]
RulesName = Annotated[str | None, About("What to call these house rules.", high=200)]
Cascade = Annotated[bool, About("Also undo the later events that depend on it.")]
Reveal = Annotated[bool, About("Any secret that makes a difference comes out, without waiting for the GM's approval.")]
PlanId = Annotated[str | None, About("The plan that the GM was shown. If it is stale, the reply is the new one.")]


@OPERATIONS.reading
def show(session: Session) -> Reply:
    """The sheets, the order, the scene and the waiting requests."""
    view = session.view()
    reply = {"sheets": view.shown_sheets(), "title": view.title, "rules": view.rules.name, "scene": view.scene}
    reply |= as_json({"order": view.turn_order, "requests": view.requests, "settings": view.settings})
    reply |= {"ended": as_json(view.ended), "offered": [seen.id for seen in view.offered]}
    if view.actor.gm:
        reply["options"] = as_json(view.rules.options)
        reply["players"] = as_json(view.players)
        reply["hidden"] = [id for id, seen in view.sheets.items() if seen.hidden]
        reply["secret"] = [id for id, seen in view.sheets.items() if seen.secret]
        reply["secrets"] = {id: as_json(seen.secrets) for id, seen in view.sheets.items() if seen.secrets}
        reply["standing"] = as_json(view.secrets)
        reply["player_notes"] = {id: seen.player_notes for id, seen in view.sheets.items() if seen.player_notes}
    return reply


@OPERATIONS.reading
def log(
    session: Session,
    *,
    after: Annotated[int, About("An event's id.", low=0, high=2**53)] = 0,
    limit: Annotated[int, About(low=0)] = 1_000,
    latest: Annotated[bool, About("The last so many, not the first.")] = False,
) -> Reply:
    """Events, oldest first."""
    view = session.view()
    most, size = (MAX_PAGE, inf) if view.actor.gm else (MAX_PLAYERS_PAGE, MAX_PLAYERS_PAGE_BYTES)
    page = view.events(after, min(limit, most), latest=latest, most_bytes=size)
    if page and latest:
        rest = view.events(after, 1, before=page[0].id)
    else:
        rest = view.events(page[-1].id if page else after, 1)
    return {"events": json.decode(json.encode(page)), "more": bool(rest)}


@OPERATIONS.writing
def add(
    session: Session, *, sheets: Sheets, hidden: Hidden = False, secret: Secret = False, playable: Playable = False
) -> Reply:
    """Add sheets, all or none."""
    session.gm_only("add sheets")
    return result(session, session.add(sheets, hidden=hidden, secret=secret, playable=playable) if sheets else None)


@OPERATIONS.writing
def play(
    session: Session,
    *,
    action: str,
    args: Args = None,
    each: Each = None,
    dice: Faces = None,
    seed: Seed = None,
    secret: Secret = False,
    hidden: Hidden = False,
    wait: Annotated[bool, About("Players roll their own sheets' dice.")] = False,
    choices: Choices = (),
    reveal: Reveal = False,
    was: Annotated[Json | None, About("The notes when editing began. Any saved since are kept too.")] = None,
) -> Reply:
    """Take an action."""
    taken, notes = Play(action, args or {}, each, secret, hidden), (was or {}).get("notes")
    notes = notes if notes is None else read_at("was.notes", Text(high=20_000), notes)
    return result(session, session.play(taken, session.dice(dice, seed), choices, wait=wait, reveal=reveal, was=notes))


@OPERATIONS.writing
def roll(
    session: Session,
    *,
    notation: Notation,
    dice: Faces = None,
    seed: Seed = None,
    explode_limit: ExplodeLimit = 20,
    secret: Secret = False,
    sheet: Annotated[str | None, About("The sheet that @feet reads. A player's default is her own.")] = None,
    reveal: Reveal = False,
) -> Reply:
    """Roll dice notation, and log it."""
    source = session.dice(dice, seed)
    return result(session, session.roll(notation, source, explode_limit, secret=secret, sheet=sheet, reveal=reveal))


@OPERATIONS.writing
def undo(session: Session, *, event: EventId = None, cascade: Cascade = False, plan: PlanId = None) -> Reply:
    """Take back an event."""
    return result(session, session.undo(event, cascade=cascade, plan=plan))


@OPERATIONS.writing
def redo(session: Session) -> Reply:
    """Restore what was last undone, with the same dice."""
    return result(session, session.redo())


@OPERATIONS.reading
def dependents(session: Session, *, event: EventId = None) -> Reply:
    """What would go with an event if it were undone, and the `plan` that stands for that."""
    shown = shown_plan(session, session.plan_undo(event))
    return {"plan": shown.pop("id"), **shown}


@OPERATIONS.writing
def amend(
    session: Session,
    *,
    event: EventId = None,
    args: Annotated[Args, About("The inputs that change. Null drops one.")] = None,
    force: Annotated[str | None, About("The result that the GM wants.")] = None,
    secret: bool | None = None,
    cascade: Cascade = False,
    reveal: Reveal = False,
    plan: PlanId = None,
    dice: Faces = None,
    seed: Seed = None,
    choices: Choices = (),
) -> Reply:
    """Play an event again with the same dice: with other inputs, a forced result, or in the open."""
    wanted, more = Amendment(args or {}, force, secret, choices), session.dice(dice, seed)
    return result(session, session.amend(event, wanted, more, cascade=cascade, reveal=reveal, plan=plan))


@OPERATIONS.writing
def ask(
    session: Session, *, action: str, args: Args = None, each: Each = None, prompt: str = "", secret: Secret = False
) -> Reply:
    """Ask players for a roll."""
    asked = session.ask(Play(action, args or {}, None if each is None else list(each), secret), prompt)
    view = session.view()
    return {"requests": as_json([view.request(request) for request in asked])}


@OPERATIONS.writing
def answer(
    session: Session,
    *,
    request: str,
    args: Args = None,
    dice: Faces = None,
    seed: Seed = None,
    choice: Annotated[Any, About("One of the request's options.")] = None,
    version: Annotated[int | None, About("The request's, when the choice was shown.")] = None,
    reveal: Reveal = False,
) -> Reply:
    """Roll or choose for a waiting request."""
    source = session.dice(dice, seed)
    return result(session, session.answer(request, args or {}, source, choice, version=version, reveal=reveal))


@OPERATIONS.writing
def correct(
    session: Session, *, request: str, pool: Annotated[int, About("Its position, from 1.", low=1)], dice: Faces = ()
) -> Reply:
    """Enter again some real dice of a waiting request."""
    return result(session, session.correct(request, pool, session.dice(dice or (), None)))


@OPERATIONS.writing
def approve(session: Session, *, request: str, secret: Secret = False) -> Reply:
    """Let a request go on. The secrets in its `reveals` come out, unless it goes on in secret."""
    return result(session, session.approve(request, secret=secret))


@OPERATIONS.writing
def cancel(session: Session, *, request: Annotated[str, About("A request's id, or a group's.")]) -> Reply:
    """Drop a waiting request."""
    session.cancel(request)
    return {}


@OPERATIONS.reading
def preview(
    session: Session,
    *,
    action: str = "",
    args: Args = None,
    request: str | None = None,
    each: Each = None,
    secret: Secret = False,
) -> Reply:
    """What an action would ask for and its chances, without taking it."""
    from rulewright.protocol.previews import previewed

    return previewed(session, Play(action, args or {}, each, secret), request)


@OPERATIONS.writing
def options(
    session: Session, *, options: Json | None = None, rules: Rules | None = None, name: RulesName = None
) -> Reply:
    """Change the campaign's rules. With `rules`, start again from those."""
    entry = session.change_rules(_chosen(session, options, rules, name))
    return result(session, entry) if entry else result(session) | {"outcome": {}, "narration": rule_changes.NO_CHANGE}


@OPERATIONS.reading
def preview_rules(
    session: Session, *, options: Json | None = None, rules: Rules | None = None, name: RulesName = None
) -> Reply:
    """What `options` would change, without changing it."""
    told = rule_changes.rewrite(session.state.copy(), _chosen(session, options, rules, name))
    effects = [*told.effects.values(), *told.for_gm]
    return {"narration": narrate(told.story, effects, ()), "effects": effects}


def _chosen(session: Session, options: Json | None, rules: Any, name: str | None) -> RulesChoice:
    session.gm_only("change the rules")
    if options is None and rules is None:
        raise Invalid("Give the options to change, or other rules.")
    choice = (session.state.choice if rules is None else chosen(rules, files=session.files)).with_options(options or {})
    return choice if name is None else replace(choice, name=name)


@OPERATIONS.writing
def scene(session: Session, *, values: Json) -> Reply:
    """Set the inputs that apply to the rolls that players start."""
    return result(session, session.set_scene(values))


@OPERATIONS.writing
def settings(session: Session, *, values: Json) -> Reply:
    """Change the table's settings: odds, physical_dice, gm_rolls, open_claims."""
    return result(session, session.change_settings(values))


@OPERATIONS.writing
def hide(session: Session, *, sheet: str) -> Reply:
    """Hide a sheet's numbers from the players."""
    return result(session, session.hide(sheet))


@OPERATIONS.writing
def reveal(
    session: Session,
    *,
    sheet: str | None = None,
    record: Annotated[str | None, About("In place of a sheet: any record that `show` lists in `standing`.")] = None,
    field: Annotated[str | None, About("Reveal only this secret field.")] = None,
    numbers: Annotated[bool, About("If its numbers are hidden, show them too.")] = True,
) -> Reply:
    """Show the players a sheet, or another record, as it really is."""
    if (sheet is None) == (record is None):
        raise Invalid("Give the sheet to reveal, or another record, but not both.")
    return result(session, session.reveal(record or f"{SHEET}{sheet}", field, numbers=numbers))


@OPERATIONS.writing
def note(session: Session, *, text: Annotated[str, About(low=1, high=20_000)], secret: bool | None = None) -> Reply:
    """Write in the log. The GM's notes are secret unless she says otherwise."""
    return result(session, session.note(text, secret=secret))


@OPERATIONS.writing
def evening(session: Session, *, do: Literal["start", "end"]) -> Reply:
    """Start an evening, or end it with a recap."""
    return result(session, session.start_evening() if do == "start" else session.end_evening())


@OPERATIONS.writing
def claim(session: Session, *, sheet: str) -> Reply:
    """As a player, pick a character that nobody has."""
    return result(session, session.claim(sheet))


@OPERATIONS.writing
def release(session: Session, *, sheet: str) -> Reply:
    """As a player, give a character back."""
    return result(session, session.release(sheet))


@OPERATIONS.writing
def offer(session: Session, *, sheet: str, playable: Playable = True) -> Reply:
    """Make a sheet playable, or no longer so."""
    session.offer(sheet, playable=playable)
    return result(session)


@OPERATIONS.writing
def seat(session: Session, *, name: str) -> Reply:
    """Seat a player, such as a bot, and give her Bearer token."""
    player, token = session.seat(name)
    return {"player": player.id, "token": token}


@OPERATIONS.writing
def assign(session: Session, *, sheet: str, player: str | None = None) -> Reply:
    """Give a character to a player, or with none, take it back."""
    session.assign(sheet, player)
    return result(session)


@OPERATIONS.writing
def remove_player(session: Session, *, player: str) -> Reply:
    """Send a player away. Their characters stay."""
    session.remove_player(player)
    return {}
