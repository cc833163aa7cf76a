"""Reads an action's words and flags into the `action`, `args` and `each` of a request."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import takewhile
from typing import Any

from rulewright.cli.parse.assignments import as_typed, choices, read_assignments, read_value
from rulewright.cli.parse.names import expand, matches, new_sheet, pick, sheet_names, whole_matches
from rulewright.cli.parse.quoting import quote
from rulewright.common.errors import Invalid
from rulewright.common.words import listed, quoted
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, Flag, ListOf, Number, Position, SheetInput, TableOf, Text, Whole, Word
from rulewright.core.schema.from_text import input_from_text, is_dice, read_number, split_list
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet

Typed = dict[str, list[str]]
"""The words given for each input. With + or - after its name, they adjust the sheet's own field of that name."""

_TAKEN = {"dice", "ask", "seed", "choose", "secret", "reveal", "hidden", "json", "all", "help"}
_CUT_SHORT, _WHOLE = 1, 2
"""How well a word fits a name."""


def flag_for(name: str) -> str:
    """An input's flag, without its dashes. One whose name every command already uses becomes `input-NAME`."""
    return ("input-" if name in _TAKEN else "") + name.replace("_", "-")


def in_order(action: Action) -> list[Field]:
    """The inputs that may be typed in order, without their flags."""
    return [action.inputs[name] for name in action.positional if name in action.inputs]


def usage(action: Action) -> str:
    """The inputs that go in order, as help shows them: `TARGET... [AMOUNT]`."""
    fields, shown = in_order(action), []
    for field in fields:
        several = _takes_several(fields[1:]) and field.required and field.name == action.subject
        word = "NAME=VALUE" if isinstance(field, TableOf) else field.name.upper()
        word += "..." if several or isinstance(field, ListOf | TableOf) else ""
        shown.append(word if field.required else f"[{word}]")
    return " ".join(shown)


def full_usage(action: Action) -> str:
    """`usage`, and then the flags that can't be left out."""
    needed = [name for name, field in action.inputs.items() if field.required and name not in action.positional]
    return " ".join([usage(action), *(f"--{flag_for(name)} {name.upper()}" for name in needed)]).strip()


def place(action: Action, words: Sequence[str], rules: Ruleset, flagged: Typed, *, everyone: bool = False) -> Typed:
    """Give the words, in order, to the inputs that no flag has filled. A last text or list takes any spare ones."""
    left, flagged = _take_settings(action, words, flagged)
    fields = [each for each in in_order(action) if each.name not in flagged]
    fields = [each for each in fields if not (everyone and each.name == action.subject)]
    typed = dict(flagged)
    for index, field in enumerate(fields):
        later, count = fields[index + 1 :], 1
        if field.name == action.subject and _takes_several(later):
            count = _leading_sheets(action, left, later, rules)
        elif not later and isinstance(field, ListOf | TableOf | Text):
            count = len(left)
        elif not later and isinstance(field, Whole) and left and isinstance(read_number(left[0]), str):
            count = len(left)  # dice or a label, either of which may have spaces
        if left:
            typed[field.name], left = left[:count], left[count:]
    if everyone and (left or action.subject in flagged):
        raise Invalid("Give names or --all, not both.")
    if left:
        raise Invalid(f"{quoted(left[0])} is one word too many. Type: {action.name} {full_usage(action)}".strip())
    return typed


def _take_settings(action: Action, words: Sequence[str], flagged: Typed) -> tuple[list[str], Typed]:
    """`INPUT=VALUE` stands for a flag, as in `add` and `amend`, unless the words could be free text or a table."""
    if any(isinstance(it, TableOf) or (isinstance(it, Text) and not it.about.among) for it in in_order(action)):
        return list(words), flagged
    left, typed = [], dict(flagged)
    for word in words:
        if setting := re.fullmatch(r"(\w[\w-]*?)([-+]?)=(.*)", word, re.DOTALL):
            key = pick(f"input of {action.name} called", setting[1], action.inputs) + setting[2]
            typed[key] = [*typed.get(key, ()), setting[3]]
        else:
            left.append(word)
    return left, typed


def _takes_several(later: Sequence[Field]) -> bool:
    """Several sheets can lead only if what follows them can't be taken for one."""
    return not later or isinstance(later[0], Word | Number)


def _leading_sheets(action: Action, words: Sequence[str], later: Sequence[Field], rules: Ruleset) -> int:
    if not later:
        return len(words)
    count, sheets = 1, sheet_names(rules)
    first = next((rules.records.find(Sheet, id) for word in words[:1] for id in matches(word, sheets)), None)
    known = input_words(action, later[0].name, rules, first)
    while count < len(words) - sum(field.required for field in later):
        word, spare = words[count], len(words) - count > len(later)
        as_sheet = _fit(word, sheets)
        as_next = _WHOLE if not isinstance(read_number(word), str) or is_dice(word) else _fit(word, known)
        # A word that fits both as well is a sheet only if there is one to spare. So is one that is neither: a typo.
        if not (spare if as_sheet == as_next else as_sheet > as_next):
            break
        count += 1
    return count


def _fit(word: str, known: Collection[str]) -> int:
    return _WHOLE if whole_matches(word, known) else _CUT_SHORT if matches(word, known) else 0


