"""The operations on a campaign. Each is a thin wrapper: the table decides who may do what, and who sees what."""

from typing import Annotated, Literal

from msgspec.structs import replace

from rulewright.catalog import choose
from rulewright.common.errors import Invalid
from rulewright.core.fields import About
from rulewright.core.sheets import as_json
from rulewright.protocol.operations import (
    Args,
    Call,
    Each,
    EventId,
    ExplodeLimit,
    Faces,
    Notation,
    Operations,
    Reply,
    Secret,
    Seed,
    Sheets,
    Table,
)
from rulewright.protocol.stateless import roll_notation
from rulewright.store import Entry
from rulewright.table import amending, hosting, players, playing, requests, secrets, undoing
from rulewright.table.playing import Play
from rulewright.table.state import Request

MAX_PAGE = 10_000
OPERATIONS = Operations()

Hidden = Annotated[bool, About("Players don't see the numbers of the sheets that this makes.")]
Cascade = Annotated[bool, About("Also undo the later events that depend on it.")]


def _result(call: Call, result: Entry | Request | None = None) -> Reply:
    """The sheets as they now are, with the event that was logged or the request that is waiting."""
    view = call.view()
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
def show(call: Call) -> Reply:
    """The sheets, the order, the scene and the waiting requests."""
    view = call.view()
    reply = {"sheets": view.shown_sheets(), "title": view.title, "rules": view.rules.name, "scene": view.scene}
    reply |= as_json({"order": view.turn_order, "requests": view.requests, "settings": view.settings})
    if view.actor.gm:
        reply["options"] = as_json(view.rules.options)
        reply["players"] = as_json(view.players)
        reply["hidden"] = [id for id, seen in view.sheets.items() if seen.hidden]
    return reply


@OPERATIONS.reading
def log(
    call: Call,
    *,
    after: Annotated[int, About("An event's id.", low=0, high=2**53)] = 0,
    limit: Annotated[int, About(low=0)] = 1_000,
    latest: Annotated[bool, About("The last so many, not the first.")] = False,
) -> Reply:
    """Events, oldest first."""
    limit = min(limit, MAX_PAGE)
    events = call.view().events(after, limit + 1, latest=latest)
    page = events[max(0, len(events) - limit) :] if latest else events[:limit]
    return {"events": as_json(page), "more": len(events) > limit}


@OPERATIONS.writing
def add(call: Call, *, sheets: Sheets, hidden: Hidden = False, secret: Secret = False) -> Reply:
    """Add sheets, all or none."""
    call.sitting.gm_only("add sheets")
    checked = playing.read_sheets(call.sitting.state, sheets)
    return _result(call, playing.add(call.sitting, checked, hidden=hidden, secret=secret) if checked else None)


