"""Undo, redo and amending."""

from typing import Annotated

from rulewright.common.plain_data import as_json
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
from rulewright.protocol.replies import result
from rulewright.store import Entry
from rulewright.table import Session
from rulewright.table.history import redo as redoing
from rulewright.table.history import undo as undoing
from rulewright.table.history.plans import Plan

Cascade = Annotated[bool, About("Also undo the later events that depend on it.")]
PlanId = Annotated[str | None, About("The plan that the GM was shown. If it is stale, the reply is the new one.")]


@writing
def undo(session: Session, *, event: EventId = None, cascade: Cascade = False, plan: PlanId = None) -> Reply:
    """Take back an event."""
    return _done_or_planned(session, undoing.undo(session, event, cascade=cascade, plan=plan))


@writing
def redo(session: Session) -> Reply:
    """Restore what was last undone, with the same dice."""
    return result(session, redoing.redo(session))


@reading
def dependents(session: Session, *, event: EventId = None) -> Reply:
    """What would go with an event if it were undone, and the `plan` that stands for that."""
    shown = _shown(session, undoing.planned(session, event))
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
    from rulewright.table.history import amending

    wanted, more = amending.Amendment(args or {}, force, secret, choices), session.dice(dice, seed)
    done = amending.amend(session, event, wanted, more, cascade=cascade, reveal=reveal, plan=plan)
    return _done_or_planned(session, done)


def _done_or_planned(session: Session, done: Entry | Plan) -> Reply:
    return result(session) | {"plan": _shown(session, done)} if isinstance(done, Plan) else result(session, done)


def _shown(session: Session, plan: Plan) -> Reply:
    """For the GM. She agrees to it by sending its `id` back as `plan`."""
    first, *others = as_json([session.view().event(entry) for entry in (plan.entry, *plan.taken)])
    return {"id": plan.id, "event": first, "events": others, "warnings": plan.warnings, "reveals": plan.reveals}
