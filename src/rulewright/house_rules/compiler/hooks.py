"""Runs `before` and `after` hooks around an action."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial, wraps
from typing import Any

from rulewright.common.errors import at
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Outcome
from rulewright.core.run.stages import whole
from rulewright.house_rules.compiler.retrying import Retries
from rulewright.house_rules.compiler.scope import Frame, Scope, input_places, put_input
from rulewright.house_rules.compiler.steps import Step, Steps, arguments_for, holding


def compile_hook(entry: Mapping[str, Any], scope: Scope, own: Mapping[str, Action]) -> Step:
    """One hook, on the action of its scope."""
    with at("when"):
        when = scope.condition(entry["when"]) if "when" in entry else None
    steps = Steps(scope, own).compile(entry.get("steps", ()))
    if entry.get("args"):
        with at("args"):
            steps.append(_changing_inputs(entry["args"], scope))

    def hook(frame: Frame) -> None:
        if when is None or when(frame):
            frame.names = {}
            for step in steps:
                step(frame)

    return hook


def _changing_inputs(args: Mapping[str, Any], scope: Scope) -> Step:
    action, places = scope.action, input_places(scope.action)
    reads = arguments_for(action, args, scope)
    changes = [(places[name], read, holding(action.inputs[name])) for name, read in reads.items()]

    def change(frame: Frame) -> None:
        values = [(place, hold(value)) for place, read, hold in changes if (value := read(frame)) is not None]
        for place, value in values:
            put_input(action, frame.arguments, place, value)

    return change


def hooked(action: Action, before: Sequence[Step], after: Sequence[Step], *, retries: bool) -> Action:
    """The action with hooks around it. It has them too when one of the game's other rules calls it."""
    function, positional = partial(whole, action.function), action.positional

    def play(rules: Ruleset, /, *args: Any, **arguments: Any) -> Any:
        if "_hooks_off" in rules.__dict__:
            return function(rules, *args, **arguments)
        if args:
            arguments.update(zip(positional, args, strict=False))
        frame = Frame(rules, arguments)
        for hook in before:
            hook(frame)
        frame.position = len(frame.told)
        if retries:
            frame.retries = Retries(frame, partial(function, rules, **arguments))
            frame.retries.play(frame)
        else:
            frame.outcome = function(rules, **arguments)
        for hook in after:
            hook(frame)
        if frame.told:
            _add_to_story(frame)
        return frame.outcome

    return with_function(action, play)


def with_function(action: Action, function: Callable[..., Any]) -> Action:
    """The same action, played by another function."""
    other = copy(action)
    other.function = wraps(action.function)(function)
    return other


def _add_to_story(frame: Frame) -> None:
    """Tell what the steps did, around the action's own story."""
    outcome, told, position = frame.outcome, frame.told, frame.position
    if isinstance(outcome, Outcome):
        parts = [*told[:position], outcome.story, *told[position:]]
        outcome.__dict__["story"] = lambda: " ".join(filter(None, (tell() for tell in parts)))
    else:
        for text in filter(None, (tell() for tell in told)):
            frame.rules.tell(text)