def read_move(action: Action, typed: Typed, rules: Ruleset, *, everyone: bool = False) -> dict[str, Any]:
    """The request's part for these words. Several subjects, or `everyone`, become its `each`."""
    move: dict[str, Any] = {"action": action.name}
    args: dict[str, Any] = {}
    if action.subject is not None:
        subjects = _subjects(action.inputs[action.subject], typed.get(action.subject, []), rules, everyone)
        if everyone or len(subjects) > 1:
            move["each"] = subjects
        elif subjects:
            args[action.subject] = subjects[0]
    others = {name: words for name, words in typed.items() if name != action.subject}
    return move | {"args": args | read_inputs(action, others, rules, args, move.get("each", ()))}


def read_inputs(
    action: Action, typed: Typed, rules: Ruleset, known: Mapping[str, Any], each: Sequence[str] = ()
) -> dict[str, Any]:
    """The values of typed inputs, beside the `known` ones. Sheets are read first, since they give others choices."""
    args: dict[str, Any] = {}
    for key in sorted(typed, key=lambda name: name not in action.sheet_inputs):
        name, words = key.rstrip("+-"), typed[key]
        field = action.inputs[name]
        sheet = concerned(action, name, {**known, **args}, rules)
        if key != name:
            is_new = isinstance(field, ListOf) and any(each.about.new for each in action.inputs.values())
            current = (sheet.to_json() if sheet else {name: []} if is_new else {}) | args
            args |= read_assignments((f"{key}={word}" for word in words), action.inputs, rules, current)
        elif isinstance(field, TableOf):
            kind = sheet or next((rules.records.find(Sheet, id) for id in each), None)
            fields = fields_of(type(kind)) if kind and type(field.item) is Field else {}
            args[name] = read_assignments(words, fields, rules, sheet.to_json() if sheet else None)
        elif isinstance(field, ListOf):
            args[name] = [item for word in words for item in read_value(field, word, rules, sheet)]
        elif field.about.new and name in action.positional:
            args[name] = new_sheet(called := " ".join(words))
            if called != args[name] and "name" not in typed and isinstance(action.inputs.get("name"), Text):
                args["name"] = called
        elif isinstance(field, Whole):
            args[name] = _whole_number(field, " ".join(words), _labels(action, name, rules, sheet))
        else:
            args[name] = read_value(field, " ".join(words), rules, sheet)
    return args


def _whole_number(field: Whole, text: str, labels: Mapping[str, int] | None) -> Any:
    """A number, dice to roll, or the label of the thing that a number stands for: the wound `D2` is not a die."""
    if labels is None or not isinstance(read_number(text), str) or text.strip()[:1].isdigit():
        return input_from_text(field, text)
    if (label := expand(text, labels)) not in labels:
        if isinstance(field, Position):  # the rule says if there is none: an amendment meets the sheet as it was
            return text.strip()
        choose = f"Choose {listed(labels, 'or')}." if labels else "There is none to choose."
        raise Invalid(f"{field.label} can't be {quoted(text)}. {choose}")
    return labels[label]


def _labels(action: Action, input: str, rules: Ruleset, sheet: Sheet | None) -> dict[str, Any] | None:
    offers = rules.offers(action.name, input, sheet) if sheet and isinstance(sheet, _kinds(action, input)) else None
    return None if offers is None else {label: value for value, label in offers.items()}


def _kinds(action: Action, input: str) -> tuple[type[Sheet], ...]:
    field = action.inputs.get(action.concerns(input) or "")
    return field.kinds if isinstance(field, SheetInput) else ()


def input_words(action: Action, input: str, rules: Ruleset, sheet: Sheet | None) -> list[str]:
    """The words that an input takes now, as a form would offer them. `sheet` is the one that it concerns."""
    field, labels = action.inputs[input], _labels(action, input, rules, sheet)
    if labels is not None and not isinstance(field, Flag):
        return list(labels) if isinstance(field, Whole) else [str(value) for value in labels.values()]
    known = choices(field, rules, sheet)
    if input == action.subject:
        return [id for id in known if rules.available(action.name, rules.records.get(Sheet, id))]
    if input in action.sheet_inputs:
        return [id for id in known if rules.targetable(action.name, input, rules.records.get(Sheet, id))]
    return known


def concerned(action: Action, input: str, args: Mapping[str, Any], rules: Ruleset) -> Sheet | None:
    """The sheet that an input belongs to, if it has been named."""
    id = args.get(action.concerns(input) or "")
    return rules.records.find(Sheet, id) if isinstance(id, str) else None


def as_command(action: Action, args: Mapping[str, Any]) -> str:
    """What to type at the prompt for these inputs."""
    words, left = [action.name], dict(args)
    for field in takewhile(lambda field: field.name in args, in_order(action)):
        words.append(quote(as_typed(left.pop(field.name))))
    for name, value in left.items():
        flag = flag_for(name)
        words += (
            [f"--{'' if value else 'no-'}{flag}"] if isinstance(value, bool) else [f"--{flag}", quote(as_typed(value))]
        )
    return " ".join(words)


def _subjects(field: Field, words: Sequence[str], rules: Ruleset, everyone: bool) -> list[str]:
    assert isinstance(field, SheetInput)
    sheets = sheet_names(rules, field.kinds)
    if everyone and not sheets:
        raise Invalid("--all needs sheets that can take this action, and the campaign has none.")
    names = [name for word in words for name in ([word] if matches(word, sheets) else split_list(word))]
    return list(sheets if everyone else dict.fromkeys(read_value(field, name, rules) for name in names))
