"""The forms on the lab's cards of rules."""

from collections.abc import Sequence

from rulewright.core.fields import TableOf
from rulewright.core.hints import fields_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import as_json
from rulewright.web.lab.forms import Form, Forms, form_of
from rulewright.web.lab.rules_card import RulesCard
from rulewright.web.pages.controls import control


def rules_form(card: RulesCard, asked: Forms) -> Form:
    """A card's options, with those that bear on the question first."""
    game = card.game()
    own, controls = as_json(game.options), []
    for name, field in fields_of(type(game.options)).items():
        value = card.options.get(name, own[name])
        controls.append(control(field, own[name] | value if isinstance(field, TableOf) else value))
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
