"""What the forms for a card's counters, actions and hooks show: their choices, names, problems and sentences."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import id_from, titled
from rulewright.core.described import actions_of, sheet_kinds
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Flag, Group, ListOf, Number, SheetInput, TableOf, Text, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.house_rules.compiler.actions import signature_of
from rulewright.house_rules.compiler.ruleset import without_mechanics
from rulewright.house_rules.format.sentences import sentences
from rulewright.house_rules.steps.scope import Game, Scope
from rulewright.web.lab.cards.card import RulesCard, title_of
from rulewright.web.lab.cards.checking import Problem
from rulewright.web.lab.cards.drafts import Draft, Typed, definition_of, name_from, options_in
from rulewright.web.lab.cards.scratch import question_about

Names = dict[str, list[str]]
"""The names that an expression can use, each with the words that it can be."""


class DraftForm(Struct, kw_only=True):
    draft: Draft
    title: str
    problem: Problem | None
    sentence: str = ""
    question: dict[str, Any] | None = None
    """An odds question that shows what it does."""
    action: Action | None = None
    """The action that it is or belongs to, once that is known."""
    names: Names = {}
    made: list[Names] = []
    """The names that each step adds for those after it."""
    sheets: list[str] = []
    settable: list[tuple[str, str]] = []
    """The fields that a step can set, each with its label."""


class Editor:
    """The forms of one card."""

    def __init__(self, card: RulesCard) -> None:
        self.card, self.rules = card, card.game()
        self.kinds = list(sheet_kinds(self.rules))
        self.actions = actions_of(self.rules)
        self.playable = actions_of(without_mechanics(self.rules))
        self.forms = [self._form(*pair) for pair in zip(card.mechanics, card.problems(), strict=True)]

    def _form(self, draft: Draft, problem: Problem | None) -> DraftForm:
        labels = {name: action.label for name, action in self.actions.items()}
        form = DraftForm(draft=draft, title=title_of(draft, labels), problem=problem, action=self._action(draft))
        if problem is None:
            form.sentence = next(iter(sentences(self.rules, definition_of([draft])).values()))
            form.question = question_about(self.rules, draft)
        if form.action is not None:
            scope = Scope(
                Game(type(self.rules)),
                form.action.inputs,
                outcome=form.action.outcome if draft.part == "after" else None,
            )
            form.sheets = _sheets(scope, several=len(draft.actions) > 1)
            form.names = self._names(scope, form.sheets)
            form.made = [self._made_by(step) for step in draft.steps]
            form.settable = list(self._settable(scope, form.sheets))
        return form

    def _action(self, draft: Draft) -> Action | None:
        if draft.part != "actions":
            return self.actions.get(draft.actions[0]) if draft.actions else None
        with suppress(Invalid, TooBig, ValueError, IndexError):  # its inputs may be half made
            return signature_of(Game(type(self.rules)), "new", draft.entry())
        return signature_of(Game(type(self.rules)), "new", {})

    def _names(self, scope: Scope, sheets: list[str]) -> Names:
        names: Names = {}
        for owner in [*sheets, *(["outcome"] if scope.outcome is not None else [])]:
            names |= self._paths(owner, _newest_first(scope.fields(owner)))
        names |= {name: self._words(field) for name, field in scope.inputs.items()}
        return names | self._paths("options", scope.fields("options"))

    def _made_by(self, step: Typed) -> Names:
        name = name_from(str(step.get("as", "")))
        if "play" in step and name:
            action = self.playable.get(str(step["play"]))
            return self._paths(name, action.outcome if action else {})
        options = options_in(step.get("among", []))
        return {name: [each for each in options if isinstance(each, str)]} if name and isinstance(options, list) else {}

    def _paths(self, owner: str, fields: Mapping[str, Field]) -> Names:
        plain = {name: it for name, it in fields.items() if not isinstance(getattr(it, "item", it), Group)}
        return {f"{owner}.{name}": self._words(it) for name, it in plain.items() if not isinstance(it, TableOf)}

    def _words(self, field: Field) -> list[str]:
        field = field.item if isinstance(field, ListOf) else field
        if isinstance(field, Text) and field.about.among is not None and field.about.text == "":
            return list(dict.fromkeys(field.about.among(self.rules, None)))
        return list(field.choices) if isinstance(field, Word) else ["true", "false"] if isinstance(field, Flag) else []

    def _settable(self, scope: Scope, sheets: list[str]) -> Iterator[tuple[str, str]]:
        for owner in sheets:
            stored = {name: field for kind in scope.kinds(owner) for name, field in fields_of(kind).items()}
            for name, field in _newest_first(stored).items():
                if isinstance(field, Number | Flag | Word):
                    yield f"{owner}.{name}", field.label if len(sheets) == 1 else f"{titled(owner)}: {field.label}"

    def labelled(self, actions: Mapping[str, Action]) -> list[tuple[str, str]]:
        return [(name, action.label) for name, action in actions.items() if name != "set"]

    def new_step(self, kind: str, form: DraftForm) -> dict[str, Any]:
        """A new step, filled in as far as is likely to be right."""
        taken = {name_from(str(step.get("as", ""))) for step in form.draft.steps}
        starts: dict[str, dict[str, Any]] = {
            "set": {"set": form.settable[0][0] if form.settable else "", "by": "+", "to": "1"},
            "roll": {"roll": "1d6", "as": id_from("roll", taken)},
            "choose": {"among": "no, yes", "as": id_from("answer", taken)},
            "retry": {"retry": True},
        }
        return {"kind": kind, **starts.get(kind, {})}

    def inputs_of(self, action: Action | None) -> list[Field]:
        """The inputs that a step or hook can give an action, those that it needs first."""
        inputs = [] if action is None else list(action.inputs.values())
        return sorted((it for it in inputs if not isinstance(it, TableOf | Group)), key=lambda it: not it.required)

    def hint_for(self, field: Field, form: DraftForm) -> str:
        """An example of what to type for an input."""
        if isinstance(field, SheetInput):
            return next(iter(form.sheets), "")
        if isinstance(field, Whole):
            return f"{field.name} + 1" if field.name in form.names else "1"
        return next(iter(self._words(field)), "")

    def words_for(self, field: Field, form: DraftForm) -> list[str]:
        """What to offer first for an input."""
        return form.sheets if isinstance(getattr(field, "item", field), SheetInput) else self._words(field)


def _sheets(scope: Scope, *, several: bool) -> list[str]:
    """The names of the sheets at hand. A hook on several actions calls the first `who`, which they all understand."""
    names = [name for name in scope.sheets if name != "who" or "who" in scope.inputs]
    return ["who"] if several and names else names


def _newest_first(fields: Mapping[str, Field]) -> dict[str, Field]:
    """A house rule's own counters come first, and what every sheet has comes last."""
    every = {*fields_of(Sheet), "kind"}
    return dict(sorted(fields.items(), key=lambda pair: (pair[0] in every, pair[1].about.basis != "ruling")))
