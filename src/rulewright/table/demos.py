"""Fills a new campaign with a game's demo."""

from pathlib import Path

from rulewright.common.pictures import Picture
from rulewright.core.presentation.demo import Demo
from rulewright.table.actions.plays import Play
from rulewright.table.session import Session


def fill(session: Session, demo: Demo) -> None:
    for name, prepared in demo.prepared.items():
        session.prepare(name, prepared.sheets, prepared.notes)
        for id, file in prepared.portraits.items():
            session.set_prepared_portrait(name, id, _kept(session, file))
    for handout in demo.handouts:
        picture = _kept(session, handout.picture) if handout.picture else None
        session.write_handout(handout.title, handout.text, picture)
    session.add(demo.sheets, playable=True)
    for move in demo.setup:
        session.play(Play(move.action, move.args), session.dice(None, None))
    for id in demo.hidden:
        session.hide(id)


def _kept(session: Session, file: Path) -> str:
    """A demo's pictures are small WebP files already."""
    from PIL import Image

    with Image.open(file) as image:
        return session.keep_picture(Picture(*image.size, thumbnail=file.read_bytes(), data=file.read_bytes()))
