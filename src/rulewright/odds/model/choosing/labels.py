"""What the options of a `one_of` are called: by their action, and whichever inputs tell them apart."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from rulewright.common.words import listed
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Position, Word
from rulewright.core.sheets import Sheet
from rulewright.odds.model.rules.derived import Runner
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.transitions import Transitions
from rulewright.odds.model.states import StateView
from rulewright.odds.model.steps import Alternative


class Labels:
    """A label is for programs, such as "treat D3". `words` has each as a GM would say it: "treat the D3"."""

    def __init__(self, runner: Runner) -> None:
        self._runner, self.words = runner, {"nothing": "do nothing"}

    def give(self, alternatives: Sequence[Alternative]) -> None:
        for each in alternatives:
            if (own := each.transitions) is None:
                continue
            others = [it.transitions for it in alternatives if it.transitions and it.transitions.action is own.action]
            differing = [name for name, value in own.args.items() if any(it.args.get(name) != value for it in others)]
            each.label = self._label(own.action, {name: own.args[name] for name in differing})
            if any(isinstance(own.action.inputs.get(name), Position) for name in differing):
                each.naming = Memo(self._runner.space, partial(self._by_name, own, differing, self._runner.tracker()))

    def _by_name(self, own: Transitions, differing: Sequence[str], tracker: Any, view: StateView) -> str:
        """A position means nothing to a player, so it is called by what is there in this state."""
        rules = self._runner.space.rules.using(records=tracker)
        tracker.start(view)
        args = tracker.attempt(partial(own.action.by_name, own.args, rules))
        return self._label(own.action, {name: args[name] for name in differing})

    def _label(self, action: Action, args: Mapping[str, Any]) -> str:
        label = " ".join([action.name, *(it if isinstance(it, str) else f"{name}={it}" for name, it in args.items())])
        inputs = sorted((name for name in args if args[name] is not None), key=lambda it: it not in action.sheet_inputs)
        said = [self._in_words(action, name, args[name]) for name in inputs if name in action.inputs]
        self.words[label] = " ".join([action.name.replace("-", " "), *said])
        return label

    def _in_words(self, action: Action, name: str, value: Any) -> str:
        field, records = action.inputs[name], self._runner.space.rules.records
        if name in action.sheet_inputs:
            ids = map(str, value if isinstance(value, list | tuple) else [value])
            return listed(sheet.name if (sheet := records.find(Sheet, id)) else id for id in ids)
        if isinstance(value, bool):
            return f"{'with' if value else 'without'} {field.label.lower()}"
        if not isinstance(value, str):
            return f"with {field.label.lower()} {value}"
        if isinstance(field, Position):
            return f"the {value}" if value[:1].isupper() else value
        return value if isinstance(field, Word) or name == action.name else f"{field.label.lower()} {value}"
