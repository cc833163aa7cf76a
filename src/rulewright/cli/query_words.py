"""Reads the words of `odds` and `compare` into the parts of a `Query`."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

import click

from rulewright.cli.action_command import flagged, input_options
from rulewright.cli.action_inputs import place, read_move
from rulewright.cli.assignments import read_assignments, read_value
from rulewright.cli.names import matches, new_sheet, pick, sheet_names
from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.core.fields import Field, TableOf, read_at
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.core.typed import read_number, split_list
from rulewright.odds.query import Query, Step, read_query
from rulewright.odds.setting import all_sheets, sheet_fields

Json = dict[str, Any]

_NUMBER = r"\s*(-?\d*\.?\d+)\s*"
_RANGE = re.compile(rf"{_NUMBER}(?:\.\.|-|–|to){_NUMBER}(?:(?:by|:){_NUMBER})?")


def is_notation(word: str) -> bool:
    return not is_toml(word) and re.match(r"[-(\s]*(?:\d|d(?:\d|%|f\b))", word, re.IGNORECASE) is not None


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
        kinds = games[0].sheet_kinds()
        for said in [each for each in settings if each.lower().startswith("kind=")]:
            sheet["kind"] = pick("kind of sheet", said.partition("=")[2], kinds)
            settings.remove(said)
        whole = known.get(id, {}) | sheet
        fields = {name: field for rules in games for name, field in sheet_fields(rules, whole).items()}
        sheets[id] = sheet | read_assignments(settings, fields, games[0], whole)
    return sheets


def in_full(text: str, games: Sequence[Ruleset], steps: Sequence[Step]) -> str:
    """A measure or condition with its paths spelled out: `Ann.Go` is `ann.gold`. What is unclear is left as it is."""
    fixed = {"outcome", *(it for step in steps for it in step.args.values() if isinstance(it, str))}  # or new ids

    def one(typed: str, known: Iterable[str]) -> str:
        return found[0] if len(found := matches(typed, known)) == 1 else typed

    def path(found: re.Match[str]) -> str:
        owner = found[1] if found[1] in fixed else one(found[1], sheet_names(games[0]))
        sheets = [(rules, rules.records.find(Sheet, owner)) for rules in games]
        fields = [name for rules, sheet in sheets if sheet for name in rules.readable(type(sheet))]
        return f"{owner}.{one(found[2], fields)}"

    return re.sub(r"(?<![\w.])([^\W\d]\w*)\.(\w+)", path, text)


def read_steps(words: Sequence[str], rules: Ruleset) -> list[Step]:
    """Actions as they are typed at the table, with `then` between them."""
    runs = (list(run) for is_then, run in groupby(words, lambda word: word.lower() == "then") if not is_then)
    return [step for run in runs for step in _steps(run, rules)]


def _steps(words: list[str], rules: Ruleset) -> list[Step]:
    action = rules.action(pick(f"{rules.name} action", words[0], rules.actions()))
    own = [
        click.Option(["--when"]),
        click.Option(["--times"], type=int),
        click.Option(["--all"], is_flag=True),
    ]
    own = [option for option in own if option.name == "all" or option.name not in action.inputs]
    command = click.Command(action.name, params=[click.Argument(["words"], nargs=-1), *input_options(action), *own])
    try:
        params = command.make_context(action.name, words[1:], help_option_names=[]).params
    except click.UsageError as error:
        raise Invalid(f"{action.name}: {error.format_message()}") from None
    typed = place(action, params["words"], rules, flagged(action, params), everyone=params["all"])
    move = read_move(action, typed, rules, everyone=params["all"])
    timing = {"when": params.get("when"), "repeat": params.get("times")}
    step = {"action": action.name, "args": move["args"]} | {name: it for name, it in timing.items() if it is not None}
    steps = [step | {"args": {action.subject: id, **move["args"]}} for id in move.get("each", ())] or [step]
    return list(read_query({"steps": steps}).steps)


def read_axis(text: str, games: Sequence[Ruleset]) -> Json:
    """What `--vary` sweeps over: `NAME=1..6`, `NAME=0..20:5` or `NAME=a,b,c`."""
    name, equals, values = text.partition("=")
    if not (name and equals and values):
        raise Invalid(f"--vary {quoted(text)} needs a name and its values, as NAME=1..6 or NAME=2,4,8.")
    axis = {"vary": in_full(name.strip().replace("-", "_"), games, ())}
    if ends := _RANGE.fullmatch(values):
        if float(ends[1]) > float(ends[2]) or float(ends[3] or 1) <= 0:
            raise Invalid(f"--vary {quoted(text)} must go upwards, as in 1..6 or 0..20:5. Or list the values: 6,4,2.")
        return axis | {
            key: read_number(end) for key, end in zip(("from", "to", "by"), ends.groups(), strict=True) if end
        }
    return axis | {"values": [read_value(Field(nullable=True), each, games[0]) for each in split_list(values)]}
