"""The forms under Build, made from the rules' own descriptions and filled in from an experiment."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.common.plain_data import as_json
from rulewright.common.words import titled
from rulewright.core.described import action_named, actions_of, readable_fields, sheet_kinds
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import About, Field, Flag, Group, ListOf, Number, SheetInput, TableOf, Text, Whole
from rulewright.core.schema.hints import describe, fields_of
from rulewright.core.sheets import Sheet
from rulewright.odds.query.parts import FIELDS, MAX_EFFORT, MAX_STEPS, Query
from rulewright.odds.query.starting_state import starting_rules
from rulewright.web.lab.experiment import Experiment
from rulewright.web.pages.controls import Choices, Control, control, default_of

Json = Mapping[str, Any]


def _field(name: str, kind: Any, label: str, help: str = "", default: Any = None, **bounds: Any) -> Field:
    return describe(Annotated[kind, About(help, label=label, **bounds)], name, default)


_WHEN = _field("when", str, "Only when", "A condition, such as outcome.result == failure, or each.FIELD > 0.")
_TIMES = _field("repeat", int, "Times each round", default=1, low=1, high=MAX_STEPS)
_EACH = _field("each", tuple[str, ...], "For each of", default=())
_BY = _field("by", str | None, "Who chooses")
_ROUNDS = _field("repeat", int | None, "Rounds", low=0)
_BEST = _field("best", str | None, "Choose for")
_AGAINST = _field("against", tuple[str, ...], "Playing against it", default=())
_METHOD = _field("method", str, "Method", default="auto")
_EFFORT = _field("effort", float, "Effort", default=1, low=1, high=MAX_EFFORT)
_METHODS = [("auto", "Automatic"), ("exact", "Exact"), ("float", "Floating point"), ("simulate", "Simulate")]
_AIMS = [("max", "The highest mean"), ("min", "The lowest mean")]


class Form(Struct, kw_only=True):
    """One form: a sheet, an action or a card of rules. What is seldom needed is folded away under `more`."""

    name: str
    kind: str = ""
    main: list[Control] = []
    more: list[Control] = []
    tables: list[Control] = []
    extra: list[Control] = []


class StepForm(Struct):
    """A step: a form for its action, or one for each of its options, and the controls of the whole."""

    options: list[Form]
    timing: list[Control]
    unusual: bool
    """Its timing has been changed, so that starts unfolded."""


class Forms:
    """The question's forms offer whatever any card's rules have, as a comparison does."""

    def __init__(self, experiment: Experiment, table_records: Json | None = None) -> None:
        self.ask, self.question, self.games = experiment.ask, experiment.standard_question(), experiment.games()
        self.records = {**(table_records or {}), **self.ask.get("records", {})}
        with suppress(Invalid):  # the answer will say what is wrong
            self.games = [starting_rules(game, Query(records=self.records)) for game in self.games]
        self.actions = {name: each for game in self.games[::-1] for name, each in actions_of(game).items()}
        self.kinds = list({kind: None for game in self.games for kind in sheet_kinds(game)})
        self.sheets = [self._sheet(id, given) for id, given in self.ask.get("sheets", {}).items()]
        self._made: list[str] = []  # the ids of sheets that steps so far will make
        self.steps = [self._step(step) for step in self.ask.get("steps", ())]
        self.step_actions = [form.name for step in self.steps for form in step.options if form.name in self.actions]
        self.rounds = _filled(_ROUNDS, self.ask)
        self.best = [_filled(_BEST, self.ask, _AIMS), _filled(_AGAINST, self.ask, self._everyone())]
        self.method = [
            _filled(_METHOD, self.ask, _METHODS),
            *(_filled(it, self.ask) for it in (FIELDS["trials"], _EFFORT)),
        ]

    def paths(self) -> list[str]:
        """What can be measured."""
        outcome = self.actions[self.step_actions[-1]].outcome if self.step_actions else {}
        fields = {f"outcome.{name}": field for name, field in outcome.items()}
        for sheet in self.sheets:
            fields |= {f"{sheet.name}.{name}": it for name, it in self._fields_of(sheet.kind, derived=True).items()}
        return [*(path for path, field in fields.items() if not isinstance(field, Group | ListOf | TableOf)), "rounds"]

    def variables(self) -> list[str]:
        """The numbers that a sweep can vary."""
        found = ["repeat", *(f"steps.{number}.repeat" for number, _ in enumerate(self.steps, 1))]
        for sheet in self.sheets:
            found += _numbers_in(f"{sheet.name}.", self._fields_of(sheet.kind), self.ask["sheets"][sheet.name])
        for name in self.step_actions:
            found += _numbers_in("", self._inputs(name), {})
        for game in self.games:
            found += _numbers_in("", fields_of(type(game.options)), as_json(game.options))
            for key, record in game.records.held.items():
                found += _numbers_in(f"{key.replace('/', '.')}.", fields_of(type(record)), record.to_json())
        return list(dict.fromkeys(found))

    def _fields_of(self, kind: str, *, derived: bool = False) -> dict[str, Field]:
        kinds = [(game, sheet_kinds(game)[kind]) for game in self.games[::-1] if kind in sheet_kinds(game)]
        described = (readable_fields(game, each) if derived else fields_of(each) for game, each in kinds)
        return {name: field for each in described for name, field in each.items() if name not in fields_of(Sheet)}

    def _inputs(self, action: str) -> dict[str, Field]:
        having = (game for game in self.games[::-1] if action in actions_of(game))
        return {name: field for game in having for name, field in action_named(game, action).inputs.items()}

    def _sheet(self, id: str, given: Json) -> Form:
        kind = given.get("kind", self.kinds[0])
        # A blank leaves the value to the rules, whose defaults may hang on options or on other fields.
        controls = [_filled(field, given, blank=True) for field in self._fields_of(kind).values()]
        return form_of(id, kind, controls, given)

    def _step(self, step: Json) -> StepForm:
        options = [self._option(each) for each in step.get("one_of") or [step]]
        timing = [_filled(_WHEN, step), _filled(_TIMES, step)]
        action = self.actions.get(options[0].name)
        if options[1:]:
            timing.append(_filled(_BY, step, self._everyone()))
        if action and action.subject and (self.sheets[1:] or step.get("each")):
            timing.append(_filled(_EACH, step, self._choices(action.inputs[action.subject], None)))
        return StepForm(options, timing, unusual=any(step.get(each.name) for each in timing))

    def _option(self, step: Json) -> Form:
        """An action's form. Its `kind` is the input that "For each of" stands in for."""
        name, args = step.get("action", ""), step.get("args", {})
        action: Action | None = self.actions.get(name)
        controls: list[Control] = []
        for field in self._inputs(name).values():
            made = self._input(field, args)
            if isinstance(field, SheetInput) and field.required and field.name not in args:  # so nobody attacks herself
                made.value = next((id for id, _ in made.choices if all(id != it.value for it in controls)), made.value)
            controls.append(made)
        self._made += [args[it.name] for it in self._inputs(name).values() if it.about.new and it.name in args]
        form = form_of(name, (action and action.subject) or "", controls, args)
        form.extra = [_filled(_WHEN, step)]
        return form

    def _input(self, field: Field, args: Json) -> Control:
        value = args.get(field.name)
        if isinstance(field, Whole) and (field.required or isinstance(value, dict | str)):
            typed = value.get("roll") if isinstance(value, dict) else value
            as_text = Text(name=field.name, about=About("A number, or dice such as 1d6.", label=field.label))
            return _filled(as_text, {field.name: None if typed is None else str(typed)})
        choices = self._choices(field, value)
        if isinstance(field, SheetInput) and choices and len(choices) == 2 and choices[-1][1].endswith("(missing)"):
            return _filled(field, {field.name: choices[0][0]}, choices[:1])  # there is just one sheet to take its place
        return _filled(field, args, choices)

    def _choices(self, field: Field, value: Any) -> Choices | None:
        """The sheets or names that an input can be. A value that is none of them stays, for the answer to explain."""
        item = field.item if isinstance(field, ListOf) else field
        if isinstance(item, SheetInput):
            kinds = (pair for game in self.games for pair in sheet_kinds(game).items())
            fitting = {name for name, kind in kinds if issubclass(kind, item.kinds)}
            ids = [*(sheet.name for sheet in self.sheets if sheet.kind in fitting), *self._made]
            missing = [(value, f"{titled(value)} (missing)")] if isinstance(value, str) and value not in ids else []
            return [*((id, titled(id)) for id in ids), *missing]
        if isinstance(field, Text) and field.about.among:
            with suppress(AttributeError):  # the names are on a sheet, so she types one
                names = [name for game in self.games for name in field.about.among(game, None)]
                return [(name, name) for name in dict.fromkeys([*names, *([value] if value else [])])] or None
        return None

    def _everyone(self) -> Choices:
        return [(sheet.name, titled(sheet.name)) for sheet in self.sheets]


