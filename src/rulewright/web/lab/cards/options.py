"""The forms on the lab's cards of rules."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rulewright.catalog import game
from rulewright.common.plain_data import as_json
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import TableOf
from rulewright.core.schema.hints import fields_of
from rulewright.reports.differences import same_game
from rulewright.web.lab.cards.card import RulesCard
from rulewright.web.lab.cards.editor import Editor
from rulewright.web.lab.forms import Form, Forms, form_of
from rulewright.web.pages.controls import control


class CardForms(Struct):
    form: Form
    editor: Editor
    aside: dict[str, Any]
    fits_table: bool


def card_forms(card: RulesCard, asked: Forms, at_table: Ruleset) -> CardForms:
    editor = Editor(card)
    form = _options_form(card, game(card.rules)(), asked)
    return CardForms(form, editor, card.set_aside(), same_game(at_table, editor.rules))


def _options_form(card: RulesCard, game: Ruleset, asked: Forms) -> Form:
    """A card's options, with those that bear on the question first."""
    own, controls = as_json(game.options), []
    for name, field in fields_of(type(game.options)).items():
        value = card.options.get(name, own[name])
        if isinstance(field, TableOf):
            value = {key: entry for key, entry in (own[name] | value).items() if entry is not None}
        controls.append(control(field, value))
        controls[-1].unsent, controls[-1].required = (own[name],), False
    tables = [each for each in controls if each.kind in ("list", "table", "group")]
    simple = [each for each in controls if each not in tables]
    relevant = asked.question.about if asked.question else _relevant(game, list(asked.step_actions))
    form = form_of(card.label, card.rules, simple, [*relevant, *card.options])
    form.tables = tables
    return form


def _relevant(game: Ruleset, actions: Sequence[str]) -> list[str]:
    """The options that the game's own questions tie to these actions."""
    alike = (
        each for each in game.questions() if all(step.get("action") in actions for step in each.ask.get("steps", ()))
    )
    return [name for question in alike for name in question.about]
