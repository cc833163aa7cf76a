"""`@action`, `@derived` and `@override`."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, TypeVar, overload

from rulewright.common.errors import Invalid
from rulewright.core.run.action import Action
from rulewright.core.run.needs import Need, needing
from rulewright.core.run.stages import for_the_caller
from rulewright.core.run.transaction import attempt, run
from rulewright.core.schema.fields import Basis
from rulewright.core.sheet_data import check_sheet

Method = TypeVar("Method", bound=Callable[..., Any])
Needs = Callable[..., Any] | tuple[Callable[..., Any], ...]


@overload
def action(method: Method, /) -> Method: ...
@overload
def action(
    *, gm: bool = False, basis: Basis = "source", label: str = "", secret: bool = False, needs: Needs = ()
) -> Callable[[Method], Method]: ...
def action(method: Any = None, /, *, needs: Needs = (), **about: Any) -> Any:
    """Mark a ruleset's method as something that people can do. With `gm`, only the GM can.

    `label` and `basis` are as in `About`. With `secret` it is the GM's preparation, which players never see.
    `needs` are small rules that refuse it. They are called first, and no button offers it while one would refuse.
    """

    def mark(function: Callable[..., Any]) -> Callable[..., Any]:
        checks = tuple(map(Need, needs if isinstance(needs, tuple) else (needs,)))
        return guarded(Action(needing(function, checks) if checks else function, needs=checks, **about))

    return mark if method is None else mark(method)


def guarded(described: Action) -> Callable[..., Any]:
    """The method as Python callers see it: inputs and sheets are checked, and an error changes nothing."""
    function = described.function

    @wraps(function)
    def method(rules: Any, /, *args: Any, **kwargs: Any) -> Any:
        if rules._running is not None:  # one rule calling another
            value = function(rules, *args, **kwargs)
            return value if rules._running.then is None else for_the_caller(rules, value)
        given = dict(zip(described.positional, args), **kwargs)  # noqa: B905 - the next line checks, and it's quicker
        if len(given) < len(args) + len(kwargs):
            raise Invalid(f"{function.__name__} takes {', '.join(described.positional)} once each, the rest by name.")
        arguments = described.read(described.parameters, given, "input")
        sheets = described.sheets_in(arguments)
        for sheet in sheets:
            check_sheet(rules, sheet)
        return run(rules, partial(attempt, rules, partial(described.play, rules, arguments)), sheets)[0]

    method.action = described  # type: ignore[attr-defined]
    return method


def derived(method: Method) -> Method:
    """Mark a ruleset's method as a value worked out from one sheet, to be shown with it and measured in odds."""
    method.derived = True  # type: ignore[attr-defined]
    return method


def override(method: Method) -> Method:
    """Say that a method is meant to replace an inherited one. One that is new in Rulewright 2.0 needs this."""
    method.__override__ = True  # type: ignore[attr-defined]
    return method
