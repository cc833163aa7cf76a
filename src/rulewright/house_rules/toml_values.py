"""Values as a TOML file has to spell them."""

from collections.abc import Mapping
from typing import Any

from rulewright.core.schema.fields import Field, Group, ListOf, TableOf
from rulewright.core.schema.from_text import NULL, takes_null_as_text


def for_toml(field: Field, value: Any) -> Any:
    """A JSON value with its nulls spelled out, and without what its rows have by default."""
    if value is None:
        return {} if takes_null_as_text(field) else NULL
    if isinstance(field, ListOf):
        return [for_toml(field.item, item) for item in value]
    if isinstance(field, TableOf):
        return {name: for_toml(field.item, item) for name, item in value.items()}
    if isinstance(field, Group):
        return {name: for_toml(field.fields[name], item) for name, item in beyond_defaults(field, value).items()}
    return value


def without_nulls(value: Any) -> Any:
    """Where no field says how to spell a null, its key is left out."""
    if isinstance(value, Mapping):
        return {name: without_nulls(item) for name, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list | tuple) else value


def beyond_defaults(group: Group, value: dict[str, Any]) -> dict[str, Any]:
    """The values of a group that have to be written down."""
    return {
        name: item
        for name, item in value.items()
        if (tuple(item) if isinstance(item, list) else item) != group.fields[name].default
    }
