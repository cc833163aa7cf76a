"""The base of every game."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeVar, cast, get_type_hints

from rulewright.common.caching import cached
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import hint, plain, quoted, unknown
from rulewright.core.decorators import Running, action, guarded
from rulewright.core.guide import Conversion, Demo, Move, Outlook, Question, Ruling
from rulewright.core.layout import Appearance, Part, Tags, TurnOrder, Value, Values, in_brief
from rulewright.core.options import Options, changed, conflicts
from rulewright.core.records import Records, snapshot
from rulewright.core.run.action import Action
from rulewright.core.run.choices import Answers, Choice, Chooser, Option, ask
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import About, Field, Id, SheetInput, TableOf, read_all, read_at, read_some
from rulewright.core.schema.hints import describe, fields_of
from rulewright.core.sheets import Name, Record, Sheet, kind_name
from rulewright.dice.rollers import Entered, Face, Random
from rulewright.dice.source import Dice

Offered = TypeVar("Offered", bound=Option)
Condition = Annotated[Name, About("Any words, such as 'prone'.")]
HeldCondition = Annotated[Name | None, About("The default is all of them.", among=lambda _, sheet: sheet.conditions)]


class Ruleset:
    """One version of a game. Its methods are its rules; a variant is a subclass that replaces some."""

    name: ClassVar[str] = ""
    """What people type to choose it."""
    title: ClassVar[str] = ""
    credit: ClassVar[str] = ""
    kinds: ClassVar[tuple[type[Record], ...]] = ()
    """Its kinds of sheet, the default first, and of any other record."""
    rulings: ClassVar[Sequence[Ruling]] = ()
    look: ClassVar[Path | None] = None
    """A folder with `look.css` and its pictures, for the web table."""
    called_by_gm: ClassVar[tuple[str, ...]] = ()
    """Actions that players roll when the GM calls for them, and so have no button to start."""
    editions: ClassVar[tuple[str, ...]] = ()
    """The names of the game's editions, between which `convert` can move a campaign."""
    options: Options = Options()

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
        for name, method in list(vars(cls).items()):
            old = getattr(getattr(super(cls, cls), name, None), "action", None)
            if isinstance(old, Action) and callable(method) and not hasattr(method, "action"):
                new = Action(method, gm=old.gm, basis=old.basis, label=old.label, secret=old.secret, doc=old.doc)
                setattr(cls, name, guarded(new))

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

    # What a rule may say to the table.

    def choose(self, who: Sheet | None, question: str, options: Sequence[Offered]) -> Offered:
        """Ask a sheet's player, or with None the GM, to pick an option. The first is the default."""
        choice = Choice(*((who.id, who.name) if who else ("", "")), question, tuple(options))
        return cast(Offered, ask(self.chooser, choice))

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
        """Tidy the records that refer to a sheet."""

    def layout(self, sheet: Any) -> list[Part]:
        """A sheet as on paper, apart from the name, conditions and notes that every sheet has."""
        kind: type[Sheet] = type(sheet)
        own = {name: field for name, field in self.readable(kind).items() if name not in fields_of(Sheet)}
        values, stored = self.values(sheet), fields_of(kind)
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
        """The actions that get a button on a sheet at the web table. The rest are in its menu."""
        return [name for name in self.actions() if name not in Ruleset.actions()][:8]

    def gm_buttons(self) -> Sequence[str]:
        """The actions that get a button at the top of the GM's screen, where she calls for rolls."""
        return [name for name, each in self.actions().items() if name not in Ruleset.actions() and not each.gm][:6]

    def form_values(self, action: str, sheet: Any) -> dict[str, Any]:
        """What an action's form starts with in place of its defaults, given the sheet that takes it (or None)."""
        return {}

    def available(self, action: str, sheet: Any) -> bool:
        """Whether an action could work now for this sheet (or None). If not, no button or list offers it."""
        return True

    def targetable(self, action: str, input: str, sheet: Any) -> bool:
        """Whether a form offers this sheet for an input other than who acts."""
        return True

    def offers(self, action: str, input: str, sheet: Any) -> Mapping[Any, str] | None:
        """The values that a form offers for an input, with their labels. None is any; empty leaves the input out."""
        return None

    def main_measure(self, action: str, arguments: Mapping[str, Any]) -> str | None:
        """The path whose odds people most want before this roll, if it isn't the outcome's `result` or first field."""
        return None

    def turn_order(self) -> TurnOrder | None:
        """Whose turn it is, if the game is taking turns."""
        return None

    def demo(self) -> Demo | None:
        """A campaign to try."""
        return None

    def simplifications(
        self, moves: Sequence[Move], fields: Collection[str]
    ) -> Mapping[tuple[type[Record], str], Callable[[Any], Any]]:
        """For odds: fields whose values these moves treat alike, each with a function that picks one for all of them.

        `fields` are the names that the question itself reads. The conformance kit checks the claim. A variant doesn't
        inherit it, since new rules may look closer.
        """
        return {}

    def questions(self) -> Sequence[Question]:
        """The game's standard questions, for the lab's gallery and for `diff`."""
        return ()

    def outlook(self, players: Collection[str], dials: Mapping[str, Any]) -> Outlook | None:
        """The question behind "How will this go?", given the ids of the players' sheets and any dials that are set."""
        return None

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
        self.before_removing(sheet)
        self.records.remove(sheet)

    @action(gm=True, basis="ruling")
    def add_condition(self, sheet: Sheet, condition: Condition) -> None:
        """Mark a sheet with a condition. It is a reminder, and changes no roll."""
        if plain(condition) not in map(plain, sheet.conditions):
            sheet.conditions += (condition,)

    @action(gm=True, basis="ruling")
    def clear_condition(self, sheet: Sheet, condition: HeldCondition = None) -> None:
        """Clear one of a sheet's conditions, or all of them."""
        left = tuple(each for each in sheet.conditions if condition and plain(each) != plain(condition))
        if condition and left == sheet.conditions:
            raise NotAllowed(f"{sheet.name} has no condition {quoted(condition)}. {hint(condition, left)}")
        sheet.conditions = left

    @action(basis="ruling")
    def write_notes(self, sheet: Sheet, notes: Annotated[str, About(high=20_000)]) -> None:
        """Replace your own notes on a sheet. The GM can read its player's, and no player can read the GM's."""
        sheet.notes = notes
        self.tell(f"{sheet.name}'s notes are saved.")

    # The ruleset, described.

    @classmethod
    @cached
    def actions(cls) -> Mapping[str, Action]:
        """Every action by name, the game's own first."""
        described = (getattr(method, "action", None) for method in _methods(cls).values())
        return {each.name: each for each in described if isinstance(each, Action)}

    @classmethod
    def action(cls, name: str) -> Action:
        """The action of that name."""
        if name not in cls.actions():
            raise unknown(f"{cls.name} action", name, cls.actions())
        return cls.actions()[name]

    @classmethod
    @cached
    def derived(cls, kind: type[Record]) -> Mapping[str, Field]:
        """The derived values of a kind of sheet."""
        found = {}
        for owner in reversed(cls.__mro__):
            for name, method in vars(owner).items():
                if getattr(method, "derived", None) is True:
                    *takes, gives = get_type_hints(method, include_extras=True).values()
                    sheet = describe(takes[0])
                    if isinstance(sheet, SheetInput) and issubclass(kind, sheet.kinds):
                        found[name] = describe(gives, name)
        return found

    @classmethod
    def readable(cls, kind: type[Record]) -> Mapping[str, Field]:
        """Stored and derived fields together, a derived one hiding a stored one of the same name."""
        return {**fields_of(kind), **cls.derived(kind)}

    @classmethod
    def sheet_kinds(cls) -> dict[str, type[Sheet]]:
        """The kinds of sheet by name, the default first."""
        return {kind_name(kind): kind for kind in cls.kinds if issubclass(kind, Sheet)}

    def options_with(self, changes: Mapping[str, Any]) -> Any:
        """These options with some changed. They must not conflict in any new way."""
        options = changed(self.options, changes, type(self).options, self.name)
        if found := [each for each in conflicts(options) if each not in conflicts(self.options)]:
            raise Invalid(" ".join(found))
        return options

    # Sheets in and out.

    def sheet(self, id: str, /, **fields: Any) -> Any:
        """A checked sheet from its fields, with none of the game's limits on making one."""
        return self.read_sheet(id, fields)

    def read_sheet(self, id: str, data: Any) -> Sheet:
        """A checked sheet from JSON."""
        return cast(Sheet, self.read_record(id, data, self.sheet_kinds()))

    def read_record(self, id: str, data: Any, kinds: Mapping[str, type[Record]]) -> Record:
        """A checked record of one of these kinds, from JSON. `derived` is ignored, so a reply can be fed back."""
        read_at("A sheet's id", Id(), id)
        given = read_at(id, TableOf(item=Field()), data)
        given.pop("derived", None)
        name = given.pop("kind", next(iter(kinds), ""))
        if not isinstance(name, str) or name not in kinds:
            raise Invalid(f"It can't be {quoted(name)}. {hint(name, kinds)}", id, "kind")
        try:
            values = read_all(fields_of(kinds[name]), given, f"field of a {name} in {self.name}")
        except Invalid as error:
            raise error.inside(id) from None
        record = kinds[name](id=id, **(self.sheet_defaults(kinds[name], values) | values))
        if isinstance(record, Sheet):
            record.name = record.name or id
        self.check_sheet(record)
        return record

    def check_sheet(self, record: Record) -> None:
        """Raise `Invalid` unless every field is in range and they fit together. Lists become tuples."""
        if record == self._checked.get(record.id):
            return
        name = ""
        try:
            for name, read in _readers(type(record)):
                value = getattr(record, name)
                if (checked := read(value)) is not value:
                    setattr(record, name, checked)
        except Invalid as error:
            raise error.inside(record.id or record.kind, name) from None
        if isinstance(record, Sheet):
            self.validate(record)
        self._checked[record.id] = snapshot(record)

    def values(self, record: Record) -> dict[str, Any]:
        """The value of each of `readable`'s fields."""
        return {name: getattr(record, name) for name in fields_of(type(record))} | self._derive(record)

    def show(self, sheet: Sheet) -> dict[str, Any]:
        """A sheet as the protocol gives it: whole, with its derived values under `derived`."""
        return sheet.to_json() | {"derived": self._derive(sheet)}

    def _derive(self, record: Record) -> dict[str, Any]:
        return {name: getattr(self, name)(record) for name in self.derived(type(record))}


@cached
def _readers(kind: type[Record]) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(name, field.read) for name, field in fields_of(kind).items()]


def _methods(cls: type) -> dict[str, Any]:
    """A class's attributes as it resolves them, in the order that a reader meets them: most specific first."""
    return {name: getattr(cls, name) for owner in cls.__mro__[:-1] for name in vars(owner) if name[0] != "_"}
