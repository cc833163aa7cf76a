"""A file's demo and standard questions, and as much of its game's as still fits."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.words import unknown
from rulewright.core.described import action_named, actions_of, sheet_kinds
from rulewright.core.presentation.demo import Demo, Move
from rulewright.core.presentation.guide import Question
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import read_at
from rulewright.core.schema.hints import describe
from rulewright.core.sheet_data import read_sheet
from rulewright.house_rules.compiler.sheets import removed_fields
from rulewright.house_rules.format.shape import Definition, one_or_more

_MOVES = describe(tuple[Move, ...])
_WORK_TO_CHECK = 20_000


def demo_in(definition: Definition, title: str) -> Demo:
    demo = definition["demo"]
    setup, scene = (read_at(key, _MOVES, demo.get(key, ())) for key in ("setup", "scene"))
    hidden = tuple(one_or_more(demo.get("hidden", [])))
    return Demo(demo.get("title", title), demo["sheets"], setup=setup, scene=scene, hidden=hidden)


def questions_in(definition: Definition) -> Iterator[Question]:
    """One that has no sheets of its own takes those of the demo that it names."""
    sheets = definition.get("demo", {}).get("sheets", {})
    for entry in definition.get("questions", ()):
        ask = {key: value for key, value in entry.items() if key not in ("title", "about")}
        named = _words(ask)
        own = {"sheets": {id: sheet for id, sheet in sheets.items() if id in named}}
        yield Question(entry["title"], own | ask, tuple(one_or_more(entry.get("about", []))))


def check_examples(rules: Ruleset, definition: Definition) -> None:
    """Refuse a demo or a question that names what the rules lack. Nothing is played."""
    if "demo" in definition:
        with at("demo"):
            _check_demo(rules, demo_in(definition, ""))
    for index, question in enumerate(questions_in(definition)):
        with at("questions", index):
            _check_question(rules, question.ask)


def fitted_demo(rules: Ruleset, demo: Demo) -> Demo:
    """The game's demo, without what the file removes, or any move that now needs more inputs."""
    kinds = sheet_kinds(rules)
    gone = {name: removed_fields(kind) for name, kind in kinds.items()}

    def fitted(sheets: Mapping[str, Any]) -> dict[str, Any]:
        lacks = {id: gone[sheet.get("kind", next(iter(kinds)))] for id, sheet in sheets.items()}
        return {id: {name: it for name, it in sheet.items() if name not in lacks[id]} for id, sheet in sheets.items()}

    prepared = {name: replace(each, sheets=fitted(each.sheets)) for name, each in demo.prepared.items()}
    setup, scene = (
        tuple(it for it in moves if _can_play(rules, it.action, it.args)) for moves in (demo.setup, demo.scene)
    )
    return replace(demo, sheets=fitted(demo.sheets), prepared=prepared, setup=setup, scene=scene)


def can_ask(rules: Ruleset, ask: Mapping[str, Any]) -> bool:
    """Whether one of the game's own questions is still about things that the rules have."""
    steps = [each for step in ask.get("steps", ()) for each in step.get("one_of") or [step] if "action" in each]
    gone = [name for kind in rules.kinds for name in removed_fields(kind)]
    return _words(ask).isdisjoint(gone) and all(_can_play(rules, it["action"], it.get("args", {})) for it in steps)


def _can_play(rules: Ruleset, name: str, args: Mapping[str, Any]) -> bool:
    if (action := actions_of(rules).get(name)) is None or name in getattr(rules, "_displaced", ()):
        return False
    needed = {input for input, field in action.inputs.items() if field.required} - {action.subject}
    return needed <= args.keys() <= action.inputs.keys()


def _words(data: Any) -> set[str]:
    return set(re.findall(r"\w+", repr(data)))


def _check_demo(rules: Ruleset, demo: Demo) -> None:
    with at("sheets"):
        records = Records([read_sheet(rules, id, sheet) for id, sheet in demo.sheets.items()])
    for id in demo.hidden:
        if id not in demo.sheets:
            raise unknown("sheet", id, demo.sheets).inside("hidden")
    for key, moves in (("setup", demo.setup), ("scene", demo.scene)):
        for index, move in enumerate(moves):
            with at(key, index):
                action = action_named(rules, move.action)
                if any(field.about.new for field in action.inputs.values()):
                    return  # later moves may name the sheet that this one makes
                with at("args"):
                    action.bind(move.args, records)


def _check_question(rules: Ruleset, ask: Mapping[str, Any]) -> None:
    """Ask it of no rounds at all, which checks every name in it."""
    from rulewright.odds.engine.one_query import answer  # slow to load
    from rulewright.odds.query.defaults import with_defaults
    from rulewright.odds.query.parts import FIELDS, read_query
    from rulewright.odds.query.starting_state import starting_rules
    from rulewright.odds.query.sweeping import read_axes, varied

    query = read_query(ask, {name: it for name, it in FIELDS.items() if name not in ("rules", "sides")})
    if not query.steps:
        raise Invalid('It is missing. Write steps = [{ action = "…", args = { … } }].', "steps")
    for name, values in read_axes(query.over).items():
        query = varied(rules, query, name, values[0])
    bare = replace(with_defaults(query, [rules]), repeat=0, method="exact", best=None, against=(), choices={})
    with suppress(TooBig):
        answer(starting_rules(rules, query), replace(bare, given=None), Budget(work=_WORK_TO_CHECK))
