"""Where a command's dice come from: the program, `--dice`, or real dice that it asks for pool by pool."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import click
from msgspec import convert
from msgspec.structs import replace

from rulewright.cli.invocation import Invocation
from rulewright.cli.render.output import read_line, say
from rulewright.common.errors import Invalid
from rulewright.core.schema.from_text import split_list
from rulewright.dice.entering import Face
from rulewright.dice.pool import Pool
from rulewright.dice.rollers import Entered, Random, faces_of
from rulewright.dice.source import NeedDice

Function = TypeVar("Function", bound=Callable[..., Any])
Send = Callable[[dict[str, Any]], dict[str, Any]]

_COUNT = re.compile(r"(\d{1,12})s(?:uccess(?:es)?)?|s(?:uccesses)?=?(\d{1,12})", re.IGNORECASE)
_MOST_FACES_LISTED = 12


def dice_options(command: Function) -> Function:
    """Give a command `dice`, `ask` and `seed`, to pass to `CommandDice`."""
    for option in (
        click.option("--seed", type=int, metavar="N", help="Roll repeatably."),
        click.option("--ask/--no-ask", default=None, help="Ask for real dice, pool by pool."),
        click.option("--dice", metavar="FACES", help="Real dice as they look: 2,3 or hit,blank. 4s is 4 successes."),
    ):
        command = option(command)
    return command


class CommandDice:
    """The dice for one command, which may take several requests if its action stops at a choice."""

    def __init__(
        self, invocation: Invocation, dice: str | None = None, ask: bool | None = False, seed: int | None = None
    ) -> None:
        if seed is not None and (dice is not None or ask):
            raise Invalid("--seed is for dice that Rulewright rolls, so it can't go with --dice or --ask.")
        self.asking = seed is None and (invocation.real_dice if ask is None else ask)
        self.invocation, self._seed = invocation, seed
        self._faces = read_faces(dice or "") if self.asking or dice is not None else None
        self._skipped = 0

    def send(self, request: dict[str, Any], to: Send | None = None) -> dict[str, Any]:
        """Send a request, to the campaign by default, with its dice, asking for real ones if that is wanted."""
        send = to or self.invocation.ask
        if self._faces is None:
            return send(request if self._seed is None else request | {"seed": self._seed})
        try:
            return self._send_faces(send, request, self._faces)
        except Invalid as error:
            # Only the rule knows whether 4S is four successes or the four of spades.
            as_cards: list[Face] = [
                f"{face['successes']}s" if isinstance(face, Mapping) else face for face in self._faces
            ]
            if as_cards != self._faces and not self.asking:
                with suppress(Invalid):
                    return self._send_faces(send, request, as_cards)
            raise error from None

    def skip(self, pools: Sequence[Any]) -> None:
        """Drop the faces that went into these pools, which a waiting request now holds."""
        used = _faces_entered(pools)
        if self._faces is not None:
            del self._faces[: max(0, used - self._skipped)]
        self._skipped = used

    def start_after(self, pools: Sequence[Any]) -> None:
        """These pools were rolled before this command, so none of its faces is theirs."""
        self._skipped = _faces_entered(pools)

    def make_repeatable(self) -> None:
        """Have the same dice come up each time that a request is sent."""
        if self._seed is None:
            self._seed = int.from_bytes(os.urandom(6))

    def _send_faces(self, send: Send, request: dict[str, Any], faces: list[Face]) -> dict[str, Any]:
        told: set[str] = set()
        while True:
            try:
                return send(request | {"dice": faces})
            except NeedDice as need:
                if not self.asking:
                    raise
                for notice in need.notices:
                    if notice not in told:
                        say(notice, "italic", err=True)
                told.update(need.notices)
                faces += _ask_for(need.pool, need.count)


def _faces_entered(pools: Sequence[Any]) -> int:
    return len(faces_of(pool for pool in convert(pools, list[Pool]) if pool.entered))


def read_faces(text: str, counts: bool = True) -> list[Face]:
    """Faces with commas between them: `2,3`, `hit edge,blank`. Numbers may have only spaces, and Fate signs nothing."""
    faces: list[Face] = []
    for part in split_list(text):
        words = re.sub(r"(?<=\d)\s+(?=s)", "", part, flags=re.IGNORECASE).split() if counts else part.split()
        plain = [_plain_faces(word, counts) for word in words]
        faces += [face for each in plain for face in each] if all(plain) else [part]
    return faces


def _plain_faces(word: str, counts: bool) -> list[Face]:
    if counts and (count := _COUNT.fullmatch(word)):
        return [{"successes": int(count[1] or count[2])}]
    if re.fullmatch(r"[-+−0]*[-+−][-+−0]*", word):
        return [0 if sign == "0" else sign for sign in word]
    return [int(word.replace("−", "-"))] if re.fullmatch(r"[-+−]?\d{1,12}", word) else []


def _ask_for(pool: Pool, lacking: int) -> list[Face]:
    """Ask until the pool is filled, so that a typing mistake doesn't lose the pools before this one."""
    say(f"{pool.label}: {pool.instruction}.", "bold", err=True)
    wanted = pool.last(lacking)
    for die in wanted.kinds:
        looks = dict.fromkeys(map(die.look, die.every_face)) if die.faces or die.first_face < 0 else {}
        if 0 < len(looks) <= _MOST_FACES_LISTED:
            say(f"{die}: {', '.join(looks)}" if wanted.kinds[1:] else ", ".join(looks), "dim", err=True, lead="  ")
    faces: list[Face] = []
    while True:
        whole = lacking == pool.count
        answer = read_line(f"  {_question(pool) if whole else f'{lacking} more'}: ")
        try:
            more = _read_answer(answer, pool.last(lacking), whole=whole)
            entered = Entered(faces + more)
            entered.fill(replace(wanted))
            entered.finish()
        except NeedDice as need:
            faces, lacking = faces + more, need.count
        except Invalid as error:
            say(str(error), "red", err=True, lead="  ")
        else:
            return faces + more


def _question(pool: Pool) -> str:
    if pool.count == 1:
        return "Card" if pool.reading == "draw" else "Face"
    if pool.reading == "successes":
        return "Faces, or how many successes"
    return "Faces, with commas between" if pool.reading == "symbols" else "Faces"


def _read_answer(answer: str, pool: Pool, *, whole: bool) -> list[Face]:
    words = {str(face).lower() for die in pool.kinds for face in die.faces}
    if answer.lower() in {"r", "roll"} - words:
        return faces_of([Random().roll(pool)])
    if pool.count == 1 and answer.lower() in words - {""}:  # a card's name may hold a comma
        return [answer]
    faces = read_faces(answer, counts=not words)
    if not faces or (not whole and any(isinstance(face, dict) for face in faces)):
        raise Invalid("Type the faces, or r to have them rolled. Ctrl-C stops.")
    if whole and pool.reading == "successes" and pool.count > len(faces) == 1 and isinstance(faces[0], int):
        return [{"successes": faces[0]}]  # one number can't be the faces of several dice
    return faces
