"""Where a command's dice come from: the program, `--dice`, or real dice that it asks for pool by pool."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click
from msgspec.structs import replace

from rulewright.cli.invocation import Invocation
from rulewright.cli.output import read_line, say
from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.dice.rollers import Entered, Face, Random, faces_of
from rulewright.dice.source import NeedDice, Pool

Function = TypeVar("Function", bound=Callable[..., Any])
Send = Callable[[dict[str, Any]], dict[str, Any]]

_FATE = {"+": 1, "-": -1}


def dice_options(command: Function) -> Function:
    """Give a command `dice`, `ask` and `seed`, to pass to `with_dice`."""
    for option in (
        click.option("--seed", type=int, metavar="N", help="Roll repeatably."),
        click.option("--ask/--no-ask", default=None, help="Ask for real dice, pool by pool."),
        click.option("--dice", metavar="FACES", help="The faces of real dice, as 2,3. 4s is a pool with 4 successes."),
    ):
        command = option(command)
    return command


def with_dice(
    invocation: Invocation,
    request: dict[str, Any],
    dice: str | None,
    ask: bool | None,
    seed: int | None,
    send: Send | None = None,
) -> dict[str, Any]:
    """Send a request, to the campaign by default, with its dice, asking for real ones if that is wanted."""
    send = send or invocation.ask
    if seed is not None:
        if dice is not None or ask:
            raise Invalid("--seed is for dice that Rulewright rolls, so it can't go with --dice or --ask.")
        return send(request | {"seed": seed})
    faces = read_faces(dice or "")
    if not (invocation.real_dice if ask is None else ask):
        return send(request if dice is None else request | {"dice": faces})
    told: set[str] = set()
    while True:
        try:
            return send(request | {"dice": faces})
        except NeedDice as need:
            for notice in need.notices:
                if notice not in told:
                    say(notice, err=True, style="italic")
            told.update(need.notices)
            faces += _ask_for(need.pool, need.count)


def read_faces(text: str) -> list[Face]:
    """Faces with commas or spaces between them. `4s` is a whole pool's count of successes."""
    faces: list[Face] = []
    for word in re.sub(r"\s+(?=s)", "", text.lower()).replace(",", " ").split():
        if count := re.fullmatch(r"(\d{1,12})s(?:uccess(?:es)?)?|s(?:uccesses)?=?(\d{1,12})", word):
            faces.append({"successes": int(count[1] or count[2])})
        elif word in _FATE or re.fullmatch(r"[-+]?\d{1,12}", word):
            faces.append(_FATE.get(word) or int(word))
        else:
            raise Invalid(f"{quoted(word)} is not a face. Type faces as 2,3, or a count of successes as 4s.")
    return faces


def _ask_for(pool: Pool, lacking: int) -> list[Face]:
    """Ask until the pool is filled, so that a typing mistake doesn't lose the pools before this one."""
    say(f"{pool.label}: {pool.instruction}.", err=True, style="bold")
    rest = replace(pool, count=lacking, faces=())
    faces: list[Face] = []
    while True:
        whole = lacking == pool.count
        counts = pool.reading == "successes" and whole and lacking > 1
        question = "Faces, or how many successes" if counts else "Faces" if lacking > 1 else "Face"
        answer = read_line(f"  {question if whole else f'{lacking} more'}: ")
        try:
            more = _read_answer(answer, replace(rest, count=lacking), whole=whole)
            entered = Entered(faces + more)
            entered.fill(replace(rest))
            entered.finish()
        except NeedDice as need:
            faces, lacking = faces + more, need.count
        except Invalid as error:
            say(str(error), err=True, lead="  ", style="red")
        else:
            return faces + more


def _read_answer(answer: str, pool: Pool, *, whole: bool) -> list[Face]:
    if answer.lower() in ("r", "roll"):
        return faces_of([Random().roll(pool)])
    faces = read_faces(answer)
    if not faces or not (whole or all(isinstance(face, int) for face in faces)):
        raise Invalid("Type the faces, or r to have them rolled. Ctrl-C takes the action back.")
    if whole and pool.reading == "successes" and pool.count > len(faces) == 1 and isinstance(faces[0], int):
        return [{"successes": faces[0]}]  # one number can't be the faces of several dice
    return faces
