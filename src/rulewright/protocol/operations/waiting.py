"""Actions that wait for dice, a choice or the GM."""

from typing import Annotated, Any

from rulewright.common.plain_data import as_json
from rulewright.core.schema.fields import About
from rulewright.protocol.operation import Reply, writing
from rulewright.protocol.parameters import (
    Area,
    Args,
    Each,
    Faces,
    Reveal,
    Secret,
    Seed,
    one_of,
)
from rulewright.protocol.replies import result
from rulewright.table import Session
from rulewright.table.actions.plays import Play
from rulewright.table.requests import approving


@writing
def ask(
    session: Session,
    *,
    action: str,
    args: Args = None,
    each: Each = None,
    area: Area = None,
    prompt: str = "",
    secret: Secret = False,
) -> Reply:
    """Ask players for a roll."""
    asked = session.ask(Play(action, args or {}, each, secret, area=one_of(each, area)), prompt)
    view = session.view()
    return {"requests": as_json([view.request(request) for request in asked])}


@writing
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


@writing
def correct(
    session: Session, *, request: str, pool: Annotated[int, About("Its position, from 1.", low=1)], dice: Faces = ()
) -> Reply:
    """Enter again some real dice of a waiting request."""
    return result(session, session.correct(request, pool, session.dice(dice or (), None)))


@writing
def approve(session: Session, *, request: str, secret: Secret = False) -> Reply:
    """Let a request go on. The secrets in its `reveals` come out, unless it goes on in secret."""
    return result(session, approving.approve(session, request, secret=secret))


@writing
def cancel(session: Session, *, request: Annotated[str, About("A request's id, or a group's.")]) -> Reply:
    """Drop a waiting request."""
    session.cancel(request)
    return {}