def form_of(name: str, kind: str, controls: list[Control], shown: Iterable[str]) -> Form:
    """A form that shows the controls named in `shown`, and any that must be filled in."""
    names = set(shown)
    main = [each for each in controls if each.name in names or (each.required and each.unsent == (None,))]
    return Form(name=name, kind=kind, main=main, more=[each for each in controls if each not in main])


def _filled(field: Field, given: Json, choices: Choices | None = None, *, blank: bool = False) -> Control:
    """A control that sends its value only if it was given, or is changed."""
    usual = None if blank and not isinstance(field, Flag | Group) else default_of(field)
    value = given.get(field.name, given.get(field.about.alias, usual))
    made = control(field, value, choices, nested=True)
    if made.kind == "select" and made.choices and value is None and made.required:
        made.value = made.choices[0][0]
    if made.kind == "select" and value is not None and all(value != each for each, _ in made.choices):
        made.choices = [*made.choices, (value, str(value))]
    made.required |= usual is not None and not field.nullable  # so that "None" is not on offer
    made.unsent, made.help = (usual,), made.help if made.kind == "text" else ""
    return made


def _numbers_in(prefix: str, fields: Mapping[str, Field], data: Json) -> Iterator[str]:
    """The path of each number in some fields, through the lists and tables that `data` has."""
    for name, field in fields.items():
        value = data.get(name)
        if isinstance(field, Number):
            yield prefix + name
        elif isinstance(field, Group) and isinstance(value, dict):
            yield from _numbers_in(f"{prefix}{name}.", field.fields, value)
        elif isinstance(field, ListOf | TableOf) and isinstance(value, list | dict):
            items = value if isinstance(value, dict) else {str(at): item for at, item in enumerate(value, 1)}
            yield from _numbers_in(f"{prefix}{name}.", dict.fromkeys(items, field.item), items)
