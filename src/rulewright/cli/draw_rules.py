"""Draws what a game can do: its actions, fields, options and rulings, each with where it comes from."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulewright.cli.action_command import explain
from rulewright.cli.action_inputs import flag_for, usage
from rulewright.cli.assignments import as_typed
from rulewright.cli.names import pick
from rulewright.cli.typeset import Row, fit, text, titled
from rulewright.core.actions import Action
from rulewright.core.fields import Basis, Field
from rulewright.core.hints import fields_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import as_json

BASES: dict[Basis, tuple[str, str]] = {
    "source": ("source text", "green"),
    "base": ("base game", "blue"),
    "inferred": ("inferred", "yellow"),
    "ruling": ("ruling", "magenta"),
}
_KEY = """
source text: as its author wrote it
base game: from the game that it builds on
inferred: by analogy with another rule
ruling: our reading of a silence
"""
_PARTS = ("actions", "sheets", "options", "rulings")


def whole_game(rules: Ruleset, room: int) -> Iterator[str]:
    """Every topic, under the game's title and credit."""
    yield from fit(text(rules.title or rules.name, bold=True) + text(f"  {rules.name}\n{rules.credit}", dim=True), room)
    for part in _PARTS:
        yield from one_topic(rules, part, room)
    yield from fit(text(_KEY, dim=True), room)


def one_topic(rules: Ruleset, typed: str, room: int) -> Iterator[str]:
    """A part of the game, one action or one option."""

    def section(title: str, rows: Sequence[Row]) -> list[str]:
        return ["", text(title, bold=True), *titled(rows, room, indent=2)] if rows else []

    options, actions = fields_of(type(rules.options)), rules.actions()
    topic = pick("action or option", typed, [*_PARTS, *actions, *options])
    if topic == "actions":
        yield from section("Actions", [_action_row(action) for action in actions.values()])
    elif topic == "sheets":
        for name, kind in rules.sheet_kinds().items():
            yield from section(f"Fields of a {name}", [_field_row(it, rules) for it in fields_of(kind).values()])
    elif topic == "options":
        yield from section("Options", [option_row(field, rules) for field in options.values()])
    elif topic == "rulings":
        yield from section("Rulings", [(text(it.topic), _basis(it.basis), text(it.text)) for it in rules.rulings])
    elif topic in actions:
        action = actions[topic]
        yield from fit(text(f"{action.name} {usage(action)}  ", bold=True) + _basis(action.basis), room)
        yield from fit(text("\n\n".join(" ".join(part.split()) for part in action.doc.split("\n\n"))), room)
        yield from section("Inputs", [_field_row(field, rules) for field in action.inputs.values()])
        if action.outcome:
            yield from fit(text("\nOutcome: ", bold=True) + text(", ".join(action.outcome)), room)
    else:
        yield from titled([option_row(options[topic], rules, whole=True)], room)


def _action_row(action: Action) -> Row:
    flags = [f"--{flag_for(name)}" for name in action.inputs if name not in action.positional]
    inputs = " ".join(filter(None, [usage(action), *flags]))
    about = text(action.summary + " GM only." * action.gm) + text(inputs and f"\n{inputs}", dim=True)
    return text(action.name, fg="cyan"), _basis(action.basis), about


def _field_row(field: Field, rules: Ruleset) -> Row:
    """Most fields and inputs stand on their action's or sheet's footing, so only the others are marked."""
    mark = "" if field.about.basis == "source" else f" ({_basis(field.about.basis)})"
    return text(field.name, fg="cyan"), text(explain(field, rules) or f"{field.label}.") + mark


def option_row(field: Field, rules: Ruleset, *, whole: bool = False) -> Row:
    """An option, its value in these rules, and what it does. A table is summed up unless it is wanted `whole`."""
    now, own = (as_json(getattr(options, field.name)) for options in (rules.options, type(rules).options))
    changed = "" if now == own else " (changed)" if _is_table(own) else f" (the game's is {as_typed(own)})"
    value = text(_shown(now, whole), bold=True) + text(changed, fg="yellow")
    about = value + ("\n" if _is_table(now) else "  ") + text(field.about.text)
    return text(field.name, fg="cyan"), _basis(field.about.basis), about


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, list) and any(isinstance(row, dict) for row in value))


def _shown(value: Any, whole: bool) -> str:
    if not _is_table(value):
        return as_typed(value)
    rows = value if isinstance(value, dict) else dict(enumerate(value, 1))
    if whole:
        return "\n".join(f"{key}: {as_typed(row)}" for key, row in rows.items())
    return ", ".join(value) if isinstance(value, dict) else f"{len(rows)} rows"


def _basis(basis: Basis) -> str:
    words, colour = BASES[basis]
    return text(words, fg=colour)
