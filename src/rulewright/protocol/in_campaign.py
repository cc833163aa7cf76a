"""The operations on a campaign. Each is a thin wrapper: the table decides who may do what, and who sees what."""

from typing import Annotated, Literal

from msgspec.structs import replace

from rulewright.catalog import choose
from rulewright.common.errors import Invalid
from rulewright.core.fields import About
from rulewright.core.sheets import as_json
from rulewright.protocol.operations import (
    Args,
    Each,
    EventId,
    ExplodeLimit,
    Faces,
    Json,
    Notation,
    Operations,
    Reply,
    Secret,
    Seed,
    Sheets,
)
from rulewright.store import Entry
from rulewright.table import Session
from rulewright.table.playing import Play
from rulewright.table.state import Request

MAX_PAGE = 10_000
OPERATIONS = Operations()

Hidden = Annotated[bool, About("Players don't see the numbers of the sheets that this makes.")]
Cascade = Annotated[bool, About("Also undo the later events that depend on it.")]


def _result(session: Session, result: Entry | Request | None = None) -> Reply:
    """The sheets as they now are, with the event that was logged or the request that is waiting."""
    view = session.view()
    reply: Reply = {"sheets": view.shown_sheets()}
    if isinstance(result, Request):
        return reply | {"waiting": as_json(view.request(result))}
    if result is None:
        return reply
    if result.event.secret and not view.actor.gm:
        return reply | {"outcome": {}, "narration": "Rolled. Only the GM sees the result."}
    event = as_json(view.event(result))
    return {"outcome": event["outcome"], **reply, "narration": event["narration"], "event": event}


@OPERATIONS.reading
def show(session: Session) -> Reply:
    """The sheets, the order, the scene and the waiting requests."""
    view = session.view()
    reply = {"sheets": view.shown_sheets(), "title": view.title, "rules": view.rules.name, "scene": view.scene}
    reply |= as_json({"order": view.turn_order, "requests": view.requests, "settings": view.settings})
    if view.actor.gm:
        reply["options"] = as_json(view.rules.options)
        reply["players"] = as_json(view.players)
        reply["hidden"] = [id for id, seen in view.sheets.items() if seen.hidden]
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
    limit = min(limit, MAX_PAGE)
    events = session.view().events(after, limit + 1, latest=latest)
    page = events[max(0, len(events) - limit) :] if latest else events[:limit]
    return {"events": as_json(page), "more": len(events) > limit}


@OPERATIONS.writing
def add(session: Session, *, sheets: Sheets, hidden: Hidden = False, secret: Secret = False) -> Reply:
    """Add sheets, all or none."""
    session.gm_only("add sheets")
    return _result(session, session.add(sheets, hidden=hidden, secret=secret) if sheets else None)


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
) -> Reply:
    """Take an action."""
    taken = Play(action, args or {}, each, secret, hidden)
    return _result(session, session.play(taken, session.dice(dice, seed), wait=wait))


@OPERATIONS.writing
def roll(
    session: Session,
    *,
    notation: Notation,
    dice: Faces = None,
    seed: Seed = None,
    explode_limit: ExplodeLimit = 20,
    secret: Secret = False,
) -> Reply:
    """Roll dice notation, and log it."""
    return _result(session, session.roll(notation, session.dice(dice, seed), explode_limit, secret=secret))


@OPERATIONS.writing
def undo(session: Session, *, event: EventId = None, cascade: Cascade = False) -> Reply:
    """Take back an event."""
    return _result(session, session.undo(event, cascade=cascade))


@OPERATIONS.writing
def redo(session: Session) -> Reply:
    """Restore what was last undone, with the same dice."""
    return _result(session, session.redo())


@OPERATIONS.reading
def dependents(session: Session, *, event: EventId = None) -> Reply:
    """What would go with an event, if it were undone or amended."""
    first, *later = map(session.view().event, session.dependents(event))
    return {"event": as_json(first), "events": as_json(later)}


