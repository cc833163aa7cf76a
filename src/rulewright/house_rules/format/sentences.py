"""Reads a definition back in plain sentences, for the lab and for Before and Now."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.common.words import counted, listed, titled
from rulewright.core.described import actions_of, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.hints import fields_of
from rulewright.expressions.nodes import Binary, Node, Path
from rulewright.house_rules.format.english import Names, condition_in_english, in_english
from rulewright.house_rules.format.shape import Definition, Entry, entries, in_full, kind_of, one_or_more, type_of
from rulewright.house_rules.format.terms import expression, pieces

_TYPES = {"flag": "yes or no", "text": "some text", "numbers": "a list of numbers", "words": "a list of words"}


def sentences(rules: Ruleset, definition: Definition) -> dict[tuple[str, str | int], str]:
    """What each entry of a checked definition does, by its place. `rules` have been made with it."""
    return {(part, name): _sentence(rules, part, str(name), entry) for part, name, entry in entries(definition)}


def step_sentence(rules: Ruleset, entry: Entry, step: Entry) -> str:
    """What one of an entry's steps does, once its shape is checked."""
    return _steps({"steps": [step]}, {"who": f"the {_whose(rules, entry)[1]}"})


def _whose(rules: Ruleset, entry: Entry) -> tuple[list[str], str]:
    """The kinds of sheet that an entry is for, and what to call one."""
    kinds = one_or_more(entry.get("kinds", [name for name, kind in sheet_kinds(rules).items() if kind.in_everyone]))
    return kinds, kinds[0] if len(kinds) == 1 else "character"


def _sentence(rules: Ruleset, part: str, name: str, entry: Entry) -> str:
    (kinds, noun), label = _whose(rules, entry), entry.get("label", titled(name))
    names, labels = {"who": f"the {noun}"}, {name: action.label for name, action in actions_of(rules).items()}
    was = f" It used to be called {titled(one_or_more(entry['was'])[-1])}." if "was" in entry else ""
    match part:
        case "kinds":
            return f"A sheet can be a {name}.{was}"
        case "new_options":
            usual = entry.get("default", getattr(type(rules).options, name, None))
            return f"{label} is an option: {_type(entry)}, usually {_plain(usual)}."
        case "fields":
            return _field(rules, name, entry, kinds) + was
        case "values":
            instead = "In place of the game's own, a" if entry.get("replace") else "A"
            return f"{instead} {noun}'s {label} is worked out as: {_value(entry['is'], names)}."
        case "tables":
            return f"The table {label} gives, {'; '.join(_rows(entry['rows']))}."
        case "rules":
            return f"{label} is a rule for steps to use{_inputs(entry, ', given')}. {_steps(entry, names)}"
        case "actions":
            return _action(entry.get("label", labels.get(name, label)), entry, noun, names)
        case "remove":
            return _removed(entry)
        case "demo":
            sheets = listed(sheet.get("name", id) for id, sheet in entry["sheets"].items()) or "nobody"
            scene = f", and a scene of {counted(len(entry['scene']), 'move')}" if entry.get("scene") else ""
            return f"The demo has {sheets}{scene}."
        case "questions":
            return _question(entry, labels)
    return _hook(part, entry, names, labels)


def _field(rules: Ruleset, name: str, entry: Entry, kinds: list[str]) -> str:
    """Such as "Every kid has Luck, a number from 0 to 3, starting at 2." """
    having = {each: kind for each, kind in sheet_kinds(rules).items() if each in kinds and name in fields_of(kind)}
    if not having:
        return f"{titled(name)} is on no sheet."
    kind = next(iter(having.values()))
    field = fields_of(kind)[name]
    if name in fields_of(getattr(kind, "_plain", kind)):
        return f"A new {listed(having, 'or')}'s {field.label} starts at {_plain(field.default)}."
    start = "empty" if field.default in ("", ()) else f"at {_plain(field.default)}"
    what = _type({"low": 0, **entry} if type_of(entry) == "number" else entry)
    return f"Every {listed(having)} has {field.label}, {what}, starting {start}."


def _type(entry: Entry) -> str:
    if (name := type_of(entry)) == "word":
        return listed(entry["among"], "or")
    if "low" in entry and "high" in entry:
        span = f" from {entry['low']:,} to {entry['high']:,}"
    else:
        span = "".join(
            f" of {entry[end]:,} or {way}" for end, way in (("low", "more"), ("high", "less")) if end in entry
        )
    return _TYPES.get(name, f"a {name}") + span


def _rows(rows: list[Entry]) -> list[str]:
    said, upto = [], 0
    for index, row in enumerate(rows):
        upto = row.get("upto", upto + 1)
        numbers = f"up to {upto}" if index + 1 < len(rows) else "above that" if index else "any number"
        cells = listed(f"{name.replace('_', ' ')} {_plain(cell)}" for name, cell in row.items() if name != "upto")
        said.append(f"for {numbers}: {cells or 'nothing'}")
    return said


