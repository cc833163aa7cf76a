"""Adding sheets, and hiding and revealing them."""

from typing import Annotated

from rulewright.common.errors import Invalid
from rulewright.core.schema.fields import About
from rulewright.protocol.operation import Reply, writing
from rulewright.protocol.parameters import (
    Hidden,
    Playable,
    Secret,
    Sheets,
)
from rulewright.protocol.replies import result
from rulewright.table import Session
from rulewright.table.records import SHEET


@writing
def add(
    session: Session, *, sheets: Sheets, hidden: Hidden = False, secret: Secret = False, playable: Playable = False
) -> Reply:
    """Add sheets, all or none."""
    session.gm_only("add sheets")
    return result(session, session.add(sheets, hidden=hidden, secret=secret, playable=playable) if sheets else None)


@writing
def hide(session: Session, *, sheet: str) -> Reply:
    """Hide a sheet's numbers from the players."""
    return result(session, session.hide(sheet))


@writing
def reveal(
    session: Session,
    *,
    sheet: str | None = None,
    record: Annotated[str | None, About("In place of a sheet: any record that `show` lists in `standing`.")] = None,
    field: Annotated[str | None, About("Reveal only this secret field.")] = None,
    numbers: Annotated[bool, About("If its numbers are hidden, show them too.")] = True,
) -> Reply:
    """Show the players a sheet, or another record, as it really is."""
    if (sheet is None) == (record is None):
        raise Invalid("Give the sheet to reveal, or another record, but not both.")
    return result(session, session.reveal(record or f"{SHEET}{sheet}", field, numbers=numbers))
