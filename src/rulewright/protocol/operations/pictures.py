"""Pictures, and the portraits on sheets."""

from base64 import b64decode
from pathlib import Path
from typing import Annotated

from rulewright.common.errors import Invalid
from rulewright.common.pictures import MAX_BYTES, read_picture
from rulewright.common.text import read_bytes
from rulewright.core.schema.fields import About
from rulewright.protocol.operation import Reply, unlocked, writing
from rulewright.protocol.replies import result
from rulewright.table import Actor, Campaign, Session
from rulewright.table.preparing import sets


@unlocked
def picture(
    campaign: Campaign,
    actor: Actor,
    files: bool,
    *,
    file: Annotated[str | None, About("The path of a JPEG, PNG, WebP or HEIC.")] = None,
    data: Annotated[str | None, About("In place of a path: the file's bytes, in Base64.", high=40_000_000)] = None,
) -> Reply:
    """Add a picture, and give its id. Over HTTP, post the file to /api/pictures instead."""
    if not files:
        raise Invalid("Over HTTP, a picture is the body of a POST to /api/pictures.")
    if (file is None) == (data is None):
        raise Invalid("Give the picture's file, or its data, but not both.")
    with campaign.session(actor, write=False) as session:
        side = session.picture_side()
    try:
        given = b64decode(data or "") if file is None else read_bytes(Path(file), MAX_BYTES)
    except ValueError:
        raise Invalid("It must be in Base64.", "data") from None
    read = read_picture(given, file or "That file", side)
    with campaign.session(actor) as session:
        return {"picture": session.keep_picture(read)}


@writing
def portrait(
    session: Session,
    *,
    sheet: str,
    picture: Annotated[str | None, About("A picture's id, or nothing to take the portrait away.", high=100)] = None,
    prepared: Annotated[str | None, About("The name of the prepared set that the sheet is in.")] = None,
) -> Reply:
    """Give a sheet a portrait. Whoever knows of the sheet sees it."""
    if prepared is not None:
        return result(session, sets.set_portrait(session, prepared, sheet, picture))
    return result(session, session.set_portrait(sheet, picture))
