"""The reference for Python, from signatures and docstrings. Listing a name here makes it a promise."""

import ast
import inspect
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pkgutil import resolve_name
from types import UnionType
from typing import Any

from scripts.reference.markdown import call, code, prose, table

FIELDS = "*"
"""Among a class's members: all its fields."""

# Each section's names in `rulewright`, with the members that users are shown.
SECTIONS = {
    "Writing a game": {
        "Ruleset": """
            name kinds options using sheet choose then tell needs_approval came_from validate creation_warnings
            sheet_defaults before_removing editions convert title credit rulings look called_by_gm
            layout glance appearance blank buttons gm_buttons available form_values targetable offers main_measure
            gm_inputs played_with shared_kinds turn_parts
            token_base token_face token_movement token_sweeps token_aims area_actions action_range
            call_buttons carried_names turn_order demo questions outlook forecast_party
        """,
        "action": "",
        "derived": "",
        "override": "",
        "About": FIELDS,
        "Sheet": FIELDS,
        "Record": FIELDS,
        "Name": "",
        "NewId": "",
        "Options": "conflicts",
        "Outcome": "story gist by_sheet narration",
        "Dice": "die total highest lowest successes total_of faces counts symbols draw summary",
        "Die": FIELDS,
        "Circle": FIELDS,
        "Line": FIELDS,
        "has_condition": "",
        "sum_of": "",
        "in_any_order": "",
    },
    "Presenting a game": dict.fromkeys(
        (
            *("Part", "Value", "Values", "Track", "Boxes", "Meter", "Tags", "Appearance", "TurnOrder", "Turn"),
            *("TurnPart", "Movement", "Call"),
            *("TokenFace", "Aim", "DemoBoard"),
            *("Demo", "DemoSet", "DemoHandout", "Move"),
            *("Question", "Ruling", "Conversion", "Outlook", "Scenario", "Bar", "Dial"),
        ),
        FIELDS,
    ),
    "Playing": {
        "load": "",
        "Random": "",
        "Campaign": "create open close rules sheets add play undo redo note log check backup",
        "protocol.answer": "",
        "notation.roll": "",
        "notation.check": "",
        "notation.distribution": "",
        "odds.Distribution": "chance at_least at_most mean sd variance median quantile",
    },
    "Asking for odds": {
        "odds.Odds": """
            chance at_least at_most mean sd variance median quantile to_json rounds given skipped warnings exact
            method note error_bound mean_error rounds_error questions advice
        """,
        **dict.fromkeys(("odds.ShownOdds", "odds.Several"), "plot to_pandas"),
        **{f"odds.{name}": "" for name in ("odds", "step", "one_of", "compare", "sweep", "seek", "read_scenario")},
    },
    "Testing": {"testing.check_ruleset": "", "testing.Nonconforming": ""},
    "Errors": {
        "RulewrightError": "code",
        **dict.fromkeys(
            ("Invalid", "NotAllowed", "NeedDice", "NeedChoice", "Endless", "TooBig", "TooFar", "StorageError"), ""
        ),
    },
}

RECORDS = "find", "get", "all", "add", "remove"
"""What a rule may call on `self.records`."""


def page() -> Iterator[str]:
    yield "# Classes"
    yield "The classes and functions that a program may use. [The library](../programming/python.md) shows how."
    for section, names in SECTIONS.items():
        yield f"## {section}"
        for path, listed in names.items():
            value, (module, _, name) = find(path), f"rulewright.{path}".rpartition(".")
            yield f"### {name}"
            usage = f"\n{call(name, value)}" if inspect.isfunction(value) else ""
            yield f"```text\nfrom {module} import {name}{usage}\n```"
            yield from map(prose, _description(value).split("\n\n"))
            yield _members_table(value, members(value, listed))
            if name == "Record":
                yield "A rule reaches sheets and other records through `self.records`:"
                yield _members_table(find("core.records.Records"), RECORDS)


def find(path: str) -> Any:
    module, _, name = f"rulewright.{path}".rpartition(".")
    return resolve_name(f"{module}:{name}")


def members(value: Any, listed: str) -> list[str]:
    return list(getattr(value, "__struct_fields__", ())) if listed == FIELDS else listed.split()


def _description(value: Any) -> str:
    if isinstance(value, UnionType):
        return f"Any of {code(each.__name__ for each in value.__args__)}."
    if hasattr(value, "__metadata__"):
        about = value.__metadata__[0]
        return about.text or f"A text of {about.low} to {about.high} characters."
    return value.__doc__


def _members_table(owner: Any, names: Any) -> str:
    def row(name: str) -> tuple[str, str]:
        member = getattr(owner, name)
        if inspect.isroutine(member) and callable(member):
            return f"`{call(name, member)}`", prose(inspect.getdoc(member))
        if isinstance(member, property):
            return f"`{name}`", prose(inspect.getdoc(member))
        ours = (each for each in owner.__mro__ if each.__module__.startswith("rulewright"))
        return f"`{name}`", prose(next(filter(None, (_attribute_docs(each).get(name) for each in ours)), ""))

    rows = [row(name) for name in names]
    described = table(("Member", "Meaning"), (each for each in rows if each[1]))
    if bare := ", ".join(name for name, text in rows if not text):
        return f"It has {bare}, and:\n\n{described}" if described else f"It has {bare}."
    return described


@cache
def _attribute_docs(owner: type) -> dict[str, str]:
    """The string under each attribute, which Python itself doesn't keep, or else the text of its `About`."""
    hints = inspect.get_annotations(owner).items()
    docs = {name: hint.__metadata__[0].text for name, hint in hints if hasattr(hint, "__metadata__")}
    for pair in pairwise(ast.parse(inspect.getsource(owner)).body[0].body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                docs[name] = text
    return docs
