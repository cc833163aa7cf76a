"""Undo, redo and amending."""

from typing import Annotated

from rulewright.core.schema.fields import About
from rulewright.protocol.operation import Reply, reading, writing
from rulewright.protocol.parameters import (
    Args,
    Choices,
    EventId,
    Faces,
    Reveal,
    Seed,
)
from rulewright.protocol.replies import result, shown_plan
from rulewright.table import Session
from rulewright.table.history.amending import Amendment

Cascade = Annotated[bool, About("Also undo the later events that depend on it.")]
PlanId = Annotated[str | None, About("The plan that the GM was shown. If it is stale, the reply is the new one.")]


@writing
def undo(session: Session, *, event: EventId = None, cascade: Cascade = False, plan: PlanId = None) -> Reply:
    """Take back an event."""
    return result(session, session.undo(event, cascade=cascade, plan=plan))


@writing
def redo(session: Session) -> Reply:
    """Restore what was last undone, with the same dice."""
    return result(session, session.redo())


@reading
def dependents(session: Session, *, event: EventId = None) -> Reply:
    """What would go with an event if it were undone, and the `plan` that stands for that."""
    shown = shown_plan(session, session.plan_undo(event))
    return {"plan": shown.pop("id"), **shown}


@writing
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
