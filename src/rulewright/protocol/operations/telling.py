"""Handouts, and the start and end of an evening."""

from typing import Annotated, Any, Literal

from rulewright.core.schema.fields import About, ListOf, Text, read_at
from rulewright.protocol.operation import Reply, reading, writing
from rulewright.protocol.parameters import Was, text_in
from rulewright.protocol.replies import result
from rulewright.table import Session
from rulewright.table.telling import evenings
from rulewright.table.telling.evenings import MAX_RECAP


@writing
def handout(
    session: Session,
    *,
    title: Annotated[str | None, About(low=1, high=200)] = None,
    text: Annotated[str | None, About(high=20_000)] = None,
    picture: Annotated[str | None, About("A picture's id, or nothing to take it away.", high=100)] = None,
    handout: Annotated[str | None, About("One to change, in place of a new one.")] = None,
    was: Was = None,
) -> Reply:
    """Prepare a handout, which nobody sees until it is shared."""
    entry, id = session.write_handout(title, text, picture, handout=handout, was=text_in(was, "text"))
    return result(session, entry) | {"handout": id}


@writing
def share(session: Session, *, handout: str, to: Annotated[Any, About('A list of players\' ids, or "all".')]) -> Reply:
    """Say who has a handout from now on. An empty list takes it back."""
    return result(session, session.share(handout, to if to == "all" else read_at("to", ListOf(item=Text()), to)))


@writing
def evening(
    session: Session,
    *,
    do: Literal["start", "end"],
    recap: Annotated[
        str | None, About("Your own words: in place of the recap, or to open with.", high=MAX_RECAP)
    ] = None,
) -> Reply:
    """Start an evening, or end it with a recap. The reply to a start offers the last `recap` again."""
    if do == "end":
        return result(session, evenings.end_evening(session, recap))
    session.gm_only("start the evening")
    last = evenings.draft(session)
    return result(session, evenings.start_evening(session, recap)) | {"recap": last}


@reading
def recap(session: Session) -> Reply:
    """The recap to edit: of the evening under way, or between evenings, of the last one."""
    return {"recap": evenings.draft(session)}