@OPERATIONS.writing
def amend(
    session: Session,
    *,
    event: EventId = None,
    args: Annotated[Args, About("The inputs that change. Null drops one.")] = None,
    force: Annotated[str | None, About("The result that the GM wants.")] = None,
    secret: bool | None = None,
    cascade: Cascade = False,
    dice: Faces = None,
    seed: Seed = None,
) -> Reply:
    """Play an event again with the same dice: with other inputs, a forced result, or in the open."""
    more = session.dice(dice, seed)
    return _result(session, session.amend(event, more, args=args or {}, force=force, secret=secret, cascade=cascade))


@OPERATIONS.writing
def ask(
    session: Session, *, action: str, args: Args = None, each: Each = None, prompt: str = "", secret: Secret = False
) -> Reply:
    """Ask players for a roll."""
    asked = session.ask(Play(action, args or {}, None if each is None else list(each), secret), prompt)
    view = session.view()
    return {"requests": as_json([view.request(request) for request in asked])}


@OPERATIONS.writing
def answer(session: Session, *, request: str, args: Args = None, dice: Faces = None, seed: Seed = None) -> Reply:
    """Roll for a waiting request."""
    return _result(session, session.answer(request, args or {}, session.dice(dice, seed)))


@OPERATIONS.writing
def approve(session: Session, *, request: str) -> Reply:
    """Agree to what a player asked."""
    return _result(session, session.approve(request))


@OPERATIONS.writing
def cancel(session: Session, *, request: Annotated[str, About("A request's id, or a group's.")]) -> Reply:
    """Drop a waiting request."""
    session.cancel(request)
    return {}


@OPERATIONS.reading
def preview(session: Session, *, action: str = "", args: Args = None, request: str | None = None) -> Reply:
    """What an action would ask for and its chances, without taking it."""
    from rulewright.protocol.previews import previewed

    return previewed(session, Play(action, args or {}), request)


@OPERATIONS.writing
def options(
    session: Session,
    *,
    options: Json | None = None,
    rules: Annotated[str | None, About("Another version of the game, in place of all the present options.")] = None,
    name: Annotated[str | None, About("What to call these house rules.", high=200)] = None,
) -> Reply:
    """Change the campaign's rules."""
    session.gm_only("change the rules")
    if options is None and rules is None:
        raise Invalid("Give the options to change, or other rules.")
    start = session.state.choice if rules is None else choose(rules, files=session.files)
    choice = start.with_options(options or {})
    return _result(session, session.change_rules(choice if name is None else replace(choice, name=name)))


@OPERATIONS.writing
def scene(session: Session, *, values: Json) -> Reply:
    """Set the inputs that apply to the rolls that players start."""
    return _result(session, session.set_scene(values))


@OPERATIONS.writing
def settings(session: Session, *, values: Json) -> Reply:
    """Change the table's settings: odds, physical_dice, gm_rolls."""
    return _result(session, session.change_settings(values))


@OPERATIONS.writing
def hide(session: Session, *, sheet: str) -> Reply:
    """Hide a sheet's numbers from the players."""
    return _result(session, session.hide(sheet, hidden=True))


@OPERATIONS.writing
def reveal(session: Session, *, sheet: str) -> Reply:
    """Show the players a sheet as it really is."""
    return _result(session, session.hide(sheet, hidden=False))


@OPERATIONS.writing
def note(session: Session, *, text: Annotated[str, About(low=1, high=20_000)], secret: bool | None = None) -> Reply:
    """Write in the log. The GM's notes are secret unless she says otherwise."""
    return _result(session, session.note(text, secret=secret))


@OPERATIONS.writing
def evening(session: Session, *, do: Literal["start", "end"]) -> Reply:
    """Start an evening, or end it with a recap."""
    return _result(session, session.start_evening() if do == "start" else session.end_evening())


@OPERATIONS.writing
def claim(session: Session, *, sheet: str) -> Reply:
    """As a player, pick a character that nobody has."""
    session.claim(sheet)
    return _result(session)


@OPERATIONS.writing
def assign(session: Session, *, sheet: str, player: str | None = None) -> Reply:
    """Give a character to a player, or with none, take it back."""
    session.assign(sheet, player)
    return _result(session)


@OPERATIONS.writing
def remove_player(session: Session, *, player: str) -> Reply:
    """Send a player away. Their characters stay."""
    session.remove_player(player)
    return {}
