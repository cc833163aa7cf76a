"""Fills a new campaign with a game's demo."""

from pathlib import Path

from rulewright.common.pictures import Picture
from rulewright.core.presentation.demo import Demo
from rulewright.table.actions.plays import Play
from rulewright.table.board import place, set_up
from rulewright.table.preparing import sets
from rulewright.table.session import Session


def fill(session: Session, demo: Demo) -> None:
    session.add(demo.sheets, playable=True)
    for move in demo.setup:
        session.play(Play(move.action, move.args), session.dice(None, move.seed))
    if board := demo.board:
        set_up(session, {"width": board.width, "height": board.height, "picture": _kept(session, board.picture)})
        for id, (x, y) in board.places.items():
            place(session, id, {"x": x, "y": y})
    for id in demo.hidden:
        session.hide(id)
    for name, prepared in demo.prepared.items():
        sets.prepare(session, name, prepared.sheets, prepared.notes)
        for id, file in prepared.portraits.items():
            sets.set_portrait(session, name, id, _kept(session, file))
    for handout in demo.handouts:
        session.write_handout(handout.title, handout.text, _kept(session, handout.picture))


def _kept(session: Session, file: Path | None) -> str | None:
    """A demo's pictures are small WebP files already."""
    if file is None:
        return None
    from PIL import Image

    with Image.open(file) as image:
        return session.keep_picture(Picture(*image.size, thumbnail=file.read_bytes(), data=file.read_bytes()))
