"""What differs between two versions of a game, in the words of their own docstrings and descriptions."""

import inspect
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, Literal

from msgspec import Struct

from rulewright.common.plain_data import as_json
from rulewright.common.words import listed, titled
from rulewright.core.described import action_named, actions_of, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Field
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules.compiler.ruleset import definition_of, without_mechanics
from rulewright.house_rules.format.sentences import sentences
from rulewright.house_rules.format.shape import PARTS, one_or_more

_ABSENT: Any = object()


class Difference(Struct, frozen=True):
    """One thing that differs. `before` or `now` is empty if that version lacks it."""

    kind: Literal["mechanic", "action", "rule", "option", "field"]
    name: str
    """As in the code, which is how a game's questions refer to it."""
    title: str
    before: str
    now: str
    about: str = ""


def same_game(before: Ruleset, now: Ruleset) -> bool:
    """Whether they share any rules beyond those that every game has."""
    shared = set(type(without_mechanics(before)).__mro__) & set(type(without_mechanics(now)).__mro__)
    return any(issubclass(each, Ruleset) and each is not Ruleset for each in shared)


def differences(before: Ruleset, now: Ruleset) -> list[Difference]:
    """House-rule mechanics first, then actions, smaller rules, options and the fields of sheets."""
    old, new = without_mechanics(before), without_mechanics(now)
    rules = sorted(_rules(old, new), key=lambda each: each.kind != "action")
    return [*_mechanics(before, now), *rules, *_options(old, new), *_fields(old, new)]


def _mechanics(before: Ruleset, now: Ruleset) -> Iterator[Difference]:
    old, new = _mechanics_in_words(before), _mechanics_in_words(now)
    for key in new | old:
        if old.get(key) == new.get(key):
            continue
        part, *names = key
        title, about, _ = new.get(key) or old[key]
        was, becomes = (said[key][2] if key in said else "" for said in (old, new))
        if part == "actions":  # one side may have the game's own
            was, becomes = was or _games_own(before, names[0]), becomes or _games_own(now, names[0])
        if part == "hooks":
            was, becomes = _with_hooks(before, names, was), _with_hooks(now, names, becomes)
        yield Difference("mechanic", names[0].replace("-", "_"), title, was, becomes, about)


def _mechanics_in_words(rules: Ruleset) -> dict[tuple[str, ...], tuple[str, str, str]]:
    """The title, help and sentences of each entry, and of the hooks on each set of actions."""
    definition, found = definition_of(rules), dict[tuple[str, ...], tuple[str, str, str]]()
    for (part, name), sentence in sentences(rules, definition).items():
        if part in ("new_options", "demo", "questions"):  # options are told apart, and the others change no rule
            continue
        entry = definition[part][name] if name != "" else {"label": PARTS[part].title}
        if isinstance(name, str):
            found[part, name] = entry.get("label", titled(name)), entry.get("help", ""), sentence
            continue
        actions = one_or_more(entry["action"])
        title, _, earlier = found.get(
            ("hooks", *actions), (listed(action_named(rules, a).label for a in actions), "", "")
        )
        said = f"{entry['help']} {sentence}" if entry.get("help") else sentence
        found["hooks", *actions] = title, "", f"{earlier}\n{said}".lstrip()
    return found


def _games_own(rules: Ruleset, action: str) -> str:
    return actions_of(rules)[action].summary if action in actions_of(rules) else ""


def _with_hooks(rules: Ruleset, actions: list[str], hooks: str) -> str:
    if not all(name in actions_of(rules) for name in actions):
        return ""
    own = action_named(rules, actions[0]).summary if len(actions) == 1 else ""
    return f"{own}\n{hooks}".strip() or "As the game has it, with nothing added."


