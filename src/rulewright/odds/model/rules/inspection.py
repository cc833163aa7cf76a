"""Looks over a game's own code for anything that could hide a read from `tracking.py`."""

import dis
import sys
from collections.abc import Iterator
from functools import cache, cached_property, partial
from itertools import pairwise
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from rulewright.common.caching import cached
from rulewright.core.sheets import Record

_HANDLER = dis.opmap["PUSH_EXC_INFO"]  # begins every `except`, `finally` and the clean-up of a `with`
_WRAPPERS = (MethodType, staticmethod, classmethod, property, cached_property, partial, type(cache(len)))


@cached
def foreign_code(ruleset: type[Any]) -> list[CodeType]:
    """The functions outside Rulewright and the standard library that a ruleset's methods can reach by name."""
    seen: dict[int, Any] = {}
    waiting: list[Any] = [ruleset]
    found: list[CodeType] = []
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or thing is None or type(thing) in (str, int, bool):
            continue
        seen[id(thing)] = thing
        if isinstance(thing, FunctionType) and _is_foreign(thing.__globals__.get("__name__")):
            codes = list(_nested(thing.__code__))
            names = {name for code in codes for name in code.co_names}
            used = [thing.__globals__.get(name) for name in names]
            modules = [each for each in used if isinstance(each, ModuleType) and _is_foreign(each.__name__)]
            waiting += [*used, *(vars(module).get(name) for module in modules for name in names)]
            found += codes
        waiting += _parts(thing)
    return found


def has_foreign_code(ruleset: type[Any]) -> bool:
    return bool(foreign_code(ruleset))


@cached
def can_tell_symbols(ruleset: type[Any]) -> bool:
    """Whether a rule may call `type` on a number, or test one with `is`. A symbol can't answer for those."""
    return any("type" in code.co_names or _tests_a_number(code) for code in foreign_code(ruleset))


@cached
def can_hide_reads(ruleset: type[Any]) -> bool:
    """Whether a rule could catch the error that reports an unseen read, or a record answers for its own fields."""
    hooked = any(getattr(kind, "__getattr__") is not vars(Record)["__getattr__"] for kind in ruleset.kinds)  # noqa: B009
    return hooked or any(_HANDLER in code.co_code[::2] for code in foreign_code(ruleset))


def _tests_a_number(code: CodeType) -> bool:
    """Whether `is` compares with anything but a constant such as None."""
    steps = dis.get_instructions(code) if dis.opmap["IS_OP"] in code.co_code[::2] else ()
    return any(
        test.opname == "IS_OP" and (last.opname != "LOAD_CONST" or type(last.argval) is int or test.is_jump_target)
        for last, test in pairwise(steps)
    )


def _parts(thing: Any) -> list[Any]:
    if isinstance(thing, type):
        return [each for owner in thing.__mro__ if _is_foreign(owner.__module__) for each in vars(owner).values()]
    if isinstance(thing, FunctionType):
        return [cell.cell_contents for cell in thing.__closure__ or () if cell != type(cell)()]
    if isinstance(thing, tuple | list | dict):
        return list(thing.values() if isinstance(thing, dict) else thing)
    if isinstance(thing, _WRAPPERS):
        return [getattr(thing, name, None) for name in ("__wrapped__", "__func__", "fget", "func")]
    return [type(thing)]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


@cached
def _is_foreign(module: str | None) -> bool:
    package = (module or "").partition(".")[0]
    return package not in ("rulewright", "msgspec") and package not in sys.stdlib_module_names
