"""`answer`: goes on with a request that is waiting for a choice, for dice or for the GM's approval."""

from collections.abc import Sequence
from typing import Any

import click
from msgspec import to_builtins

from rulewright.cli.completions import starting_with
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import pick
from rulewright.cli.real_dice import CommandDice, dice_options
from rulewright.cli.waiting import play_through, reveal_option
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Flag
from rulewright.core.schema.from_text import from_text
from rulewright.table import SeenRequest


def _complete(ctx: click.Context, _: click.Parameter, start: str) -> list[str]:
    invocation = ctx.ensure_object(Invocation)
    requests = invocation.campaign.view().requests if invocation.rules_if_any() else []
    return starting_with(start, dict.fromkeys(in_words(each) for it in requests for each in it.options))


@command()
@click.argument("words", metavar="[CHOICE]", nargs=-1, shell_complete=_complete)
@click.option("--request", "id", metavar="ID", help="Which one, if several are waiting. `show` lists them.")
@click.option("--cancel", is_flag=True, help="Drop the request. Dice rolled before a choice are kept for the next try.")
@click.option("--correct", type=click.IntRange(1), metavar="N", help="Enter its Nth pool of real dice again.")
@reveal_option
@dice_options
def answer(
    invocation: Invocation,
    /,
    words: Sequence[str],
    id: str | None,
    cancel: bool,
    correct: int | None,
    reveal: bool,
    **flags: Any,
) -> None:
    """Answer a waiting request: make its choice, or roll its dice.

    For one that needs your approval, CHOICE is yes or no, or secret to let it go on unseen by the players. The dice
    options are for the dice that are still to come.
    """
    request, typed = _waiting(invocation, id), " ".join(words)
    dice = CommandDice(invocation, **flags)
    if correct is not None:
        play_through(dice, dice.send({"op": "correct", "request": request.id, "pool": correct}))
        return
    secret = request.needs == "approval" and typed == "secret"
    agreed = secret or (from_text(Flag(), typed) if request.needs == "approval" else None)
    if cancel or agreed is False:
        reply = invocation.ask({"op": "cancel", "request": request.id})
        invocation.print(reply, f"{'Refused' if request.needs == 'approval' else 'Cancelled'}: {request.title}.")
        return
    if request.needs == "choice":
        reply = {"waiting": to_builtins(request)}
        dice.start_after(reply["waiting"]["pools"])
    elif request.needs == "dice" and not typed:
        dice.start_after(to_builtins(request.pools))
        reply = dice.send({"op": "answer", "request": request.id, "reveal": reveal})
    elif agreed is True:
        reply = invocation.ask({"op": "approve", "request": request.id, "secret": secret})
    elif request.needs == "dice":
        raise Invalid(f"{request.title} is waiting for dice, not a choice. Give their faces with --dice.")
    else:
        why = " ".join([request.prompt, *(f"It would reveal {each}." for each in request.reveals)]).strip()
        raise Invalid(f"{request.title} needs your approval. {why} Answer yes or no.")
    play_through(dice, reply, [typed] if typed and request.needs == "choice" else [], reveal=reveal)


def _waiting(invocation: Invocation, id: str | None) -> SeenRequest:
    waiting = {each.id: each for each in invocation.campaign.view().requests if each.needs != "nothing"}
    if not waiting:
        raise NotAllowed("Nothing is waiting for an answer.")
    if id is None and len(waiting) > 1:
        listing = [f"{each.id}  {each.title}" for each in list(waiting.values())[:20]]
        raise Invalid("\n  ".join(["Several requests are waiting. Name one with --request:", *listing]))
    return waiting[pick("waiting request", id, waiting)] if id else next(iter(waiting.values()))