def _rules(before: Ruleset, now: Ruleset) -> Iterator[Difference]:
    old, new = _methods(before), _methods(now)
    for name in new | old:
        if old.get(name) is new.get(name):
            continue
        was, becomes = _summary(old.get(name)), _summary(new.get(name))
        if was == becomes and name in old and name in new:
            becomes = "Rewritten, with no new description."
        elif name in old and name in new:
            was, becomes = was or "No description.", becomes or "Rewritten, with no description."
        action = getattr(new.get(name) or old[name], "action", None)
        if was or becomes:  # an undescribed helper that only one side has is told by the rule that calls it
            yield Difference(
                "action" if action else "rule", name, action.label if action else titled(name), was, becomes
            )


def _methods(rules: Ruleset) -> dict[str, Any]:
    """A game's rules in the order written. The hooks that every game has, such as its layout, are not rules."""
    cls = type(rules)
    names = (name for owner in cls.__mro__ for name in vars(owner) if not name.startswith("_"))
    found = {name: getattr(cls, name) for name in names}
    return {
        name: method
        for name, method in found.items()
        if inspect.isfunction(method) and (hasattr(method, "action") or not hasattr(Ruleset, name))
    }


def _summary(method: Any) -> str:
    if hasattr(method, "action"):
        return str(method.action.summary or "No description.")
    return " ".join(inspect.cleandoc((method and method.__doc__) or "").partition("\n\n")[0].split())


def _options(before: Ruleset, now: Ruleset) -> Iterator[Difference]:
    old, new = as_json(before.options), as_json(now.options)
    for name, field in (fields_of(type(before.options)) | fields_of(type(now.options))).items():
        was, becomes = old.get(name, _ABSENT), new.get(name, _ABSENT)
        if was != becomes:
            yield Difference("option", name, field.label, *_contrast(was, becomes), about=field.about.text)


def _contrast(was: Any, becomes: Any) -> tuple[str, str]:
    """Two values in words. Of two tables, only the rows that differ, one a line."""
    rows: list[tuple[str, Any, Any]]
    if isinstance(was, dict) and isinstance(becomes, dict):
        rows = [(name, was.get(name, _ABSENT), becomes.get(name, _ABSENT)) for name in was | becomes]
    elif isinstance(was, list) and isinstance(becomes, list) and any(isinstance(row, dict) for row in was + becomes):
        rows = [(f"Row {at}", *pair) for at, pair in enumerate(zip_longest(was, becomes, fillvalue=_ABSENT), 1)]
    else:
        return _value(was), _value(becomes)
    rows = [row for row in rows if row[1] != row[2]]
    old = [f"{name}: {_row(mine, other)}" for name, mine, other in rows if mine is not _ABSENT]
    new = [f"{name}: {_row(mine, other)}" for name, other, mine in rows if mine is not _ABSENT]
    return "\n".join(old) or "Not in the table.", "\n".join(new) or "Not in the table."


def _row(mine: Any, other: Any) -> str:
    """A row without its blanks, unless the other version fills them."""
    if not isinstance(mine, dict):
        return _value(mine)
    other = other if isinstance(other, dict) else {}
    return _value({name: value for name, value in mine.items() if value or other.get(name)})


def _value(value: Any) -> str:
    if value is _ABSENT:
        return ""
    if isinstance(value, dict):
        return ", ".join(f"{name.replace('_', ' ')} {_value(item)}" for name, item in value.items()) or "none"
    if isinstance(value, list) and value:
        return ", ".join(f"({_row(item, None)})" if isinstance(item, dict) else _value(item) for item in value)
    return in_words(value)


def _fields(before: Ruleset, now: Ruleset) -> Iterator[Difference]:
    old, new = _sheet_fields(before), _sheet_fields(now)
    for (kind, name), field in (old | new).items():
        had, has = (kind, name) in old, (kind, name) in new
        if had != has:
            words = f"On a {kind}'s sheet."
            was, becomes = (words, "") if had else ("", words)
            yield Difference("field", name, field.label, was, becomes, field.about.text)


def _sheet_fields(rules: Ruleset) -> dict[tuple[str, str], Field]:
    kinds = sheet_kinds(rules).items()
    return {(kind, name): field for kind, sheet in kinds for name, field in fields_of(sheet).items()}
