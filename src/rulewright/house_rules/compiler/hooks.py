"""Compiles `before` and `after` hooks, and puts them round their actions."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from rulewright.common.errors import at
from rulewright.common.words import unknown
from rulewright.core.run.action import Action
from rulewright.house_rules.compiler.actions import narrating
from rulewright.house_rules.compiler.programs import hooked
from rulewright.house_rules.format.shape import HOOKS, Definition, Entry, one_or_more, steps_in
from rulewright.house_rules.steps.changes import holding
from rulewright.house_rules.steps.compiling import Compiler
from rulewright.house_rules.steps.playing import arguments_for
from rulewright.house_rules.steps.running import Frame, Step, block
from rulewright.house_rules.steps.scope import Game, Scope


def with_hooks(game: Game, definition: Definition, actions: Mapping[str, Action]) -> dict[str, Action]:
    hooks: dict[str, dict[str, list[Step]]] = {}
    retried = set()
    for part in HOOKS:
        for index, entry in enumerate(definition.get(part, ())):
            for name in dict.fromkeys(one_or_more(entry["action"])):
                with at(part, index):
                    if name not in actions:
                        raise unknown("action", name, actions).inside("action")
                    outcome = actions[name].outcome if part == "after" else None
                    scope = Scope(game, actions[name].inputs, f"{part} {index}", outcome=outcome, of_a_hook=True)
                    own = hooks.setdefault(name, {"before": [], "after": []})
                    own[part].append(_hook(entry, actions[name], scope))
                    block([*own["before"], *own["after"]])  # so that too much work is laid at this hook's door
                if any("retry" in step for step in steps_in(entry)):
                    retried.add(name)
    return {**actions, **{name: hooked(actions[name], **own, retries=name in retried) for name, own in hooks.items()}}


def _hook(entry: Entry, action: Action, scope: Scope) -> Step:
    compiler = Compiler(scope, action.label)

    def steps() -> Step:
        own = compiler.compile(entry.get("steps", ()))
        with at("args"):
            return block(
                [narrating(entry, scope.game), *own, *_changing_inputs(entry.get("args", {}), action, compiler)]
            )

    return compiler.guarded(entry, steps)


def _changing_inputs(args: Entry, action: Action, compiler: Compiler) -> list[Step]:
    """Every new value is worked out from the old ones, before any is set. Null leaves an input as it was."""
    first, then = [], []
    for name in args:
        read, hold = arguments_for(action, {name: args[name]}, compiler.scope)[name], holding(action.inputs[name])

        def new(frame: Frame, read: Any = read, hold: Any = hold, name: str = name) -> Any:
            return frame[name] if (value := read(frame)) is None else hold(value)

        first.append(compiler.step(new, slot := f"(new {name})", uses=frozenset({(name,)})))
        then.append(Step(do=itemgetter(slot), slot=name, uses=frozenset({(slot,)})))
    return first + then
