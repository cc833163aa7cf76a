"""Reads the words of `odds` and `compare` into the parts of a `Query`."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any

import click
from msgspec.structs import replace

from rulewright.cli.action_command import flagged, input_options
from rulewright.cli.parse.action_inputs import place, read_move
from rulewright.cli.parse.assignments import read_assignments, read_value
from rulewright.cli.parse.names import matches, new_sheet, pick, sheet_names
from rulewright.common.errors import Invalid
from rulewright.common.words import listed, plain, quoted
from rulewright.core.described import action_named, actions_of, readable_fields, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field, TableOf, read_at
from rulewright.core.schema.from_text import read_number, split_list
from rulewright.core.sheets import Sheet
from rulewright.dice.notation.other_rollers import looks_like_roll
from rulewright.odds.query.parts import Query, Step, actions_in, read_query
from rulewright.odds.query.starting_state import all_sheets, sheet_fields
from rulewright.odds.results.result import Result
from rulewright.reports.numbers import value_text

Json = dict[str, Any]

NOTHING = "nothing"

_NUMBER = r"\s*(-?\d*\.?\d+)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.|-|–|to){_NUMBER}(?:(?:by|:){_NUMBER})?")


def is_notation(word: str) -> bool:
    """However badly it is spelt. Dice after an = may be an option's value."""
    return not is_toml(word) and looks_like_roll(word.partition("=")[0])


def is_toml(word: str) -> bool:
    return word.lower().endswith(".toml")


def split_settings(text: str) -> tuple[str, list[str]]:
    """A name, then `name=value` words: "Ann Lee age=9 notes=very tall". Values may hold spaces and brackets."""
    starts = [
        found.start()
        for found in re.finditer(r"(?<!\S)[\w.-]+\+?=", text)
        if sum(map(text[: found.start()].count, "[{")) == sum(map(text[: found.start()].count, "]}"))
    ]
    name, *settings = (text[start:stop].strip() for start, stop in zip([0, *starts], [*starts, None], strict=True))
    return name, [re.sub(r"""^([^=]*=)(["'])(.*)\2$""", r"\1\3", each) for each in settings]


def read_sheets(texts: Sequence[str], query: Query, games: Sequence[Ruleset]) -> dict[str, Json]:
    """The query's sheets, with those of `--sheet` added or changed. A field may belong to any of the games."""
    sheets, known = dict(query.sheets), all_sheets(query)
    for text in texts:
        name, settings = split_settings(text)
        if not name:
            raise Invalid(f'--sheet {quoted(text)} needs a name first: --sheet "NAME FIELD=VALUE FIELD=VALUE".')
        id = next((id for id in known | sheets if id.lower() == name.lower()), new_sheet(name))
        sheet = read_at(id, TableOf(item=Field()), sheets.get(id, {} if id == name or id in known else {"name": name}))
        kinds = sheet_kinds(games[0])
        for said in [each for each in settings if each.lower().startswith("kind=")]:
            sheet["kind"] = pick("kind of sheet", said.partition("=")[2], kinds)
            settings.remove(said)
        whole = known.get(id, {}) | sheet
        fields = {name: field for rules in games for name, field in sheet_fields(rules, whole).items()}
        sheets[id] = sheet | read_assignments(settings, fields, games[0], whole)
    return sheets


def in_full(text: str, games: Sequence[Ruleset], steps: Sequence[Step]) -> str:
    """A measure or condition with its paths spelled out: `Ann.Go` is `ann.gold`. What is unclear is left as it is."""
    fixed = {
        "outcome",
        "each",
        *(it for step in actions_in(steps) for it in step.args.values() if isinstance(it, str)),
    }  # or new ids

    def path(found: re.Match[str]) -> str:
        owner = found[1] if found[1] in fixed else _if_clear(found[1], sheet_names(games[0]))
        sheets = [(rules, rules.records.find(Sheet, owner)) for rules in games]
        fields = [name for rules, sheet in sheets if sheet for name in readable_fields(rules, type(sheet))]
        return f"{owner}.{_if_clear(found[2], fields)}"

    return re.sub(r"(?<![\w.])([^\W\d]\w*)\.(\w+)", path, text)


def read_steps(words: Sequence[str], rules: Ruleset) -> list[Step]:
    """Actions as they are typed at the table, with `then` between steps and `or` between the options of one."""
    runs = (list(run) for is_then, run in groupby(words, lambda word: word.lower() == "then") if not is_then)
    return list(read_query({"steps": [_step(run, rules) for run in runs]}).steps)


def _step(words: list[str], rules: Ruleset) -> Json:
    names = [*actions_of(rules), NOTHING]
    # An "or" that no action follows is a word of some text.
    cuts = [at for at, word in enumerate(words[:-1]) if at and word.lower() == "or" and matches(words[at + 1], names)]
    options = [_action(words[start + 1 : stop], rules) for start, stop in pairwise([-1, *cuts, len(words)])]
    if len(options) == 1 and options[0]:
        if "by" in options[0]:
            raise Invalid("--by says who chooses between actions: ACTION or ACTION --by SHEET.")
        return options[0]
    whole = {name: option.pop(name) for option in options for name in ("repeat", "each", "by") if name in option}
    return {"one_of": options} | whole


