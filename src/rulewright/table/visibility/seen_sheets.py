"""A sheet, as one person may see it."""

from collections import Counter
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.plain_data import as_json
from rulewright.core.presentation.layout import Appearance
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.store.changes import SECRET
from rulewright.table import notes
from rulewright.table.records import PLAYABLE, PLAYER, PORTRAIT, SHEET, Actor, Player
from rulewright.table.state import State


class Secret(Struct, frozen=True):
    """A field that players don't see as it is, with both values in words."""

    field: str
    label: str
    seen: str
    true: str


class SeenSheet(Struct, kw_only=True):
    """A sheet, as one person may see it."""

    id: str
    name: str
    label: str
    """Its name, with its player or id if another sheet has the same."""
    kind: str
    conditions: tuple[str, ...]
    sheet: Sheet | None
    """None if its numbers are hidden from this person."""
    player: Player | None
    mine: bool
    """This person may act for it."""
    playable: bool
    hidden: bool
    secret: bool = False
    """For the GM: players don't know of it."""
    secrets: list[Secret] = []
    """For the GM."""
    player_notes: str = ""
    """For the GM: what its players have written. The `notes` on `sheet` are always the reader's own."""
    appearance: Appearance = Appearance()
    """What anyone at the table could see of it, if its numbers are hidden."""
    portrait: str | None = None
    """A picture's id."""

    def from_outside(self) -> dict[str, Any]:
        """As the protocol gives it to someone who may not see its numbers."""
        shown = {"kind": self.kind, "name": self.name, "conditions": list(self.conditions), "hidden": True}
        return shown if self.appearance == Appearance() else shown | {"appearance": as_json(self.appearance)}

    @property
    def in_the_party(self) -> bool:
        return self.player is not None or self.playable

    @property
    def masked(self) -> bool:
        """For the GM: there is something to reveal."""
        return self.secret or bool(self.secrets)


def seen_sheet(state: State, actor: Actor, sheet: Sheet) -> SeenSheet:
    """The sheet is the true one for the GM, and for a player the one that players see."""
    id, player = sheet.id, state.players.get(state.player_of(sheet.id))
    mine, hidden = actor.gm or state.may_act_for(actor.id, id), state.is_hidden(id)
    seen = SeenSheet(
        id=id,
        name=sheet.name,
        label=_label(state, actor, sheet, player),
        kind=sheet.kind,
        conditions=sheet.conditions,
        sheet=as_shown(state, actor, sheet),
        player=player and seen_player(state, actor, player),
        mine=mine,
        playable=id in state.under(PLAYABLE),
        hidden=hidden,
        portrait=state.get(PORTRAIT + id),
        appearance=state.game.appearance(sheet) if hidden else Appearance(),
    )
    if actor.gm:
        seen.secret, seen.player_notes = state.is_secret(sheet.key), notes.of_players(state, id)
        seen.secrets = _secrets(state, sheet) if sheet.key in state.secret_fields and not seen.secret else []
    return seen


def as_shown(state: State, actor: Actor, sheet: Sheet) -> Sheet | None:
    """With this person's own notes. None if its numbers are hidden from her."""
    if actor.gm:
        return sheet
    if state.may_act_for(actor.id, sheet.id):
        return replace(sheet, notes=notes.text_of(state, sheet.id, actor.id))
    return None if state.is_hidden(sheet.id) else replace(sheet, notes="")


def seen_player(state: State, actor: Actor, player: Player) -> Player:
    return replace(player, sheets=tuple(id for id in player.sheets if actor.gm or state.seen(SHEET + id)))


def _label(state: State, actor: Actor, sheet: Sheet, player: Player | None) -> str:
    """Two sheets of one name are told apart by their players, or failing that by their ids."""

    def count() -> Counter[tuple[str, str | None]]:
        sheets = [each for each in state.held(seen=not actor.gm).values() if isinstance(each, Sheet)]
        return Counter((each.name, owner) for each in sheets for owner in (None, state.owners.get(each.id, "")))

    named = state.remembered("names" if actor.gm else "seen names", ["", SECRET, PLAYER], count)
    if named[sheet.name, None] < 2:
        return sheet.name
    return f"{sheet.name} ({player.name if player and named[sheet.name, player.id] == 1 else sheet.id})"


def _secrets(state: State, sheet: Sheet) -> list[Secret]:
    seen, found = state.held(seen=True)[sheet.key], []
    for name, field in fields_of(type(sheet)).items():
        shown, true = getattr(seen, name, None), getattr(sheet, name)
        if shown != true:
            found.append(
                Secret(name, field.label, in_words(shown, field.about.prefix), in_words(true, field.about.prefix))
            )
    return found
