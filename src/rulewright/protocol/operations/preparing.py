"""What the GM keeps out of play."""

from typing import Annotated, Any

from rulewright.common.errors import Invalid
from rulewright.core.schema.fields import About, Field, ListOf, TableOf, Text, read_at
from rulewright.protocol.operation import Reply, writing
from rulewright.protocol.parameters import Args, Choices, Hidden, Json, Secret, Was, text_in
from rulewright.protocol.replies import result
from rulewright.table import Session
from rulewright.table.preparing import copies as copying
from rulewright.table.preparing import editing, sets
from rulewright.table.preparing import offstage as staging

Ids = Annotated[tuple[str, ...], About("Sheets' ids.", high=10_000)]


@writing
def prepare(
    session: Session,
    *,
    name: str,
    sheets: Annotated[Any, About("Sheets by id, or a list of the ids of sheets in play, to copy as they stand.")] = (),
    notes: Annotated[str, About(high=20_000)] = "",
    board: Annotated[Json | None, About("Its board, in the form that `show` gives one.")] = None,
    replace: Annotated[bool, About("If false, a name that is in use is refused.")] = True,
) -> Reply:
    """Keep a set of sheets out of play, in place of any set with that name."""
    session.gm_only("prepare")
    return result(session, sets.prepare(session, name, _sheets_or_ids(sheets), notes, board, overwrite=replace))


@writing
def edit_set(
    session: Session,
    *,
    name: str,
    rename: str | None = None,
    notes: Annotated[str | None, About(high=20_000)] = None,
    was: Was = None,
    remove: Annotated[str | None, About("The id of a sheet to take out of it.")] = None,
) -> Reply:
    """Change a prepared set's name or notes, or take a sheet out of it."""
    return result(
        session, editing.edit_set(session, name, rename=rename, notes=notes, was=text_in(was, "notes"), remove=remove)
    )


@writing
def add_to_set(
    session: Session,
    *,
    name: str,
    sheets: Annotated[Any, About("Sheets by id, or a list of the ids of sheets in play.")] = None,
    duplicate: Annotated[str | None, About("In place of `sheets`: the id of one in the set.")] = None,
    action: Annotated[str | None, About("In place of `sheets`: an action that makes some.")] = None,
    args: Args = None,
    choices: Choices = (),
    copies: Annotated[int, About("How many of each.", low=1, high=100)] = 1,
) -> Reply:
    """Add sheets to a prepared set. An id or a name that it has already gets a number."""
    session.gm_only("prepare")
    if [sheets, duplicate, action].count(None) != 2:
        raise Invalid("Give one of sheets, duplicate and action.")
    if action is not None:
        sheets = editing.made_for_set(session, name, action, args or {}, choices)
    else:
        sheets = _sheets_or_ids(sheets) if duplicate is None else duplicate
    return result(session, editing.add_to_set(session, name, sheets, copies))


@writing
def edit_prepared(
    session: Session,
    *,
    name: str,
    sheet: str,
    values: Annotated[Json, About("Stored fields and their values.")],
    was: Was = None,
) -> Reply:
    """Change some fields of one sheet in a prepared set."""
    return result(session, editing.edit_sheet(session, name, sheet, values, text_in(was, "notes")))


@writing
def deploy(session: Session, *, name: str, secret: Secret = False, hidden: Hidden = False) -> Reply:
    """Bring copies of a prepared set's sheets into play. An id that is in use gets a number."""
    entry, added = sets.deploy(session, name, secret=secret, hidden=hidden)
    return result(session, entry) | {"added": added}


@writing
def discard(
    session: Session,
    *,
    name: Annotated[str | None, About("A prepared set's.")] = None,
    handout: Annotated[str | None, About("In place of a set.")] = None,
) -> Reply:
    """Throw away a prepared set, or a handout."""
    session.gm_only("discard what is prepared")
    if (name is None) == (handout is None):
        raise Invalid("Give the name of a prepared set, or a handout, but not both.")
    return result(session, sets.discard(session, name) if name is not None else session.discard_handout(handout or ""))


@writing
def offstage(session: Session, *, sheets: Ids) -> Reply:
    """Put sheets away whole."""
    return result(session, staging.offstage(session, sheets))


@writing
def onstage(session: Session, *, sheets: Ids, secret: Secret = False) -> Reply:
    """Bring sheets back from offstage. An id that is in use gets a number."""
    entry, added = staging.onstage(session, sheets, secret=secret)
    return result(session, entry) | {"added": added}


@writing
def duplicate(session: Session, *, sheet: str) -> Reply:
    """Add a copy of a sheet, which is as hidden and as secret as the sheet is."""
    entry, id = copying.duplicate(session, sheet)
    return result(session, entry) | {"added": [id]}


def _sheets_or_ids(given: Any) -> Any:
    form = ListOf(item=Text(), high=10_000) if isinstance(given, list | tuple) else TableOf(item=Field(), high=10_000)
    return read_at("sheets", form, given)
