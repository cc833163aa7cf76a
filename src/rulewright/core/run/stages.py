"""A rule in stages: `return self.then(method, *args)` ends one stage and names the next."""

import inspect
import sys
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from rulewright.common.errors import Invalid, TooBig
from rulewright.core.clocks_and_lists import STAND_INS
from rulewright.core.run.tail_calls import Left, left_to_do
from rulewright.core.sheets import Record

MAX_STAGES = 10_000
NAMES = "argument_names"
"""The attribute of a generated stage that says what its arguments are called."""

_PLAIN = frozenset({int, bool, float, str, type(None), *STAND_INS})


class Then(Struct, frozen=True, eq=False):
    """The next stage. A rule can do nothing with it but return it."""

    function: Callable[..., Any]
    args: tuple[Any, ...]


def name_the_next(rules: Any, method: Callable[..., Any], args: tuple[Any, ...]) -> Any:
    """What `then` gives. Outside any action there is nothing to return to, so it is the plain call."""
    running = rules._running
    if getattr(method, "__self__", None) is not rules:
        raise Invalid("then needs one of the ruleset's own methods, not yet called, as in self.then(self.damage, foe).")
    for each in args:
        if type(each) not in _PLAIN and not isinstance(each, Record):
            records_in(each)
    if running is None:
        return method(*args)
    if running.then is not None:
        raise not_returned(running.then)
    function = method.__func__  # type: ignore[attr-defined]
    running.then = Then(function.action.function if "action" in function.__dict__ else function, args)
    return running.then


def check_returned(then: Any) -> Any:
    """For `Ruleset.then`: its caller, and any rule that called that, must have nothing to do but return it."""
    if type(then) is Then and left_to_do(sys._getframe(2)) is Left.WORK:
        raise not_returned(then)
    return then


def for_the_caller(rules: Any, value: Any) -> Any:
    """For an action that another rule has called: its outcome, or its next stage if that would only be returned."""
    passed_on = value is rules._running.then and left_to_do(sys._getframe(2)) is Left.NOTHING
    return value if passed_on else to_the_end(rules, value)


def to_the_end(rules: Any, value: Any, pause: Callable[[Then], bool] | None = None) -> Any:
    """Given what a stage returned, play any that follow, and give the last one's value. `pause` may stop before one."""
    running, played = rules._running, 1
    while running is not None and (then := running.then) is not None:
        running.then = None
        if value is not then:
            raise not_returned(then)
        if pause is not None and pause(then):
            break
        if (played := played + 1) > MAX_STAGES:
            raise TooBig(
                f"The action was stopped after {MAX_STAGES:,} stages, at {then.function.__name__}. "
                "Nothing has changed. Give the rule a way to end."
            )
        value = then.function(rules, *then.args)
    return value


def whole(function: Callable[..., Any], rules: Any, /, *args: Any, **arguments: Any) -> Any:
    """Call a rule, and play all its stages."""
    return to_the_end(rules, function(rules, *args, **arguments))


def as_far_as(pause: Callable[[Then], bool], rule: Callable[[], Any], rules: Any) -> Any:
    """Call a rule, and play its stages. If `pause` stops before one, that is the value."""
    return to_the_end(rules, rule(), pause)


def argument_names(stage: Callable[..., Any]) -> tuple[str, ...]:
    """If it is given more arguments than these, the last name stands for all the rest."""
    found = list(inspect.signature(stage).parameters.values())[1:]
    return getattr(stage, NAMES, None) or tuple(it.name for it in found if it.kind < it.KEYWORD_ONLY)


def not_returned(then: Then) -> Invalid:
    name = then.function.__name__
    return Invalid(
        f"then is only ever returned: write return self.then(self.{name}, …), outside any try or with, and have any "
        f"rule that calls this one return what it gives at once. To do more after {name}, call it plainly."
    )


def records_in(value: Any) -> list[Record]:
    """The records among a stage's arguments, which must otherwise be values that could be in a field."""
    parts: Iterable[Any] = ()
    if isinstance(value, (tuple, list)):
        parts = value
    elif isinstance(value, Record):
        return [value]
    elif isinstance(value, dict):
        parts = value.items()
    elif isinstance(value, Struct):
        parts = astuple(value)
    elif not isinstance(value, (int, Real)):
        kind = type(value).__name__
        raise Invalid(f"then can pass on sheets, and values that could be in a field, but no {kind}. Use a tuple.")
    return [record for each in parts if type(each) not in _PLAIN for record in records_in(each)]
