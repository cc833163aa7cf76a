"""Everything that a game may say beyond its rules, with what the table does if it says nothing."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from rulewright.common.errors import NotAllowed
from rulewright.core.board.actions import MOVE
from rulewright.core.conditions import a_round_later
from rulewright.core.described import action_named, actions_of, readable_fields
from rulewright.core.presentation.board import Aim, TokenFace
from rulewright.core.presentation.demo import Demo
from rulewright.core.presentation.guide import Question, Ruling
from rulewright.core.presentation.layout import (
    Appearance,
    Call,
    Meter,
    Movement,
    Part,
    Tags,
    TurnOrder,
    TurnPart,
    Value,
    Values,
    in_brief,
)
from rulewright.core.presentation.outlook import Outlook
from rulewright.core.records import Records
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import values_of
from rulewright.core.sheets import Sheet


class Presentation:
    """The base of `Ruleset`. A game replaces whichever of these it likes."""

    records: Records

    title: ClassVar[str] = ""
    """What screens call it."""
    credit: ClassVar[str] = ""
    """Whose game it is."""
    rulings: ClassVar[Sequence[Ruling]] = ()
    """Where it goes beyond its source text, for `rulewright rules` to list."""
    look: ClassVar[Path | None] = None
    """A folder with `look.css` and its pictures, for the web table."""
    called_by_gm: ClassVar[tuple[str, ...]] = ()
    """Actions that players roll when the GM calls for them, and so have no button to start."""
    shared_kinds: ClassVar[tuple[type[Sheet], ...]] = ()
    """The kinds of sheet that every player may act for, unless the GM hides their numbers."""

    def layout(self, sheet: Any) -> list[Part]:
        """A sheet as on paper, apart from the name, conditions and notes that every sheet has."""
        kind: type[Sheet] = type(sheet)
        own = {name: field for name, field in readable_fields(self, kind).items() if name not in fields_of(Sheet)}
        values, stored = values_of(self, sheet), fields_of(kind)
        lists = [name for name in own if isinstance(values[name], tuple)]
        row = [Value(own[name].label, in_words(values[name]), name if name in stored else "") for name in own]
        return [
            Values("", tuple(value for name, value in zip(own, row, strict=True) if name not in lists)),
            *(Tags(own[name].label, tuple(map(in_words, values[name])), name) for name in lists),
        ]

    def glance(self, sheet: Any) -> list[Value]:
        """The few values that show how a sheet stands, in a list of the whole party."""
        return [value for part in self.layout(sheet) for value in in_brief(part)][:8]

    def appearance(self, sheet: Any) -> Appearance:
        """What players are still shown of a sheet whose numbers are hidden."""
        return Appearance()

    def blank(self, sheet: Any) -> Any:
        """Make a sheet the model for printing an empty one, by giving it as many boxes as anyone could need."""
        return sheet

    def buttons(self, sheet: Any) -> Sequence[str]:
        """The actions with a button on a sheet: by default, the first eight. The rest are in its menu."""
        return [name for name, each in actions_of(self).items() if not each.common][:8]

    def call_buttons(self, sheet: Any) -> Sequence[Call]:
        """Buttons on the GM's card of a sheet that call for other sheets to roll."""
        return ()

    def gm_buttons(self) -> Sequence[str]:
        """The actions that get a button at the top of the GM's screen: by default, six that players may take."""
        return [name for name, each in actions_of(self).items() if not (each.common or each.gm)][:6]

    def form_values(self, action: str, sheet: Any) -> dict[str, Any]:
        """What an action's form starts with in place of its defaults, given the sheet that takes it (or None)."""
        return {}

    def available(self, action: str, sheet: Any) -> bool:
        """Whether buttons and lists offer an action for this sheet (or None): by default, if it has what it `needs`."""
        if action == "pass-round" and sheet is not None and a_round_later(sheet.conditions) == sheet.conditions:
            return False
        try:
            for need in action_named(self, action).needs:
                need.check_for(self, sheet)
        except NotAllowed:
            return False
        return True

    def targetable(self, action: str, input: str, sheet: Any) -> bool:
        """Whether a form offers this sheet for an input other than who acts."""
        return True

    def offers(self, action: str, input: str, sheet: Any) -> Mapping[Any, str] | None:
        """The values that a form offers for an input, with their labels. None is any; empty leaves the input out."""
        return None

    def gm_inputs(self, action: str, sheets: Sequence[Any]) -> Collection[str]:
        """The inputs that are the GM's alone when an action names these sheets, beyond those that always are."""
        return ()

    def main_measure(self, action: str, arguments: Mapping[str, Any]) -> str | None:
        """The path whose odds people most want before this roll, if it isn't the outcome's `result` or first field."""
        return None

    def carried_names(self, sheet: Any) -> Sequence[str]:
        """The name of each thing that a sheet carries, for the loot in a recap."""
        return ()

    def token_base(self, sheet: Any) -> float:
        """The diameter of a sheet's token in inches, when it is first placed on the board."""
        return 1

    def token_movement(self, sheet: Any) -> Movement:
        """What a drag of a sheet's token does. By default it moves freely."""
        return Movement(MOVE)

    def played_with(self, sheet: Any) -> str | None:
        """The id of another sheet, if this one is for now played by whoever plays that."""
        return None

    def token_face(self, sheet: Any) -> TokenFace:
        """What a sheet's token shows: by default, the first meter in its layout."""
        return TokenFace(next((part for part in self.layout(sheet) if isinstance(part, Meter)), None))

    def token_aims(self, sheet: Any) -> Sequence[Aim]:
        """The ways in which a tap on a foe may attack it: by default, the first action that takes a foe."""
        return [Aim(name) for name, each in actions_of(self).items() if each.foe and not each.gm][:1]

    def action_range(self, action: str, sheet: Any) -> float | None:
        """The most inches at which a sheet can take an action on another: by default, its longest aim."""
        ranges = [aim.range for aim in self.token_aims(sheet) if aim.action == action]
        return None if None in ranges else max(filter(None, ranges), default=0 if ranges else None)

    def area_actions(self) -> Sequence[str]:
        """What the GM can have everyone in a circle or a line do: by default, what she calls for."""
        names = dict.fromkeys((*self.called_by_gm, *self.gm_buttons()))
        return [name for name in names if len(action_named(self, name).sheet_inputs) == 1]

    def token_sweeps(self, action: str) -> Mapping[str, Mapping[str, Any]]:
        """What the GM is offered when she drags a token through others: by label, more inputs for that action."""
        return {}

    def turn_order(self) -> TurnOrder | None:
        """Whose turn it is, if the game is taking turns."""
        return None

    def turn_parts(self, sheet: Any) -> Sequence[TurnPart]:
        """What is left of the turn of the sheet that is acting. It is shown to those who see that sheet's numbers."""
        return ()

    def demo(self) -> Demo | None:
        """A campaign to try."""
        return None

    def questions(self) -> Sequence[Question]:
        """The game's standard questions, for the lab's gallery and for `diff`."""
        return ()

    def forecast_party(self, players: Collection[str]) -> Sequence[Any]:
        """The sheets that face a prepared set in a forecast, given the ids of the players' own, if they have any."""
        sheets = self.records.all(Sheet)
        return [sheet for sheet in sheets if sheet.id in players or (not players and sheet.in_everyone)]

    def outlook(self, players: Collection[str], dials: Mapping[str, Any]) -> Outlook | None:
        """The question behind "How will this go?", given the ids of the players' sheets and any dials that are set."""
        return None
