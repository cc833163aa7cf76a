"""Trying a card's rules on scratch sheets, which belong to no campaign."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Annotated, Any

from msgspec import Struct

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.core.described import action_named, actions_of
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.choices import Choice, NeedChoice
from rulewright.core.run.performing import perform
from rulewright.core.schema.fields import About, Field, Flag, ListOf, Number, SheetInput, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import read_sheet
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Random
from rulewright.house_rules.compiler.sheets import added_fields
from rulewright.web.lab.cards.drafts import Draft
from rulewright.web.pages.controls import Control, control, default_of

_LINES = 4
"""How many tries stay on the page."""


class Scratch(Struct, frozen=True):
    """The state of a try-out, which the page keeps."""

    action: str = ""
    args: dict[str, Any] = {}
    sheets: dict[str, dict[str, Any]] = {}
    lines: tuple[Annotated[str, About(high=100_000)], ...] = ()
    seed: str = ""
    """Set to play the action. The same seed gives the same dice, so a choice can be answered after seeing them."""
    choices: tuple[Any, ...] = ()


class TryOut:
    """Plays the action if it is asked to, and makes the forms for the next try."""

    def __init__(self, rules: Ruleset, drafts: tuple[Draft, ...], scratch: Scratch) -> None:
        own = [name for draft in drafts for name in draft.actions]
        names = [name for name in (*own, *actions_of(rules)) if name in actions_of(rules)]
        self.actions = [action_named(rules, name) for name in dict.fromkeys(names)]
        self.action = actions_of(rules).get(scratch.action, self.actions[0])
        self.rules = rules.using(records=Records(_sheets(rules, scratch.sheets)))
        self.args = example_args(self.rules, self.action)
        self.args |= {name: it for name, it in scratch.args.items() if name in self.action.inputs}
        self.lines = list(scratch.lines)
        self.problem, self.so_far = "", ""
        self.choice: Choice | None = None
        if scratch.seed:
            self._play(scratch)

    def _play(self, scratch: Scratch) -> None:
        playing = self.rules.using(Random(scratch.seed), choices=scratch.choices)
        try:
            outcome, _ = perform(playing, self.action.name, self.args)
        except NeedChoice as need:
            self.choice = need.choice
            self.so_far = " ".join([*(f"{pool.label}: {pool.told}." for pool in need.pools), *need.notices])
        except RulewrightError as error:
            self.problem = str(error)
        else:
            self.lines = [outcome.narration, *self.lines][:_LINES]

    def state(self) -> Scratch:
        sheets = {sheet.id: sheet.to_json() for sheet in self.rules.records.all(Sheet)}
        return Scratch(self.action.name, self.args, sheets, tuple(self.lines))

    def inputs(self) -> tuple[list[Control], list[Control]]:
        """The controls of the inputs that the action needs, and of the rest."""
        needed: list[Control] = []
        rest: list[Control] = []
        for name, field in self.action.inputs.items():
            fitting = [(sheet.id, sheet.name) for sheet in _fitting(self.rules, field)]
            made = control(field, self.args.get(name, default_of(field)), fitting or None, nested=True)
            made.unsent, made.help = (default_of(field),), ""
            (needed if field.required else rest).append(made)
        return needed, rest

    def sheets(self) -> Iterator[tuple[Sheet, list[Control], list[Control]]]:
        """Each sheet in the action, with the controls of its counters, and of its other numbers."""
        for sheet in self.rules.records.all(Sheet):
            if any(sheet.id == it or (isinstance(it, list) and sheet.id in it) for it in self.args.values()):
                own = added_fields(type(sheet))
                fields = [it for it in fields_of(type(sheet)).values() if isinstance(it, Number | Flag)]
                made = [control(field, getattr(sheet, field.name), nested=True) for field in fields]
                for each in made:
                    each.help = ""
                yield sheet, [it for it in made if it.name in own], [it for it in made if it.name not in own]


def example_args(rules: Ruleset, action: Action) -> dict[str, Any]:
    """A first value for each input that an action needs, with a different sheet for each where there are enough."""
    args: dict[str, Any] = {}
    for name, field in action.inputs.items():
        if not field.required:
            continue
        if ids := [sheet.id for sheet in _fitting(rules, field)]:
            id = next((each for each in ids if each not in args.values()), ids[0])
            args[name] = [id] if isinstance(field, ListOf) else id
        elif isinstance(field, Word):
            args[name] = field.choices[0]
        elif isinstance(field, Number):
            args[name] = int(min(max(1, field.low), field.high))
    return args


def question_about(rules: Ruleset, draft: Draft) -> dict[str, Any] | None:
    """A question of odds that shows what an action or a hook does, if a plain one can be made."""
    name = draft.actions[0] if draft.is_hook else draft.key
    if draft.part == "fields" or name not in actions_of(rules):
        return None
    asks = any(step["kind"] == "choose" for step in draft.steps)
    for question in rules.questions() if draft.is_hook and not asks else ():
        if {step.get("action") for step in question.ask.get("steps", ())} == {name} and "over" not in question.ask:
            return dict(question.ask)
    seated, action = rules.using(records=Records(_sheets(rules, {}))), action_named(rules, name)
    args = example_args(seated, action)
    if action.subject not in args or any(it.required and it.name not in args for it in action.inputs.values()):
        return None
    sheets = {sheet.id: sheet for sheet in seated.records.all(Sheet) if sheet.id in args.values()}
    measure = _measure(rules, action, draft, args | {"who": args[action.subject]})
    _make_room(sheets, measure, draft)
    ask = {"sheets": {id: _numbers(it) for id, it in sheets.items()}, "steps": [{"action": name, "args": args}]}
    best = {"best": "max"} if asks and draft.is_hook else {}
    return ask | {"measure": measure} | best if measure else None


def _measure(rules: Ruleset, action: Action, draft: Draft, ids: Mapping[str, Any]) -> str:
    """One of the game's own fields that the steps set, or else what the action gives, or else a counter."""
    counters = {name for kind in rules.kinds for name in added_fields(kind)}
    targets = [step["set"].strip().partition(".")[::2] for step in draft.steps if step["kind"] == "set"]
    paths = [(field in counters, f"{ids[owner]}.{field}") for owner, field in targets if owner in ids]
    if isinstance(result := action.outcome.get("result"), Word):
        paths.append((False, f"outcome.result == {result.choices[0]}"))
    paths += [(False, f"outcome.{name}") for name, field in action.outcome.items() if isinstance(field, Number)]
    return min(paths, key=lambda pair: pair[0])[1] if paths else ""


