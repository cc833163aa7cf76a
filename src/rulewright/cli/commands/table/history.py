"""`log`, `undo`, `redo` and `amend`: what has happened, and second thoughts about it."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import click

from rulewright.cli.action_command import flagged, input_options
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.action_inputs import read_inputs
from rulewright.cli.parse.assignments import choices
from rulewright.cli.parse.names import expand, pick
from rulewright.cli.real_dice import CommandDice, dice_options
from rulewright.cli.render.events import Event, local_time, print_event
from rulewright.cli.render.output import confirm, print_json, say
from rulewright.cli.waiting import amend_through, choose_option, reveal_option
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import counted, quoted
from rulewright.core.described import action_named
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action

LATEST = 20
_PAGE = 1_000

cascade_option = click.option("--cascade", "-y", is_flag=True, help="Also undo what depends on it, without asking.")


@command()
@click.option("--limit", "-n", type=click.IntRange(0), metavar="N", help=f"How many. The default is {LATEST}.")
@click.option("--after", type=click.IntRange(0), metavar="EVENT", help="Start after this one, not at the end.")
@click.option("--all", "everything", is_flag=True, help="Go on to the end, however many there are.")
@click.option("--search", metavar="TEXT", help="Only the events whose words contain this.")
def log(invocation: Invocation, limit: int | None, after: int | None, everything: bool, search: str | None) -> None:
    """List the latest events, with the numbers that undo takes."""
    if everything:
        events, more = _all_events(invocation, after or 0, search), False
    else:
        limit = LATEST if limit is None else limit
        reply = invocation.ask({"op": "log", "after": after, "limit": limit, "latest": after is None, "search": search})
        events, more = reply["events"], reply["more"]
    if invocation.as_json:
        print_json({"events": list(events), "more": more})
        return
    day = ""
    for event in events:
        if day != (day := f"{local_time(event):%A %d %B %Y}".replace(" 0", " ")):
            say(day, style="bold")
        print_event(event)
    if more:
        invocation.aside(f"There is more: {'add --all' if search else invocation.command('log --all')}.")
    elif not day and search:
        say(f"No event has {quoted(search)} in it.")
    elif not day:
        say("Nothing has happened since." if after else "Nothing has happened yet.")


def _all_events(invocation: Invocation, after: int, search: str | None) -> Iterator[Event]:
    while events := invocation.ask({"op": "log", "after": after, "limit": _PAGE, "search": search})["events"]:
        yield from events
        after = events[-1]["id"]


@command()
@click.argument("event", type=click.IntRange(0), required=False)
@cascade_option
def undo(invocation: Invocation, event: int | None, cascade: bool) -> None:
    """Take back the latest event, or any other by its number.

    If later events depend on it, they are shown first, and go with it only if you agree.
    """
    request = {"op": "undo", "event": event, "cascade": cascade, "plan": None if cascade else ""}
    while "plan" in (reply := invocation.ask(request)):
        request["plan"] = _agreed(reply["plan"], cascade=False, reveal=False)
    invocation.print(reply)


@command()
def redo(invocation: Invocation) -> None:
    """Restore what was last undone, with the same dice."""
    invocation.send({"op": "redo"})


@command(context_settings={"ignore_unknown_options": True})
@click.argument("words", metavar="[EVENT] [INPUT=VALUE]...", nargs=-1, type=click.UNPROCESSED)
@click.option("--force", metavar="RESULT", help="The result that you want, whatever the dice say.")
@click.option("--secret/--no-secret", default=None, help="Keep it from the players, or let them see it.")
@cascade_option
@reveal_option
@choose_option
@dice_options
def amend(
    invocation: Invocation,
    /,
    words: Sequence[str],
    force: str | None,
    secret: bool | None,
    cascade: bool,
    reveal: bool,
    choose: Sequence[str],
    **dice: Any,
) -> None:
    """Change an action's inputs and keep its dice, or force a result.

    It amends the latest event, unless a number comes first. Give inputs as INPUT=VALUE, or by the action's own
    flags; INPUT= drops one. The dice options and --choose are for anything new that the rule then asks for.
    """
    from rulewright.table.history.amending import as_found

    number = int(words[0]) if words and words[0].isdecimal() and len(words[0]) < 20 else None
    words = words[number is not None :]
    if not words and force is None and secret is None:
        raise Invalid("Say what changes: INPUT=VALUE, one of the action's flags, --force RESULT or --no-secret.")
    with invocation.campaign.session(write=False) as session:
        event, then = as_found(session, number)
    rules = then.rules
    action = action_named(rules, event.action)
    results = choices(action.outcome["result"], rules) if "result" in action.outcome else []
    request = {"op": "amend", "event": event.id, "secret": secret, "plan": ""}
    request |= {"args": _changes(action, words, rules, event.args), "force": force and expand(force, results)}
    agree = partial(_agreed, cascade=cascade, reveal=reveal)
    invocation.print(amend_through(CommandDice(invocation, **dice), request, choose, agree))


def _changes(action: Action, words: Sequence[str], rules: Ruleset, old: dict[str, Any]) -> dict[str, Any]:
    reader = click.Command(None, params=[click.Argument(["words"], nargs=-1), *input_options(action)])
    params = reader.make_context(action.name, list(words)).params
    typed, dropped = flagged(action, params), []
    for word in params["words"]:
        name, equals, value = word.partition("=")
        if not equals:
            raise Invalid(f"{quoted(word)} must be written as INPUT=VALUE. The inputs are {', '.join(action.inputs)}.")
        name = pick(f"input of {action.name} called", name, action.inputs)
        if value:
            typed[name] = [value]
        else:
            dropped.append(name)
    return dict.fromkeys(dropped) | read_inputs(action, typed, rules, old)


def _agreed(plan: dict[str, Any], *, cascade: bool, reveal: bool) -> str:
    """Show what else would happen, and get the GM's word for it, unless her flags have given that."""
    later, reveals = [] if cascade else plan["events"], [] if reveal else plan["reveals"]
    if later:
        say(f"{counted(len(later), 'later event')} would be undone too:", err=True, style="bold")
    for event in later[:LATEST]:
        print_event(event, err=True)
    if len(later) > LATEST:
        say(f"… and {len(later) - LATEST:,} more.", err=True)
    if reveals:
        say("\n  ".join(["The players would learn this:", *reveals]), "yellow", err=True)
    if sys.stdin.isatty() and (later or reveals or (plan["warnings"] and not cascade)):
        for warning in plan["warnings"]:
            say(warning, "yellow", err=True)
        confirm()
    elif later or reveals:
        flags = [flag for flag, needed in (("--cascade", later), ("--reveal", reveals)) if needed]
        raise NotAllowed(f"Nothing has changed. Add {' and '.join(flags)} to go ahead.")
    return str(plan["id"])
