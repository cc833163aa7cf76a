"""Taking actions and rolling dice."""

from typing import Annotated

from rulewright.core.schema.fields import About
from rulewright.protocol.operation import Reply, reading, writing
from rulewright.protocol.parameters import (
    Area,
    Args,
    Choices,
    Each,
    ExplodeLimit,
    Faces,
    Hidden,
    Json,
    Notation,
    Reveal,
    Secret,
    Seed,
    one_of,
    text_in,
)
from rulewright.protocol.replies import result
from rulewright.table import Session
from rulewright.table.actions.plays import Play


@writing
def play(
    session: Session,
    *,
    action: str,
    args: Args = None,
    each: Each = None,
    area: Area = None,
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
    taken = Play(action, args or {}, each, secret, hidden, area=one_of(each, area))
    notes = text_in(was, "notes")
    return result(session, session.play(taken, session.dice(dice, seed), choices, wait=wait, reveal=reveal, was=notes))


@writing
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


@reading
def preview(
    session: Session,
    *,
    action: str = "",
    args: Args = None,
    request: str | None = None,
    each: Each = None,
    area: Area = None,
    secret: Secret = False,
) -> Reply:
    """What an action would ask for and its chances, without taking it."""
    from rulewright.protocol.previews import previewed

    return previewed(session, Play(action, args or {}, each, secret, area=one_of(each, area)), request)
