"""The lab's forms, made from the rules' own descriptions and filled in from an experiment."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Struct

from rulewright.common.words import titled
from rulewright.core.fields import About, Field, Flag, Group, ListOf, Number, SheetInput, TableOf
from rulewright.core.hints import describe, fields_of
from rulewright.core.sheets import Sheet
from rulewright.odds.query import Query, Step
from rulewright.web.lab.experiment import Experiment
from rulewright.web.pages.controls import Choices, Control, control, default_of

_STEP = {
    "when": describe(
        Annotated[str, About("A condition, such as outcome.result == failure.", label="Only when")], "when", None
    ),
    "repeat": describe(Annotated[int, About(label="Times each round", low=1, high=1_000)], "repeat", 1),
}
_METHOD = {name: fields_of(Query)[name] for name in ("method", "trials")}
_ROUNDS = describe(Annotated[int | None, About(label="Rounds", low=0)], "repeat", None)


class Form(Struct, kw_only=True):
    """One form: a sheet, a step or a card of rules. What is seldom needed is folded away under `more`."""

    name: str
    kind: str = ""
    main: list[Control] = []
    more: list[Control] = []
    tables: list[Control] = []
    extra: list[Control] = []


class Forms:
    """The question's forms offer whatever any side's rules have, as a comparison does."""

    def __init__(self, experiment: Experiment) -> None:
        self.games = [side.game() for side in experiment.sides]
        self.question = experiment.standard_question()
        standard = self.games[0].questions()
        self.ask = (standard[0].ask if standard else {}) if experiment.dice else experiment.ask
        self.actions = {name: each for game in self.games[::-1] for name, each in game.actions().items()}
        self.sheets = [self._sheet(id, given) for id, given in self.ask.get("sheets", {}).items()]
        self.steps = [self._step(describe(Step).read(step)) for step in self.ask.get("steps", ())]
        self.step_actions = [step.name for step in self.steps]
        self.rounds = _filled(_ROUNDS, self.ask)
        self.method = [_filled(field, self.ask) for field in _METHOD.values()]

    def paths(self) -> list[str]:
        """What can be measured."""
        outcome = self.actions[self.steps[-1].name].outcome if self.steps else {}
        fields = {f"outcome.{name}": field for name, field in outcome.items()} | self._sheet_fields(derived=True)
        return [*(path for path, field in fields.items() if not isinstance(field, Group | ListOf | TableOf)), "rounds"]

    def knobs(self) -> list[str]:
        """What a sweep can vary."""
        inputs = {name: field for step in self.steps for name, field in self.actions[step.name].inputs.items()}
        fields = self._sheet_fields(derived=False) | inputs | fields_of(type(self.games[0].options))
        return ["repeat", *(name for name, field in fields.items() if isinstance(field, Number))]

    def _sheet_fields(self, *, derived: bool) -> dict[str, Field]:
        return {
            f"{sheet.name}.{name}": field
            for sheet in self.sheets
            for name, field in self._fields_of(sheet.kind, derived=derived).items()
        }

    def _fields_of(self, kind: str, *, derived: bool = False) -> dict[str, Field]:
        kinds = [(game, game.sheet_kinds()[kind]) for game in self.games[::-1] if kind in game.sheet_kinds()]
        described = (game.readable(each) if derived else fields_of(each) for game, each in kinds)
        return {name: field for each in described for name, field in each.items() if name not in fields_of(Sheet)}

    def _sheet(self, id: str, given: Mapping[str, Any]) -> Form:
        kind = given.get("kind", next(iter(self.games[0].sheet_kinds())))
        # A blank leaves the value to the rules, whose defaults may hang on options or on other fields.
        controls = [_filled(field, given, blank=True) for field in self._fields_of(kind).values()]
        return form_of(id, kind, controls, given)

    def _step(self, step: Step) -> Form:
        action = self.actions.get(step.action) or self.games[0].action(step.action)
        inputs = (game.action(action.name).inputs for game in self.games[::-1] if action.name in game.actions())
        fields = {name: field for each in inputs for name, field in each.items()}
        controls = [_filled(field, step.args, self._sheets_for(field)) for field in fields.values()]
        card = form_of(action.name, "", controls, step.args)
        card.extra = [_filled(field, {"when": step.when, "repeat": step.repeat}) for field in _STEP.values()]
        return card

    def _sheets_for(self, field: Field) -> Choices | None:
        item = field.item if isinstance(field, ListOf) else field
        if not isinstance(item, SheetInput):
            return None
        kinds = (pair for game in self.games for pair in game.sheet_kinds().items())
        fitting = {name for name, kind in kinds if issubclass(kind, item.kinds)}
        return [(sheet.name, titled(sheet.name)) for sheet in self.sheets if sheet.kind in fitting]


def party(sheets: Iterable[Sheet]) -> dict[str, dict[str, Any]]:
    """A campaign's sheets to copy into a question: their numbers alone, since a URL may be shared."""
    return {sheet.id: {"kind": sheet.kind} | _numbers(sheet) for sheet in sheets}


def _numbers(sheet: Sheet) -> dict[str, Any]:
    """Without the zeros and blanks that would be there anyway."""
    stored = sheet.to_json()
    own = {name: field for name, field in fields_of(type(sheet)).items() if name not in fields_of(Sheet)}
    return {name: stored[name] for name, field in own.items() if stored[name] or stored[name] != default_of(field)}


def _filled(field: Field, given: Mapping[str, Any], choices: Choices | None = None, *, blank: bool = False) -> Control:
    """A control that sends its value only if it was given, or is changed."""
    usual = None if blank and not isinstance(field, Flag | Group) else default_of(field)
    value = given.get(field.name, given.get(field.about.alias, usual))
    made = control(field, value, choices, nested=True)
    if made.value is None and made.required and made.kind == "select" and made.choices:
        made.value = made.choices[0][0]
    made.required |= usual is not None and not field.nullable  # so that "None" is not on offer
    made.unsent, made.help = (usual,), made.help if made.kind == "text" else ""
    return made


def form_of(name: str, kind: str, controls: list[Control], shown: Iterable[str]) -> Form:
    """A form that shows the controls named in `shown`, and any that must be filled in."""
    names = set(shown)
    main = [each for each in controls if each.name in names or (each.required and each.unsent == (None,))]
    return Form(name=name, kind=kind, main=main, more=[each for each in controls if each not in main])