def _action(label: str, entry: Entry, noun: str, names: Names) -> str:
    """Such as "Any kid can use Rub charm, if the kid's Luck is over 0. Roll 1d4, and call it calm." """
    if entry.get("replace"):
        start = f"{label} is played this way in place of the game's{_inputs(entry, ', also giving')}"
    else:
        start = f"The GM can use {label} on any {noun}" if entry.get("gm") else f"Any {noun} can use {label}"
        start += _inputs(entry, ", giving")
    needs = f", if {condition_in_english(entry['needs'], names)}" if "needs" in entry else ""
    return f"{start}{needs}. {_steps(entry, names)}"


def _inputs(entry: Entry, before: str) -> str:
    said = []
    for name, given in entry.get("inputs", {}).items():
        given = in_full("inputs", given)
        usual = f", usually {_plain(given['default'])}" if "default" in given else ", if any" * given.get("optional", 0)
        by = ", from the GM" if given.get("gm", given.get("scene")) else ""
        said.append(f"{name.replace('_', ' ')} ({_type(given)}{usual}{by})")
    return f"{before} {listed(said)}" if said else ""


def _hook(part: str, entry: Entry, names: Names, labels: Mapping[str, str]) -> str:
    """Such as "After Fear check, if the result is success: the kid's Ticks goes up by 1." """
    actions = listed((labels.get(name, titled(name)) for name in one_or_more(entry["action"])), "or")
    when = f", if {condition_in_english(entry['when'], names)}" if "when" in entry else ""
    said = [_stopped(_step(step, names)) for step in entry.get("steps", ())]
    said += [f"{_change(Path('', name), value, names, 'its ')}." for name, value in entry.get("args", {}).items()]
    return " ".join([f"{part.capitalize()} {actions}{when}: {said[0]}", *map(_capital, said[1:])])


def _removed(entry: Entry) -> str:
    said = [f"the action {titled(name)}" for name in one_or_more(entry.get("actions", []))]
    said += [f"{titled(name)} from every sheet" for name in one_or_more(entry.get("fields", []))]
    for action, _, name in (path.partition(".") for path in one_or_more(entry.get("inputs", []))):
        said.append(f"{titled(name)} from {titled(action)}")
    return f"The rules take out {listed(said) or 'nothing'}."


def _question(entry: Entry, labels: Mapping[str, str]) -> str:
    names = [each["action"] for step in entry["steps"] for each in step.get("one_of") or [step] if "action" in each]
    played = listed(labels.get(name, titled(name)) for name in dict.fromkeys(names))
    rounds = f", for {counted(entry['repeat'], 'round')}" if "repeat" in entry else ""
    until = f", until {condition_in_english(entry['until'], {})}" if "until" in entry else ""
    measure = f", and measures {listed(map(str, one_or_more(entry['measure'])))}" if "measure" in entry else ""
    return f"“{entry['title']}” plays {played}{rounds}{until}{measure}."


def _steps(entry: Entry, names: Names) -> str:
    return " ".join(_capital(_stopped(_step(step, names))) for step in entry.get("steps", ()))


def _step(step: Entry, names: Names) -> str:
    called = f", and call it {step['as'].replace('_', ' ')}" if "as" in step else ""
    args = listed(f"{_value(value, names)} as {name}" for name, value in step.get("args", {}).items())
    given = f" with {args}" if args else ""
    match kind := kind_of(step):
        case "roll":
            said = f"roll {step['roll']}{called}"
        case "value":
            said = f"work out {_value(step['value'], names)}{called}"
        case "look_up":
            table = titled(step["in"].removeprefix("options."))
            said = f"look up {_value(step['look_up'], names)} in {table}{called.replace(' it ', ' the row ')}"
        case "set":
            said = _change(expression(step["set"]), step["to"], names)
        case "add":
            said = f"add {_value(step['add'], names)} to {_value(step['to'], names)}"
        case "take":
            said = f"take {_value(step['take'], names)} from {_value(step['from'], names)}"
        case "choose":
            options = listed((str(it).lower() if isinstance(it, bool) else str(it) for it in step["among"]), "or")
            said = f"ask “{step['choose']}” ({options}){called.replace(' it ', ' the reply ')}"
        case "play":
            said = f"play {titled(step['play'])}{given}{called}"
        case "call":
            whose = f" for {_value(step['for'], names)}" if "for" in step else ""
            said = f"use the rule {titled(step['call'])}{whose}{given}{called}"
        case "repeat":
            inner = "; ".join(_step(each, names) for each in step["steps"])
            said = f"repeat {_value(step['repeat'], names)} times: ({inner})"
        case "say":
            said = f"say “{step['say']}”"
        case "tell" | "refuse":
            words = step[kind]
            with suppress(Invalid):  # a refusal's braces may be just text
                words = "".join(it if isinstance(it, str) else f"[{in_english(it, names)}]" for it in pieces(words))
            said = f"{'say' if kind == 'tell' else 'refuse, saying'} “{words}”"
        case _:
            said = "take the action back and play it again, with new dice"
    return f"if {condition_in_english(step['when'], names)}, {said}" if "when" in step else said


def _stopped(said: str) -> str:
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


def _plain(value: Any) -> str:
    return f"{value:,}" if type(value) is int else in_words(value)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
