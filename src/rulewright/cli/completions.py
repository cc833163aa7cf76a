"""Completions that several commands share, for a shell and for the `play` prompt."""

from collections.abc import Iterable

from click import Context, Parameter

from rulewright.catalog import games
from rulewright.cli.invocation import Invocation
from rulewright.cli.parse.names import sheet_names
from rulewright.core.schema.hints import fields_of


def starting_with(start: str, words: Iterable[str]) -> list[str]:
    """The completions of a word that has been begun."""
    return [word for word in words if word.casefold().startswith(start.casefold()) and word.isprintable()]


def complete_game(ctx: Context, _: Parameter, start: str) -> list[str]:
    return starting_with(start, games())


def complete_sheet(ctx: Context, _: Parameter, start: str) -> list[str]:
    rules = ctx.ensure_object(Invocation).rules_if_any()
    return starting_with(start, sheet_names(rules) if rules else ())


def complete_option(ctx: Context, _: Parameter, start: str) -> list[str]:
    rules = ctx.ensure_object(Invocation).rules_if_any()
    return starting_with(start, fields_of(type(rules.options)) if rules else ())
