"""What an action needs, said once: it refuses the action, and keeps it off the buttons."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any
from weakref import WeakKeyDictionary

IN_TWO: WeakKeyDictionary[Callable[..., Any], tuple[Callable[..., Any], Callable[..., Any]]] = WeakKeyDictionary()
"""For each rule that `needing` has made: its checks, and the rest. The odds check once for all the rule's paths."""


class Need:
    """A small rule that raises. With one input it is given whoever acts, and with more, the action's of those names."""

    def __init__(self, rule: Callable[..., Any]) -> None:
        self.name = rule.__name__  # it is looked up each time, so that a variant can replace it
        self.inputs = list(inspect.signature(rule).parameters)[1:]

    def check(self, rules: Any, subject: Any, arguments: Mapping[str, Any]) -> None:
        given = [subject] if len(self.inputs) == 1 else [arguments[name] for name in self.inputs]
        getattr(rules, self.name)(*given)

    def check_for(self, rules: Any, sheet: Any) -> None:
        """As far as can be told before a form is filled in."""
        if not self.inputs or (len(self.inputs) == 1 and sheet is not None):
            self.check(rules, sheet, {})


def needing(function: Callable[..., Any], needs: Sequence[Need]) -> Callable[..., Any]:
    """An action's rule, after its needs."""
    parameters = list(inspect.signature(function).parameters.values())[1:]
    names, defaults = [it.name for it in parameters], {it.name: it.default for it in parameters}
    subject = names[0] if names else ""

    def check(rules: Any, /, *args: Any, **kwargs: Any) -> None:
        arguments = defaults | kwargs
        if args:
            arguments.update(zip(names, args, strict=False))
        for need in needs:
            need.check(rules, arguments.get(subject), arguments)

    @wraps(function)
    def rule(rules: Any, /, *args: Any, **kwargs: Any) -> Any:
        check(rules, *args, **kwargs)
        return function(rules, *args, **kwargs)

    IN_TWO[rule] = check, function
    return rule
