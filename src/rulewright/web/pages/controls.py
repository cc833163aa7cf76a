"""Turns the description of a value into a form control. `templates/controls.html` draws it; `values.js` reads it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from rulewright.common.plain_data import as_json
from rulewright.core.schema import fields
from rulewright.core.schema.fields import Field

Kind = Literal["flag", "number", "text", "long", "one", "many", "select", "list", "table", "group", "json"]
Choices = Sequence[tuple[Any, str]]
"""Values, each with its label."""

QUICK_NUMBERS = 6


class Control(Struct, kw_only=True):
    kind: Kind
    name: str = ""
    label: str = ""
    help: str = ""
    value: Any = None
    unsent: tuple[Any, ...] = ()
    """The value that need not be sent, if there is one: the default, or what is stored already."""
    if_blank: tuple[Any, ...] = ()
    """What is sent when it is left blank, in an entry of a table. A field that is left out would keep its old value."""
    required: bool = False
    choices: Choices = ()
    everyone: Collection[str] = ()
    """The choices that the button "Everyone" ticks."""
    locked: Collection[Any] = ()
    """Choices that can't be unticked."""
    clearable: bool = True
    """A choice that isn't required can be left at "Not set"."""
    low: float | None = None
    high: float | None = None
    whole: bool = True
    takes_dice: bool = False
    """The number may be given as dice, such as 1d6."""
    quick: Sequence[int] = ()
    """Numbers that take one tap."""
    children: Sequence["Control"] = ()
    blank: "Control | None" = None
    """A new item for a list or table."""
    reloads: bool = False
    """The rest of the form depends on this one."""


def control(field: Field, value: Any = None, choices: Choices | None = None, *, nested: bool = False) -> Control:
    """The control for a field, holding a value as JSON gives it. With `choices`, it offers only those."""
    made = Control(
        kind="json",
        name=field.name,
        label=field.label,
        help=field.about.text.replace("`", ""),
        value=value,
        required=field.required and not field.nullable,
    )
    if choices is None and isinstance(word := getattr(field, "item", field), fields.Word):
        choices = None if isinstance(field, fields.TableOf) else [(each, worded(each)) for each in word.choices]
    if choices is not None:
        made.kind = "many" if isinstance(field, fields.ListOf) else "select" if nested else "one"
        made.choices = choices
    elif isinstance(field, fields.Flag):
        made.kind = "flag"
    elif isinstance(field, fields.Number):
        made.kind, made.low, made.high, made.whole = "number", field.low, field.high, isinstance(field, fields.Whole)
        if made.required and made.whole and value is None and not nested and field.low >= 0:
            made.quick = range(int(field.low), int(min(field.high + 1, field.low + QUICK_NUMBERS)))
    elif isinstance(field, fields.Text | fields.Id):
        made.high = getattr(field, "high", None)
        made.kind = "long" if (made.high or 0) > fields.MAX_TEXT else "text"
    elif isinstance(field, fields.Group):
        made.kind = "group"
        made.children = [
            control(each, (value or {}).get(name, default_of(each)), nested=True) for name, each in field.fields.items()
        ]
    elif isinstance(field, fields.ListOf | fields.TableOf):
        made.kind = "list" if isinstance(field, fields.ListOf) else "table"
        items = value.items() if isinstance(value, Mapping) else [("", item) for item in value or ()]
        made.children = [_item(field, key, item) for key, item in items]
        made.blank = _item(field, "", None)
    return made


def editors(described: Mapping[str, Field], stored: Mapping[str, Any]) -> list[Control]:
    """Controls for stored values, which send only what is changed."""
    made = [control(field, stored.get(name, default_of(field))) for name, field in described.items()]
    for each, field in zip(made, described.values(), strict=True):
        each.unsent, each.clearable = (each.value,), field.nullable
    return made


def default_of(field: Field) -> Any:
    return None if field.required else as_json(field.default)


def worded(word: object) -> str:
    text = str(word).replace("_", " ")
    return text[:1].upper() + text[1:]


def _item(holder: fields.ListOf | fields.TableOf, key: str, value: Any) -> Control:
    made = control(holder.item, value, nested=True)
    made.name, made.label, made.help, made.required = key, holder.label, "", False
    if isinstance(holder, fields.TableOf) and isinstance(holder.item, fields.Group):
        for each, field in zip(made.children, holder.item.fields.values(), strict=True):
            each.if_blank = (default_of(field),)
    return made
