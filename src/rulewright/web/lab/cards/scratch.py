"""Trying a card's rules on scratch sheets, which belong to no campaign."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Struct

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.core.described import action_named, actions_of
from rulewright.core.run.choices import Choice, NeedChoice
from rulewright.core.run.performing import perform
from rulewright.core.schema.fields import About, Flag, Number
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Random
from rulewright.house_rules.compiler.sheets import added_fields
from rulewright.web.lab.cards.card import RulesCard, Scratch
from rulewright.web.lab.cards.examples import example_args, fitting, with_example_sheets
from rulewright.web.pages.controls import Control, control, default_of

_LINES = 4
"""How many tries stay on the page."""


class Try(Struct, frozen=True):
    lines: tuple[Annotated[str, About(high=100_000)], ...] = ()
    """What the earlier ones told."""
    seed: str = ""
    """Set to play the action. The same seed gives the same dice, so a choice can be answered after seeing them."""
    choices: tuple[Any, ...] = ()


class TryOut:
    """Plays the action if it is asked to, and makes the forms for the next try."""

    def __init__(self, card: RulesCard, asked: Try) -> None:
        rules, scratch = card.choice().make(), card.scratch or Scratch()
        own = [name for draft in card.mechanics for name in draft.actions]
        names = [name for name in (*own, *actions_of(rules)) if name in actions_of(rules)]
        self.actions = [action_named(rules, name) for name in dict.fromkeys(names)]
        if not own and all(action.common for action in self.actions):
            raise Invalid("There is nothing to try yet. Add an action.")
        self.action = actions_of(rules).get(scratch.action, self.actions[0])
        self.rules = with_example_sheets(rules, scratch.sheets)
        self._fresh = {sheet.id: sheet.to_json() for sheet in with_example_sheets(rules).records.all(Sheet)}
        self.args = example_args(self.rules, self.action)
        for name in scratch.args.keys() & self.action.inputs.keys():
            value = scratch.args[name]
            is_gone = name in self.action.sheet_inputs and isinstance(value, str) and value not in self._fresh
            self.args |= {} if is_gone else {name: value}
        self.lines = list(asked.lines)
        self.problem, self.so_far = "", ""
        self.choice: Choice | None = None
        if asked.seed:
            self._play(asked)

    def _play(self, asked: Try) -> None:
        playing = self.rules.using(Random(asked.seed), choices=asked.choices)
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
        sheets = {
            sheet.id: {name: value for name, value in sheet.to_json().items() if value != self._fresh[sheet.id][name]}
            for sheet in self.rules.records.all(Sheet)
            if sheet.id in self._fresh
        }
        return Scratch(self.action.name, self.args, {id: changes for id, changes in sheets.items() if changes})

    def inputs(self) -> tuple[list[Control], list[Control]]:
        """The controls of the inputs that the action needs, and of the rest."""
        needed: list[Control] = []
        rest: list[Control] = []
        for name, field in self.action.inputs.items():
            sheets = [(sheet.id, sheet.name) for sheet in fitting(self.rules, field)]
            made = control(field, self.args.get(name, default_of(field)), sheets or None, nested=True)
            made.unsent, made.help = (default_of(field),), ""
            (needed if field.required else rest).append(made)
        return needed, rest

    def sheets(self) -> Iterator[tuple[Sheet, list[Control], list[Control]]]:
        """Each sheet in the action, with the controls of the card's own numbers, and of its others."""
        for sheet in self.rules.records.all(Sheet):
            if any(sheet.id == it or (isinstance(it, list) and sheet.id in it) for it in self.args.values()):
                own: list[Control] = []
                others: list[Control] = []
                for field in (it for it in fields_of(type(sheet)).values() if isinstance(it, Number | Flag)):
                    made = control(field, getattr(sheet, field.name), nested=True)
                    made.unsent, made.help = (self._fresh.get(sheet.id, {}).get(field.name),), ""
                    (own if field.name in added_fields(type(sheet)) else others).append(made)
                yield sheet, own, others