@OPERATIONS.writing
def play(
    call: Call,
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
    return _result(call, requests.take(call.sitting, taken, call.dice(dice, seed), wait=wait))


@OPERATIONS.writing
def roll(
    call: Call,
    *,
    notation: Notation,
    dice: Faces = None,
    seed: Seed = None,
    explode_limit: ExplodeLimit = 20,
    secret: Secret = False,
) -> Reply:
    """Roll dice notation, and log it."""
    if secret:
        call.sitting.gm_only("roll in secret")
    roller = call.dice(dice, seed)
    outcome = roll_notation(notation, roller, explode_limit)
    return _result(call, playing.log_roll(call.sitting, notation, outcome, roller, secret=secret))


@OPERATIONS.writing
def undo(call: Call, *, event: EventId = None, cascade: Cascade = False) -> Reply:
    """Take back an event."""
    return _result(call, undoing.undo(call.sitting, event, cascade=cascade))


@OPERATIONS.writing
def redo(call: Call) -> Reply:
    """Restore what was last undone, with the same dice."""
    return _result(call, undoing.redo(call.sitting))


@OPERATIONS.reading
def dependents(call: Call, *, event: EventId = None) -> Reply:
    """What would go with an event, if it were undone or amended."""
    call.sitting.gm_only("see what an undo would take with it")
    view, entry = call.view(), undoing.in_effect(call.sitting, event)
    later = undoing.dependents(call.sitting, entry)
    return {"event": as_json(view.event(entry)), "events": as_json([view.event(each) for each in later])}


@OPERATIONS.writing
def amend(
    call: Call,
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
    more = call.dice(dice, seed)
    return _result(
        call, amending.amend(call.sitting, event, more, args=args or {}, force=force, secret=secret, cascade=cascade)
    )


@OPERATIONS.writing
def ask(
    call: Call, *, action: str, args: Args = None, each: Each = None, prompt: str = "", secret: Secret = False
) -> Reply:
    """Ask players for a roll."""
    asked = requests.ask(call.sitting, Play(action, args or {}, None if each is None else list(each), secret), prompt)
    view = call.view()
    return {"requests": as_json([view.request(request) for request in asked])}


@OPERATIONS.writing
def answer(call: Call, *, request: str, args: Args = None, dice: Faces = None, seed: Seed = None) -> Reply:
    """Roll for a waiting request."""
    return _result(call, requests.answer(call.sitting, request, args or {}, call.dice(dice, seed)))


@OPERATIONS.writing
def approve(call: Call, *, request: str) -> Reply:
    """Agree to what a player asked."""
    return _result(call, requests.approve(call.sitting, request))


@OPERATIONS.writing
def cancel(call: Call, *, request: Annotated[str, About("A request's id, or a group's.")]) -> Reply:
    """Drop a waiting request."""
    requests.cancel(call.sitting, request)
    return {}


@OPERATIONS.reading
def preview(call: Call, *, action: str = "", args: Args = None, request: str | None = None) -> Reply:
    """What an action would ask for and its chances, without taking it."""
    from rulewright.protocol.previews import previewed

    return previewed(call, Play(action, args or {}), request)


@OPERATIONS.writing
def options(
    call: Call,
    *,
    options: Table | None = None,
    rules: Annotated[str | None, About("Another version of the game, in place of all the present options.")] = None,
    name: Annotated[str | None, About("What to call these house rules.", high=200)] = None,
) -> Reply:
    """Change the campaign's rules."""
    call.sitting.gm_only("change the rules")
    if options is None and rules is None:
        raise Invalid("Give the options to change, or other rules.")
    start = call.sitting.state.choice if rules is None else choose(rules, files=call.files)
    choice = start.with_options(options or {})
    return _result(call, hosting.change_rules(call.sitting, choice if name is None else replace(choice, name=name)))


@OPERATIONS.writing
def scene(call: Call, *, values: Table) -> Reply:
    """Set the inputs that apply to the rolls that players start."""
    return _result(call, hosting.set_scene(call.sitting, values))


@OPERATIONS.writing
def settings(call: Call, *, values: Table) -> Reply:
    """Change the table's settings: odds, physical_dice, gm_rolls."""
    return _result(call, hosting.change_settings(call.sitting, values))


@OPERATIONS.writing
def hide(call: Call, *, sheet: str) -> Reply:
    """Hide a sheet's numbers from the players."""
    return _result(call, secrets.hide(call.sitting, sheet, hidden=True))


@OPERATIONS.writing
def reveal(call: Call, *, sheet: str) -> Reply:
    """Show the players a sheet as it really is."""
    return _result(call, secrets.hide(call.sitting, sheet, hidden=False))


@OPERATIONS.writing
def note(call: Call, *, text: Annotated[str, About(low=1, high=20_000)], secret: bool | None = None) -> Reply:
    """Write in the log. The GM's notes are secret unless she says otherwise."""
    return _result(call, hosting.note(call.sitting, text, secret=secret))


@OPERATIONS.writing
def evening(call: Call, *, do: Literal["start", "end"]) -> Reply:
    """Start an evening, or end it with a recap."""
    return _result(call, (hosting.start_evening if do == "start" else hosting.end_evening)(call.sitting))


@OPERATIONS.writing
def claim(call: Call, *, sheet: str) -> Reply:
    """As a player, pick a character that nobody has."""
    players.claim(call.sitting, sheet)
    return _result(call)


@OPERATIONS.writing
def assign(call: Call, *, sheet: str, player: str | None = None) -> Reply:
    """Give a character to a player, or with none, take it back."""
    players.assign(call.sitting, sheet, player)
    return _result(call)


@OPERATIONS.writing
def remove_player(call: Call, *, player: str) -> Reply:
    """Send a player away. Their characters stay."""
    players.remove(call.sitting, player)
    return {}