def _make_room(sheets: Mapping[str, Sheet], measure: str, draft: Draft) -> None:
    """If the steps lower the measured field and it is at its least, start it higher, so that the change shows."""
    id, _, name = measure.partition(".")
    field = fields_of(type(sheets[id])).get(name) if id in sheets else None
    is_lowered = any(step.get("by") == "-" and step["set"].endswith(f".{name}") for step in draft.steps)
    if is_lowered and isinstance(field, Number) and getattr(sheets[id], name) == field.low:
        setattr(sheets[id], name, min(field.low + 3, field.high))


def _numbers(sheet: Sheet) -> dict[str, Any]:
    """A sheet for a question. Its counters are left out, so that they start as each card says."""
    left_out = {*fields_of(Sheet), *added_fields(type(sheet))}
    fields = fields_of(type(sheet))
    stored = {name: it for name, it in sheet.to_json().items() if name not in left_out}
    return {name: it for name, it in stored.items() if name == "kind" or it != default_of(fields[name])}


def _sheets(rules: Ruleset, given: Mapping[str, Any]) -> list[Sheet]:
    """The scratch sheets as they were left. If they no longer fit the rules, fresh ones from the game's demo."""
    with suppress(Invalid):
        if given:
            return [read_sheet(rules, id, data) for id, data in given.items()]
    demo = rules.demo()
    with suppress(Invalid):
        return [read_sheet(rules, id, data) for id, data in (demo.sheets if demo else {"one": {}, "two": {}}).items()]
    return []


def _fitting(rules: Ruleset, field: Field) -> list[Sheet]:
    item = field.item if isinstance(field, ListOf) else field
    return [it for it in rules.records.all(Sheet) if isinstance(item, SheetInput) and isinstance(it, item.kinds)]
