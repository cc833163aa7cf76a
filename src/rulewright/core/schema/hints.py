"""Turns type hints into field descriptions, so that a rule's signature is its only declaration."""

from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from msgspec import NODEFAULT, Struct
from msgspec.structs import asdict, replace

from rulewright.common.caching import cached
from rulewright.core.schema import fields
from rulewright.core.schema.fields import REQUIRED, About, Field
from rulewright.core.sheets import Record, Sheet

_SIMPLE: dict[Any, type[Field]] = {bool: fields.Flag, Any: Field}
_BOUNDED: dict[Any, type[Field]] = {int: fields.Whole, float: fields.Number, str: fields.Text}
_NOTHING_SAID = asdict(About())


def describe(hint: Any, name: str = "", default: Any = REQUIRED) -> Field:
    """The field for a type hint, such as `Annotated[int, About(low=1)] | None`."""
    types, about = _unwrap(hint, About())
    common: dict[str, Any] = {"name": name, "about": about, "default": default, "nullable": NoneType in types}
    bounds: dict[str, Any] = {end: getattr(about, end) for end in ("low", "high") if getattr(about, end) is not None}
    first, *others = [each for each in types if each is not NoneType]
    origin, arguments = get_origin(first), get_args(first)

    if _is(first, Sheet):
        return fields.SheetInput(kinds=(first, *others), **common)
    if about.positions:
        return fields.Position(**{**common, **bounds, "low": 1})
    if others or first in _SIMPLE:
        return (Field if others else _SIMPLE[first])(**common)
    if about.new:
        return fields.Id(**common)
    if first in _BOUNDED:
        return _BOUNDED[first](**common, **bounds)
    if origin is Literal:
        return fields.Word(choices=arguments, **common)
    if origin is tuple and arguments[1:] == (...,):
        return fields.ListOf(item=describe(arguments[0]), **common, **bounds)
    if origin in (dict, Mapping):
        return fields.TableOf(item=describe(arguments[1]), **common, **bounds)
    if _is(first, Struct):
        return fields.Group(struct=first, fields=fields_of(first), **common)
    raise TypeError(
        f"{name or 'A value'} is typed {hint!r}, which Rulewright can't describe. Use int, float, bool, str, "
        "a Literal of words, tuple[X, ...], dict[str, X], a sheet or a frozen struct, with or without None."
    )


@cached
def fields_of(struct: type[Struct]) -> dict[str, Field]:
    """The fields of a sheet, options, outcome or other struct. A record's id is its key, not one of them.

    Nor is one that a subclass has covered with a property, which is how a house rule removes it.
    """
    hints = get_type_hints(struct, include_extras=True)
    names = struct.__struct_fields__
    defaults = dict(zip(reversed(names), reversed(struct.__struct_defaults__), strict=False))
    inherited_first = sorted(names, key=list(hints).index)
    return {
        name: describe(hints[name], name, _made(defaults.get(name, NODEFAULT)))
        for name in inherited_first
        if not (name == "id" and issubclass(struct, Record)) and not isinstance(getattr(struct, name), property)
    }


@cached
def mutable_fields(struct: type[Struct]) -> tuple[str, ...]:
    """The fields whose values a rule could change in place, such as a dict."""
    return tuple(name for name, field in fields_of(struct).items() if _mutable(field))


def _mutable(field: Field) -> bool:
    if isinstance(field, fields.Group):
        return not field.struct.__struct_config__.frozen or bool(mutable_fields(field.struct))
    return _mutable(field.item) if isinstance(field, fields.ListOf) else type(field) in (Field, fields.TableOf)


def _made(default: Any) -> Any:
    if default is NODEFAULT:
        return REQUIRED
    return default.factory() if hasattr(default, "factory") else default


def _is(hint: Any, base: type) -> bool:
    return get_origin(hint) is None and isinstance(hint, type) and issubclass(hint, base)


def _unwrap(hint: Any, about: About) -> tuple[list[Any], About]:
    """The plain types in a hint, and all that is said of them. What is said further out wins."""
    if isinstance(hint, TypeVar):
        return _unwrap(hint.__bound__, about)
    if get_origin(hint) is Annotated:
        types, about = _unwrap(hint.__origin__, about)
        for note in hint.__metadata__:
            if isinstance(note, About):
                said = {key: value for key, value in asdict(note).items() if value != _NOTHING_SAID[key]}
                about = replace(about, **said)
        return types, about
    if get_origin(hint) in (Union, UnionType):
        types = []
        for member in get_args(hint):
            found, about = _unwrap(member, about)
            types += found
        return types, about
    return [hint], about
