"""Draws what a game can do: its actions, fields, options and rulings, each with where it comes from."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulewright.cli.action_command import explain
from rulewright.cli.parse.action_inputs import flag_for, usage
from rulewright.cli.parse.assignments import as_typed
from rulewright.cli.parse.names import matches, pick
from rulewright.cli.render.output import text
from rulewright.cli.render.tables import Row, definitions
from rulewright.common.plain_data import as_json
from rulewright.core.described import actions_of, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Basis, Field
from rulewright.core.schema.hints import fields_of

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
_PARTS = ("actions", "sheets", "options", "house-rules", "rulings")


def whole_game(rules: Ruleset, mechanics: dict[str, Any]) -> Iterator[str]:
    """Every topic, under the game's title and credit."""
    yield text(rules.title or rules.name, "bold") + text(f"  {rules.name}\n{rules.credit}", "dim")
    for part in _PARTS:
        yield from one_topic(rules, mechanics, part)
    yield text(_KEY, "dim")


def one_topic(rules: Ruleset, mechanics: dict[str, Any], typed: str) -> Iterator[str]:
    """A part of the game, or one action, option or field."""

    def section(title: str, rows: Sequence[Row]) -> list[str]:
        return ["", text(title, "bold"), definitions(rows, indent=2)] if rows else []

    options, actions = fields_of(type(rules.options)), actions_of(rules)
    fields = {name: field for kind in sheet_kinds(rules).values() for name, field in fields_of(kind).items()}
    known = [*_PARTS, *actions, *options]
    topic = pick("action, option or field", typed, known if matches(typed, known) else [*known, *fields])
    if topic == "actions":
        yield from section("Actions", [_action_row(action) for action in actions.values()])
    elif topic == "sheets":
        for name, kind in sheet_kinds(rules).items():
            yield from section(f"Fields of a {name}", [_field_row(it, rules) for it in fields_of(kind).values()])
    elif topic == "options":
        yield from section("Options", [option_row(field, rules) for field in options.values()])
    elif topic == "house-rules":
        yield from section("House rules", _house_rules(rules, mechanics))
    elif topic == "rulings":
        yield from section("Rulings", [(text(it.topic), _basis(it.basis), text(it.text)) for it in rules.rulings])
    elif topic in actions:
        action = actions[topic]
        yield text(f"{action.name} {usage(action)}  ", "bold") + _basis(action.basis)
        yield text("\n\n".join(" ".join(part.split()) for part in action.doc.split("\n\n")))
        yield from section("House rules", _house_rules(rules, mechanics, topic))
        yield from section("Inputs", [_field_row(field, rules) for field in action.inputs.values()])
        if action.outcome:
            yield text("\nOutcome: ", "bold") + text(", ".join(action.outcome))
    elif topic in options:
        yield definitions([option_row(options[topic], rules, whole=True)])
    else:
        yield definitions([_field_row(fields[topic], rules)])


def _house_rules(rules: Ruleset, mechanics: dict[str, Any], action: str = "") -> list[Row]:
    """What a house-rule file adds, in sentences: all of it, or what concerns one action."""
    if not mechanics:
        return []
    from rulewright.house_rules.format.sentences import sentences
    from rulewright.house_rules.format.shape import HOOKS, one_or_more

    rows: list[Row] = []
    for (part, name), sentence in sentences(rules, mechanics).items():
        about = one_or_more(mechanics[part][name]["action"]) if part in HOOKS else [name] * (part == "actions")
        if not action or action in about:
            rows.append((text(name if name and isinstance(name, str) else part, "cyan"), text(sentence)))
    return rows


def _action_row(action: Action) -> Row:
    flags = [f"--{flag_for(name)}" for name in action.inputs if name not in action.positional]
    inputs = " ".join(filter(None, [usage(action), *flags]))
    about = text(action.summary + (" GM only." if action.gm else "")) + text(f"\n{inputs}" if inputs else "", "dim")
    return text(action.name, "cyan"), _basis(action.basis), about


def _field_row(field: Field, rules: Ruleset) -> Row:
    """Only a field that does not come from the source text is marked."""
    mark = "" if field.about.basis == "source" else text(" (") + _basis(field.about.basis) + ")"
    return text(field.name, "cyan"), text(explain(field, rules) or f"{field.label}.") + mark


def option_row(field: Field, rules: Ruleset, *, whole: bool = False) -> Row:
    """An option, its value in these rules, and what it does. A table is summed up unless it is wanted `whole`."""
    now, own = (as_json(getattr(options, field.name)) for options in (rules.options, type(rules).options))
    changed = "" if now == own else " (changed)" if _is_table(own) else f" (the game's is {as_typed(own)})"
    value = text(_shown(now, whole), "bold") + text(changed, "yellow")
    about = value + ("\n" if _is_table(now) else "  ") + text(field.about.text)
    return text(field.name, "cyan"), _basis(field.about.basis), about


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
    return text(words, colour)
