"""Reads a definition back in plain sentences, for the lab and for Before and Now."""

from collections.abc import Mapping
from typing import Any

from rulewright.common.words import listed, titled
from rulewright.core.described import actions_of, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.expressions import Binary, Call, Literal, Logic, Node, Path
from rulewright.expressions.nodes import ARITHMETIC
from rulewright.house_rules.compiler.counters import counter
from rulewright.house_rules.compiler.scope import expression
from rulewright.house_rules.format.definition import Definition
from rulewright.house_rules.format.shape import kind_of, one_or_more

Entry = Mapping[str, Any]
Names = Mapping[str, str]
"""What to call some of the names in an expression."""

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "%": "modulo"}
_COMPARISONS = {
    "==": "is",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
    "has": "includes",
}


def sentences(rules: Ruleset, definition: Definition) -> dict[tuple[str, str | int], str]:
    """What each field, action and hook of a checked definition does, by its place."""
    kinds = [name for name, kind in sheet_kinds(rules).items() if kind.in_everyone]
    labels = {name: action.label for name, action in actions_of(rules).items()}
    said: dict[tuple[str, str | int], str] = {}
    for name, entry in definition.get("fields", {}).items():
        said["fields", name] = _field(name, entry, kinds)
    for name, entry in definition.get("actions", {}).items():
        said["actions", name] = _action(name, entry, kinds)
    for part in ("before", "after"):
        for index, entry in enumerate(definition.get(part, ())):
            said[part, index] = _hook(part, entry, kinds, labels)
    return said


def in_english(node: Node, names: Names) -> str:
    """An expression in words: `kid.ticks >= 5` is "the kid's Ticks is at least 5"."""
    match node:
        case Literal(value):
            return f"“{value}”" if isinstance(value, str) else str(value).replace("-", "−")
        case Path("", word):
            return names.get(word, word.replace("_", " "))
        case Path("outcome", field):
            return f"the {field.replace('_', ' ')}"
        case Path("options", field):
            return f"the option {titled(field)}"
        case Path(owner, field):
            return f"{names.get(owner, 'the ' + owner.replace('_', ' '))}'s {titled(field)}"
        case Call("max" | "min" as function, parts):
            best = ("higher", "highest") if function == "max" else ("lower", "lowest")
            return f"the {best[len(parts) > 2]} of {listed(_grouped(part, names, Binary) for part in parts)}"
        case Call(_, parts):
            return f"the size of {_grouped(parts[0], names, Binary)}"
        case Logic("not", (part,)):
            return f"it is not so that {_claim(part, names)}"
        case Logic(word, parts):
            return f" {word} ".join(_claim(part, names) for part in parts)
        case Binary(sign, left, right) if sign in ARITHMETIC:
            runs_on = isinstance(left, Binary) and left.sign in ("+", "-", "*") and sign in ("+", "-")
            first = in_english(left, names) if runs_on else _grouped(left, names, (Binary, Call, Logic))
            rounded = " (rounded down)" if sign == "/" else ""
            return f"{first} {_SIGNS[sign]} {_grouped(right, names, (Binary, Call, Logic))}{rounded}"
    assert isinstance(node, Binary)
    return f"{_grouped(node.left, names, Logic)} {_COMPARISONS[node.sign]} {_grouped(node.right, names, Logic)}"


def _field(name: str, entry: Entry, kinds: list[str]) -> str:
    """Such as "Every kid has Luck, from 0 to 3, starting at 2." `kinds` are the game's kinds of sheet."""
    made = counter(name, entry)
    span = f"from {made.low:,} to {made.high:,}" if "high" in entry else f"of {made.low:,} or more"
    who = listed(one_or_more(entry.get("kinds", kinds)))
    return f"Every {who} has {made.label}, a number {span}, starting at {made.start:,}."


