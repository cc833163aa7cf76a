"""Handouts."""

from typing import Annotated, Any

from rulewright.core.schema.fields import About, ListOf, Text, read_at
from rulewright.protocol.operation import Reply, writing
from rulewright.protocol.parameters import Was, text_in
from rulewright.protocol.replies import result
from rulewright.table import Session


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
