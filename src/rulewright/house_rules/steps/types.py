"""Type hints for what a file declares and what its steps give, as a game in Python would write them."""

from collections.abc import Mapping
from math import inf
from typing import Annotated, Any, Literal

from msgspec import defstruct

from rulewright.common.errors import Invalid, at
from rulewright.common.words import hint, quoted
from rulewright.core.schema.fields import MAX_NUMBER, REQUIRED, About, Field, Flag, Group, ListOf, Number, Whole
from rulewright.core.schema.hints import describe, fields_of
from rulewright.core.sheets import Name
from rulewright.expressions.functions import either, words_of
from rulewright.house_rules.format.checking import check_keys_suit
from rulewright.house_rules.format.shape import TYPES, Entry, Shape, type_of

_EMPTY = {"flag": False, "text": "", "numbers": (), "words": ()}


def declared(
    entry: Entry, shape: Shape, *, low: int, high: int = MAX_NUMBER, sheets: Mapping[str, Any] = {}, **about: Any
) -> tuple[Any, Any]:
    """The hint of a field, an option or an input, and its value if none is given. The range is the usual one."""
    name, known = type_of(entry), [*TYPES, *sheets]
    if name not in known:
        raise Invalid(f"{quoted(name)} is not a type. {hint(name, known)}")
    check_keys_suit(entry, shape)
    if name == "word" and "among" not in entry:
        raise Invalid('It is missing. List the words, as in among = ["calm", "cross"].', "among")
    low, high = entry.get("low", -high if name == "numbers" else low), entry.get("high", high)
    if low > high:
        raise Invalid(f"The most, {high:,}, can't be under the least, {low:,}.", "high")
    number: Any = Annotated[int, About(low=low, high=high)]
    words = tuple(entry.get("among", [""]))
    hints = {"number": number, "flag": bool, "word": Literal[words], "text": str, "numbers": tuple[number, ...]}
    plain = {**sheets, **hints, "words": tuple[Name, ...]}[name]
    said = About(entry.get("help", ""), label=entry.get("label", ""), **about)
    key = "start" if "start" in shape.keys else "default"
    if key not in entry:
        return Annotated[plain, said], {"number": min(max(0, low), high), "word": words[0], **_EMPTY}.get(
            name, REQUIRED
        )
    with at(key):
        return Annotated[plain, said], describe(plain).read(entry[key])


def hint_of(field: Field, **about: Any) -> Any:
    """The hint of something that is worked out, which may be null, and has no range."""
    return Annotated[_hint(field), About(**about)] | None


def one_of(name: str, one: Field, other: Field) -> Field:
    """What a name is that two steps give. The rows of two tables, or what two rules give, have the parts of both."""
    if not (isinstance(one, Group) and isinstance(other, Group)) or one.struct is other.struct:
        return either(name, one, other)
    parts = {**one.fields, **other.fields}
    parts |= {
        part: one_of(f"{name}.{part}", it, other.fields[part])
        for part, it in one.fields.items()
        if part in other.fields
    }
    struct = defstruct("Either", [(part, hint_of(field), None) for part, field in parts.items()], frozen=True)
    return Group(struct=struct, fields=fields_of(struct))


def _hint(field: Field) -> Any:
    if words := words_of(field):
        return Literal[words]
    if isinstance(field, Number):
        return Annotated[int if isinstance(field, Whole) else float, About(low=-inf, high=inf)]
    if isinstance(field, ListOf):
        return Annotated[tuple[_hint(field.item), ...], About(high=inf)]  # type: ignore[misc]
    if isinstance(field, Group):
        return field.struct
    return bool if isinstance(field, Flag) else Annotated[str, About(high=inf)]
