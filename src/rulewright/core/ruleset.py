"""The base of every game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Self, TypeVar, TypeVarTuple, cast

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import hint, quoted
from rulewright.core import conditions
from rulewright.core.board.board import Board
from rulewright.core.clashes import refuse_clashes
from rulewright.core.decorators import action, guarded
from rulewright.core.options import Options, changed
from rulewright.core.presentation.guide import Conversion
from rulewright.core.presentation.presentation import Presentation
from rulewright.core.putting_away import put_away
from rulewright.core.records import Records
from rulewright.core.run.action import Action
from rulewright.core.run.choices import Answers, Choice, Chooser, Option, ask
from rulewright.core.run.stages import check_returned, name_the_next
from rulewright.core.run.transaction import Running
from rulewright.core.schema.fields import About, read_some
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import read_sheet
from rulewright.core.sheets import Name, Record, Sheet
from rulewright.dice.entering import Face
from rulewright.dice.rollers import Entered, Random
from rulewright.dice.source import Dice

Offered = TypeVar("Offered", bound=Option)
Args = TypeVarTuple("Args")
Result = TypeVar("Result")
Condition = Annotated[Name, About("Any words, such as 'prone'.")]
Rounds = Annotated[int | None, About("How long it lasts. The default is until it is cleared.", low=1, high=999)]
HeldCondition = Annotated[Name | None, About("The default is all of them.", among=lambda _, sheet: sheet.conditions)]


class Ruleset(Presentation):
    """One version of a game. Its methods are its rules; a variant is a subclass that replaces some.

    It inherits the methods that say how it looks at the table.
    """

    name: ClassVar[str] = ""
    """What people type to choose it."""
    kinds: ClassVar[tuple[type[Record], ...]] = ()
    """Its kinds of sheet, the default first, and of any other record."""
    editions: ClassVar[tuple[str, ...]] = ()
    """The names of the game's editions, between which `convert` can move a campaign."""
    options: Options = Options()
    """Its numbers and tables. Keyword arguments to the class change them."""
    _later_names: ClassVar[str] = """
        action_range after_removing appearance area_actions call_buttons carried_names forecast_party gm_inputs
        pass_round played_with then token_aims token_base token_face token_movement token_sweeps turn_parts
    """

    def __init__(self, **options: Any) -> None:
        self.options = changed(self.options, options, self.options, self.name)  # stored ones open even if they conflict
        self.dice: Dice = Random()
        self.chooser: Chooser = Answers()
        self.records = Records()
        self._running: Running | None = None
        self._checked: dict[str, Record] = {}  # each record as it last passed the check, which it need not take again

    def __init_subclass__(cls) -> None:
        """A method that replaces an action is that action, with or without the decorator."""
        super().__init_subclass__()
        refuse_clashes(cls, Ruleset)
        for name, method in list(vars(cls).items()):
            old = getattr(getattr(super(cls, cls), name, None), "action", None)
            if isinstance(old, Action) and callable(method) and not hasattr(method, "action"):
                setattr(cls, name, guarded(old.replaced_by(method)))

    def __repr__(self) -> str:
        return f"<{self.name} rules>"

    def using(
        self,
        dice: Dice | Iterable[Face] | None = None,
        records: Records | None = None,
        choices: Chooser | Iterable[Option] | None = None,
    ) -> Self:
        """The same rules with other dice (a list means the faces of real ones), records, or answers to choices."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _running=None)
        if dice is not None:
            other.dice = dice if isinstance(dice, Dice) else Entered(dice)
        if records is not None:
            other.records = records
        if choices is not None:
            other.chooser = choices if isinstance(choices, Chooser) else Answers(choices)
        return other

    def sheet(self, id: str, /, **fields: Any) -> Any:
        """A checked sheet from its fields, with none of the game's limits on making one."""
        return read_sheet(self, id, fields)

    @property
    def board(self) -> Board:
        """Where the sheets stand."""
        return Board(self.records)

    # What a rule may say to the table.

    def choose(self, who: Sheet | None, question: str, options: Sequence[Offered]) -> Offered:
        """Ask a sheet's player, or with None the GM, to pick an option. The first is the default."""
        choice = Choice(*((who.id, who.name) if who else ("", "")), question, tuple(options))
        return cast(Offered, ask(self.chooser, choice))

    def then(self, method: Callable[[*Args], Result], *args: *Args) -> Result:
        """End this stage of an action, and name the next: `return self.then(self.damage, target, hits)`.

        In play it is that call. The odds keep only the sheets and these arguments, so paths that agree on them merge.
        """
        return check_returned(name_the_next(self, method, args))  # type: ignore[no-any-return]

    def tell(self, notice: str, *, unless_forced: bool = False) -> None:
        """Add a sentence to the narration, or say it before the next roll."""
        if self._running is not None and notice not in self._running.notices:
            self._running.notices.append(notice)
            if unless_forced:
                self._running.unless_forced += (notice,)

    def came_from(self, new: Sheet, source: Sheet) -> None:
        """A new sheet takes the owner and secrecy of its source. The default is the first sheet in the action."""
        if self._running is not None:
            self._running.sources[new.id] = source.id

    def needs_approval(self, what: str) -> None:
        """At a shared table, a player's action waits here until the GM agrees."""
        if self._running is not None:
            self._running.approvals.append(what)

    # What a game may replace.

    def sheet_defaults(self, kind: type[Record], given: Mapping[str, Any]) -> dict[str, Any]:
        """The defaults of a new sheet that depend on the options, or on its other fields."""
        return {}

    def validate(self, sheet: Any) -> None:
        """Raise `Invalid` for a sheet whose fields are each in range but don't fit together."""

    def creation_warnings(self, sheet: Any) -> list[str]:
        """How a sheet made elsewhere breaks the rules for making one."""
        return []

    def before_removing(self, sheet: Any) -> None:
        """Tidy the records that refer to a sheet, which is being removed or going offstage."""

    def after_removing(self, sheet: Any) -> None:
        """Tidy what should outlast a sheet's time offstage, once it is gone for good."""

    def convert(self, before: "Ruleset", sheet: Sheet) -> Conversion:
        """A sheet from another version of the game, as these rules keep it."""
        if type(sheet) not in self.kinds:
            raise NotAllowed(f"{self.title or self.name} can't use sheets from {before.title or before.name}.")
        return Conversion(sheet)

    # Actions that every game has.

    @action(gm=True, basis="ruling", label="Edit")
    def set(self, sheet: Sheet, values: Annotated[dict[str, Any], About("Stored fields and their values.")]) -> None:
        """Overwrite fields of a sheet. The GM outranks the rules."""
        given = {name: value for name, value in values.items() if name != "derived"}
        if given.pop("kind", sheet.kind) != sheet.kind:
            raise Invalid(f"kind can't be changed: {sheet.name} is a {sheet.kind}.")
        for name, value in read_some(fields_of(type(sheet)), given).items():
            setattr(sheet, name, value)
        if given.get("name") == "":
            sheet.name = sheet.id
        self.validate(sheet)

    @action(basis="ruling")
    def rename(self, sheet: Sheet, name: Name) -> None:
        """Change a sheet's name. Its id stays the same."""
        sheet.name = name

    @action(gm=True, basis="ruling")
    def remove(self, sheet: Sheet) -> None:
        """Take a sheet out of the campaign."""
        put_away(self, sheet)
        self.after_removing(sheet)

    @action(gm=True, basis="ruling")
    def add_condition(self, sheet: Sheet, condition: Condition, *, rounds: Rounds = None) -> None:
        """Mark a sheet with a condition. It is a reminder, and changes no roll."""
        name, typed = conditions.parts_of(condition)
        held = next((each for each in sheet.conditions if conditions.is_called(each, name)), None)
        new = conditions.lasting(conditions.parts_of(held or name)[0], rounds or typed or None)
        sheet.conditions = tuple(new if it == held else it for it in sheet.conditions) + (() if held else (new,))

    @action(gm=True, basis="ruling")
    def clear_condition(self, sheet: Sheet, condition: HeldCondition = None) -> None:
        """Clear one of a sheet's conditions, or all of them."""
        left = tuple(each for each in sheet.conditions if condition and not conditions.is_called(each, condition))
        if condition and left == sheet.conditions:
            raise NotAllowed(f"{sheet.name} has no condition {quoted(condition)}. {hint(condition, left)}")
        sheet.conditions = left

    @action(gm=True, basis="ruling", label="A round passes")
    def pass_round(self, sheet: Sheet) -> None:
        """Count a round off each of a sheet's conditions that run out. A game with turns does so as each one ends."""
        if sheet.conditions and (left := conditions.a_round_later(sheet.conditions)) != sheet.conditions:
            sheet.conditions = left

    @action(basis="ruling")
    def write_notes(self, sheet: Sheet, notes: Annotated[str, About(high=20_000)]) -> None:
        """Replace your own notes on a sheet. The GM can read its player's, and no player can read the GM's."""
        sheet.notes = notes
        self.tell(f"{sheet.name}'s notes are saved.")