def _action(words: list[str], rules: Ruleset) -> Json:
    """One action with the step's own flags, unless it has inputs by their names."""
    idle = words[0].lower() == NOTHING and NOTHING not in actions_of(rules)
    action = None if idle else action_named(rules, pick(f"{rules.name} action", words[0], actions_of(rules)))
    own = [click.Option(["--when"]), click.Option(["--times"], type=int), click.Option(["--by"])]
    own = [option for option in own if action is None or option.name not in action.inputs]
    inputs = (
        [click.Argument(["words"], nargs=-1), *input_options(action), click.Option(["--all"], is_flag=True)]
        if action
        else []
    )
    name = action.name if action else NOTHING
    try:
        params = click.Command(name, params=[*inputs, *own]).make_context(name, words[1:], help_option_names=[]).params
    except click.UsageError as error:
        raise Invalid(f"{name}: {error.format_message()}") from None
    given = {option.name: params[str(option.name)] for option in own}
    timing = {
        "when": given.get("when"),
        "repeat": given.get("times"),
        "by": given.get("by") and sheet_id(given["by"], [rules]),
    }
    step = {key: value for key, value in timing.items() if value is not None}
    if action is None:
        return step
    typed = place(action, params["words"], rules, flagged(action, params), everyone=params["all"])
    return read_move(action, typed, rules, everyone=params["all"]) | step


def sheet_id(typed: str, games: Sequence[Ruleset]) -> str:
    """The id that a name or its start stands for. One that is unclear is left for the question's own error."""
    return _if_clear(typed, sheet_names(games[0]))


def _if_clear(typed: str, known: Iterable[str]) -> str:
    return found[0] if len(found := matches(typed, known)) == 1 else typed


def read_target(text: str) -> float | str:
    """What `--seek` looks for: `2`, `0.5`, `50%` or `1/2`."""
    if percent := re.fullmatch(rf"{_NUMBER}%", text):
        return float(Decimal(percent[1]) / 100)
    if not re.fullmatch(rf"{_NUMBER}|-?\d+/[1-9]\d*", text):
        raise Invalid(f"--seek needs the mean or chance to look for, such as 2, 50% or 1/3, not {quoted(text)}.")
    return text if "/" in text else read_number(text.strip())


def read_axis(text: str, games: Sequence[Ruleset]) -> Json:
    """What `--vary` sweeps over: `NAME=1..6`, `NAME=0..20:5` or `NAME=a,b,c`."""
    name, equals, values = text.partition("=")
    if not (name and equals and values):
        raise Invalid(f"--vary {quoted(text)} needs a name and its values, as NAME=1..6 or NAME=2,4,8.")
    first, *inside = name.strip().split(".")
    path = [
        first.replace("-", "_"),
        *inside[:-1],
        *(last.replace("-", "_") for last in inside[-1:]),
    ]  # not a table's keys
    axis = {"vary": in_full(".".join(path), games, ())}
    if ends := _RANGE.fullmatch(values):
        if float(ends[1]) > float(ends[2]) or float(ends[3] or 1) <= 0:
            raise Invalid(f"--vary {quoted(text)} must go upwards, as in 1..6 or 0..20:5. Or list the values: 6,4,2.")
        return axis | {
            key: read_number(end) for key, end in zip(("from", "to", "by"), ends.groups(), strict=True) if end
        }
    return axis | {"values": [read_value(Field(nullable=True), each, games[0]) for each in split_list(values)]}


def with_choices(query: Query, texts: Sequence[str], evaluate: Callable[[Query], Result]) -> Result:
    """The result with the answers of `--choose`: each is `ANSWER`, or `QUESTION=ANSWER` with any part of a question.

    Questions are only known once rules ask them, and an answer may lead to another, so this asks until none is new.
    """
    wanted = {text: (plain(text.rpartition("=")[0]), text.rpartition("=")[2].strip()) for text in texts}
    used: set[str] = set()
    while True:
        result, choices = evaluate(query), dict(query.choices)
        asked = [each for odds in result.all_odds() for each in odds.questions] if texts else []
        for text, (part, answer) in wanted.items():
            for each in asked:
                options = {value_text(option): option for option in each["options"]}
                if part in plain(each["question"]) and len(found := matches(answer, options)) == 1:
                    choices[each["question"]] = options[found[0]]
                    used.add(text)
        if choices == query.choices:
            break
        query = replace(query, choices=choices)
    if unused := [text for text in texts if text not in used]:
        offers = dict.fromkeys(f"“{it['question']}” ({listed(map(value_text, it['options']), 'or')})" for it in asked)
        raise Invalid(
            f"--choose {quoted(unused[0])} answers no question. The rules ask {listed(offers) or 'none here'}."
        )
    return result