def _action(name: str, entry: Entry, kinds: list[str]) -> str:
    """Such as "A kid can use Rub charm, if the kid's Luck is over 0. Roll 1d4, and call it calm." """
    own = one_or_more(entry.get("kinds", kinds))
    noun = own[0] if len(own) == 1 else "character"
    names, label = {"who": f"the {noun}"}, entry.get("label", titled(name))
    start = f"The GM can use {label} on any {noun}" if entry.get("gm") else f"Any {noun} can use {label}"
    inputs = listed(f"{each.replace('_', ' ')} ({_input(kind)})" for each, kind in entry.get("inputs", {}).items())
    given = f", giving {inputs}" if inputs else ""
    needs = f", if {_condition(entry['needs'], names)}" if "needs" in entry else ""
    return " ".join([f"{start}{given}{needs}.", *(_capital(_step(step, names)) for step in entry.get("steps", ()))])


def _hook(part: str, entry: Entry, kinds: list[str], labels: Mapping[str, str]) -> str:
    """Such as "After Fear check, if the result is success: the kid's Ticks goes up by 1." """
    names = {"who": f"the {kinds[0] if len(kinds) == 1 else 'character'}"}
    actions = listed((labels.get(name, titled(name)) for name in one_or_more(entry["action"])), "or")
    when = f", if {_condition(entry['when'], names)}" if "when" in entry else ""
    said = [_step(step, names) for step in entry.get("steps", ())]
    said += [f"{_change(Path('', name), value, names, 'its ')}." for name, value in entry.get("args", {}).items()]
    return " ".join([f"{part.capitalize()} {actions}{when}: {said[0]}", *map(_capital, said[1:])])


def _step(step: Entry, names: Names) -> str:
    called = f", and call it {step['as'].replace('_', ' ')}" if "as" in step else ""
    match kind_of(step):
        case "roll":
            said = f"roll {step['roll']}{called}"
        case "value":
            said = f"work out {_value(step['value'], names)}{called}"
        case "set":
            said = _change(expression(step["set"]), step["to"], names)
        case "choose":
            options = listed(
                (str(each).lower() if isinstance(each, bool) else str(each) for each in step["among"]), "or"
            )
            said = f"ask “{step['choose']}” ({options}){called.replace(' it ', ' the reply ')}"
        case "play":
            args = listed(f"{_value(value, names)} as {name}" for name, value in step.get("args", {}).items())
            said = f"play {titled(step['play'])}{f' with {args}' if args else ''}{called}"
        case "say":
            said = f"say “{step['say']}”"
        case _:
            said = "take the action back and play it again, with new dice"
    if "when" in step:
        said = f"if {_condition(step['when'], names)}, {said}"
    return said if said.endswith((".”", "!”", "?”")) else f"{said}."


def _change(target: Node, value: Any, names: Names, prefix: str = "") -> str:
    what = prefix + in_english(target, names)
    node = None if isinstance(value, list) else expression(value)
    if isinstance(node, Binary) and node.left == target and node.sign in ("+", "-"):
        return f"{what} goes {'up' if node.sign == '+' else 'down'} by {in_english(node.right, names)}"
    return f"{what} becomes {_value(value, names)}"


def _value(value: Any, names: Names) -> str:
    values = value if isinstance(value, list) else [value]
    return listed(in_english(expression(each), names) for each in values) or "nothing"


def _condition(value: Any, names: Names) -> str:
    node = expression(value)
    return in_english(node, names) if isinstance(node, Logic) else _claim(node, names)


def _claim(node: Node, names: Names) -> str:
    if isinstance(node, Path):
        return f"{in_english(node, names)} is true"
    return _grouped(node, names, Logic if isinstance(node, Logic) and node.word != "not" else ())


def _grouped(node: Node, names: Names, kinds: Any) -> str:
    return f"({in_english(node, names)})" if isinstance(node, kinds) else in_english(node, names)


def _input(kind: Any) -> str:
    return listed(kind, "or") if isinstance(kind, list) else "yes or no" if kind == "flag" else f"a {kind}"


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
