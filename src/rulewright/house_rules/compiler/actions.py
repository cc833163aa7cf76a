"""A house rule's own actions, as real `Action`s."""

from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Annotated, Any, Literal, Union

from msgspec import defstruct

from rulewright.common.errors import Invalid, NotAllowed, at
from rulewright.common.words import hint, quoted
from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Outcome
from rulewright.core.schema.fields import About
from rulewright.core.sheets import Sheet
from rulewright.expressions import paths_in
from rulewright.house_rules.compiler.counters import kinds_named, without_counters
from rulewright.house_rules.compiler.scope import Frame, Scope, expression
from rulewright.house_rules.compiler.steps import Steps
from rulewright.house_rules.format.sentences import in_english

INPUT_TYPES: Mapping[str, Any] = {"number": int, "flag": bool, "sheet": Sheet}


class Played(Outcome):
    """The base of a new action's outcome, whose fields are its `as` names."""

    def story(self) -> str:
        frame, _ = self.__dict__["played"]
        return " ".join(filter(None, [self.gist(), *(tell() for tell in frame.told)]))

    def gist(self) -> str:
        frame, label = self.__dict__["played"]
        return f"{frame.arguments['who'].name} uses {label}."


def signature_of(game: type[Ruleset], name: str, entry: Mapping[str, Any]) -> Action:
    """An action with its inputs, but as yet no steps and no outcome."""
    kinds = sheet_kinds(game)
    hints: dict[str, Any] = {"who": Union[tuple(map(without_counters, kinds_named(kinds, entry)))]}  # noqa: UP007
    for input, kind in entry.get("inputs", {}).items():
        with at("inputs", input):
            hints[input] = _input_type(input, kind, kinds)
    return _action(name, entry, hints, lambda rules, /, **arguments: None)


def new_action(
    game: type[Ruleset], name: str, entry: Mapping[str, Any], own: Mapping[str, Action], strict: Ruleset | None
) -> Action:
    """The action that an entry under `[actions]` describes."""
    if name in own:
        raise Invalid(f"{game.name} already has the action {name!r}. Choose another name, or give it a hook.")
    if not entry.get("steps"):
        raise Invalid("It is missing. An action needs at least one step.", "steps")
    bare = signature_of(game, name, entry)
    scope = Scope(game, bare, after=False, strict=strict)
    with at("needs"):
        needs = scope.condition(entry.get("needs", True))
    compiler = Steps(scope, own)
    steps, label = compiler.compile(entry["steps"]), bare.label
    for index, step in enumerate(entry["steps"]):
        if hasattr(Played, step.get("as", "")):
            raise Invalid(f"{step['as']!r} already means something else. Choose another name.", "steps", index, "as")
    fields: list[Any] = [(made, kind | None, None) for made, kind in compiler.types.items()]
    outcome_type = defstruct("Played", fields, bases=(Played,))
    defaults = {input: field.default for input, field in bare.inputs.items() if not field.required}

    def play(rules: Ruleset, /, **arguments: Any) -> Any:
        frame = Frame(rules, defaults | arguments)
        if not needs(frame):
            why = in_english(expression(entry["needs"]), {"who": (who := arguments["who"].name)})
            raise NotAllowed(f"{who} can't use {label} now. It needs this to be true: {why}.")
        for step in steps:
            step(frame)
        outcome = outcome_type(**frame.names)
        outcome.__dict__["played"] = frame, label
        return outcome

    return _action(name, entry, bare.function.__annotations__ | {"return": outcome_type}, play)


def needs_of_sheet(game: type[Ruleset], action: Action, entry: Mapping[str, Any]) -> Callable[[Ruleset, Sheet], bool]:
    """Whether a sheet could take a new action, as far as can be told before its other inputs are known."""
    needs = entry.get("needs", True)
    if any((path.owner or path.field) in entry.get("inputs", ()) for path in paths_in(expression(needs))):
        return lambda rules, sheet: True
    holds = Scope(game, action, after=False, strict=None).condition(needs)
    return lambda rules, sheet: bool(holds(Frame(rules, {"who": sheet})))


def _input_type(name: str, kind: Any, sheets: Mapping[str, type[Sheet]]) -> Any:
    if name == "who":
        raise Invalid("Every action has who already, as its first input. Choose another name.")
    if isinstance(kind, list):
        if not isinstance(kind[0], str):
            raise Invalid('A list here is of words. For a number or a flag, write "number" or "flag".')
        return Literal[tuple(kind)]
    known = {**sheets, **INPUT_TYPES}
    if kind not in known:
        raise Invalid(f"{quoted(kind)} is not a type of input. {hint(kind, known)}")
    return Annotated[int, About(low=-1_000_000, high=1_000_000)] if kind == "number" else known[kind]


def _action(name: str, entry: Mapping[str, Any], hints: dict[str, Any], function: Any) -> Action:
    """Give a function the signature and docstring that a Python rule would have. Flags come last, and are optional."""
    inputs = [input for input in hints if input != "return"]
    function.__name__, function.__doc__, function.__annotations__ = name, entry.get("help", ""), hints
    function.__signature__ = Signature(
        [
            Parameter("_rules", Parameter.POSITIONAL_OR_KEYWORD),
            *(Parameter(each, Parameter.POSITIONAL_OR_KEYWORD) for each in inputs if hints[each] is not bool),
            *(Parameter(each, Parameter.KEYWORD_ONLY, default=False) for each in inputs if hints[each] is bool),
        ]
    )
    return Action(function, gm=entry.get("gm", False), basis="ruling", label=entry.get("label", ""), secret=False)
