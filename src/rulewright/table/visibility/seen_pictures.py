"""The pictures that one person may see."""

from typing import NamedTuple

from rulewright.store import Store
from rulewright.table.records import PORTRAIT, SHEET, Actor
from rulewright.table.state import State
from rulewright.table.telling.handouts import seen_handouts
from rulewright.table.visibility.seen_board import seen_board


class SeenPictures(NamedTuple):
    store: Store
    state: State
    actor: Actor

    @property
    def portraits(self) -> dict[str, str]:
        """Their pictures' ids, for the sheets that this person knows of, in the sheets' order."""
        portraits, held = self.state.under(PORTRAIT), self.state.held(seen=not self.actor.gm)
        ids = (key.removeprefix(SHEET) for key in held if key.startswith(SHEET)) if portraits else ()
        return {id: portraits[id] for id in ids if id in portraits}

    @property
    def ids(self) -> set[str]:
        """Those on what this person can now see. Anything new that shows a picture belongs here."""
        handouts, board = seen_handouts(self.state, self.actor), seen_board(self.state, self.actor)
        shown = [*self.portraits.values(), *(each.picture for each in handouts), board and board.picture]
        return {id for id in shown if id}

    def data(self, id: str, *, small: bool = False) -> bytes | None:
        """A picture or its thumbnail, as WebP, if this person may see it. The GM may see any."""
        with self.store.transaction():
            return self.store.pictures.data(id, small=small) if self.actor.gm or id in self.ids else None
